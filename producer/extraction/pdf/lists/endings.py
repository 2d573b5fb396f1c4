"""Recognise what follows a list: a new section, a closing note, or a list of other works."""

import re

from producer.extraction.pdf.lists import wording
from producer.extraction.pdf.pages.lines import Line
from producer.extraction.text import cues
from producer.extraction.text.cues import NAME, any_word_of

# "Received 3 May 2019", "(Accepted: May 3, 2019)", "Recebido em 13/10/2022".
RECEIPT = re.compile(
    rf"[(\[]?{any_word_of('receipt_words')}:?(?: [a-z]{{2,11}}:?){{0,3}} "
    r"(?:\d{1,2}(?:st|nd|rd|th|\.|/|-| )|\d{4}-\d|\w{3,9}\.?,? \d)",
    re.IGNORECASE,
)
CLOSING_NOTE = re.compile(rf"[*(\[ ]*{any_word_of('closing_notes')}(?![a-z])|© ?\w", re.IGNORECASE)
# "Jane Doe is a professor", "JANE DOE received her PhD", "Hans Müller, geb. 1950".
AUTHOR_NOTE = re.compile(
    rf"{NAME}(?: [A-Z]\.| {NAME}){{1,3}},? \(?"
    r"(?:is (?:an?|the|currently|Prof|Senior|Ass|Research|Lect|Direct)|received (?:h|th|a)"
    r"|was born|studied|holds|teaches|works"
    r"|ist |studierte|geb\.|geboren|Jg\. 19|Jahrgang 19|Dr\.|Prof\.|Dipl\.|Ph\.? ?D\.?, is)"
)
# An author's e-mail address or telephone number.
CONTACT = re.compile(r"\w@[\w-]+\.\w|\b(?:Tel|Fax|Phone)\b\.?:? ?[+(\d]")
OTHER_LIST = re.compile(rf"\b{any_word_of('other_lists')}", re.IGNORECASE)
SUBHEADING_WORD = re.compile(any_word_of("subheading_words"), re.IGNORECASE)
SUPPLEMENT_WORD = re.compile(rf"\b{any_word_of('supplement_words')}", re.IGNORECASE)
LONGEST_ANNOUNCEMENT = 80


def opens_section(line: Line, list_size: float) -> bool:
    """Whether the line opens a section or a note of the kinds that follow a list."""
    text = line.text
    if RECEIPT.match(text) or CLOSING_NOTE.match(text) or AUTHOR_NOTE.match(text):
        return True
    if cues.NEXT_SECTION.match(text):
        # "Biographical Society (2010). Title" is an entry.
        return not (text[0].islower() or wording.YEAR_AFTER_NAMES.match(text))
    stands_out = line.size > 1.08 * list_size or text.isupper()
    is_numbered = stands_out and cues.NUMBERED_SECTION.match(text)
    return bool(is_numbered and not SUBHEADING_WORD.search(text))


def announces_other_works(above: Line, line: Line, below: Line) -> bool:
    """Whether the line heads a list of works that cite the paper, or that its series has."""
    is_run_on = line.shares_column(above) and above.baseline - line.baseline < 1.5 * line.size
    text = line.text
    is_apart = not (is_run_on or text[0].islower()) or text.endswith(":")
    if not (is_apart and OTHER_LIST.search(text)):
        return False
    if text.endswith(":") or line.is_bold or line.size > 1.08 * below.size:
        return not wording.YEAR_AFTER_NAMES.match(text)
    is_part_of_entry = (
        any(map(str.isdigit, text)) or text.endswith((".", ",")) or wording.has_authors(text)
    )
    return len(text) <= LONGEST_ANNOUNCEMENT and not is_part_of_entry
