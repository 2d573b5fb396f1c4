"""The notices tables, from schema 0001 to 0002."""

import json
import re
from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa
from alembic import op
from producer.sql.steps_0002.columns import KEY, key, required

ROW_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
EVENTS = "scholarly_work_events"

# The sentences that 0001 stored, by their codes. Each gap is a group.
_SENTENCES = {
    "title_label": r'The title is labelled "([^"]*)"\.',
    "listed_by_publisher": r'The publisher lists it in Crossref as "([^"]*)"\.',
    "listed_by_retraction_watch": r'Retraction Watch lists it in Crossref as "([^"]*)"\.',
    "unconfirmed": r"Neither a Retraction Watch link nor a label on the title confirms it\.",
    "read_in_reverse": (
        r"The publisher's link seems to point the wrong way, and is read in reverse\."
    ),
    "named_in_reversed_link": r"(10\.\S+) names this work in a (.+?) link\.",
    "correction_taken_back": r"A correction to this work was taken back, not the work itself\.",
    "titled_as_correction": r"The notice is titled as a correction, though\.",
    "type_from_title": r"The notice is titled as a (\w+), and is read as one\.",
    "title_suggests_type": r"The notice's title speaks of a (\w+), though\.",
    "is_notice": r"This DOI is itself a notice \((.+?)\) about (\S+)\.",
    "is_notice_about_several": (
        r"This DOI is itself a notice \((.+?)\) about (\S+) and (\d+) more\."
    ),
    "openalex_flag": (
        r"OpenAlex flags this work as retracted; it names no notice, and the flag can be wrong\."
    ),
    "openalex_notice": r"OpenAlex lists this DOI as a retraction notice\.",
    "openalex_other_doi": r"It files the work under (\S+)\.",
    "arxiv_withdrawn": r"Version v(\d+) is a withdrawal from arXiv; earlier versions stay online\.",
    "arxiv_only_version_withdrawn": r"Version v(\d+) is a withdrawal from arXiv\.",
    "arxiv_brought_back": r"Version v(\d+) brought the paper back to arXiv\.",
    "arxiv_comments": r"Comments: (.+)",
}
_PATTERNS = {code: re.compile(rf"{text}(?: (?=.)|\Z)", re.S) for code, text in _SENTENCES.items()}
_STANDINGS = {"retraction": "retracted", "withdrawal": "withdrawn", "removal": "removed"}


def upgrade() -> None:
    _create_tables()
    connection = op.get_bind()
    rows = connection.execute(sa.text(f"SELECT * FROM {EVENTS}")).mappings()
    events = [_with_codes(dict(row)) for row in rows]
    _rebuild_events(events)
    _fill_statements(connection, events)
    _log_unreported(connection, events)
    # Works without an identifier get their keys when they are next paired.
    op.execute(
        f"INSERT INTO pairing_keys SELECT DISTINCT '', subject FROM {EVENTS} "
        "WHERE subject LIKE '________-____-5___-____-%' "
        "AND subject NOT LIKE '10.%'"
    )
    _convert_checkpoints(connection)


def _texts(*names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, sa.Text()) for name in names]


def _create_tables() -> None:
    op.add_column("doi_aliases", sa.Column("stated_by", KEY))
    op.add_column("doi_aliases", sa.Column("dated", sa.Text()))
    op.create_table(
        "event_statements",
        *map(key, ("source", "origin", "route")),
        *_texts("dated"),
        required("read_at", sa.BigInteger()),
        *_texts("events", "targets", "ever_targets"),
        sqlite_with_rowid=False,
    )
    op.create_table("pairing_keys", key("key"), key("subject"), sqlite_with_rowid=False)
    op.create_index("pairing_keys_by_subject", "pairing_keys", ["subject"])
    op.create_table(
        "change_log",
        key("id", ROW_ID),
        required("logged_at", sa.BigInteger()),
        required("kind", sa.Text()),
        sa.Column("subject", KEY),
        sa.Column("citing_arxiv_id", KEY),
        required("cited_by", sa.Text()),
        required("details", sa.Text()),
    )
    op.create_index("changes_by_time", "change_log", ["logged_at"])
    has_paper = sa.column("citing_arxiv_id").is_not(None)
    op.create_index(
        "changes_by_paper",
        "change_log",
        ["citing_arxiv_id"],
        sqlite_where=has_paper,
        postgresql_where=has_paper,
    )
    op.create_table(
        "reported_changes",
        key("last_id", sa.BigInteger()),
        required("reported_at", sa.BigInteger()),
        sqlite_with_rowid=False,
    )


def _with_codes(event: dict[str, Any]) -> dict[str, Any]:
    """A reason that is not wholly made of known sentences stays as it is, as free text."""
    text = event["reason"] if event["source"] != "retraction_watch" else None
    remarks: list[list[str | None]] = []
    position = 0
    while text and position < len(text):
        matches = ((code, pattern.match(text, position)) for code, pattern in _PATTERNS.items())
        code, found = next(((code, found) for code, found in matches if found), (None, None))
        if not found:
            remarks = []
            break
        remarks.append([code, *found.groups()])
        position = found.end()
    if not remarks:
        return event | {"remarks": None, "sentences": event["reason"]}
    return event | {"reason": None, "remarks": _json(remarks), "sentences": text}


