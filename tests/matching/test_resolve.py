import re
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from producer.limits import MAX_REFERENCE_CHARACTERS
from resolvers.keys import identifier_key, index_keys
from resolvers.matching.words import clauses_of, fold, words_of
from resolvers.model.reference import Reference
from resolvers.model.states import Status
from resolvers.model.work import Work
from resolvers.normalise import plain_text, squeeze
from resolvers.parsing import parse_reference
from resolvers.resolve import Reason, Thresholds, explain, raw_work, resolve, resolver_version
from tests.matching.library import BYLINE, TEAM, TITLE, Library, article, cite, decide, preprint

WORKS = (
    article(),
    article(doi="10.5555/reprint"),
    article(f"Erratum: {TITLE}", doi="10.5555/erratum", page="902"),
    preprint(),
)
PIECES = [*TITLE.split(), *BYLINE.split(), "41", "207", "2015", "II", ":", ".", ",", "(", "é", "海"]
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20).map(" ".join)


def test_the_order_of_the_catalog_does_not_matter():
    verdicts = {decide(cite(), *works) for works in permutations(WORKS)}
    assert [verdict.work for verdict in verdicts] == [article()]


def test_a_batch_takes_a_few_calls_and_gives_the_verdicts_of_its_members():
    raws = [
        cite(),
        cite("Pebbles in the surf"),
        cite(rest="doi:10.5555/none"),
        "",
        "arXiv:1403.9001",
    ]
    references = [parse_reference(raw) for raw in raws]
    library = Library(*WORKS)
    verdicts = resolve(references * 50, library)
    assert library.calls <= 4
    assert verdicts == [decide(reference, *WORKS) for reference in references] * 50


def test_explain_shows_the_verdict_and_why_the_others_lost():
    verdict, candidates = explain(parse_reference(cite()), Library(*WORKS))
    assert verdict == decide(cite(), *WORKS)
    assert (candidates[0].work, candidates[0].score) == (verdict.work, verdict.score)
    assert [c.reason for c in candidates[1:]] == [Reason.OUTRANKED] * 2


@pytest.mark.parametrize(
    ("raw", "status", "searchable"),
    [
        (cite(), Status.UNRESOLVED, True),
        (f"{BYLINE}, Coastal Dyn. Lett. 41, 207 (2015).", Status.UNRESOLVED, True),
        (cite(rest="in Proc. SHORE, pp. 5–9, https://example.org/a.pdf"), Status.UNRESOLVED, True),
        (cite(rest="2015. [Online]. Available: https://example.org/a"), Status.UNRESOLVED, False),
        ("", Status.PARSE_UNCERTAIN, False),
    ],
)
def test_only_publications_are_worth_a_search(raw, status, searchable):
    verdict = decide(raw)
    assert (verdict.status, verdict.searchable) == (status, searchable)


def test_raw_works_are_shared_by_distinctive_titles_without_identifiers():
    work = raw_work(Reference(title=TITLE, year=2015))
    assert (work.source, work.source_id) == ("raw_reference", squeeze(TITLE))
    assert raw_work(Reference(title=TITLE.upper() + ",")).work_id == work.work_id
    assert raw_work(Reference(title=TITLE, doi="10.5555/x")) is None
    assert raw_work(Reference(title="User guide")) is None
    assert raw_work(Reference(title="https://example.org/a/long/address/of/some/manual")) is None


def test_the_version_follows_the_thresholds():
    assert resolver_version(Thresholds(90)) == resolver_version(Thresholds(90.0))
    assert resolver_version(Thresholds(90)) != resolver_version(Thresholds(95))


def test_keys_are_stable():
    """Stored catalogs hold these. If this fails, raise KEYS_VERSION."""
    assert identifier_key("10.5555/cdl.41.207") == 4932357836525918951
    assert sum(index_keys(article())) == 2464738842786831995


def test_thousands_of_authors_and_the_longest_reference():
    crowd = ", ".join(f"B. Name{n}" for n in range(3000))
    assert decide(cite(byline=f"{BYLINE}, {crowd}"), article()).work == article()
    for filler in ("1-", "a. ", TITLE, "0"):
        text = (filler * MAX_REFERENCE_CHARACTERS)[:MAX_REFERENCE_CHARACTERS]
        assert decide(Reference(text, text, (text,), doi="10.5555/x"), *WORKS).work is None


def test_every_reason_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "matching.md").read_text(encoding="utf-8")
    assert set(Reason) <= set(re.findall(r"^\| `(\w+)`", page, re.MULTILINE))


@given(st.text())
def test_words_and_clauses_are_made_of_the_squeezed_letters(text):
    text = plain_text(text)
    assert "".join(words_of(fold(text))) == "".join(clauses_of(fold(text))) == squeeze(text)


@given(TEXT, st.none() | TEXT, st.lists(TEXT, max_size=3), TEXT, TEXT, st.booleans())
def test_any_reference_gets_a_coherent_verdict(raw, title, authors, held, place, identified):
    doi = "10.5555/odd" if identified else None
    odd = Work("csl", "odd", held, None, (*authors, *TEAM), 2015, place, place, place, place, doi)
    works = (odd, preprint(held, "1403.9002", venue=place), *WORKS)
    reference = Reference(raw, title, tuple(authors), 2015, doi)
    verdict = decide(reference, *works)
    assert verdict == decide(reference, *reversed(works))
    linked = verdict.status not in (Status.UNRESOLVED, Status.PARSE_UNCERTAIN)
    assert (verdict.work is not None) is linked
    assert all(-(2**63) <= key < 2**63 for key in index_keys(odd))
