"""Events follow from what each source last said, whatever the order in which it reaches us."""

from itertools import permutations

import pytest

from producer.notices import remarks
from tests.fake_services import crossref_link, retraction_watch_csv
from tests.notices.scenes import (
    DOI,
    NAMED,
    NOTICE,
    OTHER_DOI,
    OTHER_TITLE,
    PAPER,
    ROW,
    TITLE,
    add_notice,
    add_work,
    citing,
    crossref_item,
    refreshed,
    sources,
    state,
)
from tests.site import cite, notice_of, preprint, work


def notice(about, indexed=None, doi=NOTICE):
    return crossref_item(doi, "Retraction notice", indexed, to=[about])


def states_after_each_order(site, items_for):
    """Imports the items of `items_for(doi, other, notice)` in every order, each with new DOIs."""
    orders = list(permutations(range(len(items_for("", "", "")))))
    names = [[f"10.5555/{role}.{n}" for role in "abn"] for n in range(len(orders))]
    for step in range(len(orders[0])):
        site.load(
            "crossref", [items_for(*dois)[o[step]] for dois, o in zip(names, orders, strict=True)]
        )
    record = citing(site, *(f"doi:{doi}" for dois in names for doi in dois[:2]))
    return {(state(record, 2 * n + 1), state(record, 2 * n + 2)) for n in range(len(orders))}


@pytest.mark.parametrize("saw_the_mistake", [True, False])
def test_a_notice_that_is_pointed_elsewhere_leaves_the_first_paper(site, saw_the_mistake):
    def items(doi, other, by):
        return [
            crossref_item(doi, TITLE, "2024-01-01", by=[by]),
            crossref_item(other, OTHER_TITLE),
            notice(other, "2025-01-01", by),
            *[notice(doi, "2024-01-01", by)] * saw_the_mistake,
        ]

    assert states_after_each_order(site, items) == {("none", "retracted")}


def test_a_later_record_without_the_link_wins_and_an_earlier_one_does_not(site):
    def items(doi, other, by):
        return [
            crossref_item(doi, TITLE, "2024-01-01", by=[by]),
            crossref_item(doi, TITLE, "2025-01-01"),
            crossref_item(other, OTHER_TITLE, "2024-01-01", by=[by]),
            crossref_item(other, OTHER_TITLE, "2023-01-01"),
        ]

    assert states_after_each_order(site, items) == {("none", "retracted")}


def test_a_later_list_of_aliases_replaces_the_earlier(site):
    def items(doi, other, by):
        return [
            crossref_item(doi, TITLE, "2024-01-01", aliases=[f"{doi}.old"]),
            crossref_item(doi, TITLE, "2025-01-01"),
            crossref_item(other, OTHER_TITLE, "2025-01-01", aliases=[f"{other}.old"]),
            crossref_item(by, "Retraction notice", to=[f"{doi}.old", f"{other}.old"]),
        ]

    assert states_after_each_order(site, items) == {("none", "retracted")}


def test_the_feed_corrects_what_a_file_and_a_look_up_gave(site, fake):
    site.load("crossref", [crossref_item(by=[NOTICE]), notice(DOI)])
    add_work(fake, updated_by=[crossref_link(NOTICE)])
    add_notice(fake)
    assert state(citing(site)) == "retracted"
    add_notice(fake, OTHER_DOI)
    site.sync("crossref")
    assert state(refreshed(site)) == "none"


def test_a_file_that_names_no_notices_takes_none_from_a_look_up(site, fake):
    add_work(fake, updated_by=[crossref_link(NOTICE)], indexed_on="2024-01-01")
    citing(site)
    site.load("crossref", [crossref_item(indexed="2025-01-01")])
    assert state(refreshed(site)) == "retracted"


def test_a_file_adds_its_notice_to_a_look_up_that_is_not_known_to_be_later(site, fake):
    add_work(fake)
    citing(site)
    site.load("crossref", [crossref_item(by=[NOTICE])])
    assert state(refreshed(site)) == "retracted"


