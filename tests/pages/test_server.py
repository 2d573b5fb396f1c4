import os
import resource
import signal
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from subprocess import PIPE, Popen
from urllib.parse import urljoin, urlsplit

import httpx
import pytest
from lxml import html
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import event
from starlette.applications import Starlette
from starlette.routing import Mount

from producer import times
from producer.api import Producer
from producer.errors import UsageError
from producer.pages import metrics
from producer.pages.listening import listen
from producer.pages.server import create_app
from producer.settings import Settings
from tests.pages import corpus
from tests.pages.corpus import CITED, HOSTILE_PAPER, PAPER, POPULAR
from tests.pages.loopback import serving
from tests.site import COMMAND, cite, work

RECORD_JSON = f"/paper/{PAPER}/citation-record.json"
JSON_ADDRESSES = [
    RECORD_JSON,
    f"/paper/{HOSTILE_PAPER}/references.json",
    f"/paper/{CITED}/citations.json",
    f"/paper/{POPULAR}/citations/2.json",
    "/schemas/references.schema.json",
]


def test_json_is_what_the_python_api_gives(client, published):
    digest = published.read(PAPER)["context_digest"]
    response = client.get(RECORD_JSON)
    assert (response.json()["context_digest"], response.headers["etag"]) == (
        digest,
        f'W/"{digest}"',
    )
    assert client.get(f"/paper/{PAPER}/references.json").json() == published.references(PAPER)
    assert client.get(f"/paper/{POPULAR}/citations/2.json").json() == published.citations(
        POPULAR, 2
    )


@pytest.mark.parametrize("path", JSON_ADDRESSES)
def test_json_has_an_etag_and_is_open_to_any_site(client, path):
    response = client.get(path)
    assert response.headers["content-type"] == "application/json"
    tag = response.headers["etag"].removeprefix("W/")
    for offered, status in [(tag, 304), (f'"old", W/{tag}', 304), ("*", 304), ('"0"', 200)]:
        response = client.get(path, headers={"If-None-Match": offered})
        assert (response.status_code, bool(response.content)) == (status, status == 200)
        assert response.headers["access-control-allow-origin"] == "*"


def test_an_etag_changes_with_the_evidence_and_with_nothing_else(site):
    site.load_lists({PAPER: [cite(corpus.WAVES)]})
    site.refresh()
    with serving(create_app(site)) as client:

        def tag():
            site.refresh()
            return client.get(f"/paper/{PAPER}/references.json").headers["etag"]

        before = tag()
        site.load("csl", [work(corpus.JAYS)])
        assert tag() == before
        site.load("csl", [work(corpus.WAVES)])
        assert tag() != before


def test_a_reply_is_reused_only_until_someone_writes_or_the_minute_ends(site, monkeypatch):
    site.load_lists({PAPER: [cite(corpus.WAVES)]})
    site.refresh()
    now, records, read_record = times.now(), [], site.record
    monkeypatch.setattr(times, "now", lambda: now)
    monkeypatch.setattr(site, "record", lambda id: records.append(id) or read_record(id))
    with serving(create_app(site)) as client, Producer(site.settings) as other_process:
        assert len({client.get(RECORD_JSON).content for _ in range(12)}) == 1
        assert len(records) < 8
        as_of = client.get(RECORD_JSON).json()["as_of"]
        now += 60_000_000
        assert client.get(RECORD_JSON).json()["as_of"] > as_of
        for writer in (other_process, site):
            writer.suppress(PAPER)
            assert client.get(RECORD_JSON).status_code == 404
            writer.suppress(PAPER, clear=True)
            assert client.get(RECORD_JSON).status_code == 200


@pytest.mark.parametrize("prefix", ["", "/under/a/path"])
def test_every_local_link_answers_without_a_redirect(published, prefix):
    waiting, seen = [f"{prefix}/paper/{each}" for each in (PAPER, HOSTILE_PAPER)], set()
    with serving(Starlette(routes=[Mount(prefix, create_app(published))])) as client:
        while waiting:
            path = waiting.pop()
            is_one_of_many = any(arxiv_id in path for arxiv_id in corpus.CITING[1:])
            if path in seen or not path.startswith("/") or is_one_of_many:
                continue
            seen.add(path)
            response = client.get(path, follow_redirects=False)
            assert response.status_code == 200, path
            if "html" in response.headers["content-type"]:
                links = html.fromstring(response.text).xpath("//@href")
                waiting += [urljoin(path, link).partition("#")[0] for link in links]
    assert {f"{prefix}/paper/{POPULAR}/citations/2", f"{prefix}/paper/{corpus.UNKNOWN}"} <= seen


def test_every_link_in_the_json_answers_and_nothing_is_written(published, client):
    with closing(sqlite3.connect(published.database.path)) as watcher:
        version = watcher.execute("PRAGMA data_version").fetchone()
        record, *details = (client.get(path).json() for path in JSON_ADDRESSES[:-1])
        holders = [record, *record["outbound"], *record["inbound"], *details]
        for link in {link for holder in holders for link in holder["links"].values() if link}:
            assert client.get(link, follow_redirects=False).status_code == 200, link
        assert watcher.execute("PRAGMA data_version").fetchone() == version


