import gzip
import json

import pytest

from producer.errors import InputError
from producer.extraction.archive import read_tar
from producer.extraction.formats import extract_references
from producer.extraction.tex.latex_source import read_latex, read_source
from resolvers.normalise import squeeze
from tests.extraction.helpers import (
    KNUTH,
    SHANNON,
    TURING,
    bbl,
    document,
    raws,
    references,
    source,
    tar,
)

DATABASE = "".join(f"@book{{{key}, title={{Book {key}}}, year=1999}}\n" for key in "abcdefg")
CITES_A = document(r"\cite{a}\bibliography{refs}")


def keys(files):
    found = read_source({name: text.encode() for name, text in files.items()})
    return [reference.key for reference in found.references]


@pytest.mark.parametrize(
    "pack",
    [
        lambda text: source({"./paper.tex": text}),
        lambda text: tar({"dir/PAPER.TEX": text, "dir/._PAPER.TEX": bbl(z=TURING * 9)}),
        lambda text: gzip.compress(source({"paper": text})),
        lambda text: gzip.compress(text.encode("cp1252")),
        lambda text: text.encode("utf-16"),
    ],
)
def test_every_wrapping_of_a_source(pack):
    found = extract_references(pack(document(bbl(a=KNUTH))))
    assert (found.source, [entry.raw for entry in found.references]) == ("latex_source", [KNUTH])


def test_only_the_main_files_list_counts():
    files = {
        "main.tex": CITES_A,
        "main.bbl": bbl(a=KNUTH),
        "draft.bbl": bbl(a=KNUTH, b=TURING),
        "template.tex": document(bbl(x=SHANNON)).replace(SHANNON, "X"),
        "supplement.tex": document("Long. " * 99 + bbl(c=TURING)),
        "figure.tex": r"\documentclass{standalone}" + bbl(d=TURING * 9),
    }
    files["main.tex"] = files["main.tex"].replace(r"\cite", "Text. " * 50 + r"\cite")
    assert raws(source(files)) == [KNUTH]


@pytest.mark.parametrize(
    "readme",
    [
        {"00README.XXX": "short.tex toplevelfile\n"},
        {"00README.XXX": "long.tex ignore\n"},
        {"00README.json": '{"sources": [{"filename": "short.tex", "usage": "toplevel"}]}'},
    ],
)
def test_the_submitter_may_name_the_main_file(readme):
    files = {"short.tex": document(bbl(a=KNUTH)), "long.tex": document(bbl(b=TURING * 9))}
    assert (keys(files), keys(files | readme)) == (["b"], ["a"])


def test_inputs_and_macros_are_followed():
    files = {
        "main.tex": document("\\input{tex/refs}\n%\\input{old}", "\\usepackage{mine}\\input defs"),
        "defs.tex": r"\def\bi{\bibitem} \newcommand{\J}[3][Mind]{#1 {\bf #2} (#3)} \input{main}",
        "mine.sty": r"\newcommand\AT{A. Turing}",
        "tex/refs.tex": r"\begin{thebibliography}{9}\bi{t} \AT, \J{59}{1950}.\end{thebibliography}",
        "old.tex": bbl(a=KNUTH),
    }
    assert raws(source(files)) == ["A. Turing, Mind 59 (1950)."]


@pytest.mark.parametrize(
    "hidden",
    [
        "\\iffalse\n{}\\fi",
        "\\begin{{comment}}\n{}\\end{{comment}}",
        "\\begin{{verbatim}}\n{}\\end{{verbatim}}",
        "\\end{{document}}\n{}",
    ],
)
def test_lists_that_are_not_typeset_are_left_out(hidden):
    assert raws(document(bbl(a=KNUTH) + hidden.format(bbl(b=TURING)))) == [KNUTH]


