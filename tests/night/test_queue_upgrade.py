"""What schema 0001 had asked, and what it was waiting to fetch."""

from importlib.resources import files

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import text

from producer import times
from tests.night.helpers import JAYS, WAVES, A, B, C, announce, searches, targets
from tests.site import cite, statuses, work

pytestmark = pytest.mark.no_schema

# The name that release 0.1.0 gave the search for `cite(JAYS)`.
OLD_SEARCH = "search:35daf146-3f74-5475-9a51-7bd8c3627e61"


def upgrade_from(site, *statements):
    with site.database.write() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(files("producer.sql")))
        command.upgrade(config, "0001")
        for statement in statements:
            connection.execute(text(statement), {"now": times.now(), "search": OLD_SEARCH})
    site.migrate()


def test_answered_questions_stay_answered(site, fake):
    upgrade_from(
        site,
        "INSERT INTO lookups VALUES (:search, false, :now), ('10.5555/none', true, :now)",
        "INSERT INTO retraction_status_cache VALUES"
        " ('10.5555/waves', 'crossref_status_cache', true, :now),"
        " ('10.5555/waves', 'openalex_status_cache', true, :now)",
        f"INSERT INTO external_counts VALUES ('{A}', 'openalex', 3, :now)",
    )
    site.load("csl", [work(WAVES, "10.5555/waves")])
    site.load_lists({A: [cite(WAVES), cite(JAYS), "doi:10.5555/none"]})
    site.refresh()
    assert statuses(site.read(A)) == ["verified_exact", "unresolved", "malformed_identifier"]
    assert searches(fake) == targets(fake, "crossref", "10.5555") == targets(fake, "openalex") == []


def test_queued_papers_stay_queued_and_harvested_ones_can_be_followed(site, fake):
    rows = ", ".join(
        f"('{paper}', 'A title', 1, 'cs.DC', 1, 1, 1, 1, false, false)" for paper in (A, B, C)
    )
    upgrade_from(
        site,
        f"INSERT INTO papers VALUES {rows}",
        f"INSERT INTO wanted_papers VALUES ('{A}', -5)",
        f"INSERT INTO retraction_status_cache VALUES ('{B}', 'arxiv', true, :now)",
    )
    for paper in (A, B):
        announce(fake, paper)
    fake.down = {"arxiv_oai"}
    assert site.refreshed() == {A}
    site.configure(categories=("cs",))
    assert site.refreshed() == {B}
