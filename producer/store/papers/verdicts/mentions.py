"""The works that entries print or describe besides the ones that they are linked to."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from sqlalchemy import Connection, select

from producer.notices.mentions import Mention
from producer.store.bulk import delete_in, insert_rows, one_of_named
from producer.store.papers.staleness import outdate_papers
from producer.store.papers.tables import reference_mentions
from producer.store.papers.verdicts.rows import Place

# One paper's mentions. A place without any is left out.
Mentions = dict[Place, tuple[Mention, ...]]

_MENTIONS = (
    select(reference_mentions)
    .where(one_of_named(reference_mentions.c.citing_arxiv_id, "papers"))
    .order_by(*reference_mentions.primary_key)
)


def read_mentions(connection: Connection, arxiv_ids: Collection[str]) -> dict[str, Mentions]:
    """Each paper's mentions, sorted within a place."""
    found: dict[str, Mentions] = defaultdict(dict)
    for row in connection.execute(_MENTIONS, {"papers": arxiv_ids}):
        of_paper, place = found[row.citing_arxiv_id], (row.reference_index, row.part)
        of_paper[place] = (*of_paper.get(place, ()), Mention(row.subject, row.kind, row.title))
    return found


def replace_mentions(connection: Connection, papers: Mapping[str, Mentions]) -> None:
    rows = [
        (arxiv_id, *place, *mention)
        for arxiv_id, mentions in papers.items()
        for place, mentioned in mentions.items()
        for mention in mentioned
    ]
    delete_in(connection, reference_mentions.c.citing_arxiv_id, papers)
    insert_rows(connection, reference_mentions, rows)
    outdate_papers(connection, papers)
