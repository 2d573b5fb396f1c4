"""A paper's reference list from its LaTeX source. TeX is never run."""

import re
from collections.abc import Mapping

from producer.errors import InputError
from producer.extraction.bibliography.amsrefs import read_amsrefs
from producer.extraction.bibliography.biblatex import read_biblatex
from producer.extraction.bibliography.bibtex import Database
from producer.extraction.entries import Entry, check_count
from producer.extraction.tex.bibitems import read_bibitems
from producer.extraction.tex.citations import (
    EVERYTHING,
    cited_keys,
    database_names,
    extra_list_names,
)
from producer.extraction.tex.definitions import Macros, take_definitions
from producer.extraction.tex.expansion import Expander
from producer.extraction.tex.printing import Typesetter
from producer.extraction.tex.source_tree import Paper, SourceTree, stem
from producer.extraction.tex.styles import RESERVED
from producer.extraction.tex.syntax import strip_comments
from resolvers.model.reference import Reference
from resolvers.normalise import squeeze

# The share of the cited keys that a list must hold to be the paper's. Real papers have a few
# mistyped keys; a .bib that lacks more than this is one of several, and the others are missing.
MIN_COVERAGE = 0.8
# Documents that come with a paper and are not it.
SIDE_DOCUMENT = re.compile(
    r"(?<![a-z])(?:suppl|appendi|rebuttal|(?:supp|response|reply|cover|si|sm|diff|old)(?![a-z]))"
)
# A macro that stands for an entry, a citation or the list: "\def\bi{\bibitem}".
STRUCTURAL_BODY = re.compile(r"\\(?:bibitem|[A-Za-z]{0,12}cite|bibliography\b)|\{thebibliography\}")


def read_latex(text: str) -> list[Entry]:
    """The list in one .tex or .bbl file."""
    if "\\endentry" in text:
        return _read_bbl(text, {})
    return read_source({"paper.tex": text.encode()})


def read_source(files: Mapping[str, bytes]) -> list[Entry]:
    tree = SourceTree(files)
    papers = tree.papers()
    if not papers:
        return _without_tex(tree)
    top_level = tree.declared("toplevel")
    # No second try: the list of a template or a supplement is not the paper's.
    main = max(papers, key=lambda paper: (paper.path in top_level, _weight(paper, tree)))
    return _Reader(tree, main).entries()


def _weight(paper: Paper, tree: SourceTree) -> float:
    """The paper is the longest document, unless much speaks for another."""
    weight = float(len(paper.text))
    if tree.locate(stem(paper.path) + ".bbl", "", paper.path):
        weight *= 4
    elif not (cited_keys(paper.text) or "\\bibitem" in paper.text):
        weight /= 4
    return weight / 20 if SIDE_DOCUMENT.search(stem(paper.path)) else weight


def _without_tex(tree: SourceTree) -> list[Entry]:
    lists = tree.paths(".bbl")
    if len(lists) != 1:
        raise InputError("no reference list found: the source holds no TeX")
    return _read_bbl(tree.text(lists[0]), {})


def _read_bbl(text: str, macros: Macros) -> list[Entry]:
    macros = dict(macros)
    if "\\endentry" in text:
        take_definitions(text.partition("\\entry{")[0], macros)
        return read_biblatex(text, Typesetter(macros))
    return _read_typeset(take_definitions(strip_comments(text), macros), macros)


def _read_typeset(text: str, macros: Macros) -> list[Entry]:
    typesetter = Typesetter(macros)
    return read_bibitems(text, typesetter) or read_amsrefs(text, typesetter)


