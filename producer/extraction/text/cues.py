"""What the wording of a line or an entry says about it: a heading, a reference, prose.

The words themselves are in the files under `words/`.
"""

import re
from pathlib import Path

from resolvers.normalise import squeeze
from resolvers.text.name_words import PARTICLE
from resolvers.text.word_lists import read_word_list
from resolvers.text.years import YEAR

_WORDS_FOLDER = Path(__file__).with_name("words")


def any_word_of(name: str, squeezed: bool = False) -> str:
    """A pattern piece that matches any entry of the word list `name`."""
    words = read_word_list(name, _WORDS_FOLDER)
    spellings = map(squeeze, words) if squeezed else map(re.escape, words)
    return f"(?:{'|'.join(sorted(spellings, key=len, reverse=True))})"


LONGEST_HEADING = 60
# "7.", "VII.", "A.2", "■" before a heading.
_NUMBERING = r"(?:(?:\d{1,2}(?:\.\d{1,2}){0,2}|[IVX]{1,5}|[A-Z](?:\.?\d)?)(?:[.):] ?| )|[■•] ?)"
_LIST_WORD = any_word_of("list_headings", squeezed=True)
_QUALIFIER = any_word_of("heading_qualifiers", squeezed=True)
# These two are matched against a line's letters alone, so "R E F E R E N C E S" is a heading too.
_HAS_LIST_WORD = re.compile(_LIST_WORD)
_HEADING_LETTERS = re.compile(
    rf"(?:\d{{1,4}}|[ivx]{{1,5}}|[a-z]\d?)?(?:{_QUALIFIER}|{_LIST_WORD}|(?<=appendix)[a-z\d])+"
)
# "References (45)", "References: 45", "References for Appendix B".
_COUNT_AFTER_HEADING = re.compile(r" ?(?:[(\[] ?(?:n ?= ?)?\d{1,4}(?: \w+)? ?[)\]]|: \d{1,3})$")
# "Printed References", "3 Reference bibliography".
_QUALIFIED_HEADING = re.compile(r"(?:\d{1,2}\.? )?[A-Z][\w-]+ (?:References|[Bb]ibliography)")
_BARE_HEADING = re.compile(rf"{_NUMBERING}?(?i:{any_word_of('bare_list_headings')})")

# "Appendix A", "Acknowledgments", "Notes": the heading of what follows a list.
NEXT_SECTION = re.compile(
    rf"{_NUMBERING}?(?i:{any_word_of('section_headings')}\b"
    rf"|{any_word_of('section_words')} ?(?::|$))"
)
# "A Proofs", "B.1 Data", "7. CONCLUSION", if set larger than the list or in capitals.
NUMBERED_SECTION = re.compile(
    r"(?:[A-Z]|\d{1,2}|[IVX]{1,4})(?:\.\d{1,2})?[.:]? [A-Z][A-Za-z]{2}[^,]*(?<![\d.])$"
)
# "J.", "pp.", "Proc.": a full stop that closes nothing.
ENDS_IN_ABBREVIATION = re.compile(r"\b(?:[A-Z][a-z]{0,4}|pp?|vol|no|al)\.$")
# "Figure 3:", "TABLE II", "Fig. 4.", "Tabelle 2:"
CAPTION = re.compile(
    r"(?:Fig(?:ure|ura|\.)|FIG(?:URE|\.)|Tab(?:le|elle|ela|la|\.)|TABLE|Abb(?:ildung|\.)|Algorithm"
    r"|Listing) ?[A-Z]?\.?[\dIVX]{1,4}(?:\.\d+)?(?:[:.]| [A-Z|]|$)"
)
# What an entry without a year has in its place.
UNDATED = re.compile(rf"https?:|www\.|doi|arxiv|\b{any_word_of('undated_words')}", re.IGNORECASE)

CAPITAL = r"[^\W\d_a-zß-öø-ÿ]"
NAME = rf"{CAPITAL}[\w'’-]{{1,40}}"
PARTICLES = rf"{PARTICLE}{{0,3}}"
# "Smith, J.", "Smith JA,", "J. A. Smith", "John A. Smith, Jane", "John Smith. 2019", "———,".
AUTHORS = re.compile(
    rf"{PARTICLES}{NAME}(?:(?:,? {NAME})?,? (?:{CAPITAL}\.|[A-Z]{{1,3}}[,.]? )"
    rf"|,? (?:[A-Z]\.? |{NAME} )?{PARTICLES}{NAME}(?:[,.]| and | et al| &| \())"
    rf"|(?:{CAPITAL}\.[ -]?){{1,4}}{PARTICLES}{NAME}"
    r"|[—–_-]{2}|—"
)
# ". 1990b. Title", ", Title", "(2004) Title", "and J. Smith": after a drawn rule, which is no text.
DITTO = re.compile(r"[.,] (?!\.|doi|http|pp?\.? )|\(\d{4}[a-z]?\)[.,: ]|\d{4}[a-z]?[.,:][ “]|and ")
# "Smith et al. (2019) 71.0 12.5", "Jones (2018) 3.1 ± 0.2%".
_MEASUREMENT_AT_END = re.compile(r"(?<![.,:] )(?<= )[-−±]?\d{1,3}\.\d{1,3}%?$")
_PROSE_WORDS = frozenset(read_word_list("prose_words", _WORDS_FOLDER))


def is_heading(text: str) -> bool:
    """Whether `text` heads a reference list: "References", "7. Literatur", "Bibliografia (31)"."""
    if len(text) > LONGEST_HEADING or ", " in text:
        return False
    letters = squeeze(_COUNT_AFTER_HEADING.sub("", text))
    if not _HAS_LIST_WORD.search(letters):
        return bool(_BARE_HEADING.fullmatch(text))
    # "the literature." ends a sentence, and "In the literature," opens one.
    is_in_sentence = text.endswith((",", ";")) or text.startswith(("In the", "The ", "the ", "in "))
    is_made_of_heading_words = _HEADING_LETTERS.fullmatch(letters) and not is_in_sentence
    return bool(is_made_of_heading_words or _QUALIFIED_HEADING.fullmatch(text))


def is_dated(text: str) -> bool:
    """Whether `text` has a year, or what stands for one: "in press", an address."""
    return bool(YEAR.search(text) or UNDATED.search(text))


def is_closed(text: str) -> bool:
    """Whether `text` ends as an entry can."""
    return text[-1] in ".)]" or text[-1].isdigit()


def is_table_row(text: str) -> bool:
    return bool(_MEASUREMENT_AT_END.search(text[-12:]))


def is_prose(text: str) -> bool:
    """Whether `text` has more of the small words of sentences than a title and a venue would."""
    prose_words = sum(map(_PROSE_WORDS.__contains__, text.split()))
    return prose_words > 2 + len(text) / 150


def reads_as_reference(text: str) -> bool:
    return is_dated(text) and not is_prose(text)
