"""Storing a published record in the ordinary tables."""

from collections.abc import Iterator

from sqlalchemy import Connection, select

from producer import times
from producer.notices.events import Event
from producer.record.format import Json
from producer.record.importing.published import (
    PublishedObservation,
    named_papers,
    observations,
    paper_work,
)
from producer.store.bulk import Values, insert_rows, one_of, replace_rows
from producer.store.catalog.tables import cited_works
from producer.store.catalog.works import next_row_ids, store_works, work_row
from producer.store.notices.events import add_events
from producer.store.papers.metadata import PaperRow, store_paper_rows
from producer.store.papers.record_files import expect_records
from producer.store.papers.reference_lists import (
    ListRow,
    drop_references,
    read_lists,
    reference_row,
)
from producer.store.papers.staleness import IMPORTED, outdate_links
from producer.store.papers.tables import (
    imported_receipts,
    imported_records,
    links,
    paper_references,
    reference_lists,
)
from producer.store.papers.verdicts import Link, citing_month, read_links, with_counts
from producer.store.queue.answers import store_counts
from resolvers.model.work import Work


def store_record(connection: Connection, record: Json, now: int) -> bool:
    """False if we already hold the paper's own list, or a record of it at least as recent."""
    arxiv_id, as_of = record["paper"]["arxiv_id"], times.parse(record["as_of"])
    shown = observations(record)
    lists = read_lists(connection, {arxiv_id, *(o.key[0] for o in shown)})
    if _holds_better(connection, lists.get(arxiv_id), as_of):
        return False
    papers = named_papers(record)
    store_paper_rows(connection, [_paper_row(paper) for paper in papers])
    attested = [work for observation in shown if (work := observation.attested_work())]
    store_works(connection, [*attested, *(paper_work(p) for p in papers if p["title"])], now)

    total = record["reference_resolution"]["total_outbound_references"]
    displayed = [o["citation"]["reference_index"] for o in record["outbound"]]
    # Other records' inbound observations may have told us of references past the cap.
    drop_references(connection, [arxiv_id], max(displayed) if total > len(displayed) else None)
    connection.execute(links.update().filter_by(citing_arxiv_id=arxiv_id).values(position=None))
    own = ListRow(arxiv_id, True, None, record["paper"]["latest_version"], total, as_of, False)
    lists[arxiv_id] = own._replace(resolver_version=IMPORTED)
    _store_observations(connection, arxiv_id, _not_held(connection, shown, lists), lists)
    _store_receipts(connection, record, shown)
    for count in record["external_citation_measurements"]:
        observed_at = times.parse(count["observed_at"])
        store_counts(connection, count["source"], {arxiv_id: count["count"]}, observed_at)
    expect_records(connection, [arxiv_id])
    return True


def _holds_better(connection: Connection, held: ListRow | None, as_of: int) -> bool:
    if held is None or not held.whole:
        return False
    imported = imported_records.c
    held_as_of = connection.scalar(select(imported.as_of).where(imported.arxiv_id == held.arxiv_id))
    return held_as_of is None or held_as_of >= as_of


def _not_held(
    connection: Connection, shown: list[PublishedObservation], lists: dict[str, ListRow]
) -> list[PublishedObservation]:
    """A citing paper's own list, where we have read it, is the authority on what it cites."""
    held = read_links(connection, lists)
    own = {arxiv_id for arxiv_id, row in lists.items() if row.whole and not row.imported}
    fresh = {o.key: o for o in shown if o.key[0] not in own and o.key[1] not in held[o.key[0]]}
    return list(fresh.values())


def _store_observations(
    connection: Connection,
    record: str,
    shown: list[PublishedObservation],
    lists: dict[str, ListRow],
) -> None:
    work_rows = _store_shown_works(connection, record, shown)
    references = [reference_row(*o.key, o.reference()) for o in shown]
    insert_rows(connection, paper_references, references)
    new_links = [
        _link(o, position if o.key[0] == record else None, work_rows.get(o.work["work_id"]))
        for position, o in enumerate(shown, 1)
    ]
    insert_rows(connection, links, new_links)
    citing = {record, *(observation.key[0] for observation in shown)}
    rows = []
    for arxiv_id, held in read_links(connection, citing).items():
        row = lists.get(arxiv_id) or ListRow(arxiv_id, False, None, None, 0, 0, False)
        rows.append(with_counts(row._replace(resolver_version=IMPORTED), held.values()))
    replace_rows(connection, reference_lists, rows)
    outdate_links(connection, links.c.citing_arxiv_id, citing)