@pytest.mark.parametrize("order", [1, -1])
def test_openalex_takes_its_flag_back(site, order):
    item = {"id": "W1", "doi": DOI, "title": TITLE}
    for flag, updated in [(True, "2024-01-01"), (False, "2025-01-01")][::order]:
        site.load("openalex", [item | {"is_retracted": flag, "updated_date": updated}])
    assert state(citing(site, f"doi:{DOI}")) == "none"


@pytest.mark.parametrize("order", [1, -1])
def test_the_later_retraction_watch_file_counts(site, order):
    later = {"OriginalPaperDOI": OTHER_DOI, "RetractionDate": "1/15/2025 0:00"}
    site.load("csl", [work(TITLE, DOI)])
    for rows in [[ROW], [later]][::order]:
        site.load("retraction-watch", retraction_watch_csv(rows))
    assert state(citing(site)) == "none"


def test_crossrefs_entry_takes_over_from_a_removed_row(site):
    site.load("crossref", [crossref_item()])
    site.load(
        "retraction-watch", retraction_watch_csv([NAMED | ROW | {"Title": f"RETRACTED: {TITLE}"}])
    )
    citing(site)
    site.load("retraction-watch", retraction_watch_csv([{"OriginalPaperDOI": OTHER_DOI}]))
    record = refreshed(site)
    assert record["outbound"][0]["citation"]["cited_work"]["metadata_source"] == "crossref"
    assert state(record) == "none"


def test_an_excerpt_that_reuses_a_record_id_loses_no_paper(site):
    for row in NAMED | ROW, {"Title": OTHER_TITLE, "OriginalPaperDOI": OTHER_DOI}:
        site.load("retraction-watch", retraction_watch_csv([row], whole=False))
    assert state(citing(site, cite(TITLE))) == "retracted"


def test_a_row_without_a_doi_leaves_a_work_whose_title_is_corrected(site):
    site.load("retraction-watch", retraction_watch_csv([NAMED], whole=False))
    site.load("csl", [work(TITLE, DOI)])
    assert state(citing(site, f"doi:{DOI}")) == "retracted"
    site.load("csl", [work(OTHER_TITLE, DOI)])
    assert state(refreshed(site)) == "none"


@pytest.mark.parametrize("doi", [DOI, None])
def test_a_label_reaches_the_preprint_and_goes_with_its_title(site, doi):
    site.load("arxiv", [preprint("1901.00007", TITLE)])
    citing(site, "arXiv:1901.00007")
    for title, expected in (f"RETRACTED: {TITLE}", "retracted"), (TITLE, "none"):
        site.load("csl", [work(title, doi, id="quince")])
        assert state(refreshed(site)) == expected


def test_rewording_a_sentence_changes_no_event(site, monkeypatch):
    of_correction = crossref_item(NOTICE, f"WITHDRAWN: Corrigendum to {TITLE}", to=[DOI])
    site.load("crossref", [crossref_item(by=[NOTICE]), of_correction])
    assert state(citing(site)) == "other"
    for code in remarks.Code:
        monkeypatch.setitem(remarks.SENTENCES, code, f"Reworded {code}.")
    [event] = notice_of(site.built(PAPER), 1)["events"]
    assert (event["type"], event["reason"]) == ("other", "Reworded correction_taken_back.")


def test_an_imported_records_events_come_back_and_last_until_their_source_is_read(
    site, fake, open_site
):
    first = open_site()
    first.load("crossref", [crossref_item(title=f"RETRACTED: {TITLE}", by=[NOTICE]), notice(DOI)])
    first.load("retraction-watch", retraction_watch_csv([ROW | {"Reason": "Fraud;"}]))
    citing(first, f"doi:{DOI}", f"doi:{NOTICE}")
    site.configure(offline=True)
    site.import_files("records", first.path(PAPER))
    site.built(PAPER)
    assert site.path(PAPER).read_bytes() == first.path(PAPER).read_bytes()
    site.configure(offline=False)
    site.sync("retraction_watch")
    assert sources(refreshed(site)) == ["crossref"]
