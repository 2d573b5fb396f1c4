"""BibTeX databases. Only the entries asked for are parsed: sources ship .bib files of 50 MB."""

import re
from collections.abc import Iterable, Iterator

from producer.extraction.bibliography.bib_fields import Fields, describe
from producer.extraction.bibliography.described import to_reference
from producer.extraction.bibliography.key_values import read_pairs, read_value
from producer.extraction.entries import Entry, check_count
from producer.extraction.tex.definitions import Macros, take_definitions
from producer.extraction.tex.printing import Typesetter

BLOCK_START = re.compile(r"@[ \t]*+(?P<kind>[A-Za-z]++)\s*+[{(]")
# A block opens a line, perhaps commented out, or follows the one before; "me@home{}" does not.
BEFORE_BLOCK = re.compile(r"(?:^|\})[ \t,]*+(?P<comment>%[% \t]*+)?\Z", re.MULTILINE)
# The key, which a few exports leave out.
KEY = re.compile(r"\s*+([^,={}\n]*+)\s*+,")
NOT_WORKS = frozenset({"comment", "control", "ieeetranbstctl", "set"})
INHERITED = ("booktitle", "journal", "publisher", "volume", "year", "date")


class Database:
    """The entries of one or more .bib files. Keys ignore case, and the first of a key wins."""

    def __init__(self, texts: Iterable[str], macros: Macros) -> None:
        self._strings: dict[str, str] = {}
        self._blocks: list[tuple[str, str]] = []
        # BibTeX reads "%@article{...", so a paper can cite it; but it is not meant to be listed.
        self._commented: dict[str, str] = {}
        macros = dict(macros)
        for text in texts:
            self._add(text, macros)
        self._by_key = self._commented | {key.lower(): body for key, body in self._blocks[::-1]}
        self._typesetter = Typesetter(macros)

    def _add(self, text: str, macros: Macros) -> None:
        for kind, body, is_commented in _blocks(text):
            match = KEY.match(body)
            key, fields = (match[1].strip(), body[match.end() :]) if match else ("", body)
            if kind == "string":
                self._strings.update(read_pairs(body, self._strings))
            elif kind == "preamble":
                take_definitions(read_value(body, 0, self._strings)[0], macros)
            elif is_commented:
                self._commented[key.lower()] = fields
            elif kind not in NOT_WORKS:
                self._blocks.append((key, fields))

    def everything(self) -> list[Entry]:
        """Two works that share a key both count; an entry pasted twice counts once."""
        check_count(self._blocks)
        entries = (self._entry(key, body) for key, body in self._blocks)
        return list(dict.fromkeys(entry for entry in entries if entry.reference.raw))

    def find(self, key: str) -> Entry | None:
        body = self._by_key.get(key.lower())
        entry = self._entry(key, body) if body else None
        return entry if entry and entry.reference.raw else None

    def _entry(self, key: str, body: str) -> Entry:
        fields = self._fields(body)
        if "crossref" in fields:
            parent = self._fields(self._by_key.get(fields["crossref"].strip().lower(), ""))
            # The volume's title is the paper's venue, and its identifiers are not the paper's.
            inherited = {"booktitle": parent.get("title", "")}
            inherited |= {name: parent[name] for name in INHERITED if name in parent}
            fields = inherited | fields
        return Entry(key, to_reference(describe(fields, self._typesetter)))

    def _fields(self, body: str) -> Fields:
        return dict(list(read_pairs(body, self._strings))[::-1])


def _blocks(text: str) -> Iterator[tuple[str, str, bool]]:
    """Each block's kind, its text up to the next block, and whether it is commented out."""
    starts = [
        (start, bool(before["comment"]))
        for start in BLOCK_START.finditer(text)
        if (before := BEFORE_BLOCK.search(text, max(start.start() - 40, 0), start.start()))
    ]
    ends = [*(start.start() for start, _ in starts[1:]), len(text)]
    for (start, is_commented), end in zip(starts, ends, strict=False):
        yield start["kind"].lower(), text[start.end() : end], is_commented


def read_bibtex(text: str) -> list[Entry]:
    return Database([text], {}).everything()
