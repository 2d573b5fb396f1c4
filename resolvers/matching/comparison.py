"""Everything that a reference and one work agree or disagree on."""

from functools import cached_property

from resolvers.matching import thresholds
from resolvers.matching.compare.authors import AuthorLevel, organisation_words
from resolvers.matching.compare.byline import compare_byline
from resolvers.matching.compare.kind import is_other_kind
from resolvers.matching.compare.locator import LETTER_PAGE, PageLevel, compare_pages
from resolvers.matching.compare.title import TitleLevel, TitleMatch
from resolvers.matching.compare.venue import VenueLevel, compare_venues, is_named_in
from resolvers.matching.compare.year import YearLevel, compare_year
from resolvers.matching.locators import locator_of
from resolvers.matching.names import NOT_NAMES, name_words, people_in
from resolvers.matching.printed import PrintedReference
from resolvers.matching.titles import (
    comparable_title,
    follow_up_kind,
    follow_up_kind_of,
    long_words,
)
from resolvers.matching.venues import VenueKind, venue_name
from resolvers.matching.words import fold, words_of
from resolvers.model.work import Work
from resolvers.normalise import squeeze
from resolvers.text.journals import full_journal_name
from resolvers.text.name_words import is_organisation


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
        if self.pages is not PageLevel.SAME:
            return False
        if self.authors.level < AuthorLevel.MOST:
            return self.year is YearLevel.SAME and self._is_by_named_collaboration()
        if self.year is YearLevel.NEAR:
            # With no volume, only the year tells one issue of the proceedings from the next.
            return self.locator.volume is not None
        return self.year is not YearLevel.FAR

    @property
    def is_out_of_time(self) -> bool:
        """Whether the printed year cannot be that of this work, online, in print or as preprint."""
        year, work = self.printed.reference.year, self.work
        if self.year in (YearLevel.SAME, YearLevel.UNKNOWN) or not (year and work.year):
            return False
        if work.arxiv_id:
            if self.locator.year and abs(year - self.locator.year) <= 1:
                return False
            earliest, latest = thresholds.MAX_YEARS_POSTED_LATE, thresholds.MAX_YEARS_TO_PRINT
            return not -earliest <= year - work.year <= latest
        if venue_name(self.locator.venue).kind is VenueKind.CONFERENCE:
            return self.year is YearLevel.FAR
        return abs(year - work.year) > thresholds.MAX_YEARS_ONLINE_FIRST

    @cached_property
    def venue(self) -> VenueLevel:
        """The best agreement with any of the work's names for its venue."""
        ours, held = self.printed.locator, self.locator
        if not held.venue:
            return VenueLevel.UNKNOWN
        on_letter_page = LETTER_PAGE in (ours.page_letter, held.page_letter)
        level = compare_venues(ours.venue, held.venue, on_letter_page)
        for name in self.work.short_venues if level < VenueLevel.SAME else ():
            by_short_name = compare_venues(ours.venue, name, on_letter_page)
            if by_short_name >= VenueLevel.RELATED:
                level = max(level, by_short_name)
        if level >= VenueLevel.RELATED:
            return level
        journal = venue_name(held.venue).journal
        if journal and level is VenueLevel.UNKNOWN:
            pieces = self.printed.without_addresses.split(",")
            if journal in map(full_journal_name, pieces):
                return VenueLevel.SAME
        text = self._text_after_title()
        if level is VenueLevel.DIFFERENT:
            # "Phys. Rev. Lett." must not go on to pass for Physical Review.
            text = text.replace(" ".join(words_of(fold(ours.venue))), "")
        return VenueLevel.SAME if is_named_in(text, held.venue) else level

    @property
    def names_venue(self) -> bool:
        return self.venue >= VenueLevel.RELATED

    @property
    def omits_venue(self) -> bool:
        """Whether the reference says nothing of where the work appeared, or cites its preprint."""
        if self.printed.cites_preprint:
            return True
        words = self.printed.words_in(self.title.end, len(self.printed.letters))
        return not any(len(word) > 1 and word.isalpha() for word in words)

    @property
    def same_kind_of_venue(self) -> bool | None:
        """Whether both are journals or both proceedings. None if that is not clear."""
        ours, held = venue_name(self.printed.locator.venue).kind, self.locator
        if not ours or not held.venue:
            return None
        by_volume = VenueKind.JOURNAL if held.volume else VenueKind.CONFERENCE
        return ours is (venue_name(held.venue).kind or by_volume)

    @property
    def prints_other_locator(self) -> bool:
        """Whether the reference has a volume or a page, and not the work's."""
        if self.pages is not PageLevel.UNKNOWN:
            return self.pages is PageLevel.DIFFERENT
        ours, volume = self.printed.locator, self.locator.volume
        if volume:
            return bool(ours.volume) and volume not in self.printed.numbers
        return bool((ours.volume or ours.month) and ours.page) and not self.names_venue

    @property
    def is_other_kind(self) -> bool:
        """Whether one is a book, thesis, data set or the like, and the other is not."""
        if self.pages is PageLevel.SAME:
            return False
        if not is_other_kind(self.printed, self.title.end, self.work, self.locator):
            return False
        return not self.names_venue

    @property
    def has_printed_title(self) -> bool:
        """Whether the parsed title is one, and not this work's venue or the last of its authors."""
        printed = self.printed
        if not printed.has_title:
            return False
        if self.title.level is not TitleLevel.ABSENT:
            return True
        if compare_venues(printed.title_text, self.locator.venue) >= VenueLevel.RELATED:
            return False
        names = {word for person in people_in(self.work.authors) for word in person}
        words = [word for word in name_words(fold(printed.title_text)) if word not in NOT_NAMES]
        return not names.issuperset(word for word in words if len(word) > 2)

    @property
    def shared_title_percent(self) -> float:
        """How many of the long words in the two titles they have in common."""
        ours, theirs = long_words(self.printed.title_text), long_words(comparable_title(self.work))
        return 200 * len(ours & theirs) / max(len(ours) + len(theirs), 1)

    @property
    def may_be_retitled(self) -> bool:
        """Whether enough of the title is left for it to be another version's."""
        return self.shared_title_percent >= thresholds.MIN_RETITLED_WORDS_PERCENT

    @property
    def confuses_follow_up(self) -> bool:
        """Whether one side is an erratum, reply or review and the other the work it is about."""
        printed, title = self.printed, self.title
        before, after = printed.clause_before(title.start), printed.clause_after(title.end)
        ours = follow_up_kind(before, after)
        # "Comment. Math. Helv." is a journal.
        if ours and after and squeeze(self.locator.venue).startswith(after):
            ours = follow_up_kind(before)
        if title.level is TitleLevel.EXACT and not ours:
            return False
        ours = ours or follow_up_kind(
            printed.letters[title.start : title.end], printed.clause_before(title.end)
        )
        return ours is not follow_up_kind_of(comparable_title(self.work))

    def _is_by_named_collaboration(self) -> bool:
        """Whether one side names a collaboration, and the other lists its members."""
        authors = self.work.authors
        if self.authors.level is not AuthorLevel.UNKNOWN or not self.printed.names_collaboration:
            return False
        if len(authors) >= thresholds.MIN_COLLABORATION_AUTHORS:
            return not is_organisation(authors[0])
        name = organisation_words(people_in(authors[:1]))
        return bool(name) and name.issubset(name_words(self.printed.folded))

    def _text_after_title(self) -> str:
        printed = self.printed
        words = printed.words_in(self.title.end, len(printed.letters))
        # A DOI such as 10.1109/CVPR.2016.90 is no printed venue.
        outside_addresses = set(words_of(printed.without_addresses))
        return " ".join(word for word in words if word in outside_addresses)
