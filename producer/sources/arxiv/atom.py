"""Reads the Atom feeds of arXiv's query API."""

from contextlib import suppress
from http import HTTPStatus

from lxml.etree import _Element as Element

from producer.errors import InputError
from producer.paper import Paper
from producer.sources.arxiv.snapshot import arxiv_paper
from producer.sources.files.fields import JsonObject
from producer.sources.http.failures import Rejected, RequestFailed
from producer.sources.http.reply import Reply
from resolvers.identifiers import parse_arxiv_id

_ATOM = "{http://www.w3.org/2005/Atom}"
_ARXIV = "{http://arxiv.org/schemas/atom}"


def read_feed(reply: Reply) -> list[Paper]:
    """The papers in a feed, earlier versions before later ones."""
    if reply.status != HTTPStatus.OK and b"/api/errors#incorrect_id_format" in reply.body:
        raise Rejected("it takes an id for malformed")
    papers = []
    for entry in reply.xml(f"{_ATOM}feed").iterfind(f"{_ATOM}entry"):
        if "/api/errors" in entry.findtext(f"{_ATOM}id", ""):
            raise RequestFailed("sent an error entry instead of papers")
        # An entry that cannot be read leaves its id unanswered, to be asked about again.
        with suppress(InputError):
            papers.append(arxiv_paper(_as_snapshot_item(entry)))
    return sorted(papers, key=lambda paper: paper.version or 0)


def _as_snapshot_item(entry: Element) -> JsonObject:
    paper_id, version = parse_arxiv_id(entry.findtext(f"{_ATOM}id", "")) or (None, None)
    versions = [{"version": 1, "created": entry.findtext(f"{_ATOM}published")}]
    if version != 1:
        versions.append({"version": version, "created": entry.findtext(f"{_ATOM}updated")})
    categories = entry.findall(f"{_ARXIV}primary_category") + entry.findall(f"{_ATOM}category")
    terms = dict.fromkeys(category.get("term", "") for category in categories)
    return {
        "id": paper_id,
        "title": entry.findtext(f"{_ATOM}title"),
        "authors": [name.text for name in entry.iterfind(f"{_ATOM}author/{_ATOM}name")],
        # ACM and MSC classes, such as "I.2.7" and "68T50", are listed as categories too.
        "categories": [term for term in terms if term[:1].islower()],
        "comments": entry.findtext(f"{_ARXIV}comment"),
        "journal-ref": entry.findtext(f"{_ARXIV}journal_ref"),
        "doi": " ".join(doi.text or "" for doi in entry.iterfind(f"{_ARXIV}doi")),
        "versions": versions,
    }
