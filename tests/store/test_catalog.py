"""What each source last said about a work, and the work that is shown."""

import random
from itertools import permutations

from sqlalchemy import func, select

from producer.store.catalog.held import source_ids, stated_dates
from producer.store.catalog.indexes import MATCH_INDEX
from producer.store.catalog.lookup import StoredCatalog, find_row_ids, read_works
from producer.store.catalog.statements import latest_account
from producer.store.catalog.tables import index_buckets, work_statements
from producer.store.catalog.works import remove_statements, store_works
from resolvers.keys import index_keys
from resolvers.model.work import EarlierVersion, Work
from tests.site import cite, notice_of, preprint, work

TITLE = "Internal waves over a drowned atoll"
OTHER = "Seed caching by jays along a burn edge"
DOI = "10.5555/a"
NAMES = ("Halvering, Nora",)
CROSSREF = Work("crossref", DOI, TITLE, None, NAMES, 2019, "Tides", "4", "17", doi=DOI)
WATCHED = Work("retraction_watch", "7", f"RETRACTED: {TITLE}", None, NAMES, doi=DOI, pmid="123")
PREPRINT = Work("pith", "1901.00007", TITLE, None, NAMES, 2019, arxiv_id="1901.00007")


def matched(site, *raws):
    return [answer.verdict.work for answer in site.resolve(raws).result]


def store(site, *works, secondhand=False):
    site.migrate()
    with site.database.write() as connection:
        return store_works(connection, works, 1, secondhand)


def shown(site, like):
    with site.database.read() as connection:
        return read_works(connection, [like.work_id]).get(like.work_id)


def count(site, table):
    with site.database.read() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def dated(described, year):
    return described._replace(updated=f"{year}-01-01T00:00:00Z")


def test_every_field_is_stored_and_a_lone_statement_only_once(site):
    full = dated(CROSSREF, 2024)._replace(
        subtitle="A survey",
        edition="2",
        stated_dois=("10.1/x",),
        aliases=("10.1/y", "10.1/z"),
        kind="book",
        version="1.2",
        pmid="99",
        short_venues=("Tid.", "T."),
        earlier_versions=(EarlierVersion(OTHER, NAMES),),
    )
    asked = PREPRINT._replace(earlier_versions=())
    store(site, full, asked)
    assert (shown(site, full), shown(site, asked)) == (full, asked)
    assert count(site, work_statements) == 0


def test_importing_again_changes_nothing(site):
    items = [work(TITLE, DOI), work(OTHER)]
    assert site.load("csl", items).stored == 2
    site.load_lists({"2401.00001": [cite(TITLE), cite("A manual that no catalog holds at all")]})
    site.refresh()
    assert site.load("csl", items).stored == 0
    assert site.refreshed() == set()
    assert site.backfill().result.changes.papers == 0


def test_a_corrected_doi_replaces_the_old_one_and_brings_its_retraction(site):
    retraction = {"DOI": "10.5555/b", "type": "retraction", "updated": {"date-parts": [[2021]]}}
    site.load("crossref", [{"DOI": "10.5555/note", "title": ["Note"], "update-to": [retraction]}])
    site.load("csl", [work(TITLE, DOI, id="halvering2019")])
    site.load_lists({"2401.00001": [cite(TITLE)]})
    site.refresh()
    site.load("csl", [work(TITLE, "10.5555/b", id="halvering2019")])
    site.refresh()
    record = site.read("2401.00001")
    assert matched(site, cite(TITLE))[0].doi == "10.5555/b"
    assert [event["type"] for event in notice_of(record, 1)["events"]] == ["retraction"]
    assert shown(site, CROSSREF) is None


def test_an_item_named_by_its_doi_can_have_that_doi_corrected(site):
    site.load("csl", [work(TITLE, DOI, id=DOI)])
    assert site.load("csl", [work(TITLE, "10.5555/b", id=DOI)]).displaced == 1
    assert shown(site, CROSSREF) is None
    site.load("csl", [work(TITLE, id=DOI)])
    assert matched(site, cite(TITLE))[0].doi is None


