"""The list of names that opens a reference. Patterns read the text's shape."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from resolvers.parsing.authors.name_forms import (
    COLLABORATION,
    FAMILY_AFTER_INITIALS,
    FOLLOWERS,
    INVERTED_NAME,
    LOWER_CASE_LIST,
    NAME_PATTERNS,
    ORGANISATION,
    SAME_AUTHORS,
    Form,
)
from resolvers.parsing.authors.plain_lists import NameList, read_plain_list
from resolvers.text.name_words import is_organisation
from resolvers.text.years import YEAR_DIGITS

# Between two names: ", ", "; ", ", and ", "etK.", or a full stop typed for a comma.
_SEPARATOR = re.compile(
    r"\.?(?:[,;]* ?(?P<last>(?:and|AND|And|und|et(?!\.? al)|ET|y|e|with) |& ?"
    r"|(?:and|et)(?=[A-Z]\.))| ?[,;/^]+ ?|(?<=~\.)(?=~{2,3}[.,])"
    r"| (?<=[a-z]\. )(?=(?:[A-Z]\. ){1,3}[A-Z][a-z]+(?:, [A-Z]\.| and )))\*?"
)
# What closes a list of names: "et al.", "and 12 others", "u. a.".
_AND_OTHERS = re.compile(
    r"[,;.]* ?(?:(?:and |& )?(?:et\.? ?al(?:ii)?\b|ET AL\b)|and (?:[0-9]+ )?others|u\. ?a\.)\.?"
)
# What may stand between the names and the title: "(eds.)", "[CMS Collaboration]", "(2015b).".
_BEFORE_TITLE = re.compile(
    r"(?:[ .,:;-]*+(?:[(\[]?(?:[Ee]ds?|[Ee]ditors?|[Dd]irector|trans|comp|Hrsg|Hg|dir"
    r"|[Oo]rgs?(?=\.?\))|[Cc]oords?)\b\.?[)\]]?(?![ ][a-z])|\([A-Z][A-Za-z0-9-]+\)(?=,)"
    r"|[(\[][^()\[\]]{0,60}(?:[Cc]ollab|COLLAB|Group|Team)[^()\[\]]{0,20}[)\]]"
    rf"|(?P<year>[(\[](?:[A-Za-z.]+ ){{0,2}}{YEAR_DIGITS}[a-z]?(?:[,/ -][^()]{{0,22}})?[)\]]"
    rf"|{YEAR_DIGITS}[a-z]?(?=[.,:;]| [A-Z`\"'(\[~]|$))"
    r"|[(\[]?(?:n\. ?d\.?|[Ii]n press|forthcoming)[)\]]?)){0,4}[ .,:;-]*+"
)
# A name of another form inside a list: "OpenAI, ", "Gemma Team, ", "danah boyd, ", ":, ".
_STRAY_NAME = re.compile(
    r"(?:[A-Za-z:][A-Za-z0-9.'-]* ){0,3}[A-Za-z:][A-Za-z0-9'-]*\.?(?:, (?:[A-Za-z]\.[ -]?){1,3})?"
    r"(?=[,;]| and | &)"
)
# A publisher or an edition after "Serge Lang, Algebra", which makes it no inverted name.
_TITLE_AFTER_COMMA = re.compile(rf", (?!{YEAR_DIGITS}|[`\"]|and |et |eds?\.)| \([A-Z]")
# A word of a name, other than an initial.
_LETTERS = re.compile(r"[a-z]{2,}")
# The initials of "Field JR".
_TRAILING_CAPITALS = re.compile(r" [A-Z]{1,3}$")
# What follows a list that was read to its end.
_LIST_END = re.compile(r"[.:] [A-Za-z]{2}|[,.]? [`\"]")
# Names with damage in them, known by the "and" and the year or quotation mark that close the list:
# "Mario MA? ndez-Lojo, and Xin Sui. 2011. ", "§. Brunthaler, and M. Franz, “".
_DAMAGED_REST = re.compile(
    r"(?P<names>(?:(?![a-z]+ [a-z]{4,} |[A-Za-z]{4,}[.:] )[^ `\"]{1,30} ){1,400}?"
    r"(?:and\S? (?:[^ ,]{1,30} ){1,4}?[^ ,]{1,30}?|(?=et al)))(?: ?et al)?"
    rf"(?=\. {YEAR_DIGITS}[a-z]?\. .{{12}}|\.?, [`\"])"
)
# What stands between the separators of such a list.
_ANY_NAME = re.compile(r"(?!and\b)(?<![^ ])[^ ,](?:(?! and\b)[^,])*(?<! )")

_SURE_FORMS = frozenset({Form.INITIALS_FIRST, Form.COMMA_INITIALS})
_RESTING_ON_INITIALS = _SURE_FORMS | {Form.TRAILING_INITIALS}


class AuthorList(NamedTuple):
    form: Form
    # Where each name starts and ends. The last may really be the start of a title or a venue.
    spans: list[tuple[int, int]]
    # Whether "and" or "et al." showed where the list ends.
    closed: bool
    # Where the title would start, after any "(eds.)" and year.
    end: int
    dated: bool
    # Whether the list was so tidy that its end is beyond doubt.
    is_plain: bool = False


def read_authors(shape: str, lexicon: Mapping[str, str]) -> AuthorList:
    """The longest list of names at the start of `shape`."""
    if plain := read_plain_list(shape):
        title_start, dated = skip_to_title(shape, plain.end)
        return AuthorList(plain.form, plain.spans, plain.closed, title_start, dated, is_plain=True)
    return read_any_list(shape, lexicon)


def read_any_list(shape: str, lexicon: Mapping[str, str]) -> AuthorList:
    """Tries each form of name, and allows for damage and for names of other forms."""
    form, spans, closed, end = _read_names(shape)
    if others := _AND_OTHERS.match(shape, end):
        closed, end = True, others.end()
    title_start, dated = skip_to_title(shape, end)
    if not (dated or others or _LIST_END.match(shape, end)) and (
        rest := _DAMAGED_REST.match(shape, spans[-1][0] if spans else 0)
    ):
        spans[-1:] = [name.span() for name in _ANY_NAME.finditer(shape, *rest.span("names"))]
        return AuthorList(form, spans, True, *skip_to_title(shape, rest.end()))
    if not others and (not dated or title_start == len(shape)):
        while len(spans) > 1 and _is_ordinary_phrase(shape[slice(*spans[-1])], closed, lexicon):
            spans.pop()
            closed = False
        if spans and spans[-1][1] < end:
            title_start, dated = skip_to_title(shape, spans[-1][1])
    return AuthorList(form, spans, closed, title_start, dated)


def _is_ordinary_phrase(name: str, closed: bool, lexicon: Mapping[str, str]) -> bool:
    """The start of a title or a venue that has the look of a name: "A Tutorial", "J. Chem"."""
    kinds = {lexicon.get(word) for word in _LETTERS.findall(name.lower())}
    if "N" in kinds or kinds.isdisjoint("TtVvP") or is_organisation(name):
        return False
    if "." in name or name.islower() or _TRAILING_CAPITALS.search(name):
        return not closed and name.startswith("J. ") and "V" in kinds
    return not closed or None not in kinds


def skip_to_title(shape: str, position: int) -> tuple[int, bool]:
    """The position after any punctuation, role and date, and whether there was a date."""
    filler = _BEFORE_TITLE.match(shape, position)
    return (filler.end(), bool(filler["year"])) if filler else (position, False)


def _read_names(shape: str) -> NameList:
    if dashes := SAME_AUTHORS.match(shape):
        return NameList(Form.SAME_AS_BEFORE, [], True, dashes.end())
    if group := COLLABORATION.match(shape):
        lists = (_list_from(group, form) for form in (Form.INITIALS_FIRST, Form.COMMA_INITIALS))
        return max(lists, key=lambda names: names.end)._replace(form=Form.COLLABORATION)
    if listed := LOWER_CASE_LIST.match(shape):
        spans = [name.span() for name in _ANY_NAME.finditer(shape, *listed.span())]
        return NameList(Form.LOWER_CASE, spans, False, listed.end())
    best = NameList(Form.NONE, [], False, 0)
    for form, pattern in NAME_PATTERNS.items():
        if not (first := pattern.match(shape)):
            continue
        names = _list_from(first, form)
        if _beats(shape, names, best):
            best = names
        if form in _SURE_FORMS and len(names.spans) > (1 if names.closed else 2):
            break
    if len(best.spans) < 2 and best.form not in _RESTING_ON_INITIALS:
        group = ORGANISATION.match(shape)
        if group and group.end() > best.end:
            return NameList(Form.ORGANISATION, [group.span()], False, group.end())
    return best


def _beats(shape: str, names: NameList, rival: NameList) -> bool:
    """A looser form needs more than length to displace a stricter one."""
    if rival.form is Form.NONE or names.form in _RESTING_ON_INITIALS:
        return names.end > rival.end
    given_first = names.form is Form.GIVEN_FIRST
    if given_first and rival.form is Form.TRAILING_INITIALS and len(rival.spans) == 1:
        return bool(FAMILY_AFTER_INITIALS.match(shape, rival.end)) or len(names.spans) > 2
    whole = [" " in shape[start:end] for start, end in names.spans[:3]]
    if rival.form in _RESTING_ON_INITIALS:
        return names.end > rival.end and sum(whole) >= (2 if names.closed else 3)
    if not given_first:
        return names.end > rival.end
    if whole[0] and len(rival.spans) == 1 and _TITLE_AFTER_COMMA.match(shape, rival.end):
        return not shape[0].islower() and not shape.startswith(("De ", "Van ", "Le ", "Di "))
    # "Ann Lee, Bo Chen" and "OpenAI, Ann Lee, Bo Chen", but not "Lee, Ann, and Bo Chen".
    return names.end >= rival.end and (whole[:2] == [True, True] or whole == [False, True, True])


def _list_from(first: re.Match[str], form: Form) -> NameList:
    shape, spans, closed = first.string, [first.span()], False
    while separator := _SEPARATOR.match(shape, spans[-1][1]):
        is_last = bool(separator["last"])
        if closed and (not is_last or separator["last"] == "with "):
            break
        name = _next_name(shape, separator.end(), form) or _odd_name(shape, separator, form, spans)
        if not name:
            break
        spans.append(name.span())
        closed = is_last
    return NameList(form, spans, closed, spans[-1][1])


def _next_name(shape: str, position: int, form: Form) -> re.Match[str] | None:
    inverted = form is Form.COMMA_GIVEN and INVERTED_NAME.match(shape, position)
    for follower in (form, Form.COMMA_INITIALS) if inverted else FOLLOWERS[form]:
        name = NAME_PATTERNS[follower].match(shape, position)
        if name and (form is not Form.COMMA_GIVEN or " " in name[0]):
            return name
    return None


def _odd_name(
    shape: str, separator: re.Match[str], form: Form, spans: list[tuple[int, int]]
) -> re.Match[str] | None:
    """A name of another form counts after "and", or if ordinary names follow it."""
    if separator["last"]:
        return NAME_PATTERNS[Form.GIVEN_FIRST].match(shape, separator.end())
    stray = _STRAY_NAME.match(shape, separator.end())
    if stray and len(spans) > 2 and _AND_OTHERS.match(shape, stray.end()):
        return stray
    after = stray and _SEPARATOR.match(shape, stray.end())
    name = after and _next_name(shape, after.end(), form)
    if not (after and name):
        return None
    more = _SEPARATOR.match(shape, name.end())
    # After a short title, "J. Wiley," or "J. Math," would pass for one more name.
    goes_on = more and (
        _next_name(shape, more.end(), form) or (len(spans) > 2 and name[0][0] != "J")
    )
    return stray if goes_on or after["last"] or _AND_OTHERS.match(shape, name.end()) else None
