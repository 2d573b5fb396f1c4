"""Crossref's description of a work, from its API or its data files."""

from producer.errors import InputError
from producer.sources.csl import csl_authors, csl_year
from producer.sources.files import fields
from producer.sources.files.fields import Item, text
from resolvers.model.work import MetadataSource, Work


def crossref_work(item: Item) -> Work:
    doi = fields.doi(item.get("DOI"))
    if not doi:
        raise InputError('not a Crossref work: it has no "DOI"')
    aliases = {fields.doi(alias) for alias in fields.listed(item.get("aliases"))}
    work = Work(
        MetadataSource.CROSSREF,
        doi,
        text(item.get("title")) or text(item.get("original-title")),
        text(item.get("subtitle")),
        csl_authors(item),
        _year(item),
        text(item.get("container-title")),
        text(item.get("volume")),
        text(item.get("page") or item.get("article-number")),
        text(item.get("edition-number")),
        doi,
        aliases=tuple(sorted(alias for alias in aliases if alias and alias != doi)),
    )
    return fields.identified(work)


def _year(item: Item) -> int | None:
    """Print first: that is the year which goes with the volume and page in a reference."""
    for key in ("published-print", "issued", "published", "approved"):
        if year := csl_year(item.get(key)):
            return year
    return None