def _rebuild_events(events: list[dict[str, Any]]) -> None:
    op.drop_table(EVENTS)
    table = op.create_table(
        EVENTS,
        *(required(name, KEY) for name in ("subject", "source", "origin")),
        required("type", sa.Text()),
        *_texts("date", "notice_doi", "reason"),
        required("observed_at", sa.BigInteger()),
        *_texts("remarks"),
    )
    names = table.c.keys()
    _insert(EVENTS, names, [[event[name] for name in names] for event in events])
    op.create_index("events_by_subject", EVENTS, ["subject"])
    op.create_index("events_by_origin", EVENTS, ["source", "origin"])
    op.create_index("events_by_notice", EVENTS, ["notice_doi"])


def _fill_statements(connection: sa.Connection, events: list[dict[str, Any]]) -> None:
    """0001 did not note how a record came. It counts as live if its source was ever asked."""
    asked = "SELECT DISTINCT source FROM retraction_status_cache UNION SELECT source FROM receipts"
    live = {name.removesuffix("_status_cache") for name in connection.scalars(sa.text(asked))}
    by_record = defaultdict(list)
    for event in events:
        if event["source"] not in ("retraction_watch", "arxiv"):
            by_record[event["source"], event["origin"]].append(event)
    rows = []
    for (source, origin), found in by_record.items():
        fields = ("subject", "type", "date", "notice_doi", "reason", "remarks")
        listed = _json([[event[name] for name in fields] for event in found])
        about = {event["subject"] for event in found if event["notice_doi"] == origin} - {origin}
        targets = "\n".join(sorted(about)) or None
        read_at = max(event["observed_at"] for event in found)
        route = "live" if source in live else "file"
        rows.append([source, origin, route, read_at, listed, targets, targets])
    names = ["source", "origin", "route", "read_at", "events", "targets", "ever_targets"]
    _insert("event_statements", names, rows)


def _log_unreported(connection: sa.Connection, events: list[dict[str, Any]]) -> None:
    """The retractions that the next `refresh` would have printed become entries of the log."""
    reinstated: dict[str, str] = defaultdict(str)
    for event in events:
        if event["type"] == "reinstatement":
            reinstated[event["subject"]] = max(reinstated[event["subject"]], event["date"] or "0")
    endings = [
        event
        for event in events
        if event["type"] in _STANDINGS and (event["date"] or "0") > reinstated[event["subject"]]
    ]
    known = {event["subject"] for event in endings if event["reported"]}
    news = {event["subject"]: event for event in endings if event["subject"] not in known}
    rows: list[list[Any]] = []
    for subject, (title, cited_by) in sorted(_citers(connection, sorted(news)).items()):
        event = news[subject]
        notice = {name: event[name] for name in ("date", "notice_doi", "source", "type")}
        notice |= {"reason": event["sentences"], "observed_at": _spell(event["observed_at"])}
        details = {"title": title, "standing": _STANDINGS[event["type"]], "notice": notice}
        texts = _json(sorted(cited_by)), _json(details | {"previous_standing": "none"})
        rows.append([len(rows) + 1, event["observed_at"], "event_gained", subject, *texts])
    _insert("change_log", ["id", "logged_at", "kind", "subject", "cited_by", "details"], rows)
    if reported := [event["observed_at"] for event in events if event["reported"]]:
        _insert("reported_changes", ["last_id", "reported_at"], [[0, max(reported)]])


def _citers(connection: sa.Connection, subjects: list[str]) -> dict[str, tuple[Any, list[Any]]]:
    citation = (
        "SELECT {subject}, work.title, citing_arxiv_id, reference_index, part "
        "FROM paper_reference_links LEFT JOIN cited_works AS work "
        "ON work.id = paper_reference_links.work {also} WHERE {subject} IN :subjects {only}"
    )
    aliased = "JOIN doi_aliases ON doi_aliases.doi = notice_subject"
    arms = (
        citation.format(subject="notice_subject", also="", only=""),
        citation.format(subject="doi_aliases.alias", also=aliased, only=""),
        citation.format(subject="pith_arxiv_id", also="", only="AND work.arxiv_id IS NOT NULL"),
    )
    query = sa.text(" UNION ".join(arms)).bindparams(sa.bindparam("subjects", expanding=True))
    found: dict[str, tuple[Any, list[Any]]] = {}
    for start in range(0, len(subjects), 5000):
        chosen = {"subjects": subjects[start : start + 5000]}
        for subject, title, *place in connection.execute(query, chosen):
            found.setdefault(subject, (title, []))[1].append(place)
    return found


def _convert_checkpoints(connection: sa.Connection) -> None:
    """Unfinished reads start again, as their cursors carry no proof of what they saw.

    Retraction Watch is downloaded again, for its PMIDs. arXiv is harvested from its start, as the
    rule that read its withdrawals missed some.
    """
    update = sa.text("UPDATE receipts SET checkpoint = :checkpoint WHERE source = :source")
    for source, stored in connection.execute(
        sa.text("SELECT source, checkpoint FROM receipts")
    ).all():
        old = json.loads(stored or "{}")
        kept = {name: old[name] for name in ("rows", "newest") if name in old}
        if source == "arxiv":
            kept["whole_is_due"] = True
        connection.execute(update, {"source": source, "checkpoint": _json(kept)})


def _insert(table: str, names: list[str], rows: list[list[Any]]) -> None:
    if rows:
        statement = sa.table(table, *map(sa.column, names)).insert()
        op.get_bind().execute(statement, [dict(zip(names, row, strict=True)) for row in rows])


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _spell(instant: int) -> str:
    moment = datetime(1970, 1, 1) + timedelta(microseconds=instant)
    return moment.isoformat(timespec="microseconds") + "Z"
