"""The tables of waiting work, answered look-ups and failures."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table, Text

from producer.store.schema import key_column, metadata, partial_index, required, table

external_counts = table(
    "external_counts",
    key_column("arxiv_id"),
    key_column("source"),
    # Null where the service was asked and has no count.
    Column("count", BigInteger),
    required("observed_at", BigInteger),
)


# One row for each distinct question to an outside service, waiting or answered.
lookups = table(
    "lookups",
    # A DOI, an arXiv id, or the name of a search.
    key_column("question"),
    key_column("kind"),
    # What to search for. Null for other kinds, and once no paper needs the search.
    Column("text", Text),
    # How many papers need the answer.
    required("papers", Integer),
    required("queued", Boolean),
    required("priority", Integer),
    required("queued_at", BigInteger),
    required("times_answered", Integer),
    Column("answered_at", BigInteger),
    # The registry says that this identifier does not exist.
    required("unregistered", Boolean),
    # Failed attempts since the last answer, and the service that failed last.
    required("failures", Integer),
    Column("failed_source", Text),
)


partial_index(
    "lookups_queued",
    lookups.c.queued.is_(True),
    *lookups.c["kind", "priority", "papers", "queued_at"],
)


# The questions that each paper raises, as JSON. Storing verdicts writes only this table;
# `refresh` later counts the notes into `lookups`. The rows are too long to keep in key order.
question_notes = Table(
    "question_notes",
    metadata,
    key_column("arxiv_id"),
    required("questions", Text),
    required("noted_at", BigInteger),
    required("counted", Boolean),
    # Until this note is counted: the note that `lookups` still counts, and the searches' texts.
    Column("earlier_questions", Text),
    Column("search_texts", Text),
)


partial_index(
    "notes_to_count", question_notes.c.counted.is_(False), *question_notes.c["arxiv_id", "noted_at"]
)


# Every harvested paper's categories, so that a category can be followed later.
paper_categories = table("paper_categories", key_column("arxiv_id"), required("categories", Text))


# The `categories` setting that `wanted_papers` was last filled for.
followed_categories = table("followed_categories", key_column("category"))


# Papers whose reference list is to be fetched from arXiv.
wanted_papers = table(
    "wanted_papers",
    key_column("arxiv_id"),
    # The date of the paper's latest version.
    required("changed_at", BigInteger),
    required("queued_at", BigInteger),
    # Attempts that brought no file, and the time of the last.
    required("misses", Integer),
    Column("missed_at", BigInteger),
    # The version of the reader that refused its files.
    Column("refused_by", Integer),
)


Index("wanted_by_date", wanted_papers.c.changed_at)


# What each recent `refresh` left of each backlog.
backlog_sizes = table(
    "backlog_sizes",
    key_column("backlog"),
    key_column("measured_at", BigInteger),
    required("size", BigInteger),
)


# When the last request of each rate limit was sent, in seconds since 1970.
request_turns = table("request_turns", key_column("name"), required("taken", Double))


failures = table(
    "failures",
    key_column("stage"),
    key_column("subject"),
    required("message", Text),
    required("failed_at", BigInteger),
)
