"""OpenAlex's description of a work, from its snapshot."""

import re

from producer.errors import InputError
from producer.sources.files import fields
from producer.sources.files.fields import JsonObject, part, text
from producer.sources.files.work_kinds import work_kind
from resolvers.model.kinds import WorkKind
from resolvers.model.work import MAX_AUTHORS, MetadataSource, Work

# "https://openalex.org/W4245876183"
_WORK_ID = re.compile(r"(?:https?://openalex\.org/)?(W[0-9]+)")


def openalex_work(item: JsonObject) -> Work:
    own_id = _WORK_ID.fullmatch(str(item.get("id")))
    if not own_id:
        raise InputError('not an OpenAlex work: its "id" is not like https://openalex.org/W123')
    location, biblio = part(item, "primary_location"), part(item, "biblio")
    journal = part(location, "source")
    title = text(item.get("title") or item.get("display_name"))
    venue = text(journal.get("display_name") or location.get("raw_source_name"))
    pages = dict.fromkeys(text(biblio.get(end)) for end in ("first_page", "last_page"))
    authorships = fields.objects(item.get("authorships"))[:MAX_AUTHORS]
    work = Work(
        MetadataSource.OPENALEX,
        own_id[1],
        title,
        authors=fields.authors([_name(authorship) for authorship in authorships]),
        year=fields.year(item.get("publication_year")),
        venue=venue,
        volume=text(biblio.get("volume")),
        page="-".join(page for page in pages if page) or None,
        doi=fields.doi(item.get("doi")),
        kind=_kind(item, location, title),
        pmid=fields.pmid(part(item, "ids").get("pmid")),
        short_venues=fields.short_venues(journal.get("abbreviated_title"), venue),
        updated=fields.timestamp(item.get("updated_date")),
    )
    return fields.identified(work, fields.arxiv_id(location.get("landing_page_url")))


def _kind(item: JsonObject, location: JsonObject, title: str | None) -> str | None:
    """OpenAlex calls conference papers articles too, and keeps Crossref's type beside its own."""
    kind = work_kind("openalex", item.get("type"), title)
    if kind not in (None, WorkKind.ARTICLE):
        return kind
    crossref_type = item.get("type_crossref") or location.get("raw_type")
    return work_kind("crossref", crossref_type, title) or kind


def _name(authorship: JsonObject) -> str:
    name = part(authorship, "author").get("display_name") or authorship.get("raw_author_name")
    return fields.natural_name(text(name) or "")
