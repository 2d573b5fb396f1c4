"""Crossref's description of a work, from its API or its data files."""

from producer.errors import InputError
from producer.sources.csl import csl_authors, csl_year
from producer.sources.files import fields
from producer.sources.files.fields import JsonObject, text
from producer.sources.files.work_kinds import work_kind
from resolvers.model.work import MetadataSource, Work

# Print first: that is the year which goes with the volume and page in a reference.
_DATE_KEYS = ("published-print", "issued", "published", "approved")


def crossref_work(item: JsonObject) -> Work:
    doi = fields.doi(item.get("DOI"))
    if not doi:
        raise InputError('not a Crossref work: it has no "DOI"')
    title = text(item.get("title")) or text(item.get("original-title"))
    venue = text(item.get("container-title"))
    work = Work(
        MetadataSource.CROSSREF,
        doi,
        title,
        subtitle=text(item.get("subtitle")),
        authors=csl_authors(item),
        year=_year(item),
        venue=venue,
        volume=text(item.get("volume")),
        page=text(item.get("page") or item.get("article-number")),
        edition=text(item.get("edition-number")),
        doi=doi,
        aliases=_aliases(item, doi) if "aliases" in item else (),
        kind=work_kind("crossref", item.get("type"), title),
        version=text(fields.part(item, "version").get("version")) if "version" in item else None,
        short_venues=fields.short_venues(item.get("short-container-title"), venue),
        # `deposited` would miss what Crossref itself adds, such as Retraction Watch's links.
        updated=fields.timestamp(fields.part(item, "indexed").get("date-time")),
    )
    return fields.identified(work)


def _year(item: JsonObject) -> int | None:
    for key in _DATE_KEYS:
        if year := csl_year(item.get(key)):
            return year
    return None


def _aliases(item: JsonObject, own_doi: str) -> tuple[str, ...]:
    aliases = {fields.doi(alias) for alias in fields.listed(item["aliases"])}
    return tuple(sorted(alias for alias in aliases if alias and alias != own_doi))
