"""Finds a reference's title and venue: by rule where the style is plain, else with the tagger."""

import re

from resolvers.parsing.authors.lists import AuthorList
from resolvers.parsing.authors.name_forms import Form
from resolvers.parsing.identifiers.masking import GAP
from resolvers.parsing.tagger.choices import choose_title
from resolvers.parsing.tagger.layout import Layout
from resolvers.parsing.tagger.model import load_model
from resolvers.parsing.venues import (
    MEETING_WORD,
    NO_VENUE,
    PUBLISHER,
    Venue,
    is_only_a_journal,
    only_journal_at,
    read_venue,
)
from resolvers.text.journals import is_journal_name
from resolvers.text.name_words import is_organisation
from resolvers.text.venue_starts import VENUE_START
from resolvers.text.years import YEAR_DIGITS

Span = tuple[int, int]

# A sentence with no stop, closing remark in brackets, year or page range in it.
_SENTENCE = re.compile(
    r"""(?P<title>[A-Za-z0-9](?:[^.?!"`\x01(\[0-9/]++|[0-9]{1,3}+(?!-?[0-9])|/(?!/)"""
    rf"""|\([^().\x01]{{1,30}}\)(?![.,]))++)"""
    rf"""(?:[.?](?: |$)|(?=, {YEAR_DIGITS}[a-z]?\.(?:$| \x01)))"""
)
# The same before a comma, in the styles that set off every field so.
_CLAUSE = re.compile(r"""(?P<title>[A-Z][^.,;?!"`\x01\[]{12,300}+)(?:, |\.?$)""")
# What shows a sentence to be the whole title: "In Proc", "arXiv", an identifier, a bare year.
_AFTER_TITLE = re.compile(
    rf"In(?:: ?| )[A-Z0-9]|{VENUE_START.pattern}|(?:URL )?\x01"
    rf"|(?:, |\()?{YEAR_DIGITS}[a-z]?\)?\.?(?:$| \x01)"
)
# The Chinese standard GB/T 7714 puts the type of the work after its title: "[J]", "[M]".
_BEFORE_TYPE_MARK = re.compile(r"[^.,\[]{2,300}+(?=\[[JMCDR]\])")
# What names lack and a title has.
_ORDINARY_WORD = re.compile(r" (?!and |v[ao]n |de[lnr] |et )[a-z]{2}|: ")
_LOWER_CASE_WORD = re.compile(r" (?!and |et )[a-z]{2}")
# A second field after a comma, or numbers that may be a volume's.
_NO_BARE_TITLE = re.compile(
    r", [A-Z]|[0-9][ ,:)]+[0-9(]|[Tt]hesis|prepar|publish|progress|University"
)
_NOT_YET_PRINTED = re.compile(r"[ .,(]*(?:$|[0-9\x01]|in press|submitted|accepted|to appear)")
_WHOLE_LISTS = frozenset(
    {
        Form.INITIALS_FIRST,
        Form.COMMA_INITIALS,
        Form.TRAILING_INITIALS,
        Form.GIVEN_FIRST,
        Form.LOWER_CASE,
    }
)
_JOURNAL_LIKE_NAME = re.compile(r"(?:J|Zh?|N|C\. ?R)\. ?(?P<word>[A-Z][a-z]{2,9})\.")
_CAPITALISED_TAIL = re.compile(r" [a-z]{3,} (?P<words>[A-Z][a-z]*(?: [A-Z][a-z]*){0,2})$")
_INITIAL_OF_JOURNAL = re.compile(r"\. ?(?:J\.|Z\.(?= (?:Phys|Anorg|Natur|Krist))|N\.(?= Engl))$")
_QUOTE_PAIRS = {"“": "”", "‘": "’", "«": "»", "(": ")", "[": "]"}
_SHORTEST_PLAIN_TITLE = 12


def find_title_and_venue(layout: Layout) -> tuple[Span | None, Venue]:
    shape, authors = layout.shape, layout.authors
    if quoted := layout.quoted_title():
        return quoted, read_venue(shape, quoted[1])
    if authors.dated and authors.spans and shape[authors.end :].strip(" .") == GAP:
        return None, NO_VENUE  # "Amazon Web Services. 2023. https://..." names only its author.
    if "]" in shape and authors.spans and (marked := _BEFORE_TYPE_MARK.match(shape, authors.end)):
        return marked.span(), read_venue(shape, marked.end())
    if journal := _journal_after_authors(shape, authors):
        return None, journal
    if plain := _plain_title(shape, authors):
        return plain
    title = choose_title(layout, load_model())
    if not title:
        return None, _venue_without_title(shape, authors)
    venue = read_venue(shape, title[1])
    if venue.start == venue.end and (journal := only_journal_at(shape, title[0])):
        return None, journal  # The tagger took the journal's name for a title.
    if venue.start == venue.end and _is_journal_alone(shape, title):
        return None, Venue(*title)
    if venue.page and (run_in := _journal_run_into_title(shape, title)):
        return (title[0], run_in.start - 1), run_in
    return title, venue


def _journal_run_into_title(shape: str, title: Span) -> Venue | None:
    """IOP's style has no mark after the title: "Big effects in small things New J. Phys. 11 39"."""
    tail = _CAPITALISED_TAIL.search(shape, *title)
    if not tail or not shape.startswith(".", title[1]):
        return None
    is_abbreviation = _is_of_a_venue(tail["words"].split()[-1])
    return only_journal_at(shape, tail.start("words")) if is_abbreviation else None


