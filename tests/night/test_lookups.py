"""What a refresh asks, in which order, and when it asks again."""

import pytest

from producer.store.papers.output.citations import read_citations
from producer.store.queue.kinds import Priority, QuestionKind
from producer.store.queue.lookup_states import lookup_states, stored_lookup_states
from producer.store.queue.lookups import next_lookups
from tests.fake_services import crossref_link
from tests.faults import status
from tests.night.helpers import (
    DIMERS,
    JAYS,
    WAVES,
    A,
    B,
    C,
    add_work,
    announce,
    days_asked,
    new_id,
    searches,
    targets,
    title,
)
from tests.site import cite, notice_of, receipts_of, statuses, work


def stored_states(site, paper):
    with site.database.read() as connection:
        pairs = [(c.reference, c.verdict) for c in read_citations(connection, [paper])[paper]]
        return [state and state[:2] for state in stored_lookup_states(connection, paper, pairs)]


def test_a_question_is_asked_once_however_many_papers_raise_it(site, fake, clock):
    styles = [cite(JAYS), f"Halvering, N. (2019). {JAYS}. J. Test Data.", cite(JAYS)]
    site.load_lists(dict(zip((A, B, C), ([style] for style in styles), strict=True)))
    site.refresh()
    assert len(searches(fake)) == len(targets(fake, "datacite", "titles")) == 1
    clock(days=8)
    site.load_lists({"2404.00004": [cite(JAYS)]})
    site.refresh()
    assert len(searches(fake)) == 1


def test_new_papers_go_first_then_the_never_asked_by_citations_then_repeats(site, fake, clock):
    site.load_lists({"2301.00001": [cite(DIMERS)], "2301.00002": [cite(DIMERS)]})
    site.refresh()
    clock(days=31)
    lists = {f"2401.{n:05}": [cite(title(k)) for k in range(n)] for n in range(1, 4)}
    site.load_lists(lists)
    # Count the questions, and ask none.
    announce(fake, new_id(1), cite(JAYS))
    site.configure(categories=("cs",))
    fake.inject("crossref", status(401), times=999, when="bibliographic")
    site.refresh()
    with site.database.read() as connection:
        queue = next_lookups(connection, QuestionKind.SEARCH, Priority.REPEAT, 9)
    assert [row.text for row in queue] == [cite(t) for t in (JAYS, *map(title, range(3)), DIMERS)]
    fake.recover()
    fake.requests.clear()
    site.refresh()
    assert searches(fake) == [row.text for row in queue]


def test_batches_are_filled_across_papers(site, fake):
    for paper in range(12):
        dois = {f"10.5555/{n}": title(n) for n in range(paper * 10, paper * 10 + 10)}
        for doi, its_title in dois.items():
            add_work(fake, doi, its_title)
            fake.add_openalex_work(doi)
        announce(fake, new_id(paper + 1), *(cite(t, tail=f"doi:{d}") for d, t in dois.items()))
    site.configure(categories=("all",))
    site.refresh()
    assert statuses(site.read(new_id(12))) == ["verified_exact"] * 10
    # Each DOI is looked up, and then checked.
    sizes = sorted(target.count("doi:") for target in targets(fake, "crossref", "filter=doi:"))
    assert sizes == [20, 20, 50, 50, 50, 50]
    assert targets(fake, "crossref", "updates:") == []
    assert len(targets(fake, "openalex", "10.5555")) == 2


def test_a_doi_that_is_registered_the_day_after_is_found_then(site, fake, clock):
    announce(fake, A, cite(WAVES, tail="doi:10.5555/late"))
    assert statuses(site.built(A)) == ["malformed_identifier"]
    add_work(fake, "10.5555/late", WAVES)
    assert site.refresh() and statuses(site.read(A)) == ["malformed_identifier"]
    clock(days=1)
    site.refresh()
    assert statuses(site.read(A)) == ["verified_exact"]


def test_a_doi_that_another_agency_registers_is_no_longer_malformed(site, fake, clock):
    site.load_lists({A: [cite(WAVES, tail="doi:10.5555/late")]})
    site.refresh()
    assert statuses(site.read(A)) == ["malformed_identifier"]
    fake.add_handle("10.5555/late")
    clock(days=1)
    site.refresh()
    assert statuses(site.read(A)) == ["unresolved"]


def test_a_missing_doi_is_asked_about_less_and_less_often(site, fake, clock):
    site.load_lists({A: [cite(WAVES, tail="doi:10.5555/never")]})
    assert days_asked(site, fake, clock, 9, "doi", "never") == [0, 1, 3, 7]


def test_a_fruitless_search_waits_twice_as_long_each_time(site, fake, clock):
    site.configure(miss_max_age_days=2)
    site.load_lists({A: [cite(WAVES)]})
    assert days_asked(site, fake, clock, 8, "crossref", "bibliographic") == [0, 2, 6]


def test_a_question_that_an_import_answers_is_not_asked(site, fake):
    site.load_lists({A: [cite(WAVES), cite(JAYS)]})
    site.configure(papers_per_refresh=0)
    site.refresh()
    site.load("csl", [work(WAVES)])
    site.configure(papers_per_refresh=None)
    site.refresh()
    assert searches(fake) == [cite(JAYS)]


