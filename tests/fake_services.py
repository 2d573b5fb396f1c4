"""One loopback server that imitates every outside service, from data held in memory."""

import csv
import io
import threading
import time
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, quote, unquote, urlsplit
from xml.sax.saxutils import escape

from resolvers.identifiers import arxiv_year_month, parse_arxiv_id
from tests.fake_papers import atom_entry, datacite_attributes, oai_header, oai_record, title_words
from tests.faults import as_bytes

SERVICES = ("arxiv", "arxiv_oai", "crossref", "datacite", "doi", "openalex", "retraction_watch")
RETRACTION_WATCH_HEADER = (
    "Record ID,Title,Subject,Institution,Journal,Publisher,Country,Author,URLS,ArticleType,"
    "RetractionDate,RetractionDOI,RetractionPubMedID,OriginalPaperDate,OriginalPaperDOI,"
    "OriginalPaperPubMedID,RetractionNature,Reason,Paywalled,Notes,"
)
WHOLE_FILE_ROWS = 50_000
NOT_FOUND_PAGE = b"<!doctype html><html><title>404 Not Found</title></html>"
# The real feeds are never empty as a whole, so these stand in while a test has added nothing.
STANDING_NOTICE = {
    "DOI": "10.5555/standing.notice",
    "title": ["Correction"],
    "update-to": [{"DOI": "10.5555/standing.paper", "type": "correction"}],
}
STANDING_HEADER = (
    '<header status="deleted"><identifier>oai:arXiv.org:0704.9999</identifier></header>'
)


def retraction_watch_csv(rows, whole=True):
    """A file of `rows`, dicts by column name such as {"OriginalPaperDOI": "10.5555/a"}.

    A row is a retraction of 2024-03-14 unless it says otherwise. A whole file is padded with
    rows that have no title, so that they add events but no works to a catalog.
    """
    rows = list(rows)
    padding = range(WHOLE_FILE_ROWS - len(rows) if whole else 0)
    out = io.StringIO()
    writer = csv.DictWriter(out, RETRACTION_WATCH_HEADER.split(","), lineterminator="\n")
    writer.writeheader()
    usual = {"RetractionDate": "3/14/2024 0:00", "RetractionNature": "Retraction"}
    for number, row in enumerate(rows):
        writer.writerow({"Record ID": 900_000 - number, **usual, **row})
    for n in reversed(padding):
        out.write(f"{n + 1},,,,,,,,,,1/15/2001 0:00,,,,10.5555/padding.{n},,Retraction,,,,\n")
    return out.getvalue().encode()


def crossref_link(doi, type="retraction", date=(2024, 3, 14), source="publisher"):
    """An entry for `updated-by` or `update-to`."""
    return {"DOI": doi, "type": type, "source": source, "updated": {"date-parts": [list(date)]}}


def crossref_body(message_type, message):
    return {"status": "ok", "message-type": message_type, "message": message}


def atom_feed(entries):
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom">'
        f"{''.join(entries)}</feed>"
    )


def oai_reply(content, served=None):
    served = served or f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    return (
        '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
        f"<responseDate>{served}</responseDate>{content}</OAI-PMH>"
    )


@dataclass
class _Injection:
    service: str
    fault: object
    at: int
    times: float
    when: str
    matched: int = 0


