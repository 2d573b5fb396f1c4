"""DataCite, which registers the DOIs of software, data sets and arXiv papers."""

from collections.abc import Iterable
from functools import partial
from http import HTTPStatus

from producer.sources.files import fields
from producer.sources.files.fields import Item, text
from producer.sources.http.channel import Channel, each_answered, path_segment
from producer.sources.http.reply import Reply
from resolvers.model.work import MAX_AUTHORS, MetadataSource, Work


class DataCite:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    def works(self, dois: Iterable[str]) -> dict[str, Work | None]:
        """By the DOI asked. None: not in DataCite, though it may exist. Missing: could not ask."""
        return each_answered(dois, self._work)

    def _work(self, doi: str) -> Work | None:
        return self._channel.get(f"/dois/{path_segment(doi)}", partial(_read_work, doi.lower()))


def _read_work(doi: str, reply: Reply) -> Work | None:
    body = reply.json(HTTPStatus.NOT_FOUND)
    if reply.status == HTTPStatus.NOT_FOUND and "errors" in body:
        return None
    attributes = fields.part(fields.part(body, "data"), "attributes")
    if fields.doi(attributes.get("doi")) != doi:
        raise reply.not_a("the work asked for")
    titles = fields.objects(attributes.get("titles"))
    creators = fields.objects(attributes.get("creators"))[:MAX_AUTHORS]
    container = fields.part(attributes, "container")
    publisher = fields.part(attributes, "publisher").get("name") or attributes.get("publisher")
    work = Work(
        MetadataSource.DATACITE,
        doi,
        _title(titles, None) or text([title.get("title") for title in titles]),
        _title(titles, "Subtitle"),
        fields.authors([_name(creator) for creator in creators]),
        fields.year(attributes.get("publicationYear")),
        text(container.get("title") or publisher),
        text(container.get("volume")),
        text(container.get("firstPage")),
        doi=doi,
    )
    return fields.identified(work)


def _title(titles: list[Item], title_type: str | None) -> str | None:
    return text([title.get("title") for title in titles if title.get("titleType") == title_type])


def _name(creator: Item) -> str:
    if creator.get("nameType") == "Organizational":
        return fields.person(creator.get("name"))
    if creator.get("familyName") and creator.get("givenName"):
        return fields.person(creator["familyName"], creator["givenName"])
    return fields.natural_name(text(creator.get("name") or creator.get("familyName")) or "")