def _is_journal_alone(shape: str, title: Span) -> bool:
    """ "Physical Review Letters, in press" has no title; Emerson's "Nature. Boston: Munroe" has."""
    return bool(_NOT_YET_PRINTED.match(shape, title[1])) and is_journal_name(shape[slice(*title)])


def _journal_after_authors(shape: str, authors: AuthorList) -> Venue | None:
    """The venue of a style that prints no title: "A. Sen, Phys. Rev. D 62, 044 (2000)"."""
    if not authors.spans or (len(authors.spans) == 1 and _opens_with_journal(shape)):
        # A further work of an entry may start with its journal.
        journal = only_journal_at(shape, 0)
        return journal if journal and journal.year else None
    journal = only_journal_at(shape, authors.end)
    if journal and _is_last_name_a_journals(shape, authors):
        journal = only_journal_at(shape, authors.spans[-1][0]) or journal
    if not journal or not (journal.year or authors.dated):
        return None
    if authors.form is Form.COMMA_INITIALS and not authors.dated:
        # In "Weinhold, F. J. Chem. Phys.", the last initial is far likelier the journal's.
        name_end = authors.spans[-1][1]
        is_adjacent = authors.end == name_end + 1 and not shape.startswith("J", authors.end)
        if is_adjacent and _INITIAL_OF_JOURNAL.search(shape, name_end - 4, name_end + 0):
            return journal._replace(start=name_end - 2)
    return journal


def _opens_with_journal(shape: str) -> bool:
    """ "J. Math. Phys." and "Nucl. Phys." do; "J. Elman. Finding structure" does not."""
    first_word = shape.removeprefix("J. ").partition(".")[0]
    return load_model().lexicon.get(first_word.lower()) in ("V", "v", "t")


def _is_last_name_a_journals(shape: str, authors: AuthorList) -> bool:
    """In "A. Sen, Z. Phys. C 12", "Z. Phys" has passed for a second author."""
    if len(authors.spans) < 2 or authors.closed:
        return False
    opening = _JOURNAL_LIKE_NAME.match(shape, authors.spans[-1][0])
    return bool(opening and load_model().lexicon.get(opening["word"].lower()) != "N")


def _venue_without_title(shape: str, authors: AuthorList) -> Venue:
    venue = read_venue(shape, authors.end)
    if venue.start == venue.end and len(authors.spans) > 1:
        # The journal may have passed for one more author: "A. Sen, J. Stat. Phys. 12, 34".
        return only_journal_at(shape, authors.spans[-1][0]) or venue
    return venue


def _plain_title(shape: str, authors: AuthorList) -> tuple[Span, Venue] | None:
    """One sentence or clause between a list of names and something that is surely a venue."""
    if authors.form not in _WHOLE_LISTS:
        return None
    is_comma_style = shape.endswith(", ", 0, authors.end)
    found = (_CLAUSE if is_comma_style else _SENTENCE).match(shape, authors.end)
    if not found or not _reads_as_title(found["title"], authors):
        return None
    title, following = found.span("title"), found.end()
    if following == len(shape) or shape[following] == GAP:
        # With no venue to end it, only its wording shows that it is no venue or remark itself.
        return (title, read_venue(shape, title[1])) if _is_bare_title(found["title"]) else None
    if is_comma_style:
        journal = only_journal_at(shape, following)
        return (title, journal) if journal and not is_organisation(found["title"]) else None
    venue = read_venue(shape, title[1])
    if _AFTER_TITLE.match(shape, following):
        return title, venue
    name = shape[venue.start : venue.end] if venue.start == following else ""
    if venue.volume and not venue.page:
        return None  # "IL-10 suppresses..." may be the title's second sentence.
    is_whole_field = name and ". " not in name and ", " not in name
    return (title, venue) if is_whole_field or is_only_a_journal(name) else None


def _reads_as_title(text: str, authors: AuthorList) -> bool:
    if len(text) < _SHORTEST_PLAIN_TITLE or ", vol" in text or ", pages" in text:
        return False
    if text[0].islower() and authors.form is not Form.LOWER_CASE:
        return False
    if not (authors.dated or authors.closed or _ORDINARY_WORD.search(text)):
        return False
    # The stop after it may be an abbreviation's: "..., Phys. Rev. D".
    words, _, last_word = text.rpartition(" ")
    return not (words.endswith(",") or _is_of_a_venue(last_word))


def _is_of_a_venue(word: str) -> bool:
    return word == "J" or load_model().lexicon.get(word.lower()) == "V"


def _is_bare_title(text: str) -> bool:
    is_worded = text.count(" ") > 1 and bool(_LOWER_CASE_WORD.search(text))
    is_venue = PUBLISHER.search(text) or MEETING_WORD.search(text) or VENUE_START.match(text)
    return is_worded and not (is_venue or _NO_BARE_TITLE.search(text) or is_journal_name(text))


def title_text(text: str, start: int, end: int) -> str:
    """The title at this span, with the closing marks that belong to it."""
    title = text[start:end].replace(GAP, " ").strip()
    following = text[end : end + 3]
    if following[:2] in (". ", ", ") and title.isascii() and '"' not in title:
        return title
    if following[:1] in "?!":
        title += following[:1]
    for opening, closing in _QUOTE_PAIRS.items():
        if closing in following and title.count(opening) > title.count(closing):
            title += closing
    if following[:1] == '"' and title.count('"') % 2:
        title += '"'
    # A title that opens with a quotation has lost the opening mark: “Hello” said the robot.
    if "”" in title and "“" not in title.partition("”")[0]:
        return "“" + title
    if text[:start].rstrip().endswith('"') and title.count('"') % 2:
        return '"' + title
    return title