class FakeServices:
    """Authors are "Given Family" or "Family, Given". Services are named as in `SERVICES`."""

    def __init__(self):
        self.requests: list[tuple[str, str]] = []
        # These answer 503. "arxiv" is the query API and the files; OAI-PMH is "arxiv_oai".
        # "arxiv_query" makes the query API alone answer 429.
        self.down: set[str] = set()
        # Each reply takes `latency` seconds by this clock, and is logged with its start and end.
        self.now, self.sleep, self.latency = time.time, time.sleep, 0
        self.log: list[tuple[str, str, float, float]] = []
        # Lists that OpenAlex still answers; None for no limit.
        self.openalex_credits: int | None = None
        self._injections: list[_Injection] = []
        self._sent = defaultdict(list)
        self.retraction_watch: bytes = b""
        # Records on one page of Crossref's update feed or of an OAI-PMH harvest.
        self.page_size = 1000
        self._papers, self._crossref_works, self._datacite_works = {}, {}, {}
        self._openalex_works, self._handles = {}, set()

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        base = f"http://127.0.0.1:{self._server.server_port}"
        self.settings = {f"{name}_url": f"{base}/{name}" for name in SERVICES}
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()

    def inject(self, service, fault, at=1, times=1, when=""):
        """Spoil `times` replies with one of `tests.faults`, from the `at`-th request on.

        Only the service's further requests count, and only those whose target holds `when`.
        """
        self._injections.append(_Injection(service, fault, at, times, when))

    def recover(self):
        self._injections.clear()
        self._sent.clear()
        self.down.clear()

    def add_arxiv_paper(
        self, id, title, authors, *, version=1, source=None, pdf=None, doi=None, withdrawn=False,
        category="cs.DC", earlier_titles=(), comments=None, changed=None,
    ):  # fmt: skip
        """Version n is dated the n-th of the id's month; `withdrawn` concerns the last one.

        `earlier_titles` are those of v1, v2, …; `changed` is the record's day in OAI-PMH.
        """
        names = [" ".join(reversed(_family_given(name))).strip() for name in authors]
        first = datetime(*arxiv_year_month(id), 1, 12, tzinfo=UTC)
        usual_comments = "This paper has been withdrawn by the authors" if withdrawn else ""
        self._papers[id] = {
            "id": id, "title": escape(title), "authors": [escape(name) for name in names],
            "dates": [first + timedelta(days=n) for n in range(version)], "src": source, "pdf": pdf,
            "doi": escape(doi or ""), "withdrawn": withdrawn, "category": category,
            "comments": usual_comments if comments is None else escape(comments),
            "changed": changed or self._today(), "earlier_titles": [*map(escape, earlier_titles)],
        }  # fmt: skip

    def add_crossref_work(
        self, doi, title, authors, year, indexed_on=None, **extra_crossref_fields
    ):
        """Underscores in the extra names stand for hyphens: `updated_by=[crossref_link(…)]`.

        A work without `indexed_on`, such as "2026-01-02", is in every window of the feed.
        """
        people = [dict(zip(("family", "given"), _family_given(a), strict=True)) for a in authors]
        work = {"DOI": doi, "title": [title], "author": people, "issued": {"date-parts": [[year]]}}
        work |= {name.replace("_", "-"): value for name, value in extra_crossref_fields.items()}
        if indexed_on:
            work["indexed"] = {"date-time": f"{indexed_on}T12:00:00Z"}
        self._crossref_works[doi.lower()] = work
        self.add_handle(doi)

    def add_datacite_work(self, doi, title, authors, year, **extra_attributes):
        creators = [{"name": ", ".join(filter(None, _family_given(name)))} for name in authors]
        self._datacite_works[doi.lower()] = {
            "doi": doi.lower(), "titles": [{"title": title}], "creators": creators,
            "publicationYear": year, **extra_attributes,
        }  # fmt: skip
        self.add_handle(doi)

    def add_handle(self, doi):
        self._handles.add(doi.lower())

    def add_openalex_work(self, doi, cited_by=0, is_retracted=False):
        self._openalex_works[doi.lower()] = {
            "id": f"https://openalex.org/W{len(self._openalex_works) + 1}",
            "doi": f"https://doi.org/{doi.lower()}",
            "cited_by_count": cited_by,
            "is_retracted": is_retracted,
        }

    def answer(self, target, headers):
        """Status, body and headers for a request."""
        service, started = urlsplit(target).path.split("/")[1], self.now()
        own_target = target.removeprefix(f"/{service}")
        self.requests.append((service, own_target))
        status, body, *reply_headers = self._right_answer(service, urlsplit(target), headers)
        reply = status, body, dict(*reply_headers)
        for injection in self._injections:
            if injection.service == service and injection.when in unquote(own_target):
                injection.matched += 1
                if injection.at <= injection.matched < injection.at + injection.times:
                    reply = injection.fault(reply, self._sent[service])
        if self._injections:
            self._sent[service].append(reply[1])
        if self.latency:
            self.sleep(self.latency)
        self.log.append((service, own_target, started, self.now()))
        return reply

    def _today(self):
        return datetime.fromtimestamp(self.now(), UTC).date().isoformat()

    def _oai_reply(self, content):
        return 200, oai_reply(content, f"{datetime.fromtimestamp(self.now(), UTC):%FT%TZ}")

    def _right_answer(self, service, url, headers):
        if service in self.down:
            return 503, "Service Unavailable"
        if service == "retraction_watch":
            return self._download(headers)
        path = unquote(url.path.removeprefix(f"/{service}"))
        return getattr(self, f"_{service}")(path, dict(parse_qsl(url.query)))

    def _download(self, headers):
        tag = f'"{sha256(self.retraction_watch).hexdigest()}"'
        if not self.retraction_watch:
            return 404, NOT_FOUND_PAGE
        if headers.get("If-None-Match") == tag:
            return 304, b""
        return 200, self.retraction_watch, {"ETag": tag}

    def _arxiv(self, path, query):
        if path == "/api/query":
            if "arxiv_query" in self.down:
                return 429, "Rate exceeded."
            asked = filter(None, map(parse_arxiv_id, query["id_list"].split(",")))
            entries = [atom_entry(self._papers[id], v) for id, v in asked if id in self._papers]
            return 200, atom_feed(entries[: int(query.get("max_results", 10))])
        _, kind, name = path.split("/", 2)
        id, version = parse_arxiv_id(name)
        paper = self._papers.get(id)
        if not paper or not paper[kind]:
            return 404, NOT_FOUND_PAGE
        last = len(paper["dates"])
        has_files = (version or last) <= last - paper["withdrawn"]
        served = f'attachment; filename="arXiv-{id.replace("/", "")}v{version or last}"'
        return (
            (200, paper[kind], {"Content-Disposition": served})
            if has_files
            else (404, NOT_FOUND_PAGE)
        )

    def _arxiv_oai(self, path, query):
        if query["verb"] == "GetRecord":
            paper = self._papers.get(query["identifier"].removeprefix("oai:arXiv.org:"))
            if not paper:
                return self._oai_reply('<error code="idDoesNotExist"/>')
            return self._oai_reply(f"<GetRecord>{oai_record(paper)}</GetRecord>")
        start, _, since = query.get("resumptionToken", f"0%26{query.get('from', '')}").partition(
            "%26"
        )
        if not start.isdigit():
            return self._oai_reply('<error code="badResumptionToken"/>')
        changed = [paper for paper in self._papers.values() if paper["changed"] >= since]
        verb = query["verb"]
        if not self._papers and not since:
            item = STANDING_HEADER
            item = f"<record>{item}</record>" if verb == "ListRecords" else item
            return self._oai_reply(f"<{verb}>{item}</{verb}>")
        if not changed:
            return self._oai_reply('<error code="noRecordsMatch"/>')
        # As at arXiv, a page holds more identifiers than records.
        write, pages = (oai_record, 1) if verb == "ListRecords" else (oai_header, 5)
        end = int(start) + self.page_size * pages
        records = "".join(map(write, changed[int(start) : end]))
        token = f"<resumptionToken>{end}%26{since}</resumptionToken>" if end < len(changed) else ""
        return self._oai_reply(f"<{verb}>{records}{token}</{verb}>")

    def _crossref(self, path, query):
        if path == "/works":
            return self._crossref_list(query)
        doi = path.removeprefix("/works/").lower()
        if doi in self._crossref_works:
            return 200, crossref_body("work", self._crossref_works[doi])
        for own, work in self._crossref_works.items():
            if doi in work.get("aliases", []):
                return 301, b"", {"Location": f"/crossref/works/{quote(own)}"}
        return 404, "Resource not found."

    def _crossref_list(self, query):
        filters = {}
        for name, colon, value in (f.partition(":") for f in query.get("filter", ":").split(",")):
            if not colon:
                return 400, {"status": "failed", "message-type": "validation-failure"}
            filters.setdefault(name, set()).add(value.lower())
        works = [work for work in self._crossref_works.values() if _passes(work, filters)]
        if "is-update" in filters and not any(
            w.get("update-to") for w in self._crossref_works.values()
        ):
            works = [STANDING_NOTICE] if not filters.keys() & {"from-index-date", "prefix"} else []
        if words := set(query.get("query.bibliographic", "").lower().split()):
            works.sort(key=lambda work: -len(words & set(work["title"][0].lower().split())))
        start, rows = query.get("cursor", "*").replace("*", "0"), int(query.get("rows", 20))
        if not start.isdigit():
            return 404, {"status": "failed", "message": [{"type": "cursor-invalid"}]}
        end = int(start) + (min(rows, self.page_size) if "cursor" in query else rows)
        message = {"items": works[int(start) : end], "total-results": len(works)}
        if "cursor" in query:
            message["next-cursor"] = str(end)
        return 200, crossref_body("work-list", message)

    def _datacite(self, path, query):
        if path == "/dois":
            return self._datacite_search(query)
        work = self._datacite_works.get(path.removeprefix("/dois/").lower())
        if not work:
            return 404, {"errors": [{"status": "404"}]}
        return 200, {"data": {"attributes": work}}

    def _datacite_search(self, query):
        """The arXiv papers that have most of the words in their title."""
        words = set(title_words(query["query"].removeprefix("titles.title:")))
        hits = [
            {"attributes": datacite_attributes(paper)}
            for paper in self._papers.values()
            if len(words.intersection(title_words(paper["title"]))) > len(words) / 2
        ]
        return 200, {"data": hits[: int(query["page[size]"])]}

    def _doi(self, path, query):
        doi = path.removeprefix("/api/handles/")
        exists = doi.lower() in self._handles
        return 200 if exists else 404, {"responseCode": 1 if exists else 100, "handle": doi}

    def _openalex(self, path, query):
        works = self._openalex_works
        if path == "/works":
            if self.openalex_credits == 0:
                return 429, {"error": "Rate limit exceeded"}, {"Retry-After": 40_000}
            if self.openalex_credits:
                self.openalex_credits -= 1
            dois = query["filter"].removeprefix("doi:").lower().split("|")
            return 200, {"meta": {}, "results": [works[doi] for doi in dois if doi in works]}
        work = works.get(path.removeprefix("/works/doi:").lower())
        return (200, work) if work else (404, NOT_FOUND_PAGE)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, body, *headers = self.server.fake.answer(self.path, self.headers)
        body = as_bytes(body)
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(*headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        """Requests are logged in `FakeServices.requests`."""


def _family_given(name):
    if ", " in name:
        return name.split(", ", 1)
    given, _, family = name.rpartition(" ")
    return family, given


def _passes(work, filters):
    updated = {link["DOI"].lower() for link in work.get("update-to", [])}
    indexed = work.get("indexed", {}).get("date-time", "")[:10]
    return (
        (not indexed or all(indexed >= day for day in filters.get("from-index-date", ())))
        and (not indexed or all(indexed <= day for day in filters.get("until-index-date", ())))
        and ("prefix" not in filters or work["DOI"].partition("/")[0] in filters["prefix"])
        and ("doi" not in filters or work["DOI"].lower() in filters["doi"])
        and ("updates" not in filters or updated & filters["updates"])
        and ("is-update" not in filters or updated)
    )
