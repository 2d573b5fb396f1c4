"""BibTeX and biblatex databases.

This is our own reader, and not bibtexparser, for two reasons. It recovers more from damaged files:
an unclosed brace or a missing comma costs at most one entry. And it parses only the entries that
are asked for, which matters because papers ship .bib files of 50 MB.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from producer.extraction.bibliography.bib_fields import Fields, describe
from producer.extraction.bibliography.described import to_reference
from producer.extraction.bibliography.key_values import read_pairs, read_value
from producer.extraction.entries import check_count
from producer.extraction.tex.definitions import Macros, take_definitions
from producer.extraction.tex.printing import Typesetter
from resolvers.model.reference import Reference

BLOCK_START = re.compile(r"@[ \t]*+(?P<type>[A-Za-z]++)\s*+[{(]")
# A block opens a line, perhaps commented out, or follows the one before.
BEFORE_BLOCK = re.compile(r"(?:^|\})[ \t,]*+(?P<comment>%[% \t]*+)?\Z", re.MULTILINE)
# After other text, only a key and a field tell an entry from "me@home{}".
KEY_AND_FIELD = re.compile(r"\s*+[^,={}\s]++\s*+,\s*+\w++\s*+=")
# The key, which a few exports leave out.
KEY = re.compile(r"\s*+([^,={}\n]*+)\s*+,")
ALIASES = re.compile(r"\bids\s*+=", re.IGNORECASE)
NOT_WORKS = frozenset({"comment", "control", "ieeetranbstctl", "set", "xdata"})
# What a part takes from the volume that it cross-references. Its identifiers are not the part's.
INHERITED = (
    *("author", "booktitle", "journal", "journaltitle", "eventtitle", "publisher", "series"),
    *("volume", "number", "year", "date"),
)
DATES = ("year", "date")
# Links followed from one entry. Real chains have two or three, and a loop has no end.
MAX_LINKS = 20
LOOK_BACK = 200


class _Block(NamedTuple):
    type: str
    key: str
    # From after the key to the start of the next block.
    text: str


class Database:
    """The entries of one or more .bib files. Keys ignore case, and the first of a key wins."""

    def __init__(self, texts: Iterable[str], macros: Macros) -> None:
        self._strings: dict[str, str] = {}
        self._blocks: list[_Block] = []
        # BibTeX reads "%@article{...", so a paper can cite it; but it is not meant to be listed.
        self._commented: list[_Block] = []
        macros = dict(macros)
        for text in texts:
            self._add(text, macros)
        last_wins = reversed([*self._blocks, *self._commented])
        self._by_key = {block.key.lower(): block for block in last_wins}
        self._typesetter = Typesetter(macros)

    def _add(self, text: str, macros: Macros) -> None:
        for block_type, content, is_commented in _blocks(text):
            if block_type == "string":
                self._strings.update(read_pairs(content, self._strings))
            elif block_type == "preamble":
                take_definitions(read_value(content, 0, self._strings)[0], macros)
            elif block_type != "comment":
                key = KEY.match(content)
                name, fields = (key[1].strip(), content[key.end() :]) if key else ("", content)
                blocks = self._commented if is_commented else self._blocks
                blocks.append(_Block(block_type, name, fields))

    def everything(self) -> list[Reference]:
        """Two works that share a key both count; an entry pasted twice counts once."""
        works = [block for block in self._blocks if block.type not in NOT_WORKS]
        check_count(works)
        return list(dict.fromkeys(filter(_has_text, map(self._reference, works))))

    def holds(self, key: str) -> bool:
        return self._block(key) is not None

    def find(self, key: str) -> list[Reference]:
        """What citing `key` cites: one work, the members of a @set, or nothing."""
        blocks = [block] if (block := self._block(key)) else []
        if block and block.type == "set":
            members = _keys_in(self._own_fields(block).get("entryset", ""))
            check_count(members)
            blocks = list(filter(None, map(self._block, members)))
        works = [block for block in blocks if block.type not in NOT_WORKS]
        return list(filter(_has_text, map(self._reference, works)))

    def _block(self, key: str) -> _Block | None:
        key = key.strip().lower()
        return (self._by_key.get(key) or self._by_alias.get(key)) if key else None

    @cached_property
    def _by_alias(self) -> dict[str, _Block]:
        return {
            alias.lower(): block
            for block in reversed(self._blocks)
            if ALIASES.search(block.text)
            for alias in _keys_in(self._own_fields(block).get("ids", ""))
        }

    def _reference(self, block: _Block) -> Reference:
        fields = self._fields(block, followed=[])
        reference = to_reference(describe(block.type, fields, self._typesetter))
        return reference._replace(key=block.key or None)

    def _fields(self, block: _Block, followed: list[_Block]) -> Fields:
        """The entry's own fields, then those of its `xdata`, then those of its `crossref`."""
        fields = self._own_fields(block)
        followed.append(block)
        for key in _keys_in(fields.get("xdata", "")):
            if (shared := self._block(key)) and len(followed) < MAX_LINKS:
                fields = self._fields(shared, followed) | fields
        if (parent := self._block(fields.get("crossref", ""))) and len(followed) < MAX_LINKS:
            fields = _inherited(self._fields(parent, followed), fields) | fields
        return fields

    def _own_fields(self, block: _Block) -> Fields:
        """The first of two fields with one name wins."""
        return dict(reversed(list(read_pairs(block.text, self._strings))))


def _inherited(parent: Fields, child: Fields) -> Fields:
    """The volume's title is the part's venue. A part with a date of its own takes no other."""
    is_dated = any(name in child for name in DATES)
    names = [name for name in INHERITED if name in parent and not (is_dated and name in DATES)]
    return {"booktitle": parent.get("title", "")} | {name: parent[name] for name in names}


def _keys_in(value: str) -> list[str]:
    return [key.strip() for key in value.split(",") if key.strip()]


def _has_text(reference: Reference) -> bool:
    return bool(reference.raw)


def _blocks(text: str) -> Iterator[tuple[str, str, bool]]:
    """Each block's type, its text up to the next block, and whether it is commented out."""
    starts = []
    for start in BLOCK_START.finditer(text):
        reach = max(start.start() - LOOK_BACK, 0)
        line_start = max(text.rfind("\n", reach, start.start()), reach)
        if before := BEFORE_BLOCK.search(text, line_start, start.start()):
            starts.append((start, bool(before["comment"])))
        elif KEY_AND_FIELD.match(text, start.end()):
            starts.append((start, "%" in text[line_start : start.start()]))
    ends = [*(start.start() for start, _ in starts[1:]), len(text)]
    for (start, is_commented), end in zip(starts, ends, strict=False):
        yield start["type"].lower(), text[start.end() : end], is_commented


def read_bibtex(text: str) -> list[Reference]:
    return Database([text], {}).everything()
