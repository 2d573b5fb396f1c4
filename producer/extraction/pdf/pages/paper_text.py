"""The text of a whole paper, read page by page as it is needed."""

from collections.abc import Callable, Iterable

import pypdfium2

from producer.extraction.pdf.pages.furniture import drop_furniture, running_heads
from producer.extraction.pdf.pages.line_numbers import RulerPlace
from producer.extraction.pdf.pages.lines import Line, read_lines
from producer.extraction.pdf.pages.page import Page
from producer.extraction.pdf.pages.reading_order import order_by_position


class PaperText:
    """Keeps what has been read, since loading a page is most of the cost of reading a PDF.

    A page's plain text is cheap once it is loaded; its lines, with their positions, are not.
    """

    def __init__(self, document: pypdfium2.PdfDocument) -> None:
        self._document = document
        self.page_count = len(document)
        self.texts: dict[int, str] = {}
        self._lines: dict[int, list[Line]] = {}
        self._rulers: list[RulerPlace] = []

    def find_page(self, numbers: Iterable[int], test: Callable[[str], bool]) -> int | None:
        """The first of these pages whose plain text passes `test`."""
        for number in numbers:
            if number in self.texts:
                if test(self.texts[number]):
                    return number
                continue
            with Page(self._document, number) as page:
                self.texts[number] = page.text
                if test(page.text):
                    self._lines[number] = read_lines(page, self._rulers)
                    return number
        return None

    def lines(self, first: int, last: int | None = None) -> list[Line]:
        """The lines of the pages `first` to `last`, as they are drawn, without furniture."""
        numbers = range(self.page_count)[first : None if last is None else last + 1]
        had_ruler = bool(self._rulers)
        for number in numbers:
            if number not in self._lines:
                self._lines[number] = self._read(number)
        if self._rulers and not had_ruler:
            # The pages just before may have had too few line numbers to show them as such.
            for number in range(first, self._rulers[0].page)[-2:]:
                self._lines[number] = self._read(number)
        return self._without_furniture(first, [self._lines[number] for number in numbers])

    def lines_by_position(self, first: int) -> list[Line]:
        """The lines from page `first` on, in the order of their places on the page."""
        numbers = range(first, self.page_count)
        pages = [order_by_position(self._read(number, parts_columns=True)) for number in numbers]
        return self._without_furniture(first, pages)

    def text_before(self, first: int) -> str:
        """The plain text of those pages before `first` that have been loaded."""
        return "\n".join(text for number, text in sorted(self.texts.items()) if number < first)

    def has_picture(self, number: int) -> bool:
        with Page(self._document, number) as page:
            return any(page.drawings())

    def _read(self, number: int, parts_columns: bool = False) -> list[Line]:
        with Page(self._document, number) as page:
            self.texts[number] = page.text
            return read_lines(page, self._rulers, parts_columns)

    def _without_furniture(self, first: int, pages: list[list[Line]]) -> list[Line]:
        earlier = (text for number, text in self.texts.items() if number < first)
        return drop_furniture(pages, running_heads(earlier))
