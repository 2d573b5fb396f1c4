"""Who cites or mentions a work, asked by the subject that its events are filed under."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, Text, cast, func, null, select, union_all

from producer.notices.changes import CitingEntry
from producer.notices.mentions import pmid_subject
from producer.store.bulk import one_of
from producer.store.catalog.tables import cited_works
from producer.store.papers.tables import links, reference_mentions

_PLACE = ("citing_arxiv_id", "reference_index", "part")


class Citers(NamedTuple):
    # Of the cited work.
    title: str | None
    entries: list[CitingEntry]


def read_citers(connection: Connection, subjects: Collection[str]) -> dict[str, Citers]:
    """The entries that name each subject, in order. Subjects that nobody names are left out."""
    work, mentions = cited_works.c, reference_mentions.c
    linked = select(*links.c[_PLACE], cast(null(), Text), func.coalesce(work.title, links.c.title))
    linked = linked.outerjoin_from(links, cited_works, work.id == links.c.work)
    article, preprint = links.c.notice_subject, links.c.pith_arxiv_id
    # A citation of the published version counts for the preprint, but does not share its standing.
    cites_preprint = work.arxiv_id.is_not(None) | (
        links.c.kept_work.is_not(None) & article.is_(None)
    )
    query = union_all(
        linked.add_columns(article).where(one_of(article, subjects)),
        linked.add_columns(preprint).where(one_of(preprint, subjects), cites_preprint),
        select(*mentions[(*_PLACE, "kind", "title", "subject")]).where(
            one_of(mentions.subject, subjects)
        ),
    )
    rows = [(CitingEntry(*entry), title, name) for *entry, title, name in connection.execute(query)]
    # An entry that prints a PMID beside the DOI is told once.
    by_other_name = {entry[:3] for entry, _, name in rows if not _is_pmid(name)}
    found: dict[str, Citers] = {}
    for entry, title, subject in sorted(rows, key=lambda row: row[0][:3]):
        if not (_is_pmid(subject) and entry[:3] in by_other_name):
            known = found.get(subject) or Citers(title, [])
            known.entries.append(entry)
            found[subject] = known._replace(title=known.title or title)
    return found


def _is_pmid(subject: str) -> bool:
    return subject.startswith(pmid_subject(""))
