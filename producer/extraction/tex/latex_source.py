"""A paper's reference list from its LaTeX source. TeX is never run."""

import re
from collections.abc import Mapping

from producer.errors import InputError
from producer.extraction.bibliography.amsrefs import read_amsrefs
from producer.extraction.bibliography.biblatex import read_biblatex
from producer.extraction.bibliography.bibtex import Database
from producer.extraction.entries import check_count
from producer.extraction.reference_list import ListSource, ReferenceList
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
from producer.extraction.tex.source_tree import SourceTree, TexDocument, stem
from producer.extraction.tex.styles import RESERVED
from producer.extraction.tex.syntax import strip_comments
from resolvers.model.reference import Reference
from resolvers.normalise import squeeze
from resolvers.parsing import with_supplied
lazy from producer.extraction.tex.handwritten_lists import read_handwritten_list

# The share of the cited keys that a list must hold to be the paper's. Real papers have a few
# mistyped keys; a .bib that lacks more than this is one of several, and the others are missing.
MIN_COVERAGE = 0.8
# A short paper can fall below that share by typing errors alone.
MAX_MISTYPED_KEYS = 2
# In biblatex's .bbl, an alias or a set.
INDIRECT_KEY = re.compile(r"\\(?:keyalias|entry)\{([^{}]*+)\}")
# Documents that come with a paper and are not it.
SIDE_DOCUMENT = re.compile(
    r"(?<![a-z])(?:suppl|appendi|rebuttal|(?:supp|response|reply|cover|si|sm|diff|old)(?![a-z]))"
)
# A macro that stands for an entry, a citation or the list: "\def\bi{\bibitem}".
STRUCTURAL_BODY = re.compile(r"\\(?:bibitem|[A-Za-z]{0,12}cite|bibliography\b)|\{thebibliography\}")


def read_latex(text: str) -> ReferenceList:
    """The list in one .tex or .bbl file."""
    if "\\endentry" in text:
        return ReferenceList(ListSource.LATEX_SOURCE, _read_bbl(text, {}))
    return read_source({"paper.tex": text.encode()})


def read_source(files: Mapping[str, bytes]) -> ReferenceList:
    """The list of the main document among a paper's files."""
    tree = SourceTree(files)
    papers = tree.papers()
    if not papers:
        return ReferenceList(ListSource.LATEX_SOURCE, _without_tex(tree))
    top_level = tree.declared("toplevel")
    # No second try: the list of a template or a supplement is not the paper's.
    main = max(papers, key=lambda paper: (paper.path in top_level, _weight(paper, tree)))
    reader = _Reader(tree, main)
    references = reader.references()
    return ReferenceList(ListSource.LATEX_SOURCE, references, tuple(reader.missing_keys))


def _weight(paper: TexDocument, tree: SourceTree) -> float:
    """The paper is the longest document, unless much speaks for another."""
    weight = float(len(paper.text))
    if tree.locate(stem(paper.path) + ".bbl", "", paper.path):
        weight *= 4
    elif not (cited_keys(paper.text) or "\\bibitem" in paper.text):
        weight /= 4
    return weight / 20 if SIDE_DOCUMENT.search(stem(paper.path)) else weight


def _without_tex(tree: SourceTree) -> list[Reference]:
    lists = tree.paths(".bbl")
    if len(lists) != 1:
        raise InputError("no reference list found: the source holds no TeX")
    return _read_bbl(tree.text(lists[0]), {})


def _read_bbl(text: str, macros: Macros) -> list[Reference]:
    macros = dict(macros)
    if "\\endentry" in text:
        take_definitions(text.partition("\\entry{")[0], macros)
        return read_biblatex(text, Typesetter(macros))
    return _read_typeset(take_definitions(strip_comments(text), macros), macros)


def _read_typeset(text: str, macros: Macros) -> list[Reference]:
    typesetter = Typesetter(macros)
    return read_bibitems(text, typesetter) or read_amsrefs(text, typesetter)


