"""The fixed parts of `pith.paper-citation-record.v1`, its bytes and its digests."""

from hashlib import sha256
from typing import Any

import orjson

from producer import times
from resolvers.model.work import stable_id

Json = dict[str, Any]

SCHEMA = "pith.paper-citation-record.v1"
CAP = 100
CAPS = {"database_statements": 6, "inbound": CAP, "outbound": CAP}
REFUSAL = (
    "A citation records a reference. It does not transfer a finding from one paper to another."
)
FILE_NAME = "citation-record.json"

_REFERENCE_TABLES = "paper_references, paper_reference_links"
# Each lane's note and source, in the record's order.
LANES = {
    "reference_resolution": (
        "Typed states for the displayed outbound observations.",
        _REFERENCE_TABLES,
    ),
    "standing_notices": (
        "One-hop event checks from named stored sources.",
        "scholarly_work_events, retraction_status_cache",
    ),
    "inbound_itemization": (
        "Pith citing papers itemized under the disclosed page cap.",
        _REFERENCE_TABLES,
    ),
    "external_citation_measurements": (
        "A source-named dated measurement, never combined with another source.",
        "cited_works",
    ),
}


def serialise(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


_AFTER_CAPS = len(serialise({"caps": CAPS}))


def digest(content: bytes) -> str:
    return "sha256:" + sha256(content).hexdigest()


def observation_id(citing_arxiv_id: str, reference_index: int, part: int = 0) -> str:
    """The id of an entry's first work stays the same however many others it turns out to cite."""
    name = f"observation:{citing_arxiv_id}#{reference_index}"
    return stable_id(f"{name}.{part}" if part else name)


def observation_digest(observation: Json) -> str:
    return digest(serialise({k: v for k, v in observation.items() if k != "observation_digest"}))


def context_digest(record: Json) -> str:
    return digest(
        serialise({k: v for k, v in record.items() if k not in ("as_of", "context_digest")})
    )


def seal(context: Json, as_of: int) -> bytes:
    """A record's bytes, from all its fields but `as_of` and `context_digest`.

    Those two sort either side of `caps`, the first key, so they are spliced into the bytes that
    were digested, and the record is serialised once.
    """
    content = serialise(context)
    opening = {"as_of": times.spell_minute(as_of), "caps": CAPS, "context_digest": digest(content)}
    return b",".join((serialise(opening).removesuffix(b"}"), memoryview(content)[_AFTER_CAPS:]))


def stated_context_digest(content: bytes) -> str:
    """Read from a record's bytes without parsing them: only `as_of` and `caps` come before it."""
    key = b'"context_digest":"'
    start = content.index(key) + len(key)
    return content[start : content.index(b'"', start)].decode()


def thesis(arxiv_id: str, as_of: int, displayed: int, total: int, inbound: int) -> str:
    return (
        f"As of {times.spell_day(as_of)}, this Paper Citation Record lists {displayed} of {total}"
        f" outbound references and {inbound} inbound Pith citation"
        f" observation{'' if inbound == 1 else 's'} for arXiv:{arxiv_id}."
    )


def record_links(arxiv_id: str) -> dict[str, str]:
    paper = f"/paper/{arxiv_id}"
    return {
        "evidence": "/evidence",
        "html": f"{paper}/citation-record",
        "integrity": f"{paper}/integrity",
        "json": f"{paper}/{FILE_NAME}",
        "paper": paper,
    }
