"""The characters and hyperlinks of one page, as PDFium gives them."""

import ctypes
import re
from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple, Self

import pypdfium2
import pypdfium2.raw as pdfium

from resolvers.text.hyphens import LINE_END_HYPHEN

# Bitmap fonts declare a size of 1 or less, whatever their real one.
SMALLEST_REAL_SIZE = 2.0
ASSUMED_SIZE = 10.0
# "Times-Bold", "NimbusRomNo9L-Medi", "CMBX10", "AdvTT5235d5a9.B".
BOLD_FONT_NAME = re.compile(rb"Bold|Black|Demi|Medi|BX|\.B")

# The characters of a page from one index up to another.
Run = tuple[int, int]


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


class PageLink(NamedTuple):
    box: Box
    # Empty for a link within the paper.
    target: str


class Page:
    """One loaded page, whose characters are asked about by their index.

    Each question is a call into PDFium, so callers ask about few characters.
    """

    def __init__(self, document: pypdfium2.PdfDocument, number: int) -> None:
        self.number = number
        self._document = document.raw
        self._page = pdfium.FPDF_LoadPage(self._document, number)
        if not self._page:
            raise pypdfium2.PdfiumError(f"page {number + 1} cannot be loaded")
        self._text = pdfium.FPDFText_LoadPage(self._page)
        self._count: int = max(pdfium.FPDFText_CountChars(self._text), 0)
        self._numbers = [ctypes.c_double() for _ in range(4)]
        self._matrix = pdfium.FS_MATRIX()
        self._rectangle = pdfium.FS_RECTF()
        self._font_name = ctypes.create_string_buffer(256)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pdfium.FPDFText_ClosePage(self._text)
        pdfium.FPDF_ClosePage(self._page)

    @cached_property
    def text(self) -> str:
        buffer = (ctypes.c_ushort * (2 * self._count + 1))()
        written = pdfium.FPDFText_GetText(self._text, 0, self._count, buffer)
        return bytes(buffer)[: 2 * max(written - 1, 0)].decode("utf-16-le", "surrogatepass")

    @cached_property
    def characters(self) -> str:
        """The text, with each character at the index that PDFium knows it by."""
        if len(self.text) == self._count:
            return self.text
        codes = map(partial(pdfium.FPDFText_GetUnicode, self._text), range(self._count))
        characters = "".join([chr(code) if code < 0x110000 else "\0" for code in codes])
        return characters.replace("\2", LINE_END_HYPHEN)

    def origin(self, index: int) -> tuple[float, float]:
        """The character's left edge and its baseline, in points from the bottom left."""
        x, y = self._numbers[:2]
        pdfium.FPDFText_GetCharOrigin(self._text, index, x, y)
        return x.value, y.value

    def ink(self, index: int) -> Box:
        """The smallest box round what the character draws."""
        left, right, bottom, top = self._numbers
        pdfium.FPDFText_GetCharBox(self._text, index, left, right, bottom, top)
        return Box(left.value, bottom.value, right.value, top.value)

    def span(self, index: int) -> tuple[float, float]:
        """Where the character's own width begins and ends."""
        pdfium.FPDFText_GetLooseCharBox(self._text, index, self._rectangle)
        return self._rectangle.left, self._rectangle.right

    def size(self, index: int) -> float:
        """The font size in points, or 0 if the character is not upright."""
        matrix = self._matrix
        pdfium.FPDFText_GetMatrix(self._text, index, matrix)
        if abs(matrix.b) > 0.1 * matrix.a:
            return 0.0
        size: float = abs(pdfium.FPDFText_GetFontSize(self._text, index) * matrix.d)
        return size if size >= SMALLEST_REAL_SIZE else ASSUMED_SIZE

    def is_bold(self, index: int) -> bool:
        name = self._font_name
        length = pdfium.FPDFText_GetFontInfo(self._text, index, name, len(name), None)
        return bool(0 < length <= len(name) and BOLD_FONT_NAME.search(name.value))

    def drawings(self) -> Iterator[Box]:
        """Where the page has anything but text."""
        edges = [ctypes.c_float() for _ in range(4)]
        for index in range(pdfium.FPDFPage_CountObjects(self._page)):
            drawn = pdfium.FPDFPage_GetObject(self._page, index)
            if pdfium.FPDFPageObj_GetType(drawn) != pdfium.FPDF_PAGEOBJ_TEXT:
                pdfium.FPDFPageObj_GetBounds(drawn, *edges)
                yield Box(*(edge.value for edge in edges))

    @cached_property
    def short_rules(self) -> list[Box]:
        """TeX's oldest fonts have no underscore, so it draws one."""
        return [
            box
            for box in self.drawings()
            if 1.5 < box.right - box.left < 7 and box.top - box.bottom < 1.2
        ]

    def links(self) -> Iterator[PageLink]:
        position, link, area = ctypes.c_int(0), pdfium.FPDF_LINK(), pdfium.FS_RECTF()
        while pdfium.FPDFLink_Enumerate(self._page, position, ctypes.byref(link)):
            if pdfium.FPDFLink_GetAnnotRect(link, area):
                left, right = sorted((area.left, area.right))
                bottom, top = sorted((area.bottom, area.top))
                yield PageLink(Box(left, bottom, right, top), self._address(link))

    def _address(self, link: object) -> str:
        action = pdfium.FPDFLink_GetAction(link)
        length = pdfium.FPDFAction_GetURIPath(self._document, action, None, 0) if action else 0
        if not length:
            return ""
        address = ctypes.create_string_buffer(length)
        pdfium.FPDFAction_GetURIPath(self._document, action, address, length)
        return address.value.decode(errors="ignore")