def _store_shown_works(
    connection: Connection, record: str, shown: list[PublishedObservation]
) -> dict[str, int]:
    """The record's own copies of its works, kept out of the match index."""
    table = cited_works
    works = {o.work["work_id"]: o.work for o in shown if o.work["work_id"]}
    row_ids = dict(zip(works, next_row_ids(connection, len(works)), strict=True))
    earlier = select(table.c.work_id, table.c.id).where(
        one_of(table.c.work_id, works), table.c.imported_for == record
    )
    row_ids |= dict(connection.execute(earlier).all())
    rows = []
    for work_id, fields in works.items():
        facts = {name: fields[name] for name in ("title", "year", "venue", "doi", "arxiv_id")}
        work = Work(fields["metadata_source"], work_id, **facts)
        observed_at = times.parse(fields["snapshot_observed_at"])
        rows.append(work_row(row_ids[work_id], work_id, work, observed_at, record))
    replace_rows(connection, table, rows)
    return row_ids


def _link(observation: PublishedObservation, position: int | None, work: int | None) -> Link:
    resolution = observation.content["resolution"]
    return Link(
        *observation.key,
        citing_month(observation.key[0]),
        position,
        observation.citation["source"],
        times.parse(observation.citation["source_observed_at"]),
        observation.content["observation_id"],
        resolution["status"],
        resolution["resolver_source"],
        work,
        observation.work["pith_arxiv_id"],
        observation.notice_subject,
        None if work else observation.work["title"],
        None if work else observation.work["year"],
        times.parse(resolution["observed_at"]),
        reason=IMPORTED,
        score=None,
        resolver_version=IMPORTED,
    )


def _store_receipts(
    connection: Connection, record: Json, shown: list[PublishedObservation]
) -> None:
    arxiv_id, (*_, inbound, external) = record["paper"]["arxiv_id"], record["coverage"]
    summary = (
        arxiv_id,
        times.parse(record["as_of"]),
        inbound["denominator"],
        external["source"],
        _optional_time(external["source_observed_at"]),
    )
    insert_rows(connection, imported_records, [summary])
    insert_rows(connection, imported_receipts, list(_receipt_rows(record, shown)))
    for observation in shown:
        subject = observation.notice_subject or observation.work["arxiv_id"]
        for fields in observation.content["standing_notice"]["events"] if subject else ():
            about = observation.work["arxiv_id"] if fields["source"] == "arxiv" else None
            details = fields["type"], fields["date"], fields["notice_doi"], fields["reason"]
            event = Event(about or subject, fields["source"], about or subject, *details)
            add_events(connection, [event], times.parse(fields["observed_at"]))


def _receipt_rows(record: Json, shown: list[PublishedObservation]) -> Iterator[Values]:
    notices = {o.content["observation_id"]: o.content["standing_notice"] for o in shown}
    receipts = {id_: notice["source_receipts"] for id_, notice in notices.items()}
    for id_, listed in {"": record["standing_sources"], **receipts}.items():
        for source, observed_at in {r["source"]: r["observed_at"] for r in listed}.items():
            yield record["paper"]["arxiv_id"], id_, source, times.parse(observed_at)


def _paper_row(paper: Json) -> PaperRow:
    observed_at = times.parse(paper["snapshot_observed_at"])
    return PaperRow(
        paper["arxiv_id"],
        paper["title"],
        paper["version"],
        paper.get("primary_category"),
        _optional_time(paper["submitted_at"]),
        _optional_time(paper["last_updated"]),
        observed_at,
        observed_at,
        imported=True,
    )


def _optional_time(text: str | None) -> int | None:
    return times.parse(text) if text else None
