"""Which printed fields contradict the cited work, and which cannot be confirmed.

A finding accuses an author of a mistake, so it needs positive evidence against every version of
the work that we hold. Whatever falls short of that, and of confirmation, is only unconfirmed.
"""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import NamedTuple

from resolvers.matching import thresholds
from resolvers.matching.compare.changed_words import changes_words
from resolvers.matching.compare.locator import PageLevel
from resolvers.matching.compare.roll_call import call_roll
from resolvers.matching.compare.title import TitleLevel, compare_title
from resolvers.matching.compare.venue import VenueLevel, compare_venues
from resolvers.matching.compare.year import YearLevel
from resolvers.matching.comparison import Comparison
from resolvers.matching.identifiers import prints_title
from resolvers.matching.names import surname
from resolvers.matching.same_work import earlier_versions
from resolvers.matching.titles import comparable_title, title_letters
from resolvers.matching.venues import venue_name
from resolvers.model.findings import Field, Finding
from resolvers.model.kinds import WorkKind
from resolvers.model.work import Work, full_title
from resolvers.normalise import squeeze


class Outcome(Enum):
    # Or not printed at all.
    CONFIRMED = auto()
    UNCONFIRMED = auto()
    CONTRADICTED = auto()


class FieldReport(NamedTuple):
    findings: tuple[Finding, ...] = ()
    unconfirmed: tuple[str, ...] = ()
    # arXiv papers whose earlier versions could settle a title or the authors.
    wanted_versions: tuple[str, ...] = ()


_ALL_CONFIRMED = FieldReport()
# These change from one version of a preprint to the next.
_REVISED_FIELDS = (Field.TITLE, Field.AUTHORS)


def check_fields(cited: Comparison, other_versions: Callable[[], Iterable[Work]]) -> FieldReport:
    """`other_versions` gives the work's other publications. It is called only in case of doubt."""
    doubted = {
        field: outcome
        for field, check in _CHECKS.items()
        if (outcome := check(cited)) is not Outcome.CONFIRMED
    }
    if not doubted:
        return _ALL_CONFIRMED
    works = [cited.work, *other_versions()]
    earlier = [version for work in works for version in earlier_versions(work)]
    others = [_compare(cited, work) for work in (*works[1:], *earlier)]

    findings, unconfirmed = [], []
    for field, outcome in doubted.items():
        if outcome is Outcome.UNCONFIRMED and not others:
            unconfirmed.append(field)  # Only saves time: no other version could settle it.
            continue
        by_version = {cited: outcome, **{other: _CHECKS[field](other) for other in others}}
        if Outcome.CONFIRMED in by_version.values():
            continue
        if witness := _find_witness(field, cited, by_version):
            findings.append(_describe(field, witness))
        else:
            unconfirmed.append(field)

    open_fields = {*unconfirmed, *(finding.field for finding in findings)}
    wanted = [work.arxiv_id for work in works if work.arxiv_id and work.earlier_versions is None]
    if open_fields.isdisjoint(_REVISED_FIELDS):
        wanted = []
    return FieldReport(tuple(findings), tuple(unconfirmed), tuple(sorted(wanted)))


def _compare(cited: Comparison, work: Work) -> Comparison:
    title = compare_title(cited.printed, work, thresholds.DEFAULT_TITLE_SIMILARITY)
    return Comparison(cited.printed, work, title)


def _find_witness(
    field: Field, cited: Comparison, by_version: dict[Comparison, Outcome]
) -> Comparison | None:
    """The version that shows the field to be wrong, if the others leave no room for it."""
    if field in _REVISED_FIELDS:
        against = [one for one, outcome in by_version.items() if outcome is Outcome.CONTRADICTED]
        if len(against) == len(by_version):
            return cited
        # The reference may say which version it means.
        return next((one for one in against if one.names_venue and not one.work.arxiv_id), None)
    # A preprint says nothing of where it was printed, so the published versions decide.
    published = {one: outcome for one, outcome in by_version.items() if not one.work.arxiv_id}
    if Outcome.UNCONFIRMED in published.values():
        return None
    if by_version[cited] is Outcome.CONTRADICTED:
        return cited
    if field is Field.YEAR:
        return next((one for one in published if one.venue is VenueLevel.SAME), None)
    # The reference may cite a later journal version of the preprint, which we do not hold.
    rivals = (one for one in published if field is Field.VENUE and _excludes_printed_venue(one))
    return next(rivals, None)


def _excludes_printed_venue(published: Comparison) -> bool:
    """One paper is not printed twice in a year, nor at two of the listed conferences."""
    ours, theirs = venue_name(published.printed.locator.venue), venue_name(published.locator.venue)
    if ours.is_side_event:
        return False
    both_listed = bool(ours.conferences and theirs.conferences)
    return both_listed or (published.year is YearLevel.SAME and not published.printed.locator.page)


def _may_cite_unheld_version(comparison: Comparison) -> bool:
    """Whether title and authors may be those of a version that we do not hold.

    Preprints are retitled and gain authors so often that only a gross difference counts then.
    """
    work = comparison.work
    if not work.arxiv_id:
        return comparison.printed.cites_preprint and not comparison.names_venue
    venue = comparison.printed.locator.venue
    cites_publication = bool(venue) and not venue_name(venue).is_preprint_server
    return work.earlier_versions is None or cites_publication