def test_an_id_used_twice_in_one_file_is_counted(site):
    items = [work(TITLE, DOI, id="halvering"), work(OTHER, "10.5555/b", id="halvering")]
    result = site.load("csl", items)
    assert (result.stored, result.displaced) == (1, 1)


def test_a_corrected_title_replaces_the_old_one_in_the_index(site):
    site.load("csl", [work(TITLE, DOI)])
    site.load("csl", [work(OTHER, DOI)])
    old, new = matched(site, cite(TITLE), cite(OTHER))
    assert (old, new.doi) == (None, DOI)


def test_a_numbered_item_replaces_only_the_one_with_its_title_and_author(site):
    site.load("csl", [work(TITLE, DOI, id="ITEM-1")])
    site.load("csl", [work(OTHER, id="ITEM-1")])
    site.load("csl", [work(TITLE, "10.5555/c", "Okonedo", id="ITEM-1")])
    site.load("csl", [work(TITLE, "10.5555/b", id="ITEM-1")])
    found = matched(site, cite(TITLE), cite(OTHER), cite(TITLE, "Okonedo"))
    assert [(each.title, each.doi) for each in found] == [
        (TITLE, "10.5555/b"),
        (OTHER, None),
        (TITLE, "10.5555/c"),
    ]
    assert shown(site, CROSSREF) is None


def test_a_removed_row_gives_way_to_the_entry_that_it_outranked(site):
    store(site, CROSSREF, WATCHED)
    # The label and the PMID are the row's, and the rest is still known.
    assert shown(site, CROSSREF) == WATCHED._replace(
        year=2019, venue="Tides", volume="4", page="17"
    )
    with site.database.write() as connection:
        assert source_ids(connection, "retraction_watch") == {"7"}
        remove_statements(connection, "retraction_watch", ["7"])
        assert source_ids(connection, "retraction_watch") == set()
    assert shown(site, CROSSREF) == CROSSREF
    assert count(site, work_statements) == 0


def test_an_outranked_statement_still_gives_its_pmid(site):
    store(site, WATCHED._replace(title=TITLE), CROSSREF)
    assert shown(site, CROSSREF) == CROSSREF._replace(pmid="123")


def test_a_work_that_nobody_describes_keeps_its_row_for_its_return(site):
    store(site, WATCHED)
    with site.database.write() as connection:
        [row_id] = find_row_ids(connection, [WATCHED.work_id]).values()
        remove_statements(connection, "retraction_watch", ["7"])
        catalog = StoredCatalog(connection)
        assert catalog.works_under(index_keys(WATCHED)) == {}
        assert catalog.works_by_row_id([row_id]) == {row_id: WATCHED}
    assert shown(site, WATCHED) is None
    store(site, PREPRINT, CROSSREF)
    with site.database.read() as connection:
        assert find_row_ids(connection, [WATCHED.work_id]) == {WATCHED.work_id: row_id}


def test_a_quoted_work_never_outranks_a_source(site):
    own = CROSSREF._replace(source="csl", source_id="x", year=2020)
    store(site, CROSSREF, secondhand=True)
    store(site, own)
    assert shown(site, own) == own
    with site.database.write() as connection:
        remove_statements(connection, "csl", ["x"])
    assert shown(site, own) == CROSSREF


def test_a_new_date_alone_is_kept_and_changes_nothing_else(site):
    store(site, dated(CROSSREF, 2020))
    assert store(site, dated(CROSSREF, 2024)).changed == 0
    with site.database.read() as connection:
        assert stated_dates(connection, "crossref", [DOI]) == {DOI: "2024-01-01T00:00:00Z"}


def test_a_thinner_account_loses_nothing():
    full = dated(CROSSREF, 2024)._replace(aliases=("10.1/y",), short_venues=("Tid.",))
    for date in (None, full.updated):
        hit = CROSSREF._replace(volume=None, updated=date)
        assert latest_account(full, hit) == latest_account(hit, full) == full


