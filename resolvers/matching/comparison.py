"""Everything that a reference and one work agree or disagree on."""

from string import ascii_lowercase

from resolvers.matching.compare.authors import AuthorLevel
from resolvers.matching.compare.byline import compare_byline
from resolvers.matching.compare.locator import PageLevel, compare_pages
from resolvers.matching.compare.title import TitleLevel, TitleMatch
from resolvers.matching.compare.venue import (
    has_venue_words,
    kind_of_place,
    kind_of_venue,
    names_meeting,
    names_venue,
)
from resolvers.matching.compare.year import YearLevel, compare_year
from resolvers.matching.lazy import lazy
from resolvers.matching.locators import locator_of
from resolvers.matching.printed import PrintedReference
from resolvers.matching.titles import comparable_title, follow_up_kind, follow_up_kind_of
from resolvers.model.work import Work


class Comparison:
    """The level of agreement of each field. Those that few decisions need are found on demand."""

    def __init__(self, printed: PrintedReference, work: Work, title: TitleMatch) -> None:
        self.printed = printed
        self.work = work
        self.locator = locator_of(work)
        self.title = title
        self.authors = compare_byline(printed, work, title)
        self.year = compare_year(printed, work, self.locator)
        self.pages = compare_pages(printed, work, self.locator)

    @property
    def is_at_same_locator(self) -> bool:
        """Whether authors, volume, page and year agree, which singles out a work with no title."""
        if self.pages is not PageLevel.SAME or self.authors.level < AuthorLevel.MOST:
            return False
        if self.year is YearLevel.NEAR:
            # With no volume, only the year tells one issue of the proceedings from the next.
            return self.locator.volume is not None
        return self.year is not YearLevel.FAR

    @lazy
    def names_venue(self) -> bool:
        text, venue = self._after_title, self.locator.venue
        if kind_of_place(self.locator) < 0 and names_meeting(text, venue):
            return True
        return names_venue(text, venue)

    @property
    def prints_whole_venue(self) -> bool:
        """Whether both say where the work appeared, fully enough to disagree."""
        return bool(self.locator.venue) and not self.omits_venue

    @property
    def prints_title_before_venue(self) -> bool:
        """Whether a parsed title, too short to be sure of, is shown to be one by what follows."""
        printed = self.printed
        if len(printed.title) < 8 or not printed.title_text[-1].islower():
            return False
        return names_venue(printed.text_after(printed.title_end), self.locator.venue)

    @property
    def venue_kinds(self) -> int:
        """1 if both are proceedings or both journals, -1 if one of each, and 0 if unclear."""
        return kind_of_venue(self._after_title) * kind_of_place(self.locator)

    @property
    def omits_venue(self) -> bool:
        """Whether the reference says nothing of where the work appeared, or cites its preprint."""
        return not has_venue_words(self._after_title) or self.printed.cites_preprint

    @property
    def prints_other_locator(self) -> bool:
        """Whether the reference has something like a volume and page, and not the work's."""
        reference, volume = self.printed.reference, self.locator.volume
        if self.pages is not PageLevel.UNKNOWN:
            return self.pages is PageLevel.DIFFERENT
        if not (volume or self.work.arxiv_id):
            return False
        if reference.arxiv_id and self.title.level is TitleLevel.EXACT:
            return False  # Its numbers are those of the identifier.
        words = (word.lstrip(ascii_lowercase) for word in self._after_title.split())
        numbers = {word for word in words if word.isdigit()} - {str(reference.year)}
        if len(numbers) < 2 or volume in numbers:
            return False
        if volume:
            return True
        beyond_days = any(len(number) > 2 for number in numbers)
        return beyond_days and not self.omits_venue and reference.year is not None

    @property
    def confuses_follow_up(self) -> bool:
        """Whether one side is an erratum, reply or review and the other the work it is about."""
        printed, title = self.printed, self.title
        beside_title = follow_up_kind(
            printed.clause_before(title.start), printed.clause_after(title.end)
        )
        if title.level is TitleLevel.EXACT and beside_title is None:
            return False
        ours = beside_title or follow_up_kind(
            printed.letters[title.start : title.end], printed.clause_before(title.end)
        )
        return ours is not follow_up_kind_of(comparable_title(self.work))

    @lazy
    def _after_title(self) -> str:
        return self.printed.text_after(self.title.end)
