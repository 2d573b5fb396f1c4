"""DataCite, which registers the DOIs of software, data sets and arXiv papers."""

import re
from collections.abc import Iterable
from functools import partial
from http import HTTPStatus

from producer.sources.files import fields
from producer.sources.files.fields import JsonObject, text
from producer.sources.files.work_kinds import work_kind
from producer.sources.http.batching import each_answered, path_segment
from producer.sources.http.client import Client
from producer.sources.http.endpoint import Params
from producer.sources.http.reply import Reply
from resolvers.model.work import MAX_AUTHORS, MetadataSource, Work

SEARCH_HITS = 5
MAX_SEARCH_WORDS = 24
_MAX_WORD_CHARACTERS = 40
# Punctuation is query syntax to DataCite's search engine, and so is an upper-case "AND".
_WORD = re.compile(r"[^\W_]+(?:['’.][^\W_]+)*")


class DataCite(Client):
    def works(self, dois: Iterable[str]) -> dict[str, Work | None]:
        """By the DOI asked. None: not in DataCite, though it may exist. Missing: could not ask."""
        return each_answered(dois, self._work)

    def search_arxiv(self, title: str) -> list[Work]:
        """arXiv papers with a title like this one. Candidates only: the matcher judges them."""
        words = [word for word in _WORD.findall(title.lower()) if len(word) <= _MAX_WORD_CHARACTERS]
        if not words:
            return []
        params: Params = {
            "client-id": "arxiv.content",
            "query": f"titles.title:({' '.join(words[:MAX_SEARCH_WORDS])})",
            "sort": "relevance",
            "page[size]": SEARCH_HITS,
        }
        return self._endpoint.get("/dois", _read_arxiv_hits, params)

    def _work(self, doi: str) -> Work | None:
        return self._endpoint.get(f"/dois/{path_segment(doi)}", partial(_read_work, doi.lower()))


def _read_work(doi: str, reply: Reply) -> Work | None:
    body = reply.json(HTTPStatus.NOT_FOUND)
    if reply.status == HTTPStatus.NOT_FOUND and "errors" in body:
        return None
    work = _datacite_work(fields.part(body, "data"))
    if not work or work.source_id != doi:
        raise reply.not_a("the work asked for")
    return work


def _read_arxiv_hits(reply: Reply) -> list[Work]:
    hits = reply.json().get("data")
    if not isinstance(hits, list):
        raise reply.not_a("a list of works")
    works = (_datacite_work(hit) for hit in fields.objects(hits))
    return [work for work in works if work and work.arxiv_id]


def _datacite_work(resource: JsonObject) -> Work | None:
    attributes = fields.part(resource, "attributes")
    doi = fields.doi(attributes.get("doi"))
    if not doi:
        return None
    titles = fields.objects(attributes.get("titles"))
    title = _title(titles, None) or text([each.get("title") for each in titles])
    creators = fields.objects(attributes.get("creators"))[:MAX_AUTHORS]
    container = fields.part(attributes, "container")
    publisher = fields.part(attributes, "publisher").get("name") or attributes.get("publisher")
    type_name = fields.part(attributes, "types").get("resourceTypeGeneral")
    work = Work(
        MetadataSource.DATACITE,
        doi,
        title,
        subtitle=_title(titles, "Subtitle"),
        authors=fields.authors([_name(creator) for creator in creators]),
        year=fields.year(attributes.get("publicationYear")),
        venue=text(container.get("title") or publisher),
        volume=text(container.get("volume")),
        page=text(container.get("firstPage")),
        doi=doi,
        kind=work_kind("datacite", type_name, title),
        version=text(attributes.get("version")),
        pmid=_pmid(attributes),
        updated=fields.timestamp(attributes.get("updated")),
    )
    return fields.identified(work)


def _title(titles: list[JsonObject], title_type: str | None) -> str | None:
    return text([title.get("title") for title in titles if title.get("titleType") == title_type])


def _name(creator: JsonObject) -> str:
    if creator.get("nameType") == "Organizational":
        return fields.person(creator.get("name"))
    if creator.get("familyName") and creator.get("givenName"):
        return fields.person(creator["familyName"], creator["givenName"])
    return fields.natural_name(text(creator.get("name") or creator.get("familyName")) or "")


def _pmid(attributes: JsonObject) -> str | None:
    """From the work's own identifiers. Its related ones are those of other works."""
    for identifier in fields.objects(attributes.get("identifiers")):
        if str(identifier.get("identifierType")).upper() == "PMID":
            return fields.pmid(identifier.get("identifier"))
    return None