def test_a_later_edit_can_take_a_field_away():
    edited = dated(CROSSREF, 2024)._replace(volume=None)
    assert latest_account(dated(CROSSREF, 2020), edited) == edited
    item = CROSSREF._replace(source="csl")
    assert latest_account(item, item._replace(volume=None)).volume is None


def test_earlier_versions_stay_known_until_the_paper_has_a_new_one():
    second = PREPRINT._replace(version="2")
    asked = second._replace(earlier_versions=(EarlierVersion("Waves", NAMES),))
    assert latest_account(asked, second) == asked
    # Version 3, which we never saw, may have had yet another title.
    fourth = PREPRINT._replace(version="4")
    assert latest_account(asked, fourth) == fourth


def test_a_replaced_account_of_a_paper_leaves_no_trace():
    first = PREPRINT._replace(version="1", earlier_versions=())
    second = PREPRINT._replace(version="2", title=OTHER, authors=("Bexwith, Nora",))
    assert latest_account(first, second) == second


def test_an_older_snapshot_does_not_undo_a_newer_version(site):
    versions = [{"version": f"v{n}", "created": f"Mon, {n} Apr 2019 10:00:00 GMT"} for n in (1, 2)]
    site.load("arxiv", [preprint("1904.00001", TITLE, versions=versions)])
    site.load("arxiv", [preprint("1904.00001", OTHER, versions=versions[:1])])
    assert site.cited_paper("1904.00001")["paper"]["title"] == TITLE
    assert matched(site, cite(TITLE))[0].arxiv_id == "1904.00001"


def test_the_order_of_imports_does_not_matter(open_site):
    crossref = {"DOI": "10.5555/A", "title": [TITLE], "author": [{"family": "Halvering"}]}
    files = [
        ("csl", [work(TITLE.upper(), DOI, id="z")]),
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


def random_account(chance, source, source_id, year):
    doi = f"10.5555/{chance.randrange(4)}"
    return Work(
        source,
        source_id,
        chance.choice([TITLE, OTHER, f"RETRACTED: {TITLE}"]),
        authors=chance.choice([NAMES, ("Okonedo, Ada", *NAMES)]),
        volume=chance.choice([None, "4", "5"]),
        page=chance.choice([None, "17"]),
        doi=source_id if source == "crossref" else chance.choice([doi, doi, None]),
        pmid=chance.choice([None, "1", "2"]),
        updated=f"{year}-01-01T00:00:00Z",
    )


def catalog_state(connection, works):
    """All that matching can learn about these works, and the size of its index."""
    keys = set().union(*map(index_keys, works))
    found = StoredCatalog(connection).works_under(keys)
    segments = {segment.id for segment in MATCH_INDEX.segments(connection)}
    buckets = connection.execute(select(index_buckets)).all()
    return (
        read_works(connection, {each.work_id for each in works}),
        {key: sorted(map(repr, under)) for key, under in found.items()},
        sum(len(entries) for id_, entries in buckets if round(id_ / 2**32) in segments),
    )


def test_any_history_ends_as_its_latest_statements_alone_would(site):
    site.migrate()
    entries = [("crossref", f"10.5555/{n}") for n in range(3)]
    entries += [(source, name) for source in ("openalex", "csl", "dblp") for name in "ab"]
    for seed in range(25):
        chance = random.Random(seed)
        accounts = [
            random_account(chance, *entry, year) for entry in entries for year in (2020, 2021, 2022)
        ]
        removed = chance.sample(entries, 2)
        latest = [each for each in accounts[2::3] if each[:2] not in removed]
        chance.shuffle(accounts)
        with site.database.write() as connection:
            store_works(connection, latest, 1)
            expected = catalog_state(connection, accounts)
            connection.rollback()
        with site.database.write() as connection:
            size = chance.choice([1, 4, 30])
            for start in range(0, len(accounts), size):
                store_works(connection, accounts[start : start + size], 1)
            for source, source_id in removed:
                remove_statements(connection, source, [source_id])
            assert catalog_state(connection, accounts) == expected, seed
            connection.rollback()
