"""The tables of waiting work, answered look-ups and failures."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Text,
)

from producer.store.schema import key_column, required, table

external_counts = table(
    "external_counts",
    key_column("arxiv_id"),
    key_column("source"),
    # Null where the service was asked and has no count.
    Column("count", BigInteger),
    required("observed_at", BigInteger),
)


# Remote look-ups that were answered: an identifier, or the hash of a search.
lookups = table(
    "lookups",
    key_column("question"),
    required("unregistered", Boolean),
    required("observed_at", BigInteger),
)


# Harvested papers in the configured categories whose references are still to be fetched.
wanted_papers = table("wanted_papers", key_column("arxiv_id"), required("priority", BigInteger))


failures = table(
    "failures",
    key_column("stage"),
    key_column("subject"),
    required("message", Text),
    required("failed_at", BigInteger),
)
