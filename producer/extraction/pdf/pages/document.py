"""Open a PDF, and say why when that cannot be done."""

import ctypes
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import Lock
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from producer.errors import InputError

# Readers accept a little foreign matter before the header and after the end marker.
HEADER_WITHIN_BYTES = 1024
END_MARKER_WITHIN_BYTES = 4096
# hyperref names the target of each citation "cite.KEY", and that of an unnumbered heading
# "section*.N". It gives a target to every page, even to one included from another PDF.
CITATION_TARGET = "cite.".encode("utf-16-le")
HEADING_TARGET = "section*.".encode("utf-16-le")
PAGE_TARGET = "page.".encode("utf-16-le")
MAX_TARGET_NAME_BYTES = 2048

# PDFium keeps global state, so one thread at a time may use it.
_in_use = Lock()


@contextmanager
def open_document(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    """The open PDF. Whatever PDFium cannot read, now or within the block, is an InputError."""
    if b"%PDF-" not in data[:HEADER_WITHIN_BYTES]:
        raise InputError("the file is not a PDF: it has no PDF header")
    # PDFium would open what is left, and half a list would pass for the whole.
    if b"%%EOF" not in data.rstrip(b"\0 \r\n")[-END_MARKER_WITHIN_BYTES:]:
        raise InputError("the PDF is truncated: its end is missing; download it again")
    with _in_use:
        try:
            with closing(pypdfium2.PdfDocument(data)) as document:
                yield document
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
                raise InputError("the PDF is encrypted; save a copy without a password") from error
            raise InputError("the PDF is damaged or truncated, and cannot be read") from error


class LinkTargets(NamedTuple):
    """The places that LaTeX's hyperref has marked in a paper."""

    # How many entries that citations link to lie on each page.
    citations: Counter[int]
    # Pages with a numbered section, figure or formula, and no heading that could be a list's.
    # LaTeX set them, so it would have marked any entries on them.
    pages_without_list: set[int]


def read_link_targets(document: pypdfium2.PdfDocument) -> LinkTargets:
    """Finding the targets loads no page."""
    handle, name = document.raw, ctypes.create_string_buffer(MAX_TARGET_NAME_BYTES)
    citations: Counter[int] = Counter()
    with_heading: set[int] = set()
    with_other_target: set[int] = set()
    for index in range(pdfium.FPDF_CountNamedDests(handle)):
        length = ctypes.c_long(len(name))
        target = pdfium.FPDF_GetNamedDest(handle, index, name, length)
        if not target or length.value <= 0 or name.raw.startswith(PAGE_TARGET):
            continue
        page = pdfium.FPDFDest_GetDestPageIndex(handle, target)
        if name.raw.startswith(CITATION_TARGET):
            if 0 <= page < len(document):
                citations[page] += 1
        else:
            (with_heading if name.raw.startswith(HEADING_TARGET) else with_other_target).add(page)
    return LinkTargets(citations, with_other_target - with_heading)
