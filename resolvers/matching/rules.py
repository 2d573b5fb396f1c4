"""Whether the evidence of its text shows that a reference cites a work."""

from string import digits

from rapidfuzz import fuzz

from resolvers.matching.authors import COMPARED_AUTHORS, Authors, body_words
from resolvers.matching.evidence import Evidence
from resolvers.matching.names import name_words
from resolvers.matching.place_fit import Pages, Year, cites_preprint, differ_in_edition
from resolvers.matching.rewording import UNRELATED_SIMILARITY, is_reworded
from resolvers.matching.text import fold, words_of
from resolvers.matching.title_fit import Fit
from resolvers.matching.titles import full_title, is_distinctive, is_generic
from resolvers.matching.wording import parts_named
from resolvers.model.reasons import Reason
from resolvers.model.work import MAX_AUTHORS

ACCEPTED = frozenset(
    {
        Reason.TITLE_AND_AUTHORS,
        Reason.SIMILAR_TITLE,
        Reason.PARTIAL_TITLE,
        Reason.REWORDED_TITLE,
        Reason.DISTINCTIVE_TITLE,
        Reason.VOLUME_AND_PAGE,
    }
)

# A title shorter than this is shared by chance, even among authors of one surname.
_SHORT_TITLE = 20
_COMMON_WORD = 4
_REPORT_TITLE_WORDS = 3
_MISTYPED_DOI_SIMILARITY = 92


def judge(evidence: Evidence) -> Reason:
    if evidence.authors is Authors.DIFFERENT:
        return Reason.OTHER_AUTHORS
    if evidence.title.fit is Fit.NONE:
        return _judge_by_place(evidence)
    if evidence.title.substituted and evidence.title.similarity < UNRELATED_SIMILARITY:
        # Columns and short notes share their pages, but only a preprint is renamed in print.
        renamed = evidence.work.arxiv_id and _is_at_same_place(evidence)
        if not renamed:
            return Reason.OTHER_TITLE
    return _veto(evidence) or _judge_by_title(evidence)


def _is_at_same_place(evidence: Evidence) -> bool:
    return (
        evidence.pages is Pages.SAME
        and evidence.authors >= Authors.MOST
        and evidence.year is not Year.FAR
        and (evidence.year is not Year.NEAR or evidence.place.volume is not None)
    )


def _judge_by_place(evidence: Evidence) -> Reason:
    if not _is_at_same_place(evidence):
        return Reason.OTHER_TITLE if evidence.cited.has_title else Reason.TOO_LITTLE_EVIDENCE
    if _has_unrelated_title(evidence):
        return Reason.OTHER_TITLE
    if evidence.names_venue():
        return Reason.VOLUME_AND_PAGE
    return Reason.TOO_LITTLE_EVIDENCE


def _has_unrelated_title(evidence: Evidence) -> bool:
    """A journal may rename a preprint, but not past all recognition."""
    cited, work = evidence.cited, evidence.work
    if not work.title:
        return False
    if not cited.has_title:
        return not work.arxiv_id and evidence.prints_title_before_venue()
    if not work.arxiv_id:
        return True
    words = words_of(fold(work.title))
    related = any(len(word) > _COMMON_WORD and word in cited.title for word in words)
    return not related and is_distinctive(cited.title_text)


def _veto(evidence: Evidence) -> Reason | None:
    if evidence.confuses_notice():
        return Reason.NOTICE_OF_OTHER_WORK
    if _is_next_part(evidence):
        return Reason.OTHER_PART
    if _is_at_same_place(evidence) or _is_misdated(evidence):
        return None
    if evidence.title.renumbered:
        return Reason.OTHER_PART
    if evidence.year is Year.FAR or _is_later_preprint(evidence):
        return Reason.OTHER_YEAR
    if _is_other_edition(evidence):
        return Reason.OTHER_EDITION
    if is_generic(evidence.cited.letters[evidence.title.start : evidence.title.end]):
        return Reason.GENERIC_TITLE
    return None


def _is_next_part(evidence: Evidence) -> bool:
    """Whether both titles name a part. A series may start on the same page of every issue."""
    if not evidence.title.renumbered:
        return False
    ours, theirs = parts_named(evidence.cited.title_text), parts_named(full_title(evidence.work))
    return bool(ours and theirs and ours != theirs)


def _is_later_preprint(evidence: Evidence) -> bool:
    """Whether a preprint of a similar title was posted only after the one that is cited."""
    year, work = evidence.cited.reference.year, evidence.work
    if evidence.title.fit >= Fit.DAMAGED or not (work.arxiv_id and year and work.year):
        return False
    return year < work.year and cites_preprint(evidence.cited)


