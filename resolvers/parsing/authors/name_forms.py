"""The ways a name is written in a reference. Patterns read the text's shape."""

import re
from enum import StrEnum, auto

from resolvers.text.name_words import ORGANISATION_WORDS, PARTICLE, SAME_AUTHOR_WORD
from resolvers.text.years import YEAR_DIGITS


class Form(StrEnum):
    """How the first name of a list is written."""

    INITIALS_FIRST = auto()
    COMMA_INITIALS = auto()
    TRAILING_INITIALS = auto()
    COMMA_GIVEN = auto()
    GIVEN_FIRST = auto()
    CASELESS = auto()
    LOWER_CASE = auto()
    COLLABORATION = auto()
    ORGANISATION = auto()
    SAME_AS_BEFORE = auto()
    NONE = auto()


# "Smith", "O'Neil", "Lozano-Perez", "SMITH", "I-Chen", or "Mont- gomery" broken at a line's end.
_WORD = (
    r"[A-Z](?:[A-Za-z]|['`\"^](?=[A-Za-z])|(?<=[AEIOU])-(?=[A-Z][a-z]))[A-Za-z]*+"
    r"(?:(?:- ?|['`\"^])[A-Za-z]++)*+"
)
_FAMILY = rf"{PARTICLE}{{0,3}}{_WORD}"
_FAMILIES = rf"{_FAMILY}(?: {_FAMILY}){{0,3}}"
# "J.", "Yu.", "J.-P.", "J-P.", "H.-s.", and the "Al." of "Al. B. Zamolodchikov".
# Before a title, as in "H. Yu. Neural networks", Yu is a family name.
_INITIAL = (
    r"(?:[A-Z](?:-[A-Za-z])?|Ya|[CKPSTZ]h|Chr|Md|Wm|St|[A-Z][a-z](?=\. ?[A-Z]\. )"
    r"|Yu(?!\. [A-Z][\w-]*+(?::| (?!and |et |\())))\."
    r"(?: ?- ?[A-Za-z](?:\.|(?![A-Za-z])))?"
)
# A particle may be cut to an initial too: "Pinto, H. P. d. O.".
_INITIALS = rf"(?:{_INITIAL} ?(?:[dlv]\. ){{0,2}}){{0,4}}{_INITIAL}"
_ANY_INITIALS = rf"(?:{_INITIAL} ?|[A-Z](?:-[A-Z])? ){{0,3}}"
# "JK", "J-P", "J K": no stops. Not the start of "V100".
_CAPITALS = r"[A-Z](?:[- ]?[A-Z]){0,3}(?![A-Za-z'-]|[0-9]{1,3} )"
# "W. E, W. Ren and S. O": only more names show that the letter is no initial.
_ONE_LETTER_FAMILY = r"(?<=\. )[EOU](?=(?:,| and|, and) [A-Z]\.)"
_SUFFIX = r"(?:,? (?:[JS]r\b\.?|II+\b|[23][nr]d\b))?"
# A name ends at punctuation, a joining word or a year, not in the middle of a phrase.
_END = r"(?= ?[,;:.(\[`\"&/\x01]|$| (?:and|AND|et|und|y|e|i|with|in)\b| [0-9]{4}| '| - )"