@pytest.mark.parametrize(
    ("path", "canonical"),
    [
        (f"/paper/{PAPER}v2/integrity", f"/paper/{PAPER}/integrity"),
        (f"/paper/arXiv:{PAPER}/citation-record.json", RECORD_JSON),
        (f"/paper/{HOSTILE_PAPER}/", f"/paper/{HOSTILE_PAPER}"),
        ("/paper/hep-th%2F9901999/citation-record", f"/paper/{HOSTILE_PAPER}/citation-record"),
        (f"/paper/{POPULAR}/citations.json?page=2", f"/paper/{POPULAR}/citations/2.json"),
        (f"/paper/{POPULAR}/citations/1.json", f"/paper/{POPULAR}/citations.json"),
        (f"/paper/{POPULAR}/citations", f"/paper/{POPULAR}"),
        ("/evidence/", "/evidence"),
        (f"/find?id=+https://arxiv.org/pdf/{HOSTILE_PAPER}v1.pdf+", f"/paper/{HOSTILE_PAPER}"),
    ],
)
def test_other_spellings_lead_to_one_address(client, path, canonical):
    response = client.get(path)
    assert (response.status_code, response.url.path) == (200, canonical)


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/paper/2601.99999", "arXiv:2601.99999 is not in this database"),
        ("/paper/2601.99999/references.json", '{"error":"arXiv:2601.99999 is not in'),
        *(
            (f"/paper/{CITED}/{name}", "has no citation record")
            for name in ("citation-record", "integrity", "citation-record.json", "references.json")
        ),
        (f"/paper/{POPULAR}/citations/3", "have no page 3"),
        (f"/paper/{POPULAR}/citations/0.json", "numbered from 1"),
        (f"/paper/{POPULAR}/citations.json?page={'9' * 5000}", "numbered from 1"),
        ("/paper/<b>bold</b>%00%ff", "not an arXiv id"),
        ("/paper/", "not an arXiv id"),
        ("/nothing/here", "no page at this address"),
        ("/find?id=10.5555/waves", "is known to have that DOI"),
        ("/find?id=<b>%00%ff", "whole title"),
        ("/find", "whole title"),
    ],
    ids=lambda value: value[:50],
)
def test_refusals_name_their_cause(client, path, message):
    response = client.get(path)
    assert response.status_code == 404
    assert message in response.text
    assert "<b>" not in response.text


def test_it_only_reads(client):
    assert client.head(RECORD_JSON).status_code == 200
    for method in ("POST", "PUT", "DELETE"):
        response = client.request(method, RECORD_JSON)
        assert response.status_code == 405
        assert "GET" in response.headers["allow"]


def scrape(client):
    families = text_string_to_metric_families(client.get("/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return {(sample.name, *sample.labels.values()): sample.value for sample in samples}


def test_metrics_give_feed_ages_backlogs_and_failures(site, fake, monkeypatch):
    monkeypatch.setattr(metrics, "_REUSE_FACTOR", 0)
    fake.down = {"crossref"}
    site.sync("arxiv", "crossref")
    site.load_lists({PAPER: [cite(corpus.WAVES)]})
    with serving(create_app(site)) as client:
        values = scrape(client)
        assert values["producer_feed_age_seconds", "arxiv"] < 2 * 86400
        assert values["producer_feed_age_seconds", "crossref"] == float("inf")
        assert values["producer_failures", "asking"] == 1
        assert (values["producer_healthy",], values["producer_pending", "to_resolve"]) == (0, 1)
        site.configure(offline=True)
        site.refresh()
        values = scrape(client)
        assert values["producer_pending", "to_resolve"] == 0
        assert any(name == "producer_backlog" and size for (name, *_), size in values.items())


def test_a_scrape_soon_after_another_reads_nothing(published, monkeypatch):
    monkeypatch.setattr(metrics, "_REUSE_FACTOR", 10**9)
    readings = []
    served = metrics.Metrics(lambda: readings.append(1) or published.status())
    assert served.exposition() == served.exposition()
    assert len(readings) == 1


def test_a_burst_of_requests_reuses_the_pooled_connections(published, client):
    opened = []
    event.listen(published.database.engine, "connect", lambda *_: opened.append(1))
    with ThreadPoolExecutor(30) as pool:
        assert {reply.status_code for reply in pool.map(client.get, [RECORD_JSON] * 60)} == {200}
    assert len(opened) <= published.database.engine.pool.size()


def test_a_missing_database_is_an_outage_whose_cause_is_only_logged(tmp_path, caplog):
    settings = Settings(database_url=f"sqlite:///{tmp_path}/absent.db")
    with Producer(settings) as producer, serving(create_app(producer)) as client:
        assert client.get("/healthz").json() == {"database": "unavailable"}
        for path in ("/healthz", "/metrics", "/find?id=queues", f"/paper/{PAPER}", RECORD_JSON):
            response = client.get(path)
            assert response.status_code == 503
            assert "absent.db" not in response.text
    assert "absent.db" in caplog.text
    assert not list(tmp_path.iterdir())


def test_a_port_that_is_taken_is_a_clear_error(published):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(UsageError, match=f"cannot listen on 127.0.0.1 port {port}"):
            listen(create_app(published), "127.0.0.1", port)


def test_the_command_keeps_serving_past_1100_idle_connections_and_logs_nothing(published):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    # The server gets the limit that most systems give a process.
    command = ["sh", "-c", 'ulimit -n 1024; exec "$@"', "sh", *COMMAND, "serve", "--port", "0"]
    environment = os.environ | {"PRODUCER_DATABASE_URL": published.settings.database_url}
    with Popen(command, env=environment, stdout=PIPE, stderr=PIPE, text=True) as server:
        try:
            address = server.stdout.readline().removeprefix("Serving on ").strip()
            assert address.startswith("http://127.0.0.1:")
            with ExitStack() as stack:
                place = "127.0.0.1", urlsplit(address).port
                idle = [stack.enter_context(socket.create_connection(place)) for _ in range(1100)]
                response = httpx.get(f"{address}healthz", trust_env=False, timeout=60)
                assert response.json() == {"database": "ok"}
                assert idle[0].recv(1) == b""
        finally:
            server.send_signal(signal.SIGINT)
        _, messages = server.communicate(timeout=30)
    assert (server.returncode, messages) == (0, "")
