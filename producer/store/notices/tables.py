"""The tables of events, receipts and the change log."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Table, Text

from producer.store.schema import Key, RowId, key_column, metadata, partial_index, required, table

# The events that count now. Those of Crossref, OpenAlex and DBLP follow from `event_statements`.
events = Table(
    "scholarly_work_events",
    metadata,
    required("subject", Key),
    required("source", Key),
    required("origin", Key),
    required("type", Text),
    Column("date", Text),
    Column("notice_doi", Text),
    # A source's free text. What we say ourselves is in `remarks`, as codes.
    Column("reason", Text),
    required("observed_at", BigInteger),
    Column("remarks", Text),
    Index("events_by_subject", "subject"),
    Index("events_by_origin", "source", "origin"),
    Index("events_by_notice", "notice_doi"),
)

# What one record of a source last said, by each route: see `producer.notices.statements`.
event_statements = table(
    "event_statements",
    key_column("source"),
    key_column("origin"),
    key_column("route"),
    Column("dated", Text),
    required("read_at", BigInteger),
    # A JSON list of [subject, type, date, notice_doi, reason, remarks].
    Column("events", Text),
    Column("targets", Text),
    Column("ever_targets", Text),
)

# One service's answer about one DOI or arXiv id. Only a work that it holds gets a receipt.
# Retraction Watch has a row here, not held, for each DOI in a row that could not be read.
status_cache = table(
    "retraction_status_cache",
    key_column("subject"),
    key_column("source"),
    required("held", Boolean),
    required("observed_at", BigInteger),
)

# Whole feeds. `observed_at` is the receipt; `checkpoint` is where the next sync goes on from.
receipts = table(
    "receipts", key_column("source"), Column("observed_at", BigInteger), Column("checkpoint", Text)
)

# `doi` shows the events of `alias` too. There are three kinds: a DOI that Crossref redirects
# (stored both ways), a work and another record of it that has events but no identifier, and
# "pmid:123" and the paper that Retraction Watch gives that PMID.
doi_aliases = table(
    "doi_aliases",
    key_column("doi"),
    key_column("alias"),
    # For a redirect: the record that lists it, and that record's own date.
    Column("stated_by", Key),
    Column("dated", Text),
)
Index("aliases_by_alias", doi_aliases.c.alias)

# Works that have events but no identifier, by title and by PMID, so that a new work finds them.
# An empty key marks a work whose keys are yet to be made.
pairing_keys = table("pairing_keys", key_column("key"), key_column("subject"))
Index("pairing_keys_by_subject", pairing_keys.c.subject)

change_log = Table(
    "change_log",
    metadata,
    key_column("id", RowId),
    required("logged_at", BigInteger),
    required("kind", Text),
    Column("subject", Key),
    # Only for `cites_retracted`, which is logged once for each paper and subject.
    Column("citing_arxiv_id", Key),
    required("cited_by", Text),
    required("details", Text),
    Index("changes_by_time", "logged_at"),
)
partial_index(
    "changes_by_paper", change_log.c.citing_arxiv_id.is_not(None), change_log.c.citing_arxiv_id
)

# One row: how far `refresh` has printed the log, and when it read it.
reported_changes = table(
    "reported_changes", key_column("last_id", BigInteger), required("reported_at", BigInteger)
)
