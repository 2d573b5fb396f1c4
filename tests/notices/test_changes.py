"""The log of what happened, and the alerts that `refresh` prints from it."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from producer.cli.reports.alerts import print_alerts
from producer.errors import UsageError
from tests.fake_services import retraction_watch_csv
from tests.notices.scenes import (
    DOI,
    LONG_AGO,
    NAMED,
    NOTICE,
    OTHER_DOI,
    OTHER_TITLE,
    PAPER,
    ROW,
    TITLE,
    add_notice,
    citing,
    crossref_item,
)
from tests.site import cite, work

LATER_PAPER = "2402.00002"


def logged(site, since=LONG_AGO):
    return [change.as_json() for change in site.changes(since)]


def kinds(site):
    return [change["kind"] for change in logged(site)]


def retract(site):
    site.load("retraction-watch", retraction_watch_csv([NAMED | ROW], whole=False))


@pytest.fixture
def cited(site):
    site.load("csl", [work(TITLE, DOI)])
    citing(site)
    site.refresh()
    return site


@pytest.fixture
def alerts(site, capsys):
    """Runs a refresh, and gives the lines that it prints."""

    def refresh():
        site.refresh(show_alerts=print_alerts)
        return capsys.readouterr().out.splitlines()

    return refresh


def test_a_cited_work_gains_and_loses_an_event(cited, alerts):
    assert logged(cited) == []
    cited.load("crossref", [crossref_item(NOTICE, "Retraction notice", to=[DOI])])
    assert alerts() == [f"Newly retracted: {DOI}  {TITLE}", f"  cited by arXiv:{PAPER} #1"]
    assert alerts() == []
    cited.load("crossref", [crossref_item(NOTICE, "Retraction notice", to=[OTHER_DOI])])
    assert alerts()[0] == f"Lost an event, retraction (crossref, 2024-03-14): {DOI}  {TITLE}"
    gained, lost = logged(cited)
    assert [(c["kind"], c["previous_standing"], c["standing"]) for c in (gained, lost)] == [
        ("event_gained", "none", "retracted"),
        ("event_lost", "retracted", "none"),
    ]
    assert (gained["subject"], gained["notice"]["notice_doi"]) == (DOI, NOTICE)
    assert gained["cited_by"] == [
        {"arxiv_id": PAPER, "reference_index": 1, "part": 1, "mention": None}
    ]


def test_a_second_source_or_a_new_reason_is_no_new_retraction(cited):
    retract(cited)
    assert len(cited.refresh().result.newly_retracted) == 1
    cited.load("crossref", [crossref_item(NOTICE, "Retraction notice", to=[DOI])])
    for reason in "Fraud;", "Fraud;Paper Mill;":
        cited.load("retraction-watch", retraction_watch_csv([NAMED | ROW | {"Reason": reason}]))
    assert cited.refresh().result.newly_retracted == []
    assert kinds(cited) == ["event_gained", "event_gained"]


@pytest.mark.parametrize("labelled_only", [False, True])
def test_a_new_paper_that_cites_a_retracted_work_is_reported_once(site, alerts, labelled_only):
    site.load("csl", [work(f"RETRACTED: {TITLE}" if labelled_only else TITLE, DOI)])
    if not labelled_only:
        retract(site)
    assert alerts() == []
    site.load_lists({LATER_PAPER: [cite(OTHER_TITLE), cite(TITLE)]})
    heading, entry = alerts()
    assert heading.startswith(f"Newly cited, and retracted: {DOI}")
    assert entry == f"  cited by arXiv:{LATER_PAPER} #2"
    site.load_lists({LATER_PAPER: [cite(TITLE)]})
    site.backfill(everything=True)
    assert alerts() == []
    [change] = [change for change in logged(site) if change["kind"] == "cites_retracted"]
    assert (change["arxiv_id"], change["standing"]) == (LATER_PAPER, "retracted")


def test_a_changed_verdict_is_logged_with_old_and_new_and_not_printed(site, alerts):
    citing(site)
    site.load("csl", [work(TITLE, DOI)])
    assert alerts() == []
    [change] = logged(site)
    assert (change["kind"], change["arxiv_id"]) == ("verdict_changed", PAPER)
    assert (change["old"]["status"], change["old"]["doi"]) == ("unresolved", None)
    assert (change["new"]["status"], change["new"]["doi"]) == ("verified_exact", DOI)


def test_an_alert_outlasts_a_backfill_and_a_crash_while_printing(cited, alerts):
    def crash(found):
        raise BrokenPipeError

    retract(cited)
    cited.backfill(everything=True)
    with pytest.raises(BrokenPipeError):
        cited.refresh(show_alerts=crash)
    assert alerts()[0].startswith("Newly retracted")


def test_a_first_sync_logs_retractions_but_not_old_corrections(cited, fake):
    add_notice(fake)
    add_notice(fake, doi="10.5555/old", kind="correction")
    cited.sync("crossref")
    add_notice(fake, doi="10.5555/new", kind="correction")
    cited.sync("crossref")
    assert [change["notice"]["notice_doi"] for change in logged(cited)] == [NOTICE, "10.5555/new"]


def test_a_first_load_prints_a_short_list_and_names_the_rest(site, alerts):
    dois = [f"10.5555/mill.{n}" for n in range(130)]
    site.load("retraction-watch", retraction_watch_csv({"OriginalPaperDOI": doi} for doi in dois))
    site.load_lists({PAPER: [f"doi:{doi}" for doi in (*dois, "10.5555/sound")]})
    *lines, rest, command = alerts()
    assert (len(lines), rest) == (200, "And 30 more works, of which 30 no longer stand.")
    assert len(logged(site, command.split()[-1])) == 130


def test_a_suppressed_paper_stays_out_of_the_log_until_it_is_back(cited, alerts):
    retract(cited)
    cited.suppress(PAPER)
    assert (logged(cited), alerts()) == ([], [])
    cited.suppress(PAPER, clear=True)
    assert "event_gained" in kinds(cited)


def test_since_takes_a_date_a_time_or_an_age(cited):
    retract(cited)
    soon = datetime.now(UTC) + timedelta(minutes=1)
    assert [len(logged(cited, since)) for since in ("1h", "7d", soon, soon.isoformat())] == [
        1,
        1,
        0,
        0,
    ]
    with pytest.raises(UsageError, match="no time"):
        cited.changes("last week")


def test_the_commands_print_the_log(cited):
    retract(cited)
    refresh = cited.run("refresh", "--log-json")
    assert refresh.stdout.startswith("Newly retracted")
    [line] = [json.loads(line) for line in refresh.stderr.splitlines() if "event_gained" in line]
    assert (line["event"], line["subject"], line["standing"]) == ("event_gained", DOI, "retracted")
    as_json = cited.run("changes", "--since", "1d", "--json").stdout
    assert [json.loads(line) for line in as_json.splitlines()] == logged(cited)
    assert "Gained an event, retraction" in cited.run("changes", "--since", "1d").stdout
