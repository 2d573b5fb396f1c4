"""Cited works that are shown as a record gave them, and that the catalog knows nothing of."""

from collections.abc import Iterable, Iterator

import orjson

from producer import times
from producer.record.facts import WorkFacts
from producer.record.format import Json


def keep_work(cited_work: Json) -> str:
    """The fields of a published `cited_work` that a verdict has no columns for, as JSON."""
    kept = {name: cited_work[name] for name in ("metadata_source", "venue", "doi", "arxiv_id")}
    kept["observed_at"] = times.parse(cited_work["snapshot_observed_at"])
    return orjson.dumps(kept).decode()


def kept_work(kept: str, work_id: str | None, title: str | None, year: int | None) -> WorkFacts:
    return WorkFacts(work_id=work_id, title=title, year=year, **orjson.loads(kept))


def kept_arxiv_ids(kept_works: Iterable[str]) -> Iterator[str]:
    for kept in kept_works:
        if arxiv_id := orjson.loads(kept)["arxiv_id"]:
            yield arxiv_id