class _Reader:
    """Looks for the list of one document in each place where it may be, the surest first."""

    def __init__(self, tree: SourceTree, paper: TexDocument) -> None:
        self.tree, self.paper = tree, paper
        self.macros: Macros = {}
        for package in tree.packages(paper):
            take_definitions(package, self.macros)
        self.text = self._expand_structure(take_definitions(paper.text, self.macros))
        self.cited = cited_keys(self.text)
        self.database_names = database_names(self.text)
        self.database = Database(map(tree.text, self._database_paths()), self.macros)
        # Cited keys that a compiled list answers without an entry of their own.
        self.indirect_keys: set[str] = set()
        self.missing_keys: list[str] = []

    def references(self) -> list[Reference]:
        inline = _read_typeset(self.text, self.macros)
        # A class may call \bibliography itself, but a .bbl beside an inline list is a leftover.
        compiled = self._compiled() if self.database_names or not inline else []
        printed = _joined([*compiled, inline])
        if self.database_names and not self._agrees_with_citations(printed):
            # The .bbl is absent or stale. An inline list is the appendix's, or a template's.
            listed = self._from_database(inline) or self._from_renamed_bbl()
            if listed:
                printed = _joined([listed, inline])
            if not printed:
                raise InputError(self._what_is_missing())
        if not printed:
            return read_handwritten_list(self.text, Typesetter(self.macros))
        self._check_against_citations(printed)
        return [self._with_hidden_identifiers(reference) for reference in printed]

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

    def _compiled(self) -> list[list[Reference]]:
        """What BibTeX or biber wrote for this document, its chapters and its further lists."""
        chapters = [path.removesuffix(".tex") for path in self.paper.inputs]
        names = [stem(self.paper.path), *extra_list_names(self.text)]
        if "chapterbib" in self.text:
            names += chapters
        paths = dict.fromkeys(self.tree.locate(f"{n}.bbl", "", self.paper.path) for n in names)
        texts = [self.tree.text(path) for path in paths if path]
        self.indirect_keys = {key.lower() for text in texts for key in INDIRECT_KEY.findall(text)}
        return [_read_bbl(text, self.macros) for text in texts]

    def _from_database(self, inline: list[Reference]) -> list[Reference]:
        """The cited entries in order of citation, with a stand-in for each that no .bib holds."""
        check_count(self.cited)
        missing = [key for key in self._unlisted(inline) if not self.database.holds(key)]
        if len(self.cited) - len(missing) < MIN_COVERAGE * len(self.cited):
            return []
        stand_ins = {key: [Reference(raw=f"\\cite{{{key}}}", key=key)] for key in missing}
        lists = [stand_ins.get(key) or self.database.find(key) for key in self.cited]
        if EVERYTHING in self.cited:
            lists.append(self.database.everything())
        self.missing_keys = missing
        self.indirect_keys = {key.lower() for key in self.cited if self.database.holds(key)}
        return _joined(lists)

    def _from_renamed_bbl(self) -> list[Reference]:
        lists = (_read_bbl(self.tree.text(path), self.macros) for path in self.tree.paths(".bbl"))
        cited = set(self.cited)
        return min(
            filter(self._is_covered_by, lists),
            key=lambda references: len(cited ^ {reference.key for reference in references}),
            default=[],
        )

    def _unlisted(self, references: list[Reference]) -> list[str]:
        """The cited keys that have no entry among `references`."""
        listed = {EVERYTHING, *((reference.key or "").lower() for reference in references)}
        return [key for key in self.cited if key.lower() not in listed]

    def _is_covered_by(self, references: list[Reference]) -> bool:
        found = len(self.cited) - len(self._unlisted(references))
        return bool(references) and found >= MIN_COVERAGE * len(self.cited)

    def _unanswered(self, references: list[Reference]) -> list[str]:
        return [key for key in self._unlisted(references) if key.lower() not in self.indirect_keys]

    def _agrees_with_citations(self, references: list[Reference]) -> bool:
        found = len(self.cited) - len(self._unanswered(references))
        return bool(references) and found >= MIN_COVERAGE * len(self.cited)

    def _check_against_citations(self, references: list[Reference]) -> None:
        """A list that lacks much of what the paper cites is not the paper's whole list."""
        unanswered = self._unanswered(references)
        if len(unanswered) > MAX_MISTYPED_KEYS and not self._agrees_with_citations(references):
            raise InputError(
                f"the list contradicts the paper: {len(unanswered)} of its {len(self.cited)} cited "
                f"keys, such as {unanswered[0]!r:.60}, are not among the {len(references)} entries"
            )

    def _what_is_missing(self) -> str:
        if not self.cited:
            return "no reference list found: the source cites nothing"
        missing = [key for key in self.cited if not self.database.holds(key)]
        return (
            f"no reference list found: the source has no .bbl of its own, and {len(missing)} of "
            f"its {len(self.cited)} cited keys are in no .bib that comes with it"
        )

    def _with_hidden_identifiers(self, shown: Reference) -> Reference:
        """Most styles do not print the DOI that the authors' database has."""
        known = next(iter(self.database.find(shown.key or "")), None)
        if not known or not _same_work(shown, known):
            return shown
        hidden = {}
        if known.doi and not (shown.doi or shown.linked_doi):
            hidden["linked_doi"] = known.doi
        if known.arxiv_id and not (shown.arxiv_id or shown.linked_arxiv_id):
            hidden["linked_arxiv_id"] = known.arxiv_id
        return with_supplied(shown, **hidden)


def _same_work(shown: Reference, known: Reference) -> bool:
    """The database may have been edited since the list was made from it."""
    text = squeeze(shown.own_text)
    if shown.title and known.title:
        return squeeze(known.title) in text
    family = squeeze(known.authors[0].rpartition(" ")[2]) if known.authors else ""
    return bool(family) and family in text and shown.year == known.year


def _joined(lists: list[list[Reference]]) -> list[Reference]:
    """A work that the paper and its appendix both list is one reference."""
    joined: list[Reference] = []
    seen: set[str] = set()
    for entries in lists:
        joined += [entry for entry in entries if (entry.key or "").lower() not in seen]
        seen.update(entry.key.lower() for entry in entries if entry.key)
    return joined
