"""Schema 0001 kept sentences. The upgrade turns them into codes, and loses no event."""

from importlib.resources import files

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import column, select, table

from producer import times
from producer.notices.remarks import SENTENCES, Code, remark, spell_reason
from producer.pipeline.stages.alerts import report_alerts
from producer.store.notices.evidence import read_subjects_evidence
from producer.store.notices.tables import events
from tests.fake_services import retraction_watch_csv
from tests.notices.scenes import (
    DOI,
    NOTICE,
    OTHER_DOI,
    PAPER,
    TITLE,
    citing,
    crossref_item,
    refreshed,
    state,
)
from tests.site import work

pytestmark = pytest.mark.no_schema

FIELDS = ("subject", "source", "origin", "type", "notice_doi", "reason", "observed_at", "reported")
NEW_CODES = {Code.ARXIV_MAYBE_WITHDRAWN, Code.DBLP_WITHDRAWN}
VALUES = {
    Code.NAMED_IN_REVERSED_LINK: ("10.5555/a.b", "new version"),
    Code.IS_NOTICE: ("expression of concern", "10.5555/a(1)b."),
    Code.IS_NOTICE_ABOUT_SEVERAL: ("retraction", "10.5555/a", 12),
    Code.ARXIV_COMMENTS: ('See "Eq. 2". The title is labelled "X". {0}',),
}


def write_as_0001(site, rows_by_table):
    with site.database.write() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(files("producer.sql")))
        command.upgrade(config, "0001")
        for name, rows in rows_by_table.items():
            connection.execute(table(name, *map(column, rows[0])).insert(), rows)
    site.database.close()


@pytest.fixture
def upgraded(site):
    """Stores events as schema 0001 did, and upgrades."""

    def upgrade(*rows):
        given = [dict(zip(FIELDS, (*row, 1_000_000, True), strict=True)) for row in rows]
        write_as_0001(site, {"scholarly_work_events": given})
        site.migrate()
        return site

    return upgrade


def test_each_sentence_becomes_its_code_and_reads_as_before(upgraded):
    singles = [
        remark(code, *VALUES.get(code, [2] * SENTENCES[code].count("{}")))
        for code in Code
        if code not in NEW_CODES
    ]
    lists = [*([each] for each in singles), singles]
    free_texts = ["Something that nobody wrote.", 'The title is labelled "X". And more', "", None]
    reasons = [*map(spell_reason, lists), *free_texts]
    subjects = [f"10.5555/{n}" for n in range(len(reasons))]
    site = upgraded(
        *((s, "crossref", s, "other", None, r) for s, r in zip(subjects, reasons, strict=True))
    )
    with site.database.read() as connection:
        evidence = read_subjects_evidence(connection, subjects)
        kept_as_text = set(connection.scalars(select(events.c.reason)))
    found = [evidence.events[subject][0] for subject in subjects]
    assert [event.reason for event in found] == reasons
    assert [event.codes for event in found[: len(lists)]] == [
        tuple(each.code for each in remarks) for remarks in lists
    ]
    assert kept_as_text == set(free_texts)


def test_an_upgraded_notice_can_be_pointed_elsewhere(upgraded):
    listed = spell_reason([remark(Code.LISTED_BY_PUBLISHER, "retraction")])
    site = upgraded(
        *((DOI, "crossref", origin, "retraction", NOTICE, listed) for origin in (DOI, NOTICE))
    )
    site.load("csl", [work(TITLE, DOI)])
    assert state(citing(site)) == "retracted"
    site.load("crossref", [crossref_item(NOTICE, "Retraction notice", to=[OTHER_DOI])])
    assert state(refreshed(site)) == "none"


def test_a_retraction_that_was_not_yet_printed_is_printed_after_the_upgrade(site):
    link = {"citing_arxiv_id": PAPER, "reference_index": 3, "citing_month": 202401, "position": 1}
    link |= {"source": "supplied", "source_observed_at": 1, "status": "verified_exact"}
    link |= {"notice_subject": DOI, "observed_at": 1, "reason": "x", "resolver_version": "1"}
    event = dict(
        zip(FIELDS, (DOI, "openalex", DOI, "retraction", None, None, 1, False), strict=True)
    )
    write_as_0001(site, {"paper_reference_links": [link], "scholarly_work_events": [event]})
    site.migrate()
    with site._run() as run:
        assert report_alerts(run) == [(DOI, None, "retracted", [(PAPER, 3)])]
        assert report_alerts(run) == []


def test_the_first_harvest_after_the_upgrade_reads_all_of_arxiv(site, fake):
    write_as_0001(site, {"receipts": [{"source": "arxiv", "observed_at": times.now()}]})
    fake.add_arxiv_paper("1901.00007", TITLE, ["Nora Halvering"], changed="2019-01-02")
    assert [site.sync("arxiv").result[0].records for _ in range(2)] == [1, 0]


def test_an_upgraded_row_of_retraction_watch_goes_with_the_next_whole_file(upgraded):
    site = upgraded((DOI, "retraction_watch", "7000", "retraction", NOTICE, "Fraud"))
    site.load("csl", [work(TITLE, DOI)])
    assert state(citing(site)) == "retracted"
    site.load("retraction-watch", retraction_watch_csv([]))
    assert state(refreshed(site)) == "none"