def test_a_printed_doi_that_the_feed_names_is_looked_up_at_once(site, fake, clock):
    site.configure(papers_per_refresh=0)
    site.load_lists({A: [cite(WAVES, tail="doi:10.5555/bad"), cite(JAYS)]})
    site.refresh()
    add_work(fake, "10.5555/bad", WAVES, updated_by=[crossref_link("10.5555/notice")])
    add_work(fake, "10.5555/notice", "Retraction", update_to=[crossref_link("10.5555/bad")])
    site.refresh()
    assert [event["type"] for event in notice_of(site.read(A), 1)["events"]] == ["retraction"]
    assert searches(fake) == []


def test_datacite_finds_a_preprint_that_crossref_lacks(site, fake):
    fake.add_arxiv_paper("1906.00002", JAYS, ["Nora Halvering"])
    announce(fake, A, cite(JAYS), cite(JAYS, family="Ostrander", year=2005))
    record = site.built(A)
    assert statuses(record) == ["verified_exact", "unresolved"]
    assert "1906.00002" in str(record["outbound"][0])


def test_an_earlier_title_clears_a_finding(site, fake):
    earlier = "Curriculum pruning for small translation models"
    later = "Curriculum pruning for compact multilingual translation systems"
    fake.add_arxiv_paper(
        "1906.00002", later, ["Nora Halvering"], version=2, earlier_titles=[earlier]
    )
    [answer] = site.resolve([f"N. Halvering. {earlier}. arXiv:1906.00002, 2019."]).result
    assert targets(fake, "arxiv", "1906.00002v1")
    assert (answer.verdict.status, answer.verdict.findings) == ("verified_exact", ())


def test_not_asked_could_not_ask_and_not_found_are_told_apart(site, fake):
    site.load("csl", [work(WAVES)])
    site.load_lists({A: [cite(WAVES), cite(JAYS), cite(DIMERS, tail="doi:10.5555/x")]})
    both = ("crossref", "datacite")
    assert stored_states(site, A) == [None, ("not_asked", both), ("not_asked", ("crossref",))]
    fake.add_handle("10.5555/x")
    fake.down = {"datacite"}
    site.build(A)
    assert stored_states(site, A) == [None, *[("could_not_ask", ("datacite",))] * 2]
    fake.recover()
    site.refresh()
    assert [state and state[0] for state in stored_states(site, A)] == [None, *["not_found"] * 2]


def test_resolve_tells_them_apart_without_storing_a_paper(site, fake):
    def outcome():
        [answer] = site.resolve([cite(JAYS)]).result
        with site.database.read() as connection:
            return lookup_states(connection, [(answer.reference, answer.verdict)])[0].outcome

    site.configure(offline=True)
    assert outcome() == "not_asked"
    site.configure(offline=False)
    fake.down = {"crossref"}
    assert outcome() == "could_not_ask"
    fake.recover()
    assert outcome() == "not_found"
    assert site.status().pending["to_look_up"] == 0


@pytest.mark.parametrize("failing", ["/works/", "updates:"])
def test_half_a_check_gives_no_receipt(site, fake, failing):
    site.load("csl", [work(WAVES, "10.5555/waves")])
    add_work(fake, "10.5555/waves", WAVES)
    announce(fake, A)
    fake.inject("crossref", status(504), times=999, when=failing)
    assert "crossref_status_cache" not in receipts_of(site.built(A), 1)
    fake.recover()
    site.refresh()
    assert "crossref_status_cache" in receipts_of(site.read(A), 1)


def test_a_feed_of_an_earlier_run_does_not_stand_in_for_a_check(site, fake):
    site.load("csl", [work(WAVES, "10.5555/waves")])
    add_work(fake, "10.5555/waves", WAVES)
    site.sync("crossref")
    add_work(fake, "10.5555/notice", "Retraction", update_to=[crossref_link("10.5555/waves")])
    announce(fake, A)
    assert [event["type"] for event in notice_of(site.built(A), 1)["events"]] == ["retraction"]


def test_an_answer_from_the_future_is_asked_for_again(site, fake, clock):
    site.load_lists({A: [cite(WAVES)]})
    clock(days=365)
    site.refresh()
    clock(days=-365)
    assert "dated in the future" in " ".join(site.status().problems)
    add_work(fake, "10.5555/waves", WAVES)
    site.refresh()
    assert statuses(site.read(A)) == ["verified_exact"]
    assert site.status().healthy


def test_receipts_are_renewed_weekly_and_are_no_backlog(site, fake, clock):
    site.load("csl", [work(WAVES, "10.5555/waves")])
    site.load_lists({A: [cite(WAVES)]})
    assert days_asked(site, fake, clock, 8, "openalex", "waves") == [0, 7]
    clock(days=7)
    site.configure(papers_per_refresh=0)
    site.refresh()
    health = site.status()
    assert health.healthy and health.pending["to_ask_again"] == 4


def test_refetch_asks_afresh_and_reads_the_paper_again(site, fake):
    announce(fake, A, cite(WAVES, tail="doi:10.5555/late"))
    site.built(A)
    add_work(fake, "10.5555/late", WAVES)
    announce(fake, A, cite(WAVES, tail="doi:10.5555/late"), cite(JAYS))
    assert statuses(site.built(A)) == ["malformed_identifier"]
    assert statuses(site.built(A, refetch=True)) == ["verified_exact", "unresolved"]
