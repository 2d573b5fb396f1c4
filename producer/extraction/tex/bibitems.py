"""Typeset bibliographies: `\\bibitem` lists, whether a style or the authors wrote them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from producer.extraction.entries import SEVERAL_DOIS, check_count, check_length
from producer.extraction.tex.marked_fields import Marked, with_marked_fields
from producer.extraction.tex.printing import Typesetter, address, printed
from producer.extraction.tex.syntax import Groups
from resolvers.model.reference import Reference
from resolvers.parsing import parse_reference

# The start of an entry, or what ends one: the end of the list or a heading inside it.
BOUNDARY = re.compile(
    r"\\(?P<item>bibitem|harvarditem|chsitem|[RB]?Bibitem)(?![A-Za-z@])"
    r"|\\end\s*\{(?:[a-z]{0,10}bibliography|references|document)\}|\\endthebibliography"
    r"|\\(?:(?:sub)*section|chapter|appendix|endgroup\s*\\section)(?![A-Za-z@])"
    r"|\\begin\s*\{(?:figure|table|deluxetable|[a-z]{0,10}bibliography)"
)
# What the IMS style does not print of "\begin{barticle}[author]" and "\bfnm{Jo}\binits{J.}".
IMS_EXTRAS = re.compile(
    r"(\\begin\{b[a-z]{2,15}\})\[[a-z]{1,10}\]|(\\bfnm\{[^{}]{0,80}\})\\binits\{[^{}]{0,20}\}"
)
# "In Bartlett et al. \cite{nips2012}", where the volume is an entry of its own.
CROSS_CITATION = re.compile(r"\\(?:online)?cite[pt]?\s?\{([^{}]*+)\}")


class Bibitem(NamedTuple):
    """One entry of a typeset list, as TeX."""

    key: str
    label: str
    tex: str


def read_bibitems(text: str, typesetter: Typesetter) -> list[Reference]:
    return read_items(list(_items(text)), typesetter)


def read_items(items: list[Bibitem], typesetter: Typesetter) -> list[Reference]:
    """Items that print nothing, such as REVTeX's control entries, are no references."""
    check_count(items)
    numbers = {item.key: f"[{number}]" for number, item in enumerate(items, 1) if not item.label}
    keys, entries = [], []
    for key, label, tex in items:
        tex = CROSS_CITATION.sub(lambda citation: numbers.get(citation[1], ""), tex)
        expanded = typesetter.expand(IMS_EXTRAS.sub(r"\1\2", tex))
        raw = printed(expanded.tex)
        check_length(raw)
        if not any(map(str.isalnum, raw)):
            continue
        if "NoStop" in expanded.fields.get("stop", ()) and not raw.endswith("."):
            raw += "."
        targets = map(address, expanded.fields.get("link", ()))
        links = [target for target in targets if not SEVERAL_DOIS.search(target)]
        keys.append(key)
        entries.append(Marked(parse_reference(raw, links), expanded, label))
    marked = zip(keys, with_marked_fields(entries), strict=True)
    return [reference._replace(key=key or None) for key, reference in marked]


def _items(text: str) -> Iterator[Bibitem]:
    groups = Groups(text)
    boundaries = list(BOUNDARY.finditer(text))
    ends = [*(boundary.start() for boundary in boundaries[1:]), len(text)]
    for boundary, end in zip(boundaries, ends, strict=False):
        if not boundary["item"]:
            continue
        label, position = groups.optional(boundary.end())
        if boundary["item"] in ("harvarditem", "chsitem"):
            label, position = groups.braced(groups.braced(position)[1])
        key, position = groups.braced(position)
        if position > end:  # An unclosed argument ran into the next entry.
            key, label, position = None, None, boundary.end()
        yield Bibitem((key or "").strip(), label or "", text[position:end])
