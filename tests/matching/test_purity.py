"""A verdict is a function of the reference and of the catalog's answers for its consulted keys."""

from hypothesis import given
from hypothesis import strategies as st

from resolvers.keys import identifier_key, index_keys, is_identifier_key, pmid_key
from resolvers.parsing import parse_reference
from resolvers.resolve import resolve
from tests.matching.library import BYLINE, TITLE, Library, article, cite, decide, preprint

OTHER_TITLE = "Salt marsh recovery after storm surges"
WORKS = [
    article(),
    article(doi="10.5555/reprint"),
    article(doi="10.5555/journal", year=2017, volume="9", page="33-60", venue="Marine Geology"),
    article(f"Erratum: {TITLE}", doi="10.5555/erratum", page="902"),
    article(f"{TITLE}. II", doi="10.5555/sequel", page="220-231"),
    article(OTHER_TITLE, doi="10.5555/marsh", authors=("Haddad, Rania",), page="88", pmid="4711"),
    article(OTHER_TITLE, doi="10.5555/review", authors=("Vik, Tor",), page="90"),
    preprint(),
    preprint(arxiv_id="1403.9002", stated_dois=("10.5555/reprint", "10.5555/typo")),
    preprint(OTHER_TITLE, "1501.9003", authors=("Haddad, Rania",), stated_dois=("10.5555/marsh",)),
]
REFERENCES = [
    parse_reference(raw)
    for raw in (
        cite(),
        cite(TITLE.replace("gravel", "grvel")),
        cite(rest="2015. doi:10.5555/cdl.41.207"),
        cite(rest="2015. doi:10.5555/marsh"),
        cite(rest="2015. doi:10.5555/typo"),
        cite(rest="arXiv:1403.9002, doi:10.5555/reprint"),
        cite(rest="arXiv:1501.9003"),
        cite(OTHER_TITLE, byline="R. Haddad"),
        f"{BYLINE}, Coastal Dyn. Lett. 41, 207 (2015); ibid. 41, 220 (2015).",
        "PMID: 4711",
        "",
    )
]
CATALOGS = st.lists(st.sampled_from(WORKS), unique=True)
UNREGISTERED = st.sets(st.sampled_from(["10.5555/typo", "10.5555/marsh", "1501.9003"]))


@given(CATALOGS, UNREGISTERED, st.lists(st.sampled_from(REFERENCES)), st.randoms())
def test_neither_the_batch_nor_the_order_of_works_matters(works, unregistered, batch, random):
    together = resolve(batch, Library(*works, unregistered=unregistered))
    random.shuffle(works)
    assert together == [decide(one, *works, unregistered=unregistered) for one in batch]


@given(CATALOGS, UNREGISTERED, CATALOGS, UNREGISTERED)
def test_only_the_consulted_keys_matter(works, unregistered, other_works, other_unregistered):
    for reference in REFERENCES:
        verdict = decide(reference, *works, unregistered=unregistered)
        keys = {key for one in (verdict, *verdict.further_works) for key in one.consulted_keys}
        changed = [work for work in works if keys & index_keys(work)]
        changed += [work for work in other_works if not keys & index_keys(work)]
        unknown = [name for name in unregistered if identifier_key(name) in keys]
        unknown += [name for name in other_unregistered if identifier_key(name) not in keys]
        assert decide(reference, *changed, unregistered=unknown) == verdict


def test_each_work_of_an_entry_is_resolved_on_its_own_text():
    first, second = parse_reference(cite()), parse_reference(cite(OTHER_TITLE, byline="R. Haddad"))
    entry = first._replace(
        raw=f"{first.raw}; {second.raw}", excerpt=first.raw, further_works=(second,)
    )
    verdict = decide(entry, WORKS[0], WORKS[5])
    assert [one.work for one in (verdict, *verdict.further_works)] == [WORKS[0], WORKS[5]]


def test_identifier_keys_can_be_told_from_the_others():
    identifiers = set(filter(is_identifier_key, index_keys(WORKS[5])))
    assert identifiers == {identifier_key("10.5555/marsh"), pmid_key("4711")}
