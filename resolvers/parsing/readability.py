"""Tells references from prose and from the fragments of a badly split list."""

import re

from resolvers.model.reference import Reference
from resolvers.normalise import squeeze
from resolvers.parsing.authors.lists import read_authors
from resolvers.parsing.authors.name_forms import Form
from resolvers.parsing.tagger.model import load_model
from resolvers.parsing.text import shape_of, tidy, unwrap
from resolvers.text.venue_starts import VENUE_START
from resolvers.text.years import YEAR_DIGITS

# What extractors mistake for a title, squeezed: "[Online]", "Available at", "Accessed 2020-01-02".
_NOT_A_TITLE = re.compile(
    r"(?:online|available(?:at|from)?|(?:last)?(?:accessed|retrieved|visited)(?:on|from)?|url|doi"
    r"|arxiv|preprint|eprints?|corr|abs|ibid|etal|untitled|unknown|none|null|pp|pages|vol"
    r"|(?:private|personal)communications?|inpreparation|unpublished|toappear|inpress"
    r"|manuscript|submitted|references|bibliography|[0-9])*+|na|nd|in|and"
)
# An address, or a field that holds nothing else.
_ADDRESS = re.compile(r"https? ?: ?//|www\.|\b[a-z]{3,}\.(?:com|org|net|edu|gov|io)/")
# Words of running text that titles and venues seldom have.
_PROSE_WORD = re.compile(
    r"\b(?:[Ww]e|[Oo]ur|[Tt]his|[Tt]hese|that|which|where|is|are|was|were|be|been|has|have|can|will"
    r"|[Ii]t|[Tt]hen|[Tt]hus|[Hh]ence|[Hh]owever|[Hh]ere|also|each|such|shows?|shown|denotes?|Let"
    r"|Fig(?:ure)?|Table|Section|Appendix|Lemma|Theorem|Proof|Eq)\b"
)
# A journal's volume and page: "Pharmazie 64: 71", "Phys. Rev. D 55 (1997) 5112".
_VOLUME_AND_PAGE = re.compile(
    r"[A-Z~][A-Za-z]{0,30}[ .,]{0,3}[0-9]{1,4}(?: ?[,:;/] ?| | ?\([0-9]{1,4}\)[,:]? ?)[A-Z]?[0-9]"
    rf"|\({YEAR_DIGITS}\),? [0-9]{{1,4}}[,:]|[Vv]ol\. ?[0-9]{{1,4}},"
)
# How the second half of a split entry starts: "In Proceedings of", "pp. 14", "and K. Lee".
_CONTINUATION = re.compile(
    rf"(?=[Ii]n)(?:{VENUE_START.pattern}|[Ii]n:? [0-9])|pp?\.|pages\b|vol\.|and\b|[,.;)\]]"
)
# A word, other than the "and" at which an author list was cut.
_WORD = re.compile(r"\b(?!and\b)[A-Za-z]{2,}|~")
# A single sentence, with no stop or quotation mark to part an author from a title.
_SENTENCE = re.compile(r"(?=.{0,200}?(?: [a-z-]+,?){4})[^.`\"]+\.")
_NAMES_WITH_INITIALS = frozenset({Form.INITIALS_FIRST, Form.COMMA_INITIALS, Form.SAME_AS_BEFORE})
_SHORTEST_SENTENCE = 9


def is_real_title(title: str | None) -> bool:
    if not title or _ADDRESS.match(title):
        return False
    letters = squeeze(title)
    # "1984" is a title; ", 12-19" is not.
    return title.isdecimal() or not _NOT_A_TITLE.fullmatch(letters)


def is_readable(reference: Reference) -> bool:
    """False for empty text, prose and fragments; true for web pages and manuals too."""
    if _has_identifier(reference) or (reference.venue and reference.volume and reference.page):
        return True
    if reference.year and len(reference.authors) > 1:
        return True  # Only saves time: most references would pass the test of names below.
    has_title = is_real_title(reference.title)
    shape = shape_of(tidy(unwrap(reference.own_text)))
    if not shape:
        return has_title
    authors = read_authors(shape, load_model().lexicon)
    dated_or_online = bool(reference.year or _ADDRESS.search(shape))
    if authors.form in _NAMES_WITH_INITIALS or (dated_or_online and len(authors.spans) > 1):
        return dated_or_online or has_title or bool(_WORD.search(shape, authors.end))
    if _is_prose(shape, reference) or (_CONTINUATION.match(shape) and not has_title):
        return False
    if _ADDRESS.search(shape) or _VOLUME_AND_PAGE.search(shape):
        return True
    if has_title and (reference.authors or reference.year):
        return True
    if reference.year:
        return len(_WORD.findall(shape)) > 3 and bool(authors.spans)
    words = len(_WORD.findall(shape))
    return words > 1 and not shape[0].islower() and (has_title or _names_something(shape, words))


def _has_identifier(reference: Reference) -> bool:
    printed = (
        reference.doi or reference.arxiv_id or reference.pmid or reference.malformed_identifier
    )
    return bool(printed or reference.linked_doi or reference.linked_arxiv_id)


def _is_prose(shape: str, reference: Reference) -> bool:
    words = len(_WORD.findall(shape))
    signs = len(_PROSE_WORD.findall(shape))
    if reference.title and reference.authors and (reference.year or _ADDRESS.search(shape)):
        signs -= len(_PROSE_WORD.findall(reference.title)[:3])
    if reference.year or _ADDRESS.search(shape):
        return signs > 1 and 25 * signs > words
    if _SENTENCE.fullmatch(shape):
        return True
    if words < _SHORTEST_SENTENCE:
        return signs > 1 or (signs == 1 and bool(_PROSE_WORD.match(shape)))
    return signs > (1 if reference.title and reference.authors else 0)


def _names_something(shape: str, words: int) -> bool:
    """A manual or a standard cited by name alone: "CUDA C Programming Guide"."""
    return words > 2 and "," not in shape and is_real_title(shape)
