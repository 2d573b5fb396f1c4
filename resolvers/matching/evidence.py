"""Everything that a reference and one work agree or disagree on."""

import re
from string import ascii_lowercase
from typing import NamedTuple

from resolvers.matching.authors import (
    COMPARED_AUTHORS,
    WORDS_PER_NAME,
    AuthorFit,
    Authors,
    are_spelt_alike,
    compare_authors,
    find_authors,
    without_unnamed_body,
)
from resolvers.matching.cited import Cited
from resolvers.matching.names import NOT_NAMES, name_words
from resolvers.matching.place_fit import Pages, Year, cites_preprint, compare_pages, compare_years
from resolvers.matching.places import Place, place_of
from resolvers.matching.title_fit import Fit, TitleFit
from resolvers.matching.titles import full_title, notice_kind, notice_of
from resolvers.matching.venues import (
    has_venue_words,
    kind_of_place,
    kind_of_venue,
    names_meeting,
    names_venue,
)
from resolvers.model.work import Work

# Where to look for names that the parser missed, when no title says where they end.
_BYLINE_LETTERS = 80
_SHORTEST_TITLE = 8
# A venue that a search engine cut short: "Conference on Very …", "on very & hellip ;".
_CUT_SHORT = re.compile(r"…|& ?hellip")


class Evidence(NamedTuple):
    cited: Cited
    work: Work
    place: Place
    title: TitleFit
    authors: Authors
    shared_authors: int
    names_first_author: bool
    year: Year
    pages: Pages

    def names_venue(self) -> bool:
        """Worked out on demand, as few decisions turn on it."""
        text, venue = self._after_title(), self.place.venue
        if kind_of_place(self.place) < 0 and names_meeting(text, venue):
            return True
        return names_venue(text, venue)

    def prints_whole_venue(self) -> bool:
        """Whether both say where the work appeared, fully enough to disagree."""
        cut_short = _CUT_SHORT.search(self.cited.reference.raw)
        return bool(self.place.venue) and not cut_short and not self.omits_venue()

    def prints_title_before_venue(self) -> bool:
        """Whether a parsed title, too short to be sure of, is shown to be one by what follows."""
        cited = self.cited
        if len(cited.title) < _SHORTEST_TITLE or not cited.title_text[-1].islower():
            return False
        after = cited.words_in(cited.title_start + len(cited.title), len(cited.letters))
        return names_venue(" ".join(after), self.place.venue)

    def compare_kinds(self) -> int:
        """1 if both are proceedings or both journals, -1 if one of each, and 0 if unclear."""
        return kind_of_venue(self._after_title()) * kind_of_place(self.place)

    def _after_title(self) -> str:
        return " ".join(self.cited.words_in(self.title.end, len(self.cited.letters)))

    def omits_venue(self) -> bool:
        """Whether the reference says nothing of where the work appeared, or cites its preprint."""
        return not has_venue_words(self._after_title()) or cites_preprint(self.cited)

    def prints_other_place(self) -> bool:
        """Whether the reference has something like a volume and page, and not the work's."""
        if self.pages is not Pages.UNKNOWN:
            return self.pages is Pages.DIFFERENT
        if not (self.place.volume or self.work.arxiv_id):
            return False
        if self.cited.reference.arxiv_id and self.title.fit is Fit.EXACT:
            return False  # Its numbers are those of the identifier.
        numbers = {word.lstrip(ascii_lowercase) for word in self._after_title().split()}
        numbers = {number for number in numbers if number.isdigit()}
        numbers.discard(str(self.cited.reference.year))
        if len(numbers) < 2 or self.place.volume in numbers:
            return False
        if self.place.volume:
            return True
        beyond_days = any(len(number) > 2 for number in numbers)
        return beyond_days and not self.omits_venue() and self.cited.reference.year is not None

    def confuses_notice(self) -> bool:
        """Whether one side is an erratum, reply or review and the other the work it is about."""
        cited, title = self.cited, self.title
        stretch, before = cited.letters[title.start : title.end], cited.clause_before(title.start)
        added = notice_kind(before, cited.clause_after(title.end))
        if title.fit is Fit.EXACT:
            return added is not None and added is not notice_of(full_title(self.work))
        ours = added or notice_kind(stretch, cited.clause_before(title.end))
        return ours is not notice_of(full_title(self.work))


def gather(cited: Cited, work: Work, title: TitleFit) -> Evidence:
    place = place_of(work)
    return Evidence(
        cited,
        work,
        place,
        title,
        *_compare_authors(cited, work, title),
        compare_years(cited, work, place),
        compare_pages(cited, work, place),
    )


def _compare_authors(cited: Cited, work: Work, title: TitleFit) -> AuthorFit:
    names = cited.reference.authors[:COMPARED_AUTHORS]
    if (title.fit > Fit.REWORDED or len(names) > 2) and are_spelt_alike(names, work.authors):
        return AuthorFit(Authors.SAME, len(names), True)
    parsed = compare_authors(cited.people, without_unnamed_body(work.authors, cited.people))
    located = title.fit is not Fit.NONE
    sure = parsed.level >= Authors.MOST and (title.fit > Fit.REWORDED or parsed.shared > 2)
    if sure or len(cited.people) == COMPARED_AUTHORS or (cited.people and not located):
        return parsed
    # The parser may have cut the list short, run it on into the title or missed it.
    words = cited.words_in(0, title.start if located else _BYLINE_LETTERS)
    unparsed = find_authors(name_words(" ".join(words)), work.authors)
    if not cited.people:
        believed = unparsed.level >= Authors.FEW or (located and cited.reference.raw)
        return unparsed if believed else parsed
    printed = sum(word.isalpha() and word not in NOT_NAMES for word in words)
    read = sum(min(len(person), WORDS_PER_NAME) for person in cited.people)
    if printed == read or unparsed.level < Authors.FEW:
        return parsed
    return AuthorFit(
        max(parsed.level, unparsed.level),
        max(parsed.shared, unparsed.shared),
        parsed.names_first or unparsed.names_first,
    )
