"""Storing a published record in the ordinary tables."""

from sqlalchemy import Connection, select

from producer import times
from producer.record.format import Json
from producer.record.importing.as_published import as_published, paper_facts
from producer.record.importing.kept_works import keep_work
from producer.record.importing.published import (
    PublishedObservation,
    named_papers,
    observations,
    paper_work,
)
from producer.store.bulk import insert_rows, replace_rows
from producer.store.catalog.works import store_works
from producer.store.notices.statements import store_quoted_events
from producer.store.papers.lists.entries import reference_row
from producer.store.papers.lists.reference_lists import ListRow, read_lists, write_lists
from producer.store.papers.lists.suppression import hide_verdicts, unhide_verdicts
from producer.store.papers.metadata import PaperRow, store_paper_rows
from producer.store.papers.output.record_files import expect_records
from producer.store.papers.staleness import outdate_links
from producer.store.papers.tables import (
    imported_records,
    links,
    paper_references,
    reference_mentions,
)
from producer.store.papers.verdicts.rows import (
    VerdictRow,
    citing_month,
    count_states,
    read_verdicts,
)
from producer.store.queue.answers import store_counts

# The `reason` of a verdict that came with an imported record.
IMPORTED = "imported"


def store_record(connection: Connection, record: Json, now: int) -> bool:
    """False if we already hold the paper's own list, or a record of it at least as recent."""
    arxiv_id, as_of = record["paper"]["arxiv_id"], times.parse(record["as_of"])
    shown = observations(record)
    lists = read_lists(connection, {arxiv_id, *(observation.citing for observation in shown)})
    held = lists.get(arxiv_id, ListRow(arxiv_id))
    if _holds_better(connection, held, as_of):
        return False
    _store_what_it_quotes(connection, record, shown, now)

    suppressed = [paper for paper, row in lists.items() if row.suppressed]
    unhide_verdicts(connection, suppressed)
    total = record["reference_resolution"]["total_outbound_references"]
    _drop_replaced(connection, arxiv_id, shown, all_are_shown=total == len(record["outbound"]))
    lists[arxiv_id] = ListRow(
        arxiv_id,
        whole=True,
        version=record["paper"]["latest_version"],
        total=total,
        observed_at=as_of,
        imported=True,
        suppressed=held.suppressed,
    )
    added = _not_held(connection, shown, lists)
    _store_observations(connection, added, lists)
    hide_verdicts(connection, suppressed)

    _store_summary(connection, record)
    expect_records(connection, [arxiv_id])
    return True


def _holds_better(connection: Connection, held: ListRow, as_of: int) -> bool:
    if not (held.whole and held.imported):
        return held.whole
    query = select(imported_records.c.as_of).filter_by(arxiv_id=held.arxiv_id)
    return bool(connection.execute(query).scalar_one() >= as_of)


def _store_what_it_quotes(
    connection: Connection, record: Json, shown: list[PublishedObservation], now: int
) -> None:
    """Store the papers, works, events and counts that the record has from other sources."""
    papers = named_papers(record)
    rows = [
        PaperRow(*facts, first_observed_at=facts.observed_at, secondhand=True)
        for facts in map(paper_facts, papers)
    ]
    store_paper_rows(connection, rows)
    works = [work for observation in shown if (work := observation.attested_work())]
    works += [paper_work(paper) for paper in papers if paper["title"]]
    store_works(connection, works, now, secondhand=True)
    store_quoted_events(connection, [event for each in shown for event in each.events()])
    for count in record["external_citation_measurements"]:
        counts = {record["paper"]["arxiv_id"]: count["count"]}
        store_counts(connection, count["source"], counts, times.parse(count["observed_at"]))


def _drop_replaced(
    connection: Connection, arxiv_id: str, shown: list[PublishedObservation], all_are_shown: bool
) -> None:
    """Drop the paper's references, but for those past its cap that other records have shown."""
    outdate_links(connection, links.c.citing_arxiv_id, [arxiv_id])
    indexes = {
        observation.reference_index for observation in shown if observation.citing == arxiv_id
    }
    for table in (links, paper_references, reference_mentions):
        replaced = table.delete().where(table.c.citing_arxiv_id == arxiv_id)
        if not all_are_shown:
            replaced = replaced.where(table.c.reference_index.in_(indexes))
        connection.execute(replaced)


def _not_held(
    connection: Connection, shown: list[PublishedObservation], lists: dict[str, ListRow]
) -> list[PublishedObservation]:
    """The observations that are news. A list that we have read is the authority on its paper."""
    held = read_verdicts(connection, lists)
    own = {arxiv_id for arxiv_id, row in lists.items() if row.whole and not row.imported}
    return [
        observation
        for observation in shown
        if observation.citing not in own
        and (observation.reference_index, observation.part) not in held[observation.citing]
    ]


def _store_observations(
    connection: Connection, added: list[PublishedObservation], lists: dict[str, ListRow]
) -> None:
    references = [
        reference_row(new.citing, new.reference_index, new.part, new.reference()) for new in added
    ]
    insert_rows(connection, paper_references, references)
    insert_rows(connection, links, [_verdict_row(observation) for observation in added])
    citing = {observation.citing for observation in added}
    rows = [
        lists.get(paper, ListRow(paper))._replace(
            imported=True, pending=False, decided_at=None, **count_states(verdicts.values())
        )
        for paper, verdicts in read_verdicts(connection, citing).items()
    ]
    write_lists(connection, rows)
    outdate_links(connection, links.c.citing_arxiv_id, citing)


def _verdict_row(observation: PublishedObservation) -> VerdictRow:
    resolution, work = observation.content["resolution"], observation.work
    return VerdictRow(
        citing_arxiv_id=observation.citing,
        reference_index=observation.reference_index,
        part=observation.part,
        citing_month=citing_month(observation.citing),
        source=observation.citation["source"],
        source_observed_at=times.parse(observation.citation["source_observed_at"]),
        observation_id=observation.content["observation_id"],
        status=resolution["status"],
        resolver_source=resolution["resolver_source"],
        work=None,
        pith_arxiv_id=work["pith_arxiv_id"],
        notice_subject=observation.notice_subject,
        title=work["title"],
        year=work["year"],
        own_work_id=work["work_id"],
        kept_work=keep_work(work) if work["work_id"] else None,
        imported=True,
        observed_at=times.parse(resolution["observed_at"]),
        reason=IMPORTED,
        score=None,
        details=None,
    )


def _store_summary(connection: Connection, record: Json) -> None:
    as_of = times.parse(record["as_of"])
    day = times.to_datetime(as_of)
    lanes = {lane["lane"]: lane for lane in record["coverage"]}
    inbound_total = lanes["inbound_itemization"]["denominator"]
    citations = [observation["citation"] for observation in record["inbound"]]
    listed = [(cited["citing_paper"]["arxiv_id"], cited["reference_index"]) for cited in citations]
    places = [(citing_month(paper), paper, index) for paper, index in listed]
    row = (
        record["paper"]["arxiv_id"],
        as_of,
        day.year * 100 + day.month,
        inbound_total,
        inbound_total - len(listed),
        *max(places, default=(0, "", 0)),
        as_published(record).pack(),
    )
    replace_rows(connection, imported_records, [row])
