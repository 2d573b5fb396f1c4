import json
from datetime import UTC, datetime
from hashlib import sha256
from uuid import NAMESPACE_URL, uuid5

import pytest
from hypothesis import given
from hypothesis import strategies as st

from producer import times
from producer.record.format import SCHEMA, context_digest, serialise, thesis
from resolvers.model.work import stable_id

JSON = st.recursive(
    st.none() | st.integers(0, 2**31) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("abc_", min_size=1), inner),
    max_leaves=8,
)
INSTANTS = st.datetimes(datetime(1990, 1, 1), datetime(2100, 1, 1), timezones=st.just(UTC))


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


@given(JSON)
def test_bytes_are_sorted_compact_and_unescaped(value):
    assert serialise(value) == canonical(value)


@given(JSON, st.text())
def test_the_context_digest_covers_all_but_as_of_and_itself(paper, text):
    record = {"paper": paper, "as_of": text, "context_digest": text}
    assert context_digest(record) == f"sha256:{sha256(canonical({'paper': paper})).hexdigest()}"


@given(st.text())
def test_ids_are_uuid5(name):
    assert stable_id(name) == str(uuid5(uuid5(NAMESPACE_URL, SCHEMA), name))


@given(INSTANTS)
def test_precise_spellings_lose_nothing(moment):
    instant = times.from_datetime(moment)
    assert times.parse(times.spell_receipt(instant)) == instant
    assert times.parse(times.spell_microseconds(instant)) == instant


@pytest.mark.parametrize(
    ("given", "spell", "spelt"),
    [
        ("2026-08-11T06:34:44.672600Z", times.spell_receipt, "2026-08-11T06:34:44.6726+00:00"),
        ("2026-08-10T06:30:00Z", times.spell_receipt, "2026-08-10T06:30:00+00:00"),
        ("2026-08-10T06:30:00Z", times.spell_microseconds, "2026-08-10T06:30:00.000000Z"),
        ("2026-08-10 14:58:59.9+02:00", times.spell_minute, "2026-08-10T12:58:00Z"),
        ("2026-08-10", times.spell_seconds, "2026-08-10T00:00:00Z"),
    ],
)
def test_spellings(given, spell, spelt):
    assert spell(times.parse(given)) == spelt


def test_the_thesis_counts_in_english():
    day = times.parse("2026-03-04")
    assert thesis("2401.00001", day, 100, 131, 1) == (
        "As of 4 March 2026, this Paper Citation Record lists 100 of 131 outbound references"
        " and 1 inbound Pith citation observation for arXiv:2401.00001."
    )
    assert "0 inbound Pith citation observations" in thesis("2401.00001", day, 1, 1, 0)
