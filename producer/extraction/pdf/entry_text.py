"""Turn the lines of each entry into one clean text."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from producer.extraction.pdf.back_references import drop_back_references
from producer.extraction.pdf.lists.found_list import FoundList
from producer.extraction.pdf.lists.labels import Label
from producer.extraction.pdf.lists.wording import stands_for_authors
from producer.extraction.pdf.pages.lines import EntryLines
from producer.extraction.text.cues import DITTO
from producer.extraction.text.joining import join_lines
from resolvers.text.hyphens import Vocabulary

# Stands for the rule that journals draw in place of repeated authors.
RULE = "———"


class PrintedEntry(NamedTuple):
    text: str
    # The addresses of its hyperlinks.
    links: tuple[str, ...]


def printed_entries(found: FoundList, vocabulary: Vocabulary) -> Iterator[PrintedEntry]:
    """The entries without labels and back-references, their broken words and addresses mended."""
    entries = found.entries
    rows_by_entry = [
        _rows(entry, previous, found.label) for previous, entry in pairwise(entries[:1] + entries)
    ]
    end_in_jumps = [entry[-1].ends_in_jump for entry in entries]
    kept_texts = drop_back_references([" ".join(rows) for rows in rows_by_entry], end_in_jumps)
    for entry, rows, kept in zip(entries, rows_by_entry, kept_texts, strict=True):
        links = tuple(dict.fromkeys(link for line in entry for link in line.links))
        kept_rows = "\n".join(rows)[: len(kept)].split("\n")
        if text := join_lines(kept_rows, links, vocabulary):
            yield PrintedEntry(text, links)


def _rows(entry: EntryLines, previous: EntryLines, label: Label | None) -> list[str]:
    opening = label.remove(entry[0].text) if label else entry[0].text
    may_lack_authors = DITTO.match(opening) if label else stands_for_authors(opening)
    if may_lack_authors and _follows_rule(opening, entry, previous):
        opening = RULE + " " * (opening[0] not in ".,") + opening
    return [opening, *(line.text for line in entry[1:])]


def _follows_rule(opening: str, entry: EntryLines, previous: EntryLines) -> bool:
    """An entry without authors may open with its year too, but it is not pushed to the right."""
    first = entry[0]
    neighbours = (line for line in (previous[0], *entry[1:2]) if line.shares_column(first))
    is_pushed_right = any(line.left < first.left - first.size for line in neighbours)
    return opening.startswith((".", ",", "and ")) or is_pushed_right
