import gzip
import json
from itertools import permutations

from producer.store.catalog.lookup import StoredCatalog
from resolvers.catalog import MAX_WORKS_PER_KEY
from resolvers.keys import index_keys
from resolvers.model.work import Work
from tests.site import cite, preprint, work

TITLE = "Internal waves over a drowned atoll"
OTHER = "Seed caching by jays along a burn edge"


def matched(site, *raws):
    return [answer.verdict.work for answer in site.resolve(raws).result]


def test_importing_again_changes_nothing(site):
    items = [work(TITLE, "10.5555/a"), work(OTHER)]
    assert site.load("csl", items).stored == 2
    site.load_lists({"2401.00001": [cite(TITLE), cite("A manual that no catalog holds at all")]})
    site.refresh()
    assert site.load("csl", items).stored == 0
    assert site.refreshed() == set()
    assert site.backfill().result.changes.papers == 0


def test_the_order_of_imports_does_not_matter(open_site):
    crossref = {"DOI": "10.5555/A", "title": [TITLE], "author": [{"family": "Halvering"}]}
    files = [
        ("csl", [work(TITLE.upper(), "10.5555/a", id="z")]),
        ("crossref", [crossref | {"issued": {"date-parts": [[2019]]}}]),
        ("arxiv", [preprint("1901.00007", TITLE)]),
    ]
    verdicts = set()
    for order in list(permutations(files))[::2]:
        site = open_site()
        for kind, items in order:
            site.load(kind, items)
        verdicts.add(site.resolve([cite(TITLE)]).result[0].verdict)
    [verdict] = verdicts
    assert (verdict.work.source, verdict.pith_arxiv_id) == ("crossref", "1901.00007")


def test_a_bad_line_is_reported_and_the_rest_kept(site):
    lines = [json.dumps(work(TITLE)), "{broken", json.dumps(work(OTHER))]
    result = site.import_files("csl", site.file(gzip.compress("\n".join(lines).encode()), ".gz"))
    assert (result.read, result.failed) == (2, 1)
    assert "line 2" in result.problems[0]
    assert all(matched(site, cite(TITLE), cite(OTHER)))


def test_a_corrected_title_replaces_the_old_one_in_the_index(site):
    site.load("csl", [work(TITLE, "10.5555/a")])
    site.load("csl", [work(OTHER, "10.5555/a")])
    old, new = matched(site, cite(TITLE), cite(OTHER))
    assert (old, new.doi) == (None, "10.5555/a")


def test_items_numbered_alike_in_two_files_are_both_kept(site):
    site.load("csl", [work(TITLE, id="ITEM-1")])
    site.load("csl", [work(OTHER, id="ITEM-1")])
    assert [found.title for found in matched(site, cite(TITLE), cite(OTHER))] == [TITLE, OTHER]


def test_an_older_snapshot_does_not_undo_a_newer_version(site):
    versions = [{"version": f"v{n}", "created": f"Mon, {n} Apr 2019 10:00:00 GMT"} for n in (1, 2)]
    site.load("arxiv", [preprint("1904.00001", TITLE, versions=versions)])
    site.load("arxiv", [preprint("1904.00001", OTHER, versions=versions[:1])])
    assert site.cited_paper("1904.00001")["paper"]["title"] == TITLE
    assert matched(site, cite(TITLE))[0].arxiv_id == "1904.00001"


def test_a_crowded_key_is_left_out(site):
    keys = index_keys(Work("csl", "x", TITLE))
    site.load("csl", [work(TITLE, f"10.5555/{n}") for n in range(MAX_WORKS_PER_KEY)])
    with site.database.read() as connection:
        assert StoredCatalog(connection).works_under(keys)
    site.load("csl", [work(TITLE, "10.5555/last")])
    with site.database.read() as connection:
        assert not StoredCatalog(connection).works_under(keys)
