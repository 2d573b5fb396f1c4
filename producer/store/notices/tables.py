"""The tables of events and receipts."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Index,
    Table,
    Text,
)

from producer.store.schema import (
    Key,
    key_column,
    metadata,
    partial_index,
    required,
    table,
)

events = Table(
    "scholarly_work_events",
    metadata,
    required("subject", Key),
    required("source", Key),
    required("origin", Key),
    required("type", Text),
    Column("date", Text),
    Column("notice_doi", Text),
    Column("reason", Text),
    required("observed_at", BigInteger),
    required("reported", Boolean),
    Column("remarks", Text),
    Index("events_by_subject", "subject"),
    Index("events_by_origin", "source", "origin"),
)


partial_index("events_unreported", events.c.reported.is_(False), events.c.subject)


# One service's answer about one DOI or arXiv id. Only a work that it holds earns a receipt.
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


# `doi` shows the events of `alias` too: a DOI that Crossref redirects (stored both ways), or the
# work_id of a Retraction Watch row that has no DOI.
doi_aliases = table("doi_aliases", key_column("doi"), key_column("alias"))


Index("aliases_by_alias", doi_aliases.c.alias)
