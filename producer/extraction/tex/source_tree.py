"""The files of a paper's source, and its main documents with their inputs put in place."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import orjson

from producer.errors import InputError
from producer.extraction.tex.citations import database_names, extra_list_names
from producer.extraction.tex.syntax import strip_comments
from producer.files import decode_text
from producer.limits import MAX_FILE_BYTES, MEGABYTE

TEX_SUFFIXES = (".tex", ".ltx", ".latex", ".txt", ".revtex", "")
MAX_INPUT_DEPTH = 20
# "\input{refs}", "\input refs.bbl", "\include{ch1}", "\import{sections/}{intro}", or a package.
INPUT = re.compile(
    r"\\(?:input|include|subfile|InputIfFileExists|(?:sub)?import\*?\{(?P<folder>[^{}]*+)\})"
    r"\s*+\{(?P<braced>[^{}]*+)\}|\\input\s++(?P<bare>[\w./-]++)"
)
PACKAGES = re.compile(r"\\usepackage\s*+(?:\[[^\[\]]*+\]\s*+)?\{([^{}]*+)\}")
# What only a top-level file has; not so a figure or a chapter that can be compiled alone.
MAIN_FILE = re.compile(
    r"\\document(?:class|style)\s*+(?:\[[^\[\]]*+\]\s*+)?\{(?!standalone|subfiles)"
)
# On a line of its own; inside a definition or a conditional it ends nothing.
END_OF_FILE = re.compile(r"^[ \t]*+\\(?:end\s*+\{document\}|endinput\b)", re.MULTILINE)
# A .bib or .bbl that a .tex writes out when it is compiled.
EMBEDDED_FILE = re.compile(
    r"^[ \t]*+\\begin\{filecontents\*?\}(?:\[[^\[\]]*+\])?\{(?P<name>[^{}]*+)\}"
    r"(?P<text>.*?)(?:\\end\{filecontents|\Z)",
    re.DOTALL | re.MULTILINE,
)
# arXiv's 00README.XXX: "paper.tex toplevelfile", "old.tex ignore".
README_LINE = re.compile(r"^(\S++)[ \t]++(toplevel|ignore)", re.MULTILINE)


class TexDocument(NamedTuple):
    """`text` has no comments. `inputs` are the files that went into it."""

    path: str
    text: str
    inputs: list[str]


class SourceTree:
    """Paths ignore case, as on the machines where many papers are written."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = {path.lower(): data for path, data in files.items()}
        self._uncommented: dict[str, str] = {}
        self._budget = MAX_FILE_BYTES
        for path in self.paths(".tex"):
            self._add_embedded_files(path)

    def paths(self, *suffixes: str) -> list[str]:
        return sorted(path for path in self._files if posixpath.splitext(path)[1] in suffixes)

    def text(self, path: str) -> str:
        return decode_text(self._files[path])

    def tex(self, path: str) -> str:
        if path not in self._uncommented:
            self._uncommented[path] = strip_comments(self.text(path))
        return self._uncommented[path]

    def locate(self, name: str, suffix: str, *beside: str) -> str | None:
        """The file that `name` means in one of the files `beside`."""
        paths = _candidates(name.lower(), suffix, beside)
        return next((path for path in paths if path in self._files), None)

    def declared(self, usage: str) -> list[str]:
        """The files that the submitter told arXiv are "toplevel", or to "ignore"."""
        pairs = []
        if "00readme.xxx" in self._files:
            pairs = README_LINE.findall(self.text("00readme.xxx"))
        with suppress(KeyError, TypeError, orjson.JSONDecodeError):
            sources = orjson.loads(self._files["00readme.json"])["sources"]
            pairs = [(source["filename"], source["usage"]) for source in sources]
        return [str(name).lower() for name, declared in pairs if declared == usage]

    def papers(self) -> list[TexDocument]:
        """The documents that no other file takes in. Plain TeX has no mark of a main file."""
        ignored = self.declared("ignore")
        paths = [path for path in self.paths(*TEX_SUFFIXES) if path not in ignored]
        papers = [self.paper(path) for path in paths if b"\\" in self._files[path]]
        papers = [paper for paper in papers if MAIN_FILE.search(paper.text)] or papers
        taken_in = {path for paper in papers for path in paper.inputs}
        return [paper for paper in papers if paper.path not in taken_in] or papers

    def paper(self, path: str) -> TexDocument:
        inputs: list[str] = []
        return TexDocument(path, "".join(self._flatten([path], inputs)), inputs)

    def packages(self, paper: TexDocument) -> Iterator[str]:
        """The text of the packages that come with the paper, where authors keep their macros."""
        names = _package_names(paper.text)
        paths = dict.fromkeys(self.locate(name, ".sty", paper.path) for name in names)
        return (self.tex(path) for path in paths if path)

    def _flatten(self, chain: list[str], inputs: list[str]) -> Iterator[str]:
        text = END_OF_FILE.split(self.tex(chain[-1]), maxsplit=1)[0]
        # Opening a file has a cost too, or empty files that input each other would be free.
        self._budget -= len(text) + 1000
        if self._budget < 0:
            raise InputError(f"the TeX files come to more than {MAX_FILE_BYTES // MEGABYTE} MB")
        position = 0
        for match in INPUT.finditer(text):
            name = _input_name(match).replace("\\jobname", stem(chain[0]))
            path = self.locate(name, ".tex", chain[0], chain[-1])
            if path and path not in chain and len(chain) < MAX_INPUT_DEPTH:
                yield text[position : match.start()]
                inputs.append(path)
                yield from self._flatten([*chain, path], inputs)
                yield "\n"
                position = match.end()
        yield text[position:]

    def _add_embedded_files(self, path: str) -> None:
        if b"{filecontents" in self._files[path]:
            for match in EMBEDDED_FILE.finditer(self.text(path)):
                name = match["name"].lower().replace("\\jobname", stem(path))
                self._files.setdefault(name, match["text"].encode())


def named_files(path: str, tex: bytes, job_name: str) -> Iterator[str]:
    """Every path that one file of a paper may mean by its inputs, packages and bibliography."""
    text = strip_comments(decode_text(tex)).replace("\\jobname", job_name)
    names = [
        *((_input_name(match), ".tex") for match in INPUT.finditer(text)),
        *((name, ".sty") for name in _package_names(text)),
        *((name, ".bib") for name in database_names(text)),
        *((name, ".bbl") for name in (job_name, stem(path), *extra_list_names(text))),
    ]
    for name, suffix in dict.fromkeys(names):
        yield from _candidates(name, suffix, [path])


def _input_name(match: re.Match[str]) -> str:
    return posixpath.join(match["folder"] or "", match["braced"] or match["bare"] or "")


def _package_names(text: str) -> Iterator[str]:
    return (name for names in PACKAGES.findall(text) for name in names.split(","))


def _candidates(name: str, suffix: str, beside: Sequence[str]) -> Iterator[str]:
    name = name.strip().strip('"')
    for folder in (*map(posixpath.dirname, beside), ""):
        for candidate in (name + suffix, name):
            yield posixpath.normpath(posixpath.join(folder, candidate))


def stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]
