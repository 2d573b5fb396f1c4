"""Storing a batch's decisions, unless another writer has got there first."""

from typing import NamedTuple

from producer.pipeline.deciding.changes import Difference
from producer.pipeline.deciding.decisions import DecidedPaper, Decisions
from producer.pipeline.deciding.log_entries import log_entries
from producer.store.database import Connection
from producer.store.notices.change_log import log_verdicts
from producer.store.papers.lists.entries import replace_entries
from producer.store.papers.lists.reference_lists import ListRow, forget_as_published, write_lists
from producer.store.papers.staleness import outdate_pages, outdate_papers
from producer.store.papers.verdicts.mentions import replace_mentions
from producer.store.papers.verdicts.reopening import overtaken_papers, pack_keys, store_verdict_keys
from producer.store.papers.verdicts.rows import count_states, replace_verdicts, still_current
from producer.store.queue.questions import Note, note_of, store_notes
from resolvers.parsing import PARSER_VERSION


class Prepared(NamedTuple):
    """Decisions with all that can be worked out before the write lock is taken."""

    decisions: Decisions
    keys: dict[str, bytes]
    questions: dict[str, Note]
    differences: list[Difference]


def prepare(decisions: Decisions, differences: list[Difference]) -> Prepared:
    keys, questions = {}, {}
    for arxiv_id, paper in decisions.papers.items():
        cited = [(work.reference, work.verdict) for work in paper.works.values()]
        consulted = [verdict.consulted_keys for _, verdict in cited]
        keys[arxiv_id] = pack_keys(set(paper.own_verdict.consulted_keys).union(*consulted))
        questions[arxiv_id] = note_of(arxiv_id, cited)
    return Prepared(decisions, keys, questions, differences)


def store_decisions(connection: Connection, prepared: Prepared) -> None:
    decisions = prepared.decisions
    as_read = {arxiv_id: paper.as_read for arxiv_id, paper in decisions.papers.items()}
    current = still_current(connection, as_read)
    papers = {arxiv_id: decisions.papers[arxiv_id] for arxiv_id in current}
    keys = {arxiv_id: prepared.keys[arxiv_id] for arxiv_id in papers}
    overtaken = overtaken_papers(connection, keys, decisions.catalog_generation)

    reparsed = {id_: paper.new_entries for id_, paper in papers.items() if paper.new_entries}
    replace_entries(connection, reparsed)
    outdate_papers(connection, reparsed)
    old = {arxiv_id: paper.old for arxiv_id, paper in papers.items()}
    replace_verdicts(connection, old, {arxiv_id: paper.new for arxiv_id, paper in papers.items()})
    replace_mentions(
        connection,
        {id_: p.new_mentions for id_, p in papers.items() if p.new_mentions != p.old_mentions},
    )
    store_verdict_keys(connection, keys)
    forget_as_published(connection, [arxiv_id for arxiv_id, row in current.items() if row.imported])
    rows = [
        _decided_row(row, papers[arxiv_id], decisions, arxiv_id in overtaken)
        for arxiv_id, row in current.items()
    ]
    write_lists(connection, rows)
    with_other_doi = [
        row for row in rows if row.published_doi != current[row.arxiv_id].published_doi
    ]
    outdate_pages(connection, [row.arxiv_id for row in with_other_doi])

    now = decisions.decided_at
    store_notes(connection, {arxiv_id: prepared.questions[arxiv_id] for arxiv_id in papers}, now)
    stored = [each for each in prepared.differences if each.paper.as_read.arxiv_id in papers]
    log_verdicts(connection, log_entries(connection, stored), now)


def _decided_row(
    row: ListRow, paper: DecidedPaper, decisions: Decisions, is_overtaken: bool
) -> ListRow:
    cited_works = len(paper.new)
    return row._replace(
        # An imported record counts references past its cap, which we do not hold.
        total=cited_works if row.source else max(row.total, cited_works),
        pending=is_overtaken,
        imported=False,
        published_doi=paper.own_verdict.notice_doi,
        parser_version=PARSER_VERSION,
        resolver_version=decisions.resolver_version,
        catalog_generation=decisions.catalog_generation,
        decided_at=max(decisions.decided_at, (row.decided_at or 0) + 1),
        **count_states(paper.new.values()),
    )
