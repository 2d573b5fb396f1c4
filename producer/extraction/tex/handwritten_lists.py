"""Reference lists that authors set without `\\bibitem`."""

import re

from producer.extraction.tex.bibitems import Bibitem, read_items
from producer.extraction.tex.printing import Typesetter
from producer.extraction.tex.syntax import Groups
from producer.extraction.text.cues import is_heading
from resolvers.model.reference import Reference

# "\begin{references}", "\section*{References}", "\centerline{\bf References}".
LIST_START = re.compile(
    r"\\begin\s*+\{(?:references|thebibliography\}\s*+\{[^{}]*+)\}(?:\{\d*+\})?"
    r"|(?<!\\end)(?<!\\label)(?<!\\input)\{(?:\s*+\\[A-Za-z]++)*+(?P<heading>[^{}\\]{4,40})\}++"
)
LIST_END = re.compile(
    r"\\(?:(?:sub)*section|chapter|appendix|bye|newpage|clearpage|end(?!\s*+\{center))(?![A-Za-z])"
    r"|\\begin\s*+\{(?:figure|table|deluxetable)"
)
# "\item[{[1]}]", AASTeX 4's "\reference{key}", or an author's "\ref " and "\refindent".
ITEM_START = re.compile(r"\\(?:item|reference|refitem|refindent|rf|ref(?!\s*+\{))(?![A-Za-z])")
PARAGRAPH_BREAK = re.compile(r"\n[ \t]*+\n|\\par(?![A-Za-z])|\\\\(?:\[[^\[\]]{0,9}\])?")
# "\noindent [12]", "{[}12{]}" or "12." at the head of a paragraph.
TYPED_LABEL = re.compile(r"\A(?:\s|\\noindent|[{$])*+(?:\[\}?\d{1,4}\{?\][}$]?|\d{1,3}\.\s)")
# harvmac: "\lref\Witten{E. Witten, ...}" is listed if "\Witten" is used; "\ref" and "\nref" always.
HARVMAC_ENTRY = re.compile(r"\\(?P<kind>[ln]?ref)\s*+(?P<name>\\[A-Za-z]++)")
CONTROL_WORD = re.compile(r"\\[A-Za-z]+")
# The share of items with a year below which the heading was over something else.
MIN_DATED = 0.6


def read_handwritten_list(text: str, typesetter: Typesetter) -> list[Reference]:
    entries = read_items(_harvmac_items(text) or _items_under_heading(text), typesetter)
    dated = sum(entry.year is not None or bool(entry.arxiv_id) for entry in entries)
    return entries if dated >= MIN_DATED * len(entries) else []


def _harvmac_items(text: str) -> list[Bibitem]:
    if "\\listrefs" not in text:
        return []
    groups, position = Groups(text), 0
    bodies, used = {}, []
    while entry := HARVMAC_ENTRY.search(text, position):
        used += CONTROL_WORD.findall(text, position, entry.start())
        bodies[entry["name"]], position = groups.braced(entry.end())
        if entry["kind"] != "lref":
            used.append(entry["name"])
    used += CONTROL_WORD.findall(text, position)
    return [
        Bibitem(name[1:], "", body) for name in dict.fromkeys(used) if (body := bodies.get(name))
    ]


def _items_under_heading(text: str) -> list[Bibitem]:
    starts = [s for s in LIST_START.finditer(text) if is_heading(s["heading"] or "References")]
    if not starts:
        return []
    section = LIST_END.split(text[starts[-1].end() :], maxsplit=1)[0]
    if ITEM_START.search(section):
        return list(map(_item, ITEM_START.split(section)[1:]))
    return [Bibitem("", "", TYPED_LABEL.sub("", piece)) for piece in PARAGRAPH_BREAK.split(section)]


def _item(piece: str) -> Bibitem:
    groups = Groups(piece)
    label, position = groups.optional(0)
    key, after_key = groups.braced(position)
    # A key or a label has no space; "{Smith, J. 1990}" is the entry itself.
    is_key = key is not None and piece.startswith("{") and " " not in key
    return Bibitem("", label or "", piece[after_key if is_key else position :])