def _is_misdated(evidence: Evidence) -> bool:
    """Whether everything but the year agrees, as when proceedings are printed a year late."""
    if evidence.pages is not Pages.SAME or evidence.authors < Authors.MOST:
        return False
    return evidence.title.fit >= Fit.DAMAGED and (
        evidence.year is Year.NEAR or bool(evidence.place.volume) or evidence.names_venue()
    )


def _is_other_edition(evidence: Evidence) -> bool:
    work = evidence.work
    if work.arxiv_id:
        return False
    if differ_in_edition(evidence.cited, work) or _prints_other_doi(evidence):
        return True
    if evidence.pages is Pages.DIFFERENT:
        mistyped = evidence.year is Year.SAME and evidence.title.fit is Fit.EXACT
        return not (mistyped and evidence.names_venue())
    if evidence.year is Year.NEAR:
        same_venue = not work.venue or evidence.omits_venue() or evidence.names_venue()
        return not same_venue or evidence.prints_other_place()
    return False


def _prints_other_doi(evidence: Evidence) -> bool:
    """Another DOI settles a doubt, but where all else agrees it is the DOI that is wrong."""
    ours, theirs = evidence.cited.reference.doi, evidence.work.doi
    if not ours or not theirs or fuzz.ratio(ours, theirs) >= _MISTYPED_DOI_SIMILARITY:
        return False
    doubtful = evidence.year is Year.NEAR or evidence.title.fit < Fit.DAMAGED
    return doubtful and not theirs.startswith(ours)


def _judge_by_title(evidence: Evidence) -> Reason:
    fit, authors, title = evidence.title.fit, evidence.authors, evidence.title
    same_place = _is_at_same_place(evidence)
    if fit is Fit.REWORDED:
        reworded = same_place or is_reworded(evidence)
        return Reason.REWORDED_TITLE if reworded else Reason.OTHER_TITLE
    distinctive = authors < Authors.MOST and is_distinctive(
        " ".join(evidence.cited.words_in(title.start, title.end))
    )
    if authors is Authors.UNKNOWN:
        enough = distinctive and _stands_without_authors(evidence)
        enough = enough or _is_crowd(evidence) or _is_report_of_body(evidence)
        return Reason.DISTINCTIVE_TITLE if enough else Reason.TOO_LITTLE_EVIDENCE
    if authors is Authors.FEW and not (fit >= Fit.DAMAGED and (distinctive or _is_half(evidence))):
        return Reason.TOO_LITTLE_EVIDENCE
    if fit is Fit.PARTIAL:
        enough = same_place or _stands_in_part(evidence)
        return Reason.PARTIAL_TITLE if enough else Reason.TOO_LITTLE_EVIDENCE
    return Reason.TITLE_AND_AUTHORS if fit is Fit.EXACT else Reason.SIMILAR_TITLE


def _stands_in_part(evidence: Evidence) -> bool:
    """Whether authors and year make up for the missing half of a title."""
    title = evidence.title
    if title.end - title.start < _SHORT_TITLE:
        return evidence.authors is Authors.SAME and evidence.year >= Year.NEAR
    if (
        evidence.authors is not Authors.SAME
        and evidence.shared_authors < len(evidence.cited.people) / 2
    ):
        return False
    return evidence.names_first_author or evidence.year is not Year.NEAR


def _stands_without_authors(evidence: Evidence) -> bool:
    """Whether the year does the authors' job of telling a paper from its other editions."""
    if evidence.title.fit is Fit.PARTIAL:
        return evidence.year is Year.SAME and evidence.title.start <= evidence.cited.title_start
    if evidence.year is Year.NEAR and not evidence.work.arxiv_id:
        return evidence.names_venue()
    return True


def _is_half(evidence: Evidence) -> bool:
    """Whether one of two authors agrees, under a title that is not short."""
    two = len(evidence.cited.people) == len(evidence.work.authors) == 2
    return two and evidence.shared_authors > 0 and len(evidence.cited.title) >= _SHORT_TITLE


def _is_crowd(evidence: Evidence) -> bool:
    """Whether it gives the end of a long list of authors, of which the catalog keeps the start."""
    if len(evidence.work.authors) < MAX_AUTHORS or len(evidence.cited.people) < COMPARED_AUTHORS:
        return False
    return evidence.title.fit is Fit.EXACT and evidence.year is Year.SAME


def _is_report_of_body(evidence: Evidence) -> bool:
    """Whether an organisation stands for the large team that wrote a report under its name."""
    work = evidence.work
    if evidence.title.fit is not Fit.EXACT or evidence.year is not Year.SAME or not work.arxiv_id:
        return False
    words = name_words(fold(full_title(work)))
    if len(words) < _REPORT_TITLE_WORDS or len(work.authors) < COMPARED_AUTHORS:
        return False
    body = body_words(evidence.cited.people)
    return any(len(name) > 2 and word.rstrip(digits) == name for name in body for word in words)