def test_of_a_database_only_the_cited_entries_count():
    body = r"""\citep[see][p.~3]{c, A} %\cite{g}
    \see{b} \textcites[1]{d}[2]{e} \nocite{c} \setcitestyle{round} \verb|\cite{g}|
    \bibliography{bib/refs.bib}"""
    files = {"main.tex": document(body, r"\newcommand{\see}[1]{\cite{#1}}")}
    assert keys(files | {"bib/refs.bib": DATABASE}) == ["c", "a", "b", "d", "e"]


def test_nocite_star_lists_the_whole_database():
    main = document(r"\cite{c}\nocite{*}\printbibliography", r"\addbibresource{refs.bib}")
    assert keys({"main.tex": main, "refs.bib": DATABASE}) == list("cabdefg")


def test_a_database_written_out_by_the_paper():
    embedded = f"\\begin{{filecontents*}}{{refs.bib}}\n{DATABASE}\\end{{filecontents*}}\n"
    assert [entry.title for entry in references(embedded + CITES_A)] == ["Book a"]


def test_a_database_that_lacks_most_keys_gives_no_partial_list():
    main = document(r"\cite{a,x,y,z}\bibliography{refs,anthology}")
    with pytest.raises(InputError, match="3 of its 4 cited keys"):
        keys({"main.tex": main, "refs.bib": DATABASE})


def test_a_renamed_bbl_is_known_by_its_keys():
    files = {"main.tex": CITES_A, "other.bbl": bbl(z=TURING)}
    assert keys(files | {"final.bbl": bbl(a=KNUTH)}) == ["a"]
    with pytest.raises(InputError, match="no reference list"):
        keys(files)


def test_the_lists_of_paper_and_appendix_are_joined():
    main = document(r"\cite{a}\bibliography{refs} \citeapp{b,a}\bibliographyapp{refs}")
    files = {"main.tex": main, "main.bbl": bbl(a=KNUTH), "app.bbl": bbl(a=KNUTH, b=TURING)}
    assert keys(files) == ["a", "b"]


@pytest.mark.parametrize(
    ("title", "linked"), [("Literate Programming", "10.1093/comjnl/27.2.97"), ("Another", None)]
)
def test_the_database_gives_the_doi_that_the_style_leaves_out(title, linked):
    bib = f"@article{{a, title={{{title}}}, doi={{10.1093/comjnl/27.2.97}}}}"
    (entry,) = references(source({"main.tex": CITES_A, "main.bbl": bbl(a=KNUTH), "refs.bib": bib}))
    assert (entry.doi, entry.linked_doi) == (None, linked)


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{references} \reference{k} KNUTH \reference TURING \end{references}",
        r"\section*{References} \begin{itemize} \item KNUTH \item[{[2]}] TURING \end{itemize} Bye",
        "\\section*{References}\n\n\\noindent [1] KNUTH\n\n[2] TURING\n\\appendix A",
        r"\input harvmac \lref\T{TURING} \lref\S{Unused} See \ref\K{KNUTH} and \T. \listrefs",
    ],
    ids=["aastex", "enumerate", "paragraphs", "harvmac"],
)
def test_lists_without_bibitem(text):
    text = text.replace("KNUTH", KNUTH).replace("TURING", TURING)
    assert raws(text, "paper.tex") == [KNUTH, TURING]


def titles_by_key(found):
    return {entry.key: squeeze(entry.title or "") for entry in found.references}


def test_real_biblatex_and_bib_only_sources_by_key_and_title(shared):
    checked = 0
    for file in sorted(shared.glob("papers/*/truth.json")):
        truth, only_bib = json.loads(file.read_text()), file.parent / "source-bib-only.tar.gz"
        if truth["truth_source"] == "biblatex":
            found = titles_by_key(read_latex((file.parent / "refs.bbl").read_text()))
        elif only_bib.exists():
            found = titles_by_key(read_source(read_tar(only_bib.read_bytes())))
        else:
            continue
        wanted = {entry["key"]: entry.get("title") for entry in truth["references"]}
        assert found.keys() == wanted.keys()
        assert [key for key in wanted if wanted[key] and squeeze(wanted[key]) != found[key]] == []
        checked += 1
    assert checked == 6