class _Reader:
    """Looks for the list of one document in each place where it may be, the surest first."""

    def __init__(self, tree: SourceTree, paper: Paper) -> None:
        self.tree, self.paper = tree, paper
        self.macros: Macros = {}
        for package in tree.packages(paper):
            take_definitions(package, self.macros)
        self.text = self._expand_structure(take_definitions(paper.text, self.macros))
        self.cited = cited_keys(self.text)
        self.database_names = database_names(self.text)
        self.database = Database(map(tree.text, self._database_paths()), self.macros)

    def entries(self) -> list[Entry]:
        inline = _read_typeset(self.text, self.macros)
        # A class may call \bibliography itself, but a .bbl beside an inline list is a leftover.
        lists = self._compiled() if self.database_names or not inline else []
        if self.database_names and not any(lists) and not self._covered_by(inline):
            # An inline list beside a database is the appendix's, or what is left of a template.
            lists = [self._from_database() or self._from_renamed_bbl()]
            if not any(lists) and not inline:
                raise InputError(self._what_is_missing())
        entries = _joined([*lists, inline])
        if not entries:
            from producer.extraction.tex.handwritten_lists import read_handwritten_list

            return read_handwritten_list(self.text, Typesetter(self.macros))
        return [self._with_hidden_identifiers(entry) for entry in entries]

    def _expand_structure(self, text: str) -> str:
        structural = {
            name: macro
            for name, macro in self.macros.items()
            if name not in RESERVED
            and STRUCTURAL_BODY.search("".join(macro.body))
            and name not in map(str.strip, macro.body)
        }
        return Expander(structural).expand(text).tex if structural else text

    def _database_paths(self) -> list[str]:
        names = [name.replace("\\jobname", stem(self.paper.path)) for name in self.database_names]
        paths = [self.tree.locate(name, ".bib", self.paper.path) for name in names]
        # A name built by a macro, or a path on the author's machine, leads nowhere.
        others = [] if all(paths) else self.tree.paths(".bib")
        return list(dict.fromkeys([*filter(None, paths), *others]))

    def _compiled(self) -> list[list[Entry]]:
        """What BibTeX or biber wrote for this document, its chapters and its further lists."""
        chapters = [path.removesuffix(".tex") for path in self.paper.inputs]
        names = [stem(self.paper.path), *extra_list_names(self.text)]
        if "chapterbib" in self.text:
            names += chapters
        paths = dict.fromkeys(self.tree.locate(f"{n}.bbl", "", self.paper.path) for n in names)
        return [_read_bbl(self.tree.text(path), self.macros) for path in paths if path]

    def _from_database(self) -> list[Entry]:
        check_count(self.cited)
        lists = [[entry] for entry in map(self.database.find, self.cited) if entry]
        entries = _joined([*lists, self.database.everything() if EVERYTHING in self.cited else []])
        return entries if self._covered_by(entries) else []

    def _from_renamed_bbl(self) -> list[Entry]:
        lists = (_read_bbl(self.tree.text(path), self.macros) for path in self.tree.paths(".bbl"))
        cited = set(self.cited)
        return min(
            filter(self._covered_by, lists),
            key=lambda entries: len(cited ^ {entry.key for entry in entries}),
            default=[],
        )

    def _covered_by(self, entries: list[Entry]) -> bool:
        cited = {key.lower() for key in self.cited} - {EVERYTHING}
        found = cited & {entry.key.lower() for entry in entries}
        return bool(entries) and len(found) >= MIN_COVERAGE * len(cited)

    def _what_is_missing(self) -> str:
        if not self.cited:
            return "no reference list found: the source cites nothing"
        missing = [key for key in self.cited if not self.database.find(key)]
        return (
            f"no reference list found: the source has no .bbl of its own, and {len(missing)} of "
            f"its {len(self.cited)} cited keys are in no .bib that comes with it"
        )

    def _with_hidden_identifiers(self, entry: Entry) -> Entry:
        """Most styles do not print the DOI that the authors' database has."""
        shown, known = entry.reference, self.database.find(entry.key)
        if not known or not _same_work(shown, known.reference):
            return entry
        doi = None if shown.doi else shown.linked_doi or known.reference.doi
        arxiv_id = None if shown.arxiv_id else shown.linked_arxiv_id or known.reference.arxiv_id
        return Entry(entry.key, shown._replace(linked_doi=doi, linked_arxiv_id=arxiv_id))


def _same_work(shown: Reference, known: Reference) -> bool:
    """The database may have been edited since the list was made from it."""
    text = squeeze(shown.raw)
    if shown.title and known.title:
        return squeeze(known.title) in text
    family = squeeze(known.authors[0].rpartition(" ")[2]) if known.authors else ""
    return bool(family) and family in text and shown.year == known.year


def _joined(lists: list[list[Entry]]) -> list[Entry]:
    """A work that the paper and its appendix both list is one reference."""
    joined: list[Entry] = []
    seen: set[str] = set()
    for entries in lists:
        joined += [entry for entry in entries if entry.key.lower() not in seen]
        seen.update(entry.key.lower() for entry in entries if entry.key)
    return joined
