"""OpenAlex's description of a work, from its snapshot."""

import re

from producer.errors import InputError
from producer.sources.files import fields
from producer.sources.files.fields import Item, part, text
from resolvers.model.work import MAX_AUTHORS, MetadataSource, Work

# "https://openalex.org/W4245876183"
_WORK_ID = re.compile(r"(?:https?://openalex\.org/)?(W[0-9]+)")


def openalex_work(item: Item) -> Work:
    own_id = _WORK_ID.fullmatch(str(item.get("id")))
    if not own_id:
        raise InputError('not an OpenAlex work: its "id" is not like https://openalex.org/W123')
    location, biblio = part(item, "primary_location"), part(item, "biblio")
    pages = dict.fromkeys(text(biblio.get(end)) for end in ("first_page", "last_page"))
    authorships = fields.objects(item.get("authorships"))[:MAX_AUTHORS]
    work = Work(
        MetadataSource.OPENALEX,
        own_id[1],
        text(item.get("title") or item.get("display_name")),
        authors=fields.authors([_name(authorship) for authorship in authorships]),
        year=fields.year(item.get("publication_year")),
        venue=text(part(location, "source").get("display_name") or location.get("raw_source_name")),
        volume=text(biblio.get("volume")),
        page="-".join(page for page in pages if page) or None,
        doi=fields.doi(item.get("doi")),
    )
    return fields.identified(work, fields.arxiv_id(location.get("landing_page_url")))


def _name(authorship: Item) -> str:
    name = part(authorship, "author").get("display_name") or authorship.get("raw_author_name")
    return fields.natural_name(text(name) or "")
