"""The addresses by which pages refer to each other and to works."""

from collections.abc import Container
from functools import lru_cache
from urllib.parse import quote

from producer.details.addresses import PaperPage
from resolvers.identifiers import parse_arxiv_id

EVIDENCE = "evidence"
STYLESHEET = "site.css"
FINDER_SCRIPT = "find.js"


class Links:
    """Addresses as seen from the page at `here`. All are relative, so a site can be moved.

    On a static site, `papers_with_pages` names the papers that can be linked to. The server has a
    page for every paper that it mentions.
    """

    def __init__(self, here: str, static: bool, papers_with_pages: Container[str] = ()) -> None:
        self.here = here
        self.static = static
        self.own_file = self._file_of(here)
        self._to_root = "../" * self.own_file.count("/")
        self._papers_with_pages = papers_with_pages

    def file(self, path: str) -> str:
        return self._to_root + path or "./"

    def page(self, path: str) -> str:
        return self.file(self._file_of(path))

    def paper(self, arxiv_id: str, page: PaperPage = PaperPage.OVERVIEW, number: int = 1) -> str:
        path = page.path(arxiv_id, number)
        return self.file(path) if page.is_json else self.page(path)

    def citations(self, arxiv_id: str, number: int) -> str:
        return self.paper(arxiv_id, number=number) + "#citations"

    def has_pages(self, arxiv_id: str) -> bool:
        if self.static:
            return arxiv_id in self._papers_with_pages
        return arxiv_url(arxiv_id) is not None

    def _file_of(self, path: str) -> str:
        # Each static page is a folder's index.html, which a file:// link has to spell out.
        return f"{path}/index.html".lstrip("/") if self.static else path


def doi_url(doi: str) -> str:
    # A browser would resolve "/../" away before doi.org saw it.
    return "https://doi.org/" + quote(doi).replace("/.", "%2F.")


@lru_cache(maxsize=1 << 16)
def arxiv_url(arxiv_id: str) -> str | None:
    """None for what cannot be an arXiv id, as imported records hold: `records/1886904`."""
    parsed = parse_arxiv_id(arxiv_id)
    return f"https://arxiv.org/abs/{parsed[0]}" if parsed else None