# In the order in which they are tried: the strictest first.
NAME_PATTERNS = {
    # "J. R. Smith", "J. van der Berg", "J Smith", "A. Le Yaouanc", "F. Scott Fitzgerald".
    Form.INITIALS_FIRST: re.compile(
        rf"(?:{_INITIAL} ?(?:[a-z]\. ?){{0,2}}|[A-Z](?:-?[A-Z]){{0,2}} |[A-Z]{{2}}\. ){{1,5}}"
        rf"(?:{_FAMILY}(?:'(?=,| and ))?|{_ONE_LETTER_FAMILY})"
        rf"(?:(?: {_FAMILY}){{1,2}}{_END})?{_SUFFIX}"
    ),
    # "Smith, J. R.", "Berg, J. van der", "Smith, Jr., J.", "Ferguson, JN."
    Form.COMMA_INITIALS: re.compile(
        rf"{_FAMILIES}{_SUFFIX}, ?"
        rf"(?:(?:[A-Z] ){{0,2}}{_INITIALS}(?: ?[A-Z](?=[,;:]| \()|[A-Z](?= ))?|{_CAPITALS}\.?)"
        rf"(?: (?:v[ao]n|d[aeiu])(?: der)?\b\.?(?=[,;:]| \(| [A-Z]))?{_SUFFIX}"
    ),
    # "Smith JR", "Smith J.R.", "van Hout BA", "SIERVO (M.)".
    Form.TRAILING_INITIALS: re.compile(
        rf"{_FAMILIES} (?:{_INITIALS}(?:[A-Z]\b)?(?=[,;:]| ?[(&]| (?:and|et|[0-9]{{4}})\b)"
        rf"|{_INITIAL}(?: ?{_INITIAL}){{1,2}}|{_CAPITALS}|\([A-Z][a-z]?\.[A-Za-z. -]{{0,8}}\))"
        rf"{_SUFFIX}"
    ),
    # "Marwell, Gerald", "Moore, Mary E.", "Valence, Françoise de".
    Form.COMMA_GIVEN: re.compile(
        rf"{_FAMILY}(?: {_FAMILY})?, (?:{_INITIAL} )?{_WORD}(?: {_WORD}){{0,2}}"
        rf"(?: {_INITIALS}| [A-Z]\b| (?:v[ao]n|d[aeiu])\b|{_END}){_SUFFIX}"
    ),
    # "Jamie Ryan Kiros", "Geoffrey E. Hinton", "Hans-J. Boehm", "Edward (Ted) Lee".
    Form.GIVEN_FIRST: re.compile(
        rf"{_ANY_INITIALS}(?:{_WORD}(?:(?<=-[A-Z])\.)? (?:\({_WORD}\) )?)?{_ANY_INITIALS}"
        rf"{_FAMILY}(?: {_ANY_INITIALS}{_FAMILY}){{0,3}}{_SUFFIX}{_END}"
    ),
    # Chinese, Japanese and Korean names.
    Form.CASELESS: re.compile(r"~{1,6}(?: ~{1,4}){0,2}(?=[,.;:(^/0-9]| [(0-9&`'\"]|$)"),
    # "mj carey", as some databases export names, or "danah boyd" before other names or a year.
    Form.LOWER_CASE: re.compile(
        r"[a-z]{1,4} (?:(?:v[ao]n|de[nr]?) )?[a-z][a-z'-]+(?=[,.])"
        rf"|[a-z]{{2,10}} [a-z]{{2,20}}(?=(?:,| and|, and) {_WORD} [A-Z]|\. {YEAR_DIGITS}\. [A-Z])"
    ),
}
# The forms that may follow a first name of each form. Many styles invert only the first.
FOLLOWERS = {form: (form,) for form in NAME_PATTERNS} | {
    Form.COMMA_INITIALS: (Form.COMMA_INITIALS, Form.INITIALS_FIRST, Form.TRAILING_INITIALS),
    Form.TRAILING_INITIALS: (Form.TRAILING_INITIALS, Form.COMMA_INITIALS),
    Form.COMMA_GIVEN: (Form.COMMA_INITIALS, Form.GIVEN_FIRST),
    Form.LOWER_CASE: (Form.LOWER_CASE, Form.GIVEN_FIRST),
}

# A whole list in lower case, whose names may be damaged or cut short: "y wu, a el abbadi, k. ".
LOWER_CASE_LIST = re.compile(
    r"(?:, )?[a-z]{1,5} [a-z][^ ,.A-Z]{1,25}+(?: [^ ,.A-Z]{1,20}+){0,3}"
    r"(?:, [a-z]{1,5}(?: [^ ,.A-Z]{1,25}+){0,4}){1,40}(?=,?\. )"
)
# The dashes that stand for the previous entry's authors.
SAME_AUTHORS = re.compile(rf"[-_][-_ ]*[-_,.]|- |{SAME_AUTHOR_WORD}")
_ORGANISATION_WORD = "|".join(sorted(map(str.title, ORGANISATION_WORDS)))
# "ATLAS Collaboration," before its first author or the title.
COLLABORATION = re.compile(
    r"(?:[A-Z][A-Za-z0-9/+-]+,? (?:and )?){1,5}"
    rf"(?:(?i:collaborations?)|Collab\.|(?:{_ORGANISATION_WORD})(?=, [A-Z]\.))"
)
# A body as the author, with more to follow: "AI@Meta. ", "Centers for Disease Control (2001)".
ORGANISATION = re.compile(
    r"(?:U\.S\. )?[0-9]*[A-Za-z][\w@/&+'-]*+(?:\.[a-z]+)?"
    r"(?: (?:[A-Z0-9(][\w@/&+')-]*+|of|for|and|the|on|[&@]|des?|du|[a-z]+(?= [A-Z][a-z]+\.)"
    r"|team|project|community|developers|contributors|authors)){0,9}?(?:,? (?:Inc|Ltd|Corp))?"
    rf"(?=\.:? [^\x01]|,? \(?{YEAR_DIGITS}\)?[.,:]|[,:] [`\"])"
)
# Another "Family, Given": a name in ordinary order has two words before its comma.
INVERTED_NAME = re.compile(rf"{_FAMILY}, {_WORD}")
# What makes "Stephen H" the start of "Stephen H. Kellert," and no name with a trailing initial.
FAMILY_AFTER_INITIALS = re.compile(
    rf"\.? {_FAMILY}(?:(?: {_FAMILY}){{1,2}}(?= and {_WORD} ))?{_SUFFIX}"
    rf"(?:[.,] (?![a-z])| ?\(|,? (?:and|&) (?:{_WORD}|[A-Z]\.) [A-Z]"
    r"|,? et al|,? ed|: [A-Z].{9,200}\. )"
)
