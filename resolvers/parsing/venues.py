"""Where a reference says that its work appeared: the journal or proceedings, volume and page.

Patterns read the text's shape.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from resolvers.parsing.identifiers.masking import GAP
from resolvers.parsing.locators import MONTH, read_locator
from resolvers.parsing.tagger.model import load_model
from resolvers.text.journals import is_journal_name
from resolvers.text.name_words import PARTICLE
from resolvers.text.word_lists import any_word_of, read_word_list
from resolvers.text.years import YEAR_DIGITS

PUBLISHER = re.compile(any_word_of("publishers"))
MEETING_WORD = re.compile(rf"\b{any_word_of('meeting_words')}", re.IGNORECASE)
_JOURNAL_WORD = re.compile(rf"\b{any_word_of('journal_words')}", re.IGNORECASE)
_REMARK = re.compile(rf"(?i:{any_word_of('not_venues')})|{MONTH}|[Aa]r[Xx]iv|CoRR\b")
# What stands between a title and its venue: punctuation, "[J]", "(2015).", "Published in".
_BEFORE_VENUE = re.compile(
    r"""(?:[ .,:;?!"'`/\x01-]++|\[[A-Za-z/ ]{1,20}\]|\)"""
    rf"|\({YEAR_DIGITS}[a-z]?\)(?=[.,:]? [A-Z])|{YEAR_DIGITS}[a-z]?[.,](?= [A-Z]))*+"
    r"(?P<inside>(?:(?:[Pp]ublished|[Aa]ppeared|[Tt]o appear) )?"
    r"(?:[Ii]n(?:: ?| |(?=Proc|[A-Z]{2}))(?![Pp]ress|[Pp]rep|Vi[tv]))[`\"]?)?"
)
# A journal's name runs up to its first number.
_UP_TO_NUMBER = re.compile(
    r"(?P<name>[^0-9;\"`\[\x01]{0,160}+)"
    # Neither the medium nor the series in "Ann. of Math. (2) 141" is part of it.
    r"(?:\[(?:Internet|[Oo]nline)\][., ]+|(?<=\()[1-9]\),? (?=[0-9]|vol)(?:vol\. )?)?"
)
# What ends up between such a name and the number: ", vol. ", ", pp. ", ", June ".
_LABEL_AT_END = re.compile(
    rf"[ ,.(](?:(?P<volume>[Vv]ol(?:ume)?|v|Bd)|(?P<page>[Pp]p?|[Pp]ages?)|[Nn]o|{MONTH})\.?$"
)
# "In A. Lee and B. Chen, editors, ", "In: Lee A (ed) ".
_EDITORS = re.compile(
    rf"(?:(?:{PARTICLE}?[A-Z][\w'-]*+\.?-?|and|&|et al\.?)[ ,]*+){{2,80}}+"
    r"\(?(?:[Ee]ditors?|[Ee]ds?)\b\.?\)?[ ,.:]++"
)
# Where the name of a meeting or of an edited book ends.
_END_OF_NAME = re.compile(
    r"""[.,;("\[\x01](?:(?<=[;"\[\x01])"""
    r"|(?<=[,(.]) ?(?:(?:pages?|pp?|[Vv]ol(?:ume)?|[Ee]ds?|[Ee]dited|ser|no|number|chapter"
    r"|submitted|accepted|in press|to appear)\b"
    rf"|[0-9]+ ?-+ ?[0-9]|{YEAR_DIGITS}[.,)]|{MONTH}|{PUBLISHER.pattern}|(?:ACM|IEEE|PMLR)[,.])"
    r"|(?<=[0-9)]\.)|(?<=\),)|(?<=[A-Z]{3}\.)|(?<=[a-z]{8}\.)|(?<=\.)$)"
    r"| (?:(?<=Ser\. )|(?<=Series )|(?=Vol\. ))(?=[0-9V])"
)
_LABELLED_VOLUME = re.compile(
    r"(?:[Vv]ol(?:ume)?\.? ?|(?<=Ser) ?\. |(?<=Series) )(?:([0-9]{1,5})|([IVX]{1,5})\b)"
)
_PAGES = re.compile(
    r"[ (](?:(?:pages?|pp?)\.? ?(?P<labelled>[A-Z]?[0-9]{1,7})"
    r"|(?<=[,.:] )(?P<range>[0-9]{1,6}) ?-+ ?[0-9]+(?=[.,]|$| \()"
    # Astronomers end on a bare page: "Vol. 411, Stellar Environments, ed. H. Lammer, 213".
    rf"|(?<=, )(?P<last>(?!{YEAR_DIGITS}\b)[0-9]{{1,6}}[A-Z]?)(?=[.,]? ?\x01|\.?$))"
)
_ROMAN_NUMERALS = "I II III IV V VI VII VIII IX X XI XII".split()  # noqa: SIM905
# The sign of a list of names that was not read as one.
_INITIAL = re.compile(r"[a-z], ?[A-Z]\. ?[A-Z]| [A-Z]{1,2}, [A-Z]\w+ [A-Z]{1,2}[,.]")
_ACRONYM = re.compile(r"[A-Z][a-z&]*[A-Z]")
_WORD = re.compile(r"[A-Za-z]+")
# In a journal's name a comma follows an abbreviation or leads to a section: "Chem., Int. Ed.".
_COMMA_BEFORE_WORDS = re.compile(
    r", (?:(?<![a-z]{2}\., )|(?<=al\., ))(?!Sec|Ser|Part|Suppl|[A-Z]\.?$)"
)
_VOLUME_THEN_PAGE = re.compile(r"[0-9)][,:] ?[A-Za-z]?[0-9]|[0-9]\) [0-9]")
_FIELD_START = re.compile(r"[.,?] (?=[A-Z])")
_MOST_FIELDS_SKIPPED = 8
_WHOLE_WORD_ENDING = re.compile(r"...(?:ity|ions?|ing|ics|ures?|ogy|ism|ness|ies|sis|ia|ers|ems)$")
_PLACE_IN_BRACKETS = re.compile(r" \([A-Z][^()]{1,30}\)")
_ABBREVIATIONS_LIKE_WORDS = frozenset(read_word_list("abbreviations_like_words"))
_MOST_WORDS_BEFORE_STOP = 2
_LONGEST_ABBREVIATION = 9
_LONGEST_NAME = 250
_MOST_JOURNAL_WORDS = 12


class Venue(NamedTuple):
    """`start` and `end` enclose the name, and are equal if none is printed."""

    start: int = 0
    end: int = 0
    # A letter that belongs to the name but is printed on the volume.
    series: str = ""
    volume: str | None = None
    page: str | None = None
    # The year printed among the numbers.
    year: int | None = None


NO_VENUE = Venue()


def read_venue(shape: str, position: int) -> Venue:
    """The venue that follows `position`, which is the end of the title or of the authors."""
    opening = _BEFORE_VENUE.match(shape, position)
    start = opening.end() if opening else position
    if start >= len(shape):
        return NO_VENUE
    if opening and opening["inside"]:
        return _read_proceedings(shape, start)
    if _REMARK.match(shape, start):
        return NO_VENUE._replace(volume=_labelled_volume(shape, start))
    journal = read_journal(shape, start)
    if journal and _is_periodical(name := shape[journal.start : journal.end], bool(journal.page)):
        holds_more = (". " in name or ", " in name) and not is_only_a_journal(name)
        return (holds_more and _journal_further_on(shape, start)) or journal
    named = _read_proceedings(shape, start)
    if _is_named_venue(shape[named.start : named.end]):
        return named
    return _journal_further_on(shape, start) or Venue(volume=named.volume)


def _journal_further_on(shape: str, position: int) -> Venue | None:
    """A journal after words that are none, such as a subtitle that was left out of the title."""
    if not _VOLUME_THEN_PAGE.search(shape, position):
        return None
    starts = islice(_FIELD_START.finditer(shape, position), _MOST_FIELDS_SKIPPED)
    return next(filter(None, (only_journal_at(shape, start.end()) for start in starts)), None)


def only_journal_at(shape: str, start: int) -> Venue | None:
    """The journal at `start`, if its volume and page follow and no other field is in its name."""
    journal = read_journal(shape, start)
    if journal and journal.page and is_only_a_journal(shape[journal.start : journal.end]):
        return journal
    return None


def read_journal(shape: str, start: int) -> Venue | None:
    """A name, which may be empty, and the volume after it: "Phys. Rev. D62 (2000) 044"."""
    name = _UP_TO_NUMBER.match(shape, start)
    locator = read_locator(shape, name.end()) if name else None
    if not (name and locator):
        return None
    end = start + len(name["name"].rstrip(" ,:(-"))
    if label := _LABEL_AT_END.search(shape, max(start, end - 11), end):
        if not (label["volume"] or locator.year):
            return None
        end = start + len(shape[start : label.start() + 1].rstrip(" ,:("))
        if label["page"]:
            return Venue(start, end, "", None, locator.volume, locator.year)
    return Venue(start, end, locator.series, locator.volume, locator.page, locator.year)


@lru_cache(maxsize=1 << 13)
def is_only_a_journal(name: str) -> bool:
    """Whether the text before a volume is a journal's name, with no title or author in it.

    "Phys. Rev. D" and "Nature Physics" are; "Tachyon Matter. Phys. Rev. D" is not, because a stop
    follows a word that is no abbreviation.
    """
    if is_journal_name(name):
        return True
    name = _PLACE_IN_BRACKETS.sub("", name)
    words = _WORD.findall(name)
    if not 0 < len(words) <= _MOST_JOURNAL_WORDS or not _is_worded_as_journal(name, words):
        return False
    if _COMMA_BEFORE_WORDS.search(name) or _REMARK.match(name) or PUBLISHER.search(name):
        return False
    return "?" not in name and not _INITIAL.search(name)


def _is_worded_as_journal(name: str, words: list[str]) -> bool:
    lexicon = load_model().lexicon
    *stopped, _ = name.rstrip(".").split(".")
    if stopped:
        return all(
            _ends_in_abbreviation(piece, number, lexicon) for number, piece in enumerate(stopped)
        )
    # Titles are in sentence case far more often than journals are.
    is_ordinary = [w.islower() and lexicon.get(w, "?") not in "fVvi" for w in words]
    return not any(is_ordinary) or bool(_JOURNAL_WORD.match(name))


def _ends_in_abbreviation(piece: str, number: int, lexicon: Mapping[str, str]) -> bool:
    """Whether the words before a name's `number`th stop are a journal's, and no sentence."""
    *opening, last = _WORD.findall(piece) or [""]
    if len(opening) > _MOST_WORDS_BEFORE_STOP or (not number and any(map(str.islower, opening))):
        return False
    # People put a stop after a whole word too, between two abbreviations: "Class. Quantum. Grav."
    is_between_stops = number > 0 and not opening and lexicon.get(last.lower()) != "N"
    return _is_abbreviation(last, lexicon) or (
        is_between_stops and not _WHOLE_WORD_ENDING.search(last)
    )


def _is_abbreviation(word: str, lexicon: Mapping[str, str]) -> bool:
    kind = lexicon.get(word.lower())
    if _WHOLE_WORD_ENDING.search(word):
        return False
    if kind in ("V", "v", "P", "i") or word.lower() in _ABBREVIATIONS_LIKE_WORDS:
        return True
    if not word.istitle() or (kind == "N" and len(word) > 3):
        return False
    return len(word) <= _LONGEST_ABBREVIATION if kind is None else len(word) < 5 and kind != "T"


@lru_cache(maxsize=1 << 13)
def _is_periodical(name: str, has_page: bool) -> bool:
    """Whether the numbers after this name are a volume, and not a report's or a meeting's."""
    if _INITIAL.search(name) or len(name.split()) > 2 * _MOST_JOURNAL_WORDS:
        return False
    if MEETING_WORD.search(name) and not (has_page and "," not in name):
        return False
    if PUBLISHER.search(name) and not (has_page and "," not in name):
        return False
    return has_page or _is_named_venue(name) or ("." in name and is_only_a_journal(name))


@lru_cache(maxsize=1 << 13)
def _is_named_venue(name: str) -> bool:
    """Whether a name with no "In" before it and no page after it is still surely a venue's."""
    if not name or (name[0].islower() and not name.islower()) or _INITIAL.search(name):
        return False
    if MEETING_WORD.search(name) or _JOURNAL_WORD.search(name) or is_journal_name(name):
        return True
    if PUBLISHER.search(name) or "," in name or "Rep" in name:
        return False
    words = name.split()
    if len(words) <= 2 and _ACRONYM.match(name):
        return words[0] not in ("ACM", "IEEE", "MIT", "SIAM", "RFC", "ISO") or len(words) > 1
    lexicon = load_model().lexicon
    kinds = [lexicon.get(word.lower(), "?") for word in _WORD.findall(name)]
    return set(kinds) <= set("Vvtfi") and not set(kinds).isdisjoint("Vv")


def _read_proceedings(shape: str, start: int) -> Venue:
    """A name that may hold numbers, with its labelled volume and its pages wherever they stand."""
    if ("ed" in shape[start:] or "Ed" in shape[start:]) and (
        editors := _EDITORS.match(shape, start)
    ):
        start = editors.end()
    stop = _END_OF_NAME.search(shape, start + 1, start + _LONGEST_NAME)
    end = stop.start() if stop else min(len(shape), start + _LONGEST_NAME)
    end = start + len(shape[start:end].rstrip(f" ,.{GAP}"))
    if (bracket := shape.rfind(" (", start, end)) > shape.rfind(")", start, end):
        end = bracket  # The name ended inside a remark: "Algebraic geometry (Oslo, 1970)".
    if PUBLISHER.match(shape, start) or _REMARK.match(shape, start):
        end = start
    pages = _PAGES.search(shape, end)
    page = pages[pages.lastgroup] if pages and pages.lastgroup else None
    return Venue(start, end, "", _labelled_volume(shape, end), page)


def _labelled_volume(shape: str, position: int) -> str | None:
    found = _LABELLED_VOLUME.search(shape, position)
    return found[1] or arabic_numeral(found[2]) if found else None


def arabic_numeral(roman: str) -> str | None:
    """The volume of a book: "2" for "II"."""
    return str(_ROMAN_NUMERALS.index(roman) + 1) if roman in _ROMAN_NUMERALS else None
