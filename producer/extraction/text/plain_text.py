"""Reference lists as people paste them: numbered or not, wrapped or not, under a heading or not."""

import re
from itertools import pairwise, takewhile

from producer.errors import InputError
from producer.extraction.entries import check_count, check_length
from producer.extraction.text.cues import NEXT_SECTION, is_heading, is_prose
from producer.extraction.text.joining import join_lines
from producer.extraction.text.wrapped_lines import group_unlabelled
from resolvers.model.reference import Reference
from resolvers.parsing import parse_references
from resolvers.text.hyphens import Vocabulary
from resolvers.text.years import YEAR

# What Markdown and typists put around a heading: "## Bibliography", "**Works cited:**".
DECORATION = " \t#*_=："
LONGEST_HEADING = 80
# A page number, the line under a heading, a Markdown fence or a spreadsheet's empty row.
FURNITURE = re.compile(r"\s*+(?:\d{1,3}|Page \d+(?: of \d+)?|[-=_*]{3,}|```\w*|[,;]+)\s*+")
# A line as a spreadsheet saves a column of references.
QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"[,;]*+')
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*+m")
# "[12]", "12.", "12)", "(12)", "12<tab>" or "12 Smith"; not the "10." of a DOI.
NUMBER_LABEL = re.compile(
    r"\s*+(?:(?P<square>[\[［【])|(?P<round>[(（]))?(?P<number>[0-9]{1,6})"
    r"(?P<close>(?(square)[\]］】]\.?|(?(round)[)）]|(?:[.)．、](?![0-9])|(?=[\t ])))))\s*+"
)
# "[KW13]", "[Smith et al., 2019]" or a bullet; not "[Online]" or "[cs.CL]".
OTHER_LABEL = re.compile(
    r"\s*+(?:\[(?!arXiv|Accessed|cited)(?=[^\W\da-z])[^\[\]/:]{0,40}\d[a-z]?\]|[-*•·▪◦‣●](?=\s))\s*+"
)
# "[2] " in a list that was pasted as one paragraph.
RUN_IN_LABEL = re.compile(r"(?<=\S)[ \t]++(?=\[[0-9]{1,5}\] )")
# Numbers may skip where the writer deleted entries.
MAX_NUMBER_STEP = 5
LOWEST_YEAR = 1500
# So many lines, and characters of each, tell a list from a paper without one.
PROSE_SAMPLE = 500
MAX_TITLE_LINE = 200
MAX_CHARACTERS_PER_YEAR = 400

LabelMatch = re.Match[str] | None


def read_plain_text(text: str, is_paper: bool = False) -> list[Reference]:
    lines = _lines_of_list(COLOUR_CODE.sub("", text))
    _refuse_prose(lines)
    groups = _by_numbers(lines) or _by_other_labels(lines) or group_unlabelled(lines)
    if is_paper:
        check_count(groups)
    vocabulary = Vocabulary(lines)
    strings = [join_lines(group, (), vocabulary) if group[1:] else group[0] for group in groups]
    for string in strings:
        check_length(string)
    return parse_references((" ".join(string.split()), ()) for string in strings if string.strip())


def _refuse_prose(lines: list[str]) -> None:
    sample = [line[:PROSE_SAMPLE] for line in lines[:PROSE_SAMPLE]]
    text = " ".join(sample)
    if len(text) > PROSE_SAMPLE and is_prose(text) and len(YEAR.findall(text)) < len(sample) / 5:
        raise InputError("no reference list found: the text is prose")


def _lines_of_list(text: str) -> list[str]:
    if text.strip().count("\n") < 3:
        text = RUN_IN_LABEL.sub("\n", text) if "[1] " in text[:LONGEST_HEADING] else text
    lines = [_unquoted(line.rstrip()) for line in text.replace("\f", "\n").split("\n")]
    lines = _under_heading(lines)
    return [line for previous, line in pairwise(["", *lines]) if not _is_furniture(line, previous)]


def _unquoted(line: str) -> str:
    cell = QUOTED_CELL.fullmatch(line)
    return cell[1].replace('""', '"') if cell else line


