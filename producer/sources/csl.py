"""CSL-JSON items, as reference managers export them."""

import re

from producer.errors import InputError
from producer.sources.files import fields
from producer.sources.files.fields import JsonObject, text
from producer.sources.files.work_kinds import work_kind
from resolvers.model.work import MAX_AUTHORS, MetadataSource, Work, stable_id

# Zotero has no field for it, and writes a line "PMID: 17183658" into the note.
_PMID_IN_NOTE = re.compile(r"^PMID: ?([0-9]+)", re.MULTILINE)


def csl_work(item: JsonObject) -> Work:
    # These would pass for CSL-JSON, and lose their authors and years unnoticed.
    if "authors_parsed" in item or "authorships" in item:
        raise InputError("an arXiv or OpenAlex record, not CSL-JSON: import it as that kind")
    title, venue = text(item.get("title")), text(item.get("container-title"))
    short_venue = item.get("container-title-short") or item.get("journalAbbreviation")
    work = Work(
        MetadataSource.CSL,
        _own_id(item.get("id")),
        title,
        subtitle=text(item.get("subtitle")),
        authors=csl_authors(item),
        year=csl_year(item.get("issued")),
        venue=venue,
        volume=text(item.get("volume")),
        page=_page(item),
        edition=text(item.get("edition")),
        doi=fields.doi(item.get("DOI") or item.get("doi")),
        kind=work_kind("csl", item.get("type"), title),
        version=text(item.get("version")),
        pmid=_pmid(item),
        short_venues=fields.short_venues(short_venue or item.get("short-container-title"), venue),
    )
    work = fields.identified(work, None if work.doi else _arxiv_id(item, work))
    if not (work.title or work.doi or work.arxiv_id or (work.authors and work.page)):
        raise InputError("no title, DOI or other way to recognise a work")
    return work if work.source_id else work._replace(source_id=_id_from_content(work))


def _id_from_content(work: Work) -> str:
    """For an item without an id. It is part of stored work ids, so these fields are fixed."""
    content = (
        work.title, work.subtitle, work.authors, work.year, work.venue, work.volume, work.page,
        work.edition, work.doi, work.arxiv_id, work.stated_dois, work.aliases,
    )  # fmt: skip
    return stable_id(repr(content))


def _page(item: JsonObject) -> str | None:
    """The pages, or the article number that is printed in their place."""
    page = item.get("page") or item.get("page-first") or item.get("article-number")
    if not page and item.get("type") == "article-journal":
        page = item.get("number")
    return text(page)


def _pmid(item: JsonObject) -> str | None:
    note = item.get("note")
    in_note = _PMID_IN_NOTE.search(note) if type(note) is str else None
    return fields.pmid(item.get("PMID") or (in_note and in_note[1]))


def csl_authors(item: JsonObject) -> tuple[str, ...]:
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


def _arxiv_id(item: JsonObject, work: Work) -> str | None:
    if work.venue == "CoRR" and work.volume:
        return fields.arxiv_id(work.volume.removeprefix("abs/"))
    url = item.get("URL")
    return fields.arxiv_id(url) if type(url) is str and "arxiv" in url.lower() else None
