"""Tell a file's format and read its references. Each reader is imported only when needed."""

import re
from unicodedata import category

from producer.errors import InputError
from producer.extraction import archive
from producer.extraction.entries import check_count, check_line_count, inherit_authors
from producer.extraction.reference_list import ListSource, ReferenceList
from producer.files import GZIP_MAGIC, decode_text
from resolvers.text.years import YEAR
lazy from producer.extraction.bibliography.bibtex import read_bibtex
lazy from producer.extraction.bibliography.json_lines import read_json_references
lazy from producer.extraction.bibliography.tei import read_tei
lazy from producer.extraction.pdf import read_pdf
lazy from producer.extraction.tex.latex_source import read_latex, read_source
lazy from producer.extraction.text.plain_text import read_plain_text

UNREADABLE_MAGIC = {
    b"\xd0\xcf\x11\xe0": "a Word file; save it as PDF or plain text",
    b"{\\rtf": "an RTF file; save it as PDF or plain text",
    b"%!PS": "a PostScript file; give the paper's PDF",
    b"\xfd7zXZ": "an xz archive; only gzip and zip are read",
    b"BZh9": "a bzip2 archive; only gzip and zip are read",
}
# Control, unassigned and private characters. Text has next to none, apart from white space and
# a terminal's colours; compressed or image data has one in every twelve.
NOT_TEXT = frozenset({"Cc", "Cn", "Co"})
# '{"raw": ...' or '[{"raw": ...' or '["A. Author...', but not "[1] A. Author" or "{\bf".
JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*[{"])')
TEI_ROOT = re.compile(r"<(?:\w+:)?(?:TEI|listBibl|biblStruct)\b")
MARKUP_START = re.compile(r"\s*<(?:[?!]|[A-Za-z][\w:]*[\s>])")
HTML_ROOT = re.compile(r"<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
LATEX_STRUCTURE = re.compile(
    r"\\(?:bibitem|harvarditem|documentclass|documentstyle|endentry|bibliography)\b"
    r"|\\begin\s*\{(?:document|thebibliography|biblist|references)\}|\\(?:def\\|bye\b|magnification)"
    r"|\n\\(?:input|section|newcommand)\b|\A\\input\b"
)
BIBTEX_ENTRY = re.compile(r"^[ \t]*@[A-Za-z]+\s*[{(]", re.MULTILINE)
# A .bib may mention "\bibliography" in a comment or a title; these mark a whole .tex or .bbl.
LATEX_FILE = re.compile(r"^[ \t]*\\(?:bibitem|document(?:class|style)|entry)\b", re.MULTILINE)
# Reference managers' exports that look like text: RIS, EndNote and PubMed.
TAGGED_EXPORT = re.compile(r"^(?:TY  - |%0 |PMID- )", re.MULTILINE)
# A spreadsheet's header row: "Title,Authors,Year".
TABLE_HEADER = re.compile(
    r'^(?=.*\b(?:authors?|year|doi)"?(?:[,;\t]|$))(?:[\w "]{0,40}[,;\t])*"?title"?(?:[,;\t]|$)',
    re.IGNORECASE | re.MULTILINE,
)


def extract_references(data: bytes, name: str = "", is_paper: bool = False) -> ReferenceList:
    """The references in a file of any supported format. Never empty: raises InputError.

    Plain text and JSON may hold any number, unless `is_paper` says that they are one paper's list.
    """
    archive.check_file_size(len(data))
    found = _read(data, name.lower().removesuffix(".gz"), is_paper)
    if not found.references:
        raise InputError("no reference list found")
    if found.source is ListSource.SUPPLIED:
        return found
    check_count(found.references)
    return found._replace(references=inherit_authors(found.references))


def _read(data: bytes, name: str, is_paper: bool) -> ReferenceList:
    if archive.is_tar(archive.read_head(data)):
        return _read_source(archive.read_tar(data))
    if data.startswith(GZIP_MAGIC):
        with archive.unzipped(data) as stream:
            data = archive.read_whole(stream)
        # A browser or proxy may have compressed arXiv's .tar.gz a second time.
        if archive.is_tar(archive.read_head(data)):
            return _read_source(archive.read_tar(data))
    if archive.is_zip(data):
        return _read_source(archive.read_zip(data))
    if archive.is_pdf(data):
        return _read_pdf(data)
    for magic, description in UNREADABLE_MAGIC.items():
        if data.startswith(magic):
            raise InputError(f"this is {description}")
    return _read_text(decode_text(data), name, is_paper)


def _read_pdf(data: bytes) -> ReferenceList:
    return ReferenceList(ListSource.PDF_TEXT, read_pdf(data))


def _read_source(files: dict[str, bytes]) -> ReferenceList:
    return read_source(files)


def _read_text(text: str, name: str, is_paper: bool) -> ReferenceList:
    head = text[:4096]
    _refuse_unreadable(text, head, name)
    if JSON_START.match(head) or name.endswith((".jsonl", ".ndjson", ".json")):
        return ReferenceList(ListSource.SUPPLIED, read_json_references(text, is_paper))
    if MARKUP_START.match(head):
        return ReferenceList(ListSource.GROBID_TEI, read_tei(text))
    if _is_bibtex(text, name):
        return ReferenceList(ListSource.BIBTEX, read_bibtex(text))
    if name.endswith(".bib") and not LATEX_FILE.search(text):
        raise InputError("no BibTeX entries found")
    if LATEX_STRUCTURE.search(text) or name.endswith((".tex", ".bbl")):
        return read_latex(text)
    if is_paper:
        check_line_count(text)
    return ReferenceList(ListSource.SUPPLIED, inherit_authors(read_plain_text(text, is_paper)))


def _is_bibtex(text: str, name: str) -> bool:
    first = BIBTEX_ENTRY.search(text) if "@" in text else None
    if not first or LATEX_FILE.search(text):
        return False
    # BibTeX ignores text between entries, so one entry pasted into a list would hide the rest.
    above = [line for line in text[: first.start()].split("\n") if not line.startswith("%")]
    return name.endswith(".bib") or sum(bool(YEAR.search(line)) for line in above) < 2


def _refuse_unreadable(text: str, head: str, name: str) -> None:
    if not text or text.isspace():
        raise InputError("the file is empty")
    if MARKUP_START.match(head) and not TEI_ROOT.search(head):
        kind = "an HTML page" if HTML_ROOT.search(head) else "XML other than GROBID's TEI"
        raise InputError(f"this is {kind}, not a paper or a reference list")
    if head.startswith("%auto-ignore") and len(text) < 1000:
        raise InputError("the source is arXiv's placeholder for a withdrawn paper")
    unusual = sum(category(c) in NOT_TEXT for c in head if not c.isspace() and c != "\x1b")
    if unusual > len(head) / 50 + 1:
        raise InputError("not a PDF, a tar or gzip archive, or text")
    if TAGGED_EXPORT.search(head):
        raise InputError("this is a RIS, EndNote or PubMed export; export the list as BibTeX")
    if TABLE_HEADER.search(head) and not BIBTEX_ENTRY.search(head):
        raise InputError("this is a table; give one reference a line, BibTeX or JSON Lines")
    if name.endswith((".pdf", ".tar", ".tgz")) and not LATEX_STRUCTURE.search(text):
        raise InputError(f"not what its name says: it holds text that begins {head.strip()[:60]!r}")
