"""Open a PDF, and say why when that cannot be done."""

import ctypes
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import Lock

import pypdfium2
import pypdfium2.raw as pdfium

from producer.errors import InputError

# Readers accept a little foreign matter before the header and after the end marker.
HEADER_WITHIN_BYTES = 1024
END_MARKER_WITHIN_BYTES = 4096
# hyperref names the target of each citation "cite.KEY".
TARGET_PREFIX = "cite.".encode("utf-16-le")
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


def count_citation_targets(document: pypdfium2.PdfDocument) -> Counter[int]:
    """How many citation targets lie on each page. Finding out loads no page."""
    handle, name = document.raw, ctypes.create_string_buffer(MAX_TARGET_NAME_BYTES)
    pages: Counter[int] = Counter()
    for index in range(pdfium.FPDF_CountNamedDests(handle)):
        length = ctypes.c_long(len(name))
        target = pdfium.FPDF_GetNamedDest(handle, index, name, length)
        if target and length.value > 0 and name.raw.startswith(TARGET_PREFIX):
            pages[pdfium.FPDFDest_GetDestPageIndex(handle, target)] += 1
    return Counter({page: count for page, count in pages.items() if 0 <= page < len(document)})
