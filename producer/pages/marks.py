"""Marking where the printed text and the work differ. All text is escaped on the way."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import islice

from markupsafe import Markup

from producer.details.labels import given_text
from producer.record.format import Json
from resolvers.matching.names import printed_surname
from resolvers.model.findings import Field
from resolvers.model.states import Status

Span = tuple[int, int]

# One name of a finding's list, which is joined by "; ".
_NAME = re.compile(r"[^;\s][^;]*")
_WORD = re.compile(r"[^\W_]+")
# Comparing word by word takes quadratic time, and only helps with a text that one can take in.
_MOST_WORDS_COMPARED = 200


def printed_text(cited: Json) -> str:
    """The entry's text, with each contradicted field or identifier marked."""
    text = given_text(cited)
    if not text:
        return Markup('<span class="absent">The text is not held.</span>')
    spans = [span for value in _contradicted(cited) if (span := _locate(value, text))]
    return _marked(text, spans) if spans else text


def differing_fields(cited: Json) -> list[str]:
    """The fields to mark on the work that was found."""
    if cited["status"] == Status.METADATA_MISMATCH:
        return [Field.TITLE, *(finding["field"] for finding in cited["findings"])]
    return [finding["field"] for finding in cited["findings"]]


def marked_difference(finding: Json) -> tuple[str, str]:
    """A finding's two values. In a title or a list of names, only what differs is marked."""
    printed, found = finding["printed"], finding["found"] or ""
    printed_spans, found_spans = [(0, len(printed))], [(0, len(found))]
    if finding["field"] == Field.TITLE:
        printed_spans, found_spans = _differing_words(printed, found)
    elif finding["field"] == Field.AUTHORS and (strangers := _names_missing(printed, found)):
        printed_spans = [name.span() for name in strangers]
        # A list may end in "et al.", so only a name that it had room for counts as left out.
        left_out = _names_missing(found, printed, first=len(_NAME.findall(printed)))
        found_spans = [name.span() for name in left_out]
    return _marked(printed, printed_spans), _marked(found, found_spans)


def _contradicted(cited: Json) -> Iterator[str]:
    printed, status = cited["printed"], cited["status"]
    for finding in cited["findings"]:
        if finding["field"] == Field.AUTHORS:
            # Up to a comma, as the text may put the given names before the family name.
            strangers = _names_missing(finding["printed"], finding["found"] or "")
            yield from (name[0].partition(",")[0] for name in strangers)
        elif finding["field"] == Field.PAGES:
            # A year or an issue may stand between the volume and the page.
            yield from finding["printed"].split(", ")
        else:
            yield finding["printed"]
    if printed["malformed_identifier"]:
        yield printed["malformed_identifier"]
    elif status in (Status.METADATA_MISMATCH, Status.MALFORMED_IDENTIFIER):
        work = cited["work"] or {"doi": None, "arxiv_id": None}
        # A mismatch shows the faulty identifier's work; a malformed one shows the right work.
        shows_its_work = status == Status.METADATA_MISMATCH
        for field in (Field.DOI, Field.ARXIV_ID):
            if printed[field] and (printed[field] == work[field]) == shows_its_work:
                yield printed[field]


def _names_missing(
    names: str, others: str, first: int = _MOST_WORDS_COMPARED
) -> list[re.Match[str]]:
    """Those of the `first` names whose family name is not among the others."""
    known = {printed_surname(name) for name in _NAME.findall(others)}
    listed = islice(_NAME.finditer(names), first)
    return [name for name in listed if printed_surname(name[0]) not in known]


def _locate(value: str, text: str) -> Span | None:
    """Where `value` stands in `text`, whatever the case, spacing and punctuation."""
    words = _WORD.findall(value)[:_MOST_WORDS_COMPARED]
    if not words:
        return None
    # Not inside a longer word, nor inside an identifier: the year 2019 is not in "j.cell.2019.01".
    phrase = r"[\W_]*".join(map(re.escape, words))
    alone = re.search(rf"(?<![\w./-]){phrase}(?![\w/]|\.\d)", text, re.IGNORECASE)
    found = alone or re.search(rf"(?<!\d){phrase}(?!\d)", text, re.IGNORECASE)
    return found.span() if found else None


def _differing_words(one: str, other: str) -> tuple[list[Span], list[Span]]:
    words, other_words = list(_WORD.finditer(one)), list(_WORD.finditer(other))
    if max(len(words), len(other_words)) > _MOST_WORDS_COMPARED:
        return [(0, len(one))], [(0, len(other))]
    comparison = SequenceMatcher(
        a=[word[0].casefold() for word in words],
        b=[word[0].casefold() for word in other_words],
        autojunk=False,
    )
    spans, other_spans = [], []
    for change, start, end, other_start, other_end in comparison.get_opcodes():
        if change in ("replace", "delete"):
            spans.append((words[start].start(), words[end - 1].end()))
        if change in ("replace", "insert"):
            other_spans.append((other_words[other_start].start(), other_words[other_end - 1].end()))
    return spans, other_spans


def _marked(text: str, spans: Iterable[Span]) -> Markup:
    pieces, done = [], 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        start = max(start, done)
        if start < end:
            pieces += [text[done:start], Markup("<mark>{}</mark>").format(text[start:end])]
            done = end
    return Markup().join([*pieces, text[done:]])
