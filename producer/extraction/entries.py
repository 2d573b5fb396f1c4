"""Rules that hold for the entries of a list, whatever its format."""

import re
from collections.abc import Iterable, Sized

from producer.errors import InputError
from producer.limits import MAX_REFERENCE_CHARACTERS, MAX_REFERENCES_PER_PAPER
from resolvers.model.reference import Reference
from resolvers.parsing import parse_reference, with_supplied
from resolvers.text.name_words import SAME_AUTHOR_WORD

# "———, Lie groups" (AMS), "——, “Title”" (IEEE), "—. 2013, ApJ" (AAS), "______. 1999" (Word).
REPEATED_AUTHORS = re.compile(
    rf"(?:[—―⸺⸻]|[-–_−─]{{2}}|[-–](?=[.,]))[-–—―_−─ ]{{0,40}}|{SAME_AUTHOR_WORD} ?"
)
# On average, however narrowly a list is wrapped.
MAX_LINES_PER_REFERENCE = 10
# INSPIRE gives an article and its erratum or reprint in one field, in either order.
SEVERAL_DOIS = re.compile(r"[,;] ?10\.\d{4,9}/")


def inherit_authors(references: Iterable[Reference]) -> list[Reference]:
    """Give each entry that opens with a dash or "Idem" the authors of the entry before it."""
    result: list[Reference] = []
    for reference in references:
        dash = REPEATED_AUTHORS.match(reference.raw)
        if dash and result and result[-1].authors:
            reference = _with_authors(reference, result[-1].authors, reference.raw[dash.end() :])
        result.append(reference)
    return result


def _with_authors(reference: Reference, authors: tuple[str, ...], rest: str) -> Reference:
    if rest.startswith(("and ", "& ", ", and ")):
        # "——— and J. Smith": the dash stands for the first author alone.
        added = parse_reference(f"{authors[0]} {rest}")
        return with_supplied(reference, authors=added.authors or authors[:1], title=added.title)
    return with_supplied(reference, authors=authors)


def check_count(entries: Sized) -> None:
    if len(entries) > MAX_REFERENCES_PER_PAPER:
        raise InputError(f"the list has more than {MAX_REFERENCES_PER_PAPER:,} references")


def check_line_count(text: str) -> None:
    """Refuses a paper's list that is plainly past the limit, before any of it is read."""
    most_lines = MAX_REFERENCES_PER_PAPER * MAX_LINES_PER_REFERENCE
    if text.count("\n") > most_lines:
        raise InputError(
            f"the list has more than {most_lines:,} lines, and the limit is "
            f"{MAX_REFERENCES_PER_PAPER:,} references"
        )


def check_length(text: str) -> None:
    if len(text) > MAX_REFERENCE_CHARACTERS:
        raise InputError(
            f"a reference is longer than {MAX_REFERENCE_CHARACTERS:,} characters: {text[:40]!r}"
        )
