"""arXiv ids in running text from which the DOIs have been cut."""

import re
from collections.abc import Iterator
from datetime import date

from resolvers.identifiers import ARXIV_ARCHIVES, arxiv_year_month, parse_arxiv_id
from resolvers.parsing.identifiers.dois import Printed

_ARCHIVES = {name.replace("-", ""): name for name in ARXIV_ARCHIVES}
_ARCHIVE = "|".join(name.replace("-", " ?[-–]? ?") for name in ARXIV_ARCHIVES)
_VERSION = r"(?: ?v[0-9]{1,2})?(?:\.pdf)?"
_CATEGORY = r"(?: ?\[ ?(?P<category>[a-z]+(?: ?- ?[a-z]+)?)(?:\.[a-z-]+)? ?\])?"

# Patterns read lower-cased text. Each starts with a literal, which `re` finds quickly.
# "arXiv:2106.09685v2", "arxiv.org/abs/1403. 4822", "CoRR, abs/1807.03316", "arXiv:cs.CL/1203.4261".
_LABELLED = re.compile(
    r"a(?:r ?[xχ]iv(?: ?\. ?org)?(?: (?:pre-?prints?|e-?prints?|id|no\.?))?[ :./,\[(]{0,4}"
    r"(?:(?:abs|pdf|html) ?/ ?)?|bs ?/ ?)(?:[a-z-]{2,8}(?:\.[a-z-]{2,18})? ?[/:] ?)?"
    r"(?:(?P<month>[0-9](?: ?[0-9]){2,3}|[0-9xy?]{2}[xm?]{2}) ?\. ?"
    r"(?P<serial>[0-9x?]+|n{4,5})(?P<broken> [0-9]{1,4}\b)?"
    rf"|(?P<digits>[0-9]{{7,9}})(?![0-9])){_VERSION}{_CATEGORY}"
)
# The number of an old id: the end of "hep-th/9901001", "hep -ph/ 0201195" or "hep-th 9901001".
_OLD_NUMBER = re.compile(
    rf"(?:/ ?(?P<slashed>[0-9]{{5,9}}|[0-9]{{1,6}} [0-9]{{1,6}})|(?P<bare>[09][0-9]{{6}}))"
    rf"(?![0-9]|\.[0-9]{{4}}){_VERSION}"
)
# The archive before such a number, with any label or subject class: "arXiv:math.GT".
_OLD_ARCHIVE = re.compile(
    r"(?:(?P<label>arxiv ?: ?|(?:arxiv ?\. ?org ?/ ?)?(?:abs|pdf) ?/ ?)|(?<![a-z/]))"
    rf"(?P<archive>{_ARCHIVE})(?: ?\. ?[a-z]{{2}}|\.[a-z]+-[a-z]+)?[ :/.-]{{0,2}}$"
)
# A new id with no label, set off as a field of its own: "(2017), 1610.06230.", "[1511 .09222]".
_UNLABELLED = re.compile(
    r"\.(?:(?<=[ ,;:\[(][0-9]{4}\.)|(?<=[ ,\[(][0-9]{4} \.)|(?<=^[0-9]{4}\.))"
    rf"(?P<serial>[0-9]{{4,5}}){_VERSION}(?![0-9a-z/–-]|\.[0-9]){_CATEGORY}"
)
# Enough digits for an old number, whole, broken or cut short.
_LONG_NUMBER = re.compile(r"[0-9][0-9 ]{3}[0-9]")
_ARCHIVE_REACH = 45
_NEXT_YEAR = date.today().year + 1


def find_labelled_arxiv_ids(lowered: str) -> list[Printed]:
    """Ids with a label or an archive name, which count even inside an arxiv.org address."""
    old = list(_old_ids(lowered))
    if old and not _LONG_NUMBER.search(lowered):
        old = []
    old_ends = {printed.end for printed in old}
    labelled = [
        Printed(_repair(found), *found.span())
        for found in _LABELLED.finditer(lowered)
        if _claims_arxiv(found) and not (found["digits"] and _ends_as_old(found, old_ends))
    ]
    return sorted(old + labelled, key=lambda printed: printed.start)


def find_unlabelled_arxiv_ids(lowered: str) -> Iterator[Printed]:
    """Bare new-style ids, in text from which addresses have been cut as well."""
    for found in _UNLABELLED.finditer(lowered):
        start = found.start() - 4 - (lowered[found.start() - 1] == " ")
        if arxiv_id := _issued(f"{lowered[start : start + 4]}.{found['serial']}"):
            yield Printed(arxiv_id, start, found.end())


def _ends_as_old(found: re.Match[str], old_ends: set[int]) -> bool:
    return not old_ends.isdisjoint(range(found.end("digits"), found.end() + 1))


def _claims_arxiv(found: re.Match[str]) -> bool:
    """Not other sites' "/abs/" pages, nor a year after the word arXiv: "arXiv, 2020. 3"."""
    if found[0].startswith("abs"):
        return bool(found["month"]) and found.string[found.start() - 1 : found.start()] != "/"
    return ":" in found[0] or "/" in found[0] or ". " not in found[0]


def _repair(found: re.Match[str]) -> str | None:
    if digits := found["digits"]:
        if len(digits) > 7:
            return _issued(f"{digits[:4]}.{digits[4:]}")
        return _issued(f"{(found['category'] or '').replace(' ', '')}/{digits}")
    # Spreadsheets drop the zero of 0704.0001; some styles pad 1412.6980 to five digits.
    month, serial = found["month"].replace(" ", "").zfill(4), found["serial"]
    return (
        _issued(f"{month}.{serial}")
        or _issued(f"{month}.{serial}{(found['broken'] or '').strip()}")
        or _issued(f"{month}.{serial.removeprefix('0')}")
    )


def _old_ids(lowered: str) -> Iterator[Printed]:
    for number in _OLD_NUMBER.finditer(lowered):
        reach = max(0, number.start() - _ARCHIVE_REACH)
        if not (found := _OLD_ARCHIVE.search(lowered, reach, number.start())):
            continue
        archive = _ARCHIVES["".join(filter(str.isalpha, found["archive"]))]
        digits = (number["slashed"] or number["bare"]).replace(" ", "")
        arxiv_id = _issued(f"{archive}/{digits}")
        # "physics" and "math" are also words, so only a label or a whole id makes them archives.
        distinctive = "-" in archive or found["label"]
        if (distinctive or number["slashed"]) if arxiv_id else (distinctive and number["slashed"]):
            yield Printed(arxiv_id, found.start(), number.end())


def _issued(candidate: str) -> str | None:
    parsed = parse_arxiv_id(candidate)
    return parsed[0] if parsed and arxiv_year_month(parsed[0])[0] <= _NEXT_YEAR else None