def _under_heading(lines: list[str]) -> list[str]:
    """A table of contents has the heading too, and a running header repeats it."""
    headings = [number for number, line in enumerate(lines) if is_heading(line.strip(DECORATION))]
    if not headings:
        return lines
    sections = [
        list(takewhile(_stays_in_list, lines[start + 1 : end]))
        for start, end in pairwise([*headings, len(lines)])
    ]
    above = lines[: headings[0]] if _is_list(lines[: headings[0]], least_years=3) else []
    earlier = [section for section in sections[:-1] if _is_list(section, least_years=1)]
    return [line for section in (above, *earlier, sections[-1]) for line in section]


def _stays_in_list(line: str) -> bool:
    line = line.strip(DECORATION)
    is_heading_like = len(line) < LONGEST_HEADING and "," not in line and not line.endswith(".")
    return not (is_heading_like and not line[:1].islower() and NEXT_SECTION.match(line))


def _is_list(lines: list[str], least_years: int) -> bool:
    """Whether years are as frequent as in references, and not as in prose or a title block."""
    text = " ".join(lines)
    years = len(YEAR.findall(text))
    return (
        years >= least_years and len(text) < years * MAX_CHARACTERS_PER_YEAR and not is_prose(text)
    )


def _is_furniture(line: str, previous: str) -> bool:
    # A number after "ApJ, 844," is the entry's page.
    return bool(FURNITURE.fullmatch(line)) and not previous.endswith((",", "-", "–", ":", "/"))


def _by_numbers(lines: list[str]) -> list[list[str]]:
    """Entries start at numbers that count up, so a line that starts "2024." continues one."""
    labels = [NUMBER_LABEL.match(line) for line in lines]
    first = _first_label(lines, labels)
    if not first:
        return []
    labels = [label if label and _is_set_like(label, first) else None for label in labels]
    numbers = [int(label["number"]) for label in labels if label]
    upcoming = iter([*numbers[1:], 0])
    groups: list[list[str]] = []
    last = 0
    for line, label in zip(lines, labels, strict=True):
        if label and (_counts_on(label, last, next(upcoming)) or not groups):
            groups.append([line[label.end() :]])
            last = int(label["number"])
        elif groups:
            groups[-1].append(line)
    # "802 Working Group. ..." at the head of a list without numbers is no label.
    return groups if len(groups) > 1 or first["close"] else []


def _first_label(lines: list[str], labels: list[LabelMatch]) -> LabelMatch:
    """The first label, if nothing but a title stands above it."""
    for number, (line, label) in enumerate(zip(lines, labels, strict=True)):
        if label and (label["square"] or int(label["number"]) < LOWEST_YEAR):
            at_top = not any(lines[:number])
            return label if at_top or label["number"] == "1" else None
        if len(line) > MAX_TITLE_LINE or (YEAR.search(line) and line.count(",") > 1):
            return None
    return None


def _is_set_like(label: re.Match[str], first: re.Match[str]) -> bool:
    """A list sets all its labels alike, so "[2]rotaxane" after "[1] P. Aune" goes on a title."""
    following = label.string[label.end() : label.end() + 1]
    is_glued_to_word = following.islower() and not label[0][-1].isspace()
    is_spaced_list = first[0][-1].isspace()
    return label["close"][:1] == first["close"][:1] and not (is_glued_to_word and is_spaced_list)


def _counts_on(label: re.Match[str], last: int, following: int) -> bool:
    number = int(label["number"])
    if label["square"] or number == last + 1:
        return True
    if following == last + 1 or not (label["close"] or "\t" in label[0]):
        return False
    # Writers delete entries, paste two lists together, or number every Markdown item "1.".
    return number in (1, last) or following == number + 1 or 0 < number - last <= MAX_NUMBER_STEP


def _by_other_labels(lines: list[str]) -> list[list[str]]:
    labels = [OTHER_LABEL.match(line) for line in lines]
    first = next((number for number, label in enumerate(labels) if label), None)
    if first is None or any(YEAR.search(line) and "," in line for line in lines[:first]):
        return []
    groups: list[list[str]] = []
    for line, label in zip(lines[first:], labels[first:], strict=True):
        if label:
            groups.append([line[label.end() :]])
        else:
            groups[-1].append(line)
    return groups
