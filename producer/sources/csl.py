"""CSL-JSON items, as reference managers export them."""

from producer.errors import InputError
from producer.sources.files import fields
from producer.sources.files.fields import Item, text
from resolvers.model.work import MAX_AUTHORS, MetadataSource, Work, stable_id


def csl_work(item: Item) -> Work:
    # These would pass for CSL-JSON, and lose their authors and years unnoticed.
    if "authors_parsed" in item or "authorships" in item:
        raise InputError("an arXiv or OpenAlex record, not CSL-JSON: import it as that kind")
    work = Work(
        MetadataSource.CSL,
        _own_id(item.get("id")),
        text(item.get("title")),
        text(item.get("subtitle")),
        csl_authors(item),
        csl_year(item.get("issued")),
        text(item.get("container-title")),
        text(item.get("volume")),
        text(item.get("page") or item.get("page-first")),
        text(item.get("edition")),
        fields.doi(item.get("DOI") or item.get("doi")),
    )
    work = fields.identified(work, None if work.doi else _arxiv_id(item, work))
    if not (work.title or work.doi or work.arxiv_id or (work.authors and work.page)):
        raise InputError("no title, DOI or other way to recognise a work")
    return work if work.source_id else work._replace(source_id=stable_id(repr(work[2:])))


def csl_authors(item: Item) -> tuple[str, ...]:
    """The authors, or else the editors, under whose names a collection is cited."""
    names = fields.listed(item.get("author") or item.get("editor"))
    return fields.authors([_name(name) for name in names[:MAX_AUTHORS]])


def csl_year(date: object) -> int | None:
    if type(date) is dict:
        date = date.get("date-parts") or date.get("raw") or date.get("literal")
    while type(date) is list and date:
        date = date[0]
    return fields.year(date)


def _name(name: object) -> str:
    if type(name) is not dict:
        return fields.natural_name(text(name) or "")
    family = name.get("family")
    if not family:
        return fields.person(name.get("literal") or name.get("name"), name.get("given"))
    if particle := name.get("non-dropping-particle"):
        family = f"{particle} {family}"
    return fields.person(family, name.get("given"))


def _own_id(value: object) -> str:
    """Kept as written, not as plain text: users look for it in their own file."""
    written = str(value) if type(value) in (str, int) else ""
    return written if written.isprintable() else ascii(written)


def _arxiv_id(item: Item, work: Work) -> str | None:
    if work.venue == "CoRR" and work.volume:
        return fields.arxiv_id(work.volume.removeprefix("abs/"))
    url = item.get("URL")
    return fields.arxiv_id(url) if type(url) is str and "arxiv" in url.lower() else None
