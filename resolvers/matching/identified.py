"""Whether the work that an identifier leads to is the work that the reference describes."""

from rapidfuzz import fuzz

from resolvers.matching.authors import Authors, share_authors
from resolvers.matching.choice import Candidate, score
from resolvers.matching.cited import Cited
from resolvers.matching.evidence import Evidence, gather
from resolvers.matching.place_fit import Pages, Year
from resolvers.matching.title_fit import Fit, fit_title
from resolvers.matching.titles import full_title
from resolvers.model.reasons import Reason
from resolvers.model.work import MAX_AUTHORS, Work
from resolvers.normalise import squeeze

CONFIRMED = frozenset(
    {Reason.IDENTIFIER_AGREES, Reason.IDENTIFIER_ALONE, Reason.IDENTIFIER_RETITLED}
)

_DOUBTFUL = frozenset({Reason.IDENTIFIER_RETITLED, Reason.OTHER_TITLE, Reason.OTHER_PART})
_PLAIN = frozenset({Reason.TITLE_AND_AUTHORS, Reason.DISTINCTIVE_TITLE, Reason.VOLUME_AND_PAGE})

# Beside an identifier, a title need not be marked off by punctuation.
_EMBEDDED_SIMILARITY = 88
_EMBEDDED_LETTERS = 12


def check_identified(cited: Cited, work: Work, min_similarity: float) -> Candidate:
    evidence = gather(cited, work, fit_title(cited, work, min_similarity))
    return Candidate(work, score(evidence), _judge(evidence))


def is_displaced(held: Candidate, described: Candidate) -> bool:
    """Whether a doubtful identifier is shown wrong, as the text is plainly another work's."""
    if held.reason not in _DOUBTFUL or described.reason not in _PLAIN:
        return False
    one, other = held.work, described.work
    if one == other:
        return False
    same_kind = bool(one.arxiv_id) == bool(other.arxiv_id)
    # Otherwise they may be a preprint and its published version under another title.
    return same_kind or not share_authors(one.authors, other.authors)


def _judge(evidence: Evidence) -> Reason:
    title = evidence.title
    if title.fit is Fit.NONE and not _contains_title(evidence):
        titled = evidence.cited.has_title and evidence.work.title
        return _judge_other_title(evidence) if titled else _judge_untitled(evidence)
    if evidence.authors is Authors.DIFFERENT:
        if title.fit is Fit.REWORDED:
            return _judge_other_title(evidence)
        # The catalog keeps only the start of a long list, and the reference may give its end.
        if len(evidence.work.authors) < MAX_AUTHORS:
            return Reason.OTHER_AUTHORS
    if evidence.pages is Pages.SAME:
        return Reason.IDENTIFIER_AGREES
    if title.fit is not Fit.NONE and evidence.confuses_notice():
        return Reason.NOTICE_OF_OTHER_WORK
    if title.renumbered and not evidence.work.arxiv_id:
        return Reason.OTHER_PART
    if title.fit is Fit.REWORDED or title.renumbered:
        return Reason.OTHER_TITLE if _is_elsewhere(evidence) else Reason.IDENTIFIER_RETITLED
    return Reason.IDENTIFIER_AGREES


def _judge_other_title(evidence: Evidence) -> Reason:
    preprint, same_pages = evidence.work.arxiv_id, evidence.pages is Pages.SAME
    if evidence.authors >= Authors.MOST and (preprint or same_pages):
        return Reason.IDENTIFIER_RETITLED
    if same_pages and evidence.place.volume:
        return Reason.IDENTIFIER_UNCONFIRMED
    other_time = evidence.year is Year.FAR and not preprint
    if evidence.authors is Authors.DIFFERENT or other_time or _is_elsewhere(evidence):
        return Reason.IDENTIFIER_OF_OTHER_WORK
    return Reason.OTHER_TITLE


def _judge_untitled(evidence: Evidence) -> Reason:
    if evidence.authors is Authors.DIFFERENT:
        elsewhere = evidence.year is Year.FAR or evidence.pages is Pages.DIFFERENT
        return Reason.IDENTIFIER_OF_OTHER_WORK if elsewhere else Reason.OTHER_TITLE
    if _is_elsewhere(evidence):
        return Reason.IDENTIFIER_UNCONFIRMED
    if evidence.authors >= Authors.FEW or evidence.pages is Pages.SAME:
        return Reason.IDENTIFIER_AGREES
    return Reason.IDENTIFIER_ALONE


def _is_elsewhere(evidence: Evidence) -> bool:
    """A preprint can be printed anywhere, at any later time."""
    return not evidence.work.arxiv_id and evidence.pages is Pages.DIFFERENT


def _contains_title(evidence: Evidence) -> bool:
    letters, text = squeeze(full_title(evidence.work)), evidence.cited.letters
    if min(len(letters), len(text)) < _EMBEDDED_LETTERS:
        return False
    return fuzz.partial_ratio(letters, text, score_cutoff=_EMBEDDED_SIMILARITY) > 0
