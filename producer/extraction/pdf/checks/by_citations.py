"""Check a list by what the paper cites: by link, by number, or by author and year."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from producer.extraction.pdf.checks.by_wording import LEADING_NUMBER
from producer.extraction.pdf.checks.contradiction import Contradiction
from producer.extraction.pdf.citations import Citations, author_years
from producer.extraction.pdf.lists import wording
from producer.extraction.pdf.lists.found_list import FoundList
from producer.extraction.pdf.pages.lines import Line, text_of
from producer.extraction.text import cues
from resolvers.normalise import squeeze
from resolvers.text.years import YEAR

# With fewer citations by author and year, the paper does not cite in that way.
FEWEST_CITATIONS = 10
FEWEST_ABSENT = 5


def check_citation_targets(
    lists: list[FoundList], targets: Counter[int]
) -> Iterator[Contradiction]:
    """LaTeX links each citation to its entry. One numbered entry can hold several targets."""
    if not targets or any(found.is_numbered for found in lists):
        return
    starts = [entry[0].page for found in lists for entry in found.entries]
    # A target may be left at the foot of the page before its entry.
    read = sum(page in targets or page - 1 in targets for page in starts)
    linked = targets.total()
    if not read:
        # The links lead elsewhere, as after pages were put in front, and so say nothing.
        return
    description = f"its citations link to {linked} entries, and {read} were read there"
    yield Contradiction(description, max(linked - read, 0))


def check_cited_numbers(lists: list[FoundList], citations: Citations) -> Iterator[Contradiction]:
    last = reached = max(number for found in lists for number in found.numbers)
    cited = citations.numbers
    if sum(number <= last for number in cited) < 0.5 * last:
        return
    # Intervals and array indices are in brackets too, but do not count on from the last label.
    beyond = 0
    for number in sorted(cited):
        if reached < number <= reached + 2:
            reached, beyond = number, beyond + 1
    yield Contradiction(f"it ends at {last}, but the text cites up to [{reached}]", beyond)


def check_cited_entries_left_over(
    texts: list[str], left_over: Sequence[Line], citations: Citations
) -> Iterator[Contradiction]:
    """References outside the lists that the text cites, and that the lists do not have."""
    listed = {work for text in texts for work in author_years(text)}
    missed: dict[frozenset[tuple[str, str]], str] = {}
    for index, (above, line) in enumerate(pairwise(left_over), 1):
        text = LEADING_NUMBER.sub("", text_of(left_over[index : index + 5]))
        if not wording.INVERTED_NAME.match(text) or wording.ending_score(above.text) < -1:
            continue
        year = None if cues.NEXT_SECTION.match(text) else YEAR.search(text)
        text = text[: year.end()] if year else ""
        works = frozenset(author_years(text))
        if works & citations.works and listed.isdisjoint(works) and not cues.is_prose(text):
            missed[works] = line.text
    example = next(iter(missed.values()), "")[:40]
    description = f"{len(missed)} cited references stand outside it, such as {example!r}"
    yield Contradiction(description, len(missed))


def check_citations_without_entry(
    texts: list[str], citations: Citations
) -> Iterator[Contradiction]:
    """Cited authors who are nowhere in the lists.

    Authors forget some entries, and not all that looks like a citation is one. So a refusal takes
    either most of the names, or several from beyond one end of the list's alphabet.
    """
    cited = sorted({name for name, _ in citations.works if name})
    if len(cited) < FEWEST_CITATIONS:
        return
    letters = squeeze(" ".join(texts))
    absent = [name for name in cited if name not in letters]
    keys = {key for text in texts for key in wording.sort_keys(text)} or {""}
    before_first = [name for name in absent if name[:2] < min(keys)]
    after_last = [name for name in absent if name[:2] > max(keys)]
    beyond_ends = max(before_first, after_last, key=len)
    if len(absent) >= max(FEWEST_ABSENT, 0.2 * len(cited)):
        is_most = len(absent) >= max(FEWEST_CITATIONS, 0.5 * len(cited))
        yield _lacks_authors(absent)._replace(is_firm=is_most)
    if len(beyond_ends) >= FEWEST_ABSENT:
        yield _lacks_authors(beyond_ends)


def _lacks_authors(names: list[str]) -> Contradiction:
    description = f"the text cites {len(names)} authors that it lacks, such as {names[0].title()}"
    return Contradiction(description, len(names))