def _check_title(comparison: Comparison) -> Outcome:
    printed, title = comparison.printed, comparison.title
    if title.level is TitleLevel.EXACT:
        return Outcome.CONFIRMED
    if not comparison.has_printed_title:
        is_short_title = printed.title and title.level is TitleLevel.REWORDED
        return Outcome.UNCONFIRMED if is_short_title else Outcome.CONFIRMED
    if title.level is TitleLevel.PARTIAL and not title.renumbered:
        drops_subtitle = title.start <= printed.title_start and title.end >= printed.title_end
        return Outcome.CONFIRMED if drops_subtitle else Outcome.UNCONFIRMED
    if not comparison.work.title:
        return Outcome.UNCONFIRMED
    if _may_cite_unheld_version(comparison) and comparison.may_be_retitled:
        return Outcome.UNCONFIRMED
    if comparison.work.arxiv_id and comparison.pages is PageLevel.SAME:
        return Outcome.UNCONFIRMED  # The journal may have renamed it.
    if title.level is TitleLevel.ABSENT:
        return Outcome.UNCONFIRMED if prints_title(comparison) else Outcome.CONTRADICTED
    if title.start >= printed.title_end or title.end <= printed.title_start:
        return Outcome.UNCONFIRMED  # What the parser took for the title is something else.
    changed = changes_words(printed.title_text, comparable_title(comparison.work))
    return Outcome.CONTRADICTED if changed else Outcome.UNCONFIRMED


def _check_authors(comparison: Comparison) -> Outcome:
    names = comparison.printed.reference.authors
    match = comparison.authors
    if not names or (
        match.is_copied and match.shared == len(names) == len(comparison.work.authors)
    ):
        return Outcome.CONFIRMED
    roll = call_roll(comparison.printed, comparison.work)
    if not roll.doubtful:
        return Outcome.CONFIRMED
    if roll.other_forenames >= thresholds.MIN_OTHER_FORENAMES:
        is_wrong = True
    elif _may_cite_unheld_version(comparison):
        is_wrong = roll.strangers > 1 and 2 * roll.strangers >= len(names)
    else:
        is_wrong = roll.strangers > 0 or roll.skipped
    return Outcome.CONTRADICTED if is_wrong else Outcome.UNCONFIRMED


def _check_year(comparison: Comparison) -> Outcome:
    year = comparison.printed.reference.year
    if not year or comparison.year is YearLevel.SAME:
        return Outcome.CONFIRMED
    # The parser may have taken it from the number of a report, such as "PUPT-1998".
    is_part_of_number = any(f"{mark}{year}" in comparison.printed.folded for mark in "-/")
    # Or from another date, such as that of a talk, when the work's own is printed too.
    prints_own_year = str(comparison.locator.year) in comparison.printed.numbers
    is_wrong = comparison.is_out_of_time and not (is_part_of_number or prints_own_year)
    return Outcome.CONTRADICTED if is_wrong else Outcome.UNCONFIRMED


def _check_venue(comparison: Comparison) -> Outcome:
    printed_venue = comparison.printed.locator.venue
    if not printed_venue or comparison.venue is VenueLevel.SAME:
        return Outcome.CONFIRMED
    if comparison.work.arxiv_id and venue_name(printed_venue).is_preprint_server:
        return Outcome.CONFIRMED
    if comparison.venue is VenueLevel.RELATED and comparison.pages is PageLevel.SAME:
        return Outcome.CONFIRMED
    # A preprint's journal-ref is typed by its authors, and names one printing of perhaps several.
    if comparison.venue is not VenueLevel.DIFFERENT or comparison.work.arxiv_id:
        return Outcome.UNCONFIRMED
    return Outcome.CONTRADICTED if _are_both_venues(comparison) else Outcome.UNCONFIRMED


def _are_both_venues(comparison: Comparison) -> bool:
    """One may be misread names or the title, and the other the title of a workshop's volume."""
    printed, held = comparison.printed, comparison.locator
    ours = venue_name(printed.locator.venue)
    names_author = not {*ours.subject}.isdisjoint(map(surname, comparison.work.authors))
    is_title = squeeze(ours.folded) == title_letters(comparison.work)
    if names_author or is_title or "et al" in ours.folded:
        return False
    is_journal = held.volume or comparison.work.kind == WorkKind.ARTICLE
    return bool(is_journal or venue_name(held.venue).kind)


def _check_pages(comparison: Comparison) -> Outcome:
    ours, held = comparison.printed.locator, comparison.locator
    if not ours.page or comparison.pages is PageLevel.SAME:
        return Outcome.CONFIRMED
    if ours.page == held.page and not (ours.volume and held.volume):
        return Outcome.CONFIRMED
    # Proceedings are paged differently by the publisher and by the conference's own site.
    in_journal = held.volume and ours.volume and not comparison.work.arxiv_id
    # A translation has other numbers, so the venue must be the one that they are printed with.
    if not (in_journal and compare_venues(ours.venue, held.venue) >= VenueLevel.RELATED):
        return Outcome.UNCONFIRMED
    other_volume = held.volume not in comparison.printed.numbers
    if other_volume or (comparison.pages is PageLevel.DIFFERENT and ours.page != held.page):
        return Outcome.CONTRADICTED
    return Outcome.UNCONFIRMED


_CHECKS = {
    Field.TITLE: _check_title,
    Field.AUTHORS: _check_authors,
    Field.YEAR: _check_year,
    Field.VENUE: _check_venue,
    Field.PAGES: _check_pages,
}


def _describe(field: Field, witness: Comparison) -> Finding:
    reference, work = witness.printed.reference, witness.work
    if field is Field.TITLE:
        return Finding(field, reference.title or "", full_title(work.title, work.subtitle))
    if field is Field.AUTHORS:
        return Finding(field, "; ".join(reference.authors), "; ".join(work.authors))
    if field is Field.YEAR:
        return Finding(field, str(reference.year), str(work.year))
    if field is Field.VENUE:
        return Finding(field, reference.venue or "", work.venue)
    found = ", ".join(filter(None, (work.volume, work.page)))
    return Finding(field, f"{reference.volume}, {reference.page}", found)
