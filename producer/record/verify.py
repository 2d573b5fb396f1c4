"""Checking a record: schema, digests, caps and counts. Each problem names its field."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path

import fastjsonschema
import orjson

from producer import times
from producer.errors import InputError
from producer.files import decode_text, open_input
from producer.limits import MAX_LINE_BYTES
from producer.record.format import (
    CAP,
    Json,
    context_digest,
    observation_digest,
    record_links,
    thesis,
)

SCHEMA_FILE = "citation-record.schema.json"


def read_record(path: Path) -> Json:
    """A record that fits the schema."""
    with open_input(path) as stream:
        content = stream.read(MAX_LINE_BYTES + 1)
    if len(content) > MAX_LINE_BYTES:
        raise InputError(f"{path}: too large to be a record")
    try:
        record: Json = orjson.loads(decode_text(content))
        _validator()(record)
    except orjson.JSONDecodeError as error:
        raise InputError(f"{path}: not JSON: {error}") from None
    except fastjsonschema.JsonSchemaValueException as error:
        fault = error.message.removeprefix("data.").replace("data must", "the record must")
        raise InputError(f"{path}: {fault}") from None
    return record


def digest_problems(record: Json) -> Iterator[str]:
    for field, observation in _observations(record):
        if observation["observation_digest"] != observation_digest(observation):
            yield f"{field}.observation_digest does not match the observation"
    if record["context_digest"] != context_digest(record):
        yield "context_digest does not match the record"


def problems(record: Json) -> list[str]:
    wrong = [
        f"{field} is {found!r} but should be {expected!r}"
        for field, found, expected in (*_counts(record), *_ends(record))
        if found != expected
    ]
    return [*digest_problems(record), *wrong, *_order_problems(record), *_notice_problems(record)]


@cache
def _validator() -> Callable[[object], object]:
    schema = orjson.loads(files(__package__).joinpath(SCHEMA_FILE).read_bytes())
    validate: Callable[[object], object] = fastjsonschema.compile(schema)
    return validate


def _observations(record: Json) -> Iterator[tuple[str, Json]]:
    for side in ("outbound", "inbound"):
        for place, observation in enumerate(record[side]):
            yield f"{side}[{place}]", observation


def _counts(record: Json) -> Iterator[tuple[str, object, object]]:
    outbound, inbound = len(record["outbound"]), len(record["inbound"])
    summary, lanes = record["reference_resolution"], record["coverage"]
    total, inbound_total = summary["total_outbound_references"], lanes[2]["denominator"]
    yield "reference_resolution.displayed", summary["displayed"], outbound
    yield "the length of outbound", outbound, min(total, CAP)
    # Past the cap, the total may include citations that an imported record only counted.
    if inbound_total <= CAP:
        yield "the length of inbound", inbound, inbound_total
    states = Counter(observation["resolution"]["status"] for observation in record["outbound"])
    for state, count in summary["state_counts"].items():
        yield f"reference_resolution.state_counts.{state}", count, states[state]
    measurements = len(record["external_citation_measurements"])
    for place, count in enumerate((outbound, outbound + inbound, inbound, measurements)):
        yield f"coverage[{place}].records_observed", lanes[place]["records_observed"], count
    for place, count in ((0, total), (1, outbound + inbound), (3, max(measurements, 1))):
        yield f"coverage[{place}].denominator", lanes[place]["denominator"], count
    try:
        as_of = times.parse(record["as_of"])
    except ValueError:
        yield "as_of", record["as_of"], "a real time"
    else:
        sentence = thesis(record["paper"]["arxiv_id"], as_of, outbound, total, inbound_total)
        yield "thesis", record["thesis"], sentence


def _ends(record: Json) -> Iterator[tuple[str, object, object]]:
    paper = record["paper"]["arxiv_id"]
    yield "links", record["links"], record_links(paper)
    for field, observation in _observations(record):
        end, key = (
            ("citing_paper", "arxiv_id")
            if field.startswith("outbound")
            else ("cited_work", "pith_arxiv_id")
        )
        yield f"{field}.citation.{end}.{key}", observation["citation"][end][key], paper


def _order_problems(record: Json) -> Iterator[str]:
    indexes = [observation["citation"]["reference_index"] for observation in record["outbound"]]
    # An entry that cites several works repeats its index.
    if indexes != sorted(indexes):
        yield "outbound is not in order of reference_index"
    ids = {observation["observation_id"] for observation in record["outbound"]}
    if len(ids) < len(indexes):
        yield "outbound repeats an observation_id"


def _notice_problems(record: Json) -> Iterator[str]:
    for field, observation in _observations(record):
        notice = observation["standing_notice"]
        has_evidence = bool(notice["events"] or notice["source_receipts"])
        signs = {notice["state"] == "measured", "observation" in notice, notice["reason"] is None}
        if signs != {has_evidence}:
            yield f"{field}.standing_notice.state does not fit its receipts, events and reason"
