"""Remove a page's furniture: running headers and footers, stamps, page numbers and captions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from producer.extraction.pdf.pages.lines import Line
from producer.extraction.text.cues import CAPTION, is_heading
from resolvers.text.years import YEAR_DIGITS

# "12", "– 12 –", "Page 12 of 30", "Seite 3 von 9", "xiv", "S4", "17:12".
PAGE_NUMBER = re.compile(
    r"[-–— |\[]*(?:(?:page|seite|página) )?"
    rf"(?:(?!{YEAR_DIGITS}$)s?\d{{1,4}}(?:(?: of | von | de | ?/ ?|:)\d{{1,4}})?|[ivx]{{1,6}})"
    r"[-–— |\]]*",
    re.IGNORECASE,
)
NOT_LETTERS = re.compile(r"[\W\d_]+")
# A header, a footer or a stamp has no more rows than this.
MOST_ROWS = 6
LARGEST_HEADER = 11.5
SMALLEST_WATERMARK = 20
# In points. Scanned pages do not lie exactly alike.
SAME_HEIGHT = 2.5
# Words at the edge of this many pages of the paper's text are a header wherever they recur.
FEWEST_EARLIER_PAGES = 3
FEWEST_HEADER_LETTERS = 8


def running_heads(page_texts: Iterable[str]) -> set[str]:
    """The rows, as their letters, with which several of these pages begin or end."""
    pages_with_row: Counter[str] = Counter()
    for text in page_texts:
        # A ruler of line numbers may come first.
        rows = [row for row in text.split("\n") if len(row) > FEWEST_HEADER_LETTERS]
        pages_with_row.update(set(map(_letters, rows[:MOST_ROWS] + rows[-MOST_ROWS:])))
    return {
        letters
        for letters, pages in pages_with_row.items()
        if pages >= FEWEST_EARLIER_PAGES and len(letters) >= FEWEST_HEADER_LETTERS
    }


def drop_furniture(pages: list[list[Line]], known_heads: set[str]) -> list[Line]:
    """The lines of all the pages, less those at an edge that are a number or that recur.

    `known_heads` are the `running_heads` of the pages before these.
    """
    known: set[Line] = set()
    margins: list[list[Line]] = []
    for lines in pages:
        watermarks = (line for line in lines if line.size >= SMALLEST_WATERMARK)
        known.update(line for line in watermarks if _letters(line.text) in known_heads)
        upwards = sorted(lines, key=lambda line: line.baseline)
        for inwards in (upwards, upwards[::-1]):
            outermost = inwards[: 2 * MOST_ROWS + 1]
            heads = _known_heads_at_edge(outermost, known_heads)
            known.update(line for line in heads if not is_heading(line.text))
            margins.append(_set_off_from_text(outermost))
            if heads:
                # A stamp may stand outside the paper's own header or page number.
                margins.append(_set_off_from_text([ln for ln in outermost if ln not in heads]))
    dropped = known | set(_outside_text_area(_suspects(margins, known), known, pages))
    return [line for lines in pages for line in _without_captions(lines) if line not in dropped]


def _suspects(margins: list[list[Line]], known: set[Line]) -> set[Line]:
    """The page numbers and recurring lines among the rows that are set off at each edge."""
    set_off = [line for margin in margins for line in margin]
    numbers = {line for line in set_off if PAGE_NUMBER.fullmatch(line.text)}
    suspects = numbers | set(_recurring(set_off))
    for margin in margins:
        # What is set off may be a whole entry, whose venue another page has at the same height.
        own = [line for line in margin if line not in suspects and line not in known]
        for line in set(margin) - numbers if own else ():
            is_in_paragraph = any(
                0 < other.baseline - line.baseline < 1.6 * line.size and other.size == line.size
                for other in own
            )
            if is_in_paragraph:
                suspects.discard(line)
    return suspects


def _letters(text: str) -> str:
    """What stays the same in a header from page to page.

    A final stop is kept: it tells the end of an entry from a header that names the same journal.
    """
    letters = NOT_LETTERS.sub("", text)
    return letters + "." if letters and text.rstrip().endswith(".") else letters


def _known_heads_at_edge(inwards: list[Line], known_heads: set[str]) -> list[Line]:
    """The known headers among the outermost lines, with no more than one other line outside."""
    known: list[Line] = []
    for count, line in enumerate(inwards):
        if count > len(known) + 1:
            break
        if _letters(line.text) in known_heads:
            known.append(line)
    return known


def _set_off_from_text(inwards: list[Line]) -> list[Line]:
    """The outermost rows, if a gap parts them from the text."""
    for count, (line, inner) in enumerate(pairwise(inwards), 1):
        if abs(inwards[0].baseline - line.baseline) > MOST_ROWS * line.size:
            break
        # The last line of an entry ends in a full stop, and can recur by chance.
        gap = 2.4 if line.text.endswith(".") and not line.text.endswith("al.") else 1.7
        if abs(inner.baseline - line.baseline) > gap * min(line.size, inner.size):
            return inwards[:count]
    return []


def _recurring(lines: list[Line]) -> Iterator[Line]:
    """The lines that another page has too, at the same height."""
    alike: dict[str, list[Line]] = defaultdict(list)
    for line in sorted(lines, key=lambda line: line.baseline):
        # Two lists may each open a page. Their headings are in larger type than a running one.
        opens_list = line.size > LARGEST_HEADER and is_heading(line.text)
        if (letters := _letters(line.text)) and not opens_list:
            alike[letters].append(line)
    for same in alike.values():
        for one, other in pairwise(same):
            is_level = one.page != other.page and other.baseline - one.baseline < SAME_HEIGHT
            if is_level and _differ_as_headers_do(one, other):
                yield from (one, other)


def _outside_text_area(
    suspects: set[Line], known: set[Line], pages: list[list[Line]]
) -> Iterator[Line]:
    """The suspects at whose height most pages have furniture, and not text.

    In a double-spaced list every line is set off, and two pages may well open with "Press."
    """
    with_furniture: dict[int, set[int]] = defaultdict(set)
    with_text: dict[int, set[int]] = defaultdict(set)
    for lines in pages:
        for line in lines:
            is_furniture = line in suspects or line in known
            (with_furniture if is_furniture else with_text)[round(line.baseline)].add(line.page)
    for line in suspects:
        heights = range(round(line.baseline) - 2, round(line.baseline) + 3)
        furnished = {page for height in heights for page in with_furniture[height]}
        written = {page for height in heights for page in with_text[height]} - furnished
        if len(furnished) >= len(written):
            yield line


def _differ_as_headers_do(one: Line, other: Line) -> bool:
    """Headers differ in a page number alone. Two entries may differ in year, volume and page."""
    numbers, others = (set(re.findall(r"\d+", line.text)) for line in (one, other))
    return len(numbers - others) <= 1 and len(others - numbers) <= 1


def _without_captions(lines: list[Line]) -> Iterator[Line]:
    is_caption = False
    for above, line in pairwise(lines[:1] + lines):
        step = above.baseline - line.baseline if line.shares_column(above) else 0
        # A caption may be double-spaced, but then only its last line ends in a full stop.
        reach = 2.3 if is_caption and not above.text.endswith(".") else 1.5
        if not 0 < step < reach * line.size:
            is_caption = bool(CAPTION.match(line.text))
        if not is_caption:
            yield line
