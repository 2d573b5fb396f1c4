"""The reference list in GROBID's TEI output."""

from lxml import etree

from producer.errors import InputError
from producer.extraction.bibliography.described import Description, to_reference
from producer.extraction.entries import check_count
from resolvers.model.reference import Reference
from resolvers.normalise import plain_text

Element = etree._Element


def read_tei(text: str) -> list[Reference]:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"the TEI is not well-formed XML: {error.msg}") from error
    # The one in the header describes the paper itself.
    items = [
        item
        for item in root.iter("{*}biblStruct")
        if next(item.iterancestors("{*}teiHeader"), None) is None
    ]
    check_count(items)
    references = (
        to_reference(_describe(item), _first(item, "note[@type='raw_reference']")) for item in items
    )
    return [reference for reference in references if reference.raw]


def _describe(item: Element) -> Description:
    title = _first(item, "analytic/{*}title")
    container = _first(item, "monogr/{*}title")
    if not title and container != _first(item, "monogr/{*}title[@level='j']"):
        title, container = container, ""
    people = _all(item, "analytic/{*}author") or _all(item, "author") or _all(item, "editor")
    notes = [note for note in _all(item, "note") if note.get("type") != "raw_reference"]
    notes += [number for number in _all(item, "idno") if number.get("type") is None]
    pages = [_attribute(item, "biblScope[@unit='page']", end) for end in ("from", "to")]
    return Description(
        authors=tuple(filter(None, map(_name, people))),
        title=title,
        venue=container,
        publisher=_first(item, "publisher") or _first(item, "respStmt/{*}orgName"),
        volume=_first(item, "biblScope[@unit='volume']"),
        number=_first(item, "biblScope[@unit='issue']"),
        pages="–".join(filter(None, pages)) or _first(item, "biblScope[@unit='page']"),
        date=_attribute(item, "date", "when") or _first(item, "date"),
        notes=tuple(filter(None, map(_text, notes))),
        doi=_first(item, "idno[@type='DOI']"),
        eprint=_first(item, "idno[@type='arXiv']"),
        pmid=_first(item, "idno[@type='PMID']"),
        url=_attribute(item, "ptr", "target"),
    )


def _name(person: Element) -> str:
    parts = [*_all(person, "forename"), *_all(person, "surname")]
    return " ".join(filter(None, map(_text, parts))) or _text(person)


def _all(parent: Element, path: str) -> list[Element]:
    return parent.findall(".//{*}" + path)


def _first(parent: Element, path: str) -> str:
    return next(filter(None, map(_text, _all(parent, path))), "")


def _attribute(parent: Element, path: str, name: str) -> str:
    return next(filter(None, (plain_text(found.get(name, "")) for found in _all(parent, path))), "")


def _text(element: Element) -> str:
    return plain_text("".join(map(str, element.itertext())))
