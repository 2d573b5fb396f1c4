"""How likely a line is, by its words alone, to open an entry.

Scores are rough log-odds: 0 says nothing, and 3 or -3 is seldom wrong.
"""

import re
from functools import lru_cache

from producer.extraction.entries import REPEATED_AUTHORS
from producer.extraction.text import cues
from producer.extraction.text.cues import CAPITAL, NAME, PARTICLES
from resolvers.normalise import squeeze
from resolvers.text.name_words import PARTICLE
from resolvers.text.venue_starts import VENUE_START
from resolvers.text.years import YEAR_DIGITS

SURE = 3.0
QUOTES = tuple("“\"„»‘'*")

_FAMILY_NAME = rf"{PARTICLES}{NAME}(?: {PARTICLES}{NAME}){{0,2}}?"
_GIVEN_NAMES = rf"{NAME}(?:[ -]{NAME}| {CAPITAL}\.?){{0,3}}(?: [a-z]{{2,3}}){{0,2}}"
_AFTER_NAME = r"(?: ?[,;:(/&.]| (?:and|und|et|u\.|\d{4})|$)"
# The family name comes first: "Smith, J.", "Smith JA,", "Smith J. A.", "Müller, Hans Peter:".
INVERTED_NAME = re.compile(
    rf"{_FAMILY_NAME}(?:(?:, ?|\.){CAPITAL}\.|,? [A-Z]{{1,4}}(?:-[A-Z])?{_AFTER_NAME}"
    rf"|, {_GIVEN_NAMES}{_AFTER_NAME})"
)
# "Ders.:", "Dies. (1990)", "Idem,": the authors of the entry before.
SAME_AUTHORS = re.compile(r"(?i:ders|dies|idem|eadem|id)(?:\.|,| \()|[-–] ?\(?\d{4}[a-z]?[):.]")
DASH_FOR_AUTHORS = re.compile(rf"[-–] {CAPITAL}")
# "smith, j. (2019)": some fonts of small capitals give lower-case letters. "o.V." is no author.
LOWER_CASE_NAME = re.compile(
    rf"[^\W\d]{{2,30}}, (?:[^\W\d]\.|[^\W\d]+[^\d]{{0,60}}\({YEAR_DIGITS})|o\. ?[VA]\."
)
# "Smith, J. (2019):", with the title in a paragraph of its own.
NAMES_AND_YEAR_ALONE = re.compile(rf"[^\d]{{4,200}}{YEAR_DIGITS}[a-z]?\)?[.:,]?")
# "Smith and Jones (2019)", "World Bank. 2019. Title": names, then at once the year.
YEAR_AFTER_NAMES = re.compile(
    rf"(?:[^\d“\"„»‘:(]|\([^()\d]{{1,25}}\)){{2,160}}?[ (]{YEAR_DIGITS}[a-z]?"
    rf"(?:\)[.,:] ?\D|\) ?(?:{CAPITAL}|[“\"„»‘'])|[.,:] \D)"
)
# "1990a Title", "(1990). Title".
YEAR_OPENING = re.compile(rf"\(?{YEAR_DIGITS}[a-z]?\)?[.:]? +(?:{CAPITAL}|[“\"„»‘])")
ADDRESS_OPENING = re.compile(r"[<(\[]?(?:https?:|www\.|doi\b|10\.\d{4}|arxiv\b)", re.IGNORECASE)
LATER_LINE_OPENING = re.compile(rf"{cues.any_word_of('later_line_openings')}(?![\w-])")
# "Smith, J.,", "Redesign-", "Journal of": no entry ends so.
OPEN_END = re.compile(
    r"(?:[,:;&(–-]| (?:and|of|the|[Ii]n|on|for|und|der|de|et|pages|pp?\.|[Vv]ol\.|URL))$"
)
ENDS_IN_INITIAL = re.compile(rf"[ .]{CAPITAL}\.$")
_CAPITALISED = re.compile(rf"{PARTICLES}{CAPITAL}")
# What ends the first name of an entry: a comma, a bracket, a word's full stop, "and".
_END_OF_FIRST_NAME = re.compile(r"[,;:(/&\d]|(?<=\w\w)\.| (?:and|und|et|u\.) ")
_LEADING_PARTICLES = re.compile(rf"(?i:{PARTICLE})+")


# Layout, starts and checks all ask about the same lines.
@lru_cache(maxsize=1024)
def opening_score(text: str) -> float:
    """How much the start of `text` looks like the start of an entry."""
    if REPEATED_AUTHORS.match(text) or SAME_AUTHORS.match(text):
        return SURE + 1
    if ADDRESS_OPENING.match(text):
        return -6
    if not _CAPITALISED.match(text):
        if LOWER_CASE_NAME.match(text):
            return 2
        if DASH_FOR_AUTHORS.match(text):
            return 0
        return -1.5 if text.startswith(QUOTES) else -4
    if LATER_LINE_OPENING.match(text) or VENUE_START.match(text):
        return -3
    has_year_next = bool(YEAR_AFTER_NAMES.match(text))
    if INVERTED_NAME.match(text):
        return SURE + has_year_next
    if cues.AUTHORS.match(text):
        return 1.5 + has_year_next
    return 1.5 * has_year_next


def ending_score(text: str) -> float:
    """How much the end of `text` looks like the end of an entry."""
    ending = text[-8:]
    if OPEN_END.search(ending):
        return -4
    if ENDS_IN_INITIAL.search(ending):
        return -1
    return 0.5 if cues.is_closed(text) or "/" in text.rpartition(" ")[2] else -1


def stands_for_authors(text: str) -> bool:
    """Whether an entry that opens so leaves its authors to a drawn rule, or to the line above."""
    return bool(cues.DITTO.match(text) or YEAR_OPENING.match(text))


def has_authors(text: str) -> bool:
    return opening_score(text) > 0


def reads_as_authored_reference(text: str) -> bool:
    return has_authors(text) and cues.reads_as_reference(text)


def first_name_words(text: str) -> list[str]:
    """The words of an entry's first name, without initials: "van Dijk, T." has "van", "Dijk"."""
    name = _END_OF_FIRST_NAME.split(text[:80], maxsplit=1)[0]
    words = name.split()
    # Capitals after the first word are initials: "Smith JA".
    later = [word for word in words[1:] if not (word.isupper() and len(word) < 4)]
    return [word for word in words[:1] + later if len(word) > 1 and "." not in word]


def sort_keys(text: str) -> set[str]:
    """The letters under which a sorted list may file an entry. There are none for a ditto mark.

    Authors sort loosely, so only two letters count. "Jane Smith" and "van Dijk" may be filed under
    either word.
    """
    words = first_name_words(text)
    if not words or SAME_AUTHORS.match(text) or not text[0].isalpha():
        return set()
    is_inverted = INVERTED_NAME.match(text) and not _LEADING_PARTICLES.match(text)
    return {squeeze(word)[:2] for word in (words[:1] if is_inverted else (words[0], words[-1]))}


def is_in_order(earlier: str, later: str) -> bool:
    """Whether a sorted list can have these two entries in this order."""
    earlier_keys, later_keys = sort_keys(earlier), sort_keys(later)
    return not (earlier_keys and later_keys) or min(earlier_keys) <= max(later_keys)
