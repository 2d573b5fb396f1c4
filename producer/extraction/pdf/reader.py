"""Read the references of a PDF, or say why that cannot be done."""

from producer.errors import InputError
from producer.extraction.pdf.choosing import best_reading
from producer.extraction.pdf.entry_text import PrintedEntry, printed_entries
from producer.extraction.pdf.pages.document import open_document, read_link_targets
from producer.extraction.pdf.pages.paper_text import PaperText
from resolvers.model.reference import Reference
from resolvers.parsing import parse_references
from resolvers.text.hyphens import Vocabulary

# A scan may still carry a stamp or a page number as text.
FEWEST_CHARACTERS_PER_PAGE = 100


def read_pdf(data: bytes) -> list[Reference]:
    """The references of a paper, in printed order.

    Raises InputError if there are none to read, or if the paper contradicts those that were read.
    """
    return parse_references(read_entries(data))


def read_entries(data: bytes) -> list[PrintedEntry]:
    """Like `read_pdf`, but without parsing the entries."""
    with open_document(data) as document:
        paper = PaperText(document)
        reading = best_reading(paper, read_link_targets(document))
        if not reading:
            raise InputError(_why_no_list(paper))
    if reason := reading.reason_to_refuse:
        raise InputError(
            f"the reference list read from the PDF contradicts the paper: {reason.description}"
        )
    vocabulary = Vocabulary(list(paper.texts.values()))
    return [entry for found in reading.lists for entry in printed_entries(found, vocabulary)]


def _why_no_list(paper: PaperText) -> str:
    text = "".join(paper.texts.values())
    if len(text) < FEWEST_CHARACTERS_PER_PAGE * paper.page_count:
        if any(map(paper.has_picture, range(paper.page_count))):
            return "the PDF is scanned: its pages are pictures without text; run OCR on it first"
    elif sum(map(str.isalpha, text)) < 0.3 * len(text):
        return "no reference list found in the PDF: its fonts do not map to readable text"
    return "no reference list found in the PDF"
