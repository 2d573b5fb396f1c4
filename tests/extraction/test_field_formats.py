"""BibTeX, biblatex, amsrefs and TEI, which give fields and not printed text."""

import pytest

from producer.errors import InputError
from producer.extraction.bibliography.bibtex import read_bibtex
from producer.extraction.formats import extract_references
from producer.extraction.tex.latex_source import read_latex
from tests.extraction.helpers import references

BIB = r"""
Notes outside entries, with an address: someone@example.org
@preamble{"\newcommand{\sys}{Frob}"}
@STRING(acta = "Acta")
@comment{jabref-meta: databaseType:bibtex;}
@Article{Sums,
  Author = {M{\"u}ller, J{\"o}rg and van der Berg, Jr., A. AND {Barnes and Noble, Inc.} and others},
  title  = "On {"}sums{"} in \sys",
% title  = {An older title},
  journal = acta # { Math.}, volume = 3, number = {2}
  pages = {1999--2004}, year = 1987, year = 1988,
  doi = {https://doi.org/10.1000/A\_b}, abstract = {50% of a = {b}, year = 1},
}
%@article{gone, title = {Commented out}}
@inproceedings(part, author = {Jo Ada}, title = {A part}, crossref = {whole})
@misc{open, title = {Never {closed, year = 2001
@proceedings{whole, title = {The whole}, year = {2005}, doi = {10.1000/whole}}
@online{pre, author = {Ada, Jo}, title = {Early}, date = {2021-03-04}, eprint = {2103.01234v2}}
"""
BIBLATEX_3 = r"""
\refsection{0}
  \datalist[entry]{nty/global//global/global}
    \entry{sums}{article}{}{}
      \name{author}{1}{}{%
        {{un=0,hash=1}{%
           family={Berg},
           familyi={B\bibinitperiod},
           given={Anna\bibnamedelima M.},
           prefix={van\bibnamedelima der}}}%
      }
      \list{publisher}{1}{%
        {Springer}%
      }
      \field{title}{On {S}ums}
      \field{year}{1987}
      \verb{doi}
      \verb 10.1000/a%b
      \verb _c
      \endverb
    \endentry
    \entry{hidden}{book}{skipbib}\field{title}{Only a parent}\endentry
  \enddatalist
  \datalist[entry]{none}\entry{sums}{article}{}\field{title}{On Sums}\endentry\enddatalist
"""
BIBLATEX_2 = r"""
\entry{sums}{article}{}
  \name{author}{1}{}{%
    {{hash=1}{Berg}{B\bibinitperiod}{Anna\bibnamedelima M.}{A\bibinitperiod}{van der}{v.}{}{}}%
  }
  \field{title}{On Sums}\field{year}{1987}
\endentry
"""
AMSREFS = r"""
\begin{bibdiv}\begin{biblist}
\bib{sums}{incollection}{
  author={van der Berg, Anna M.}, title={On Sums},
  book={title={The whole}, date={1987}},
}
\end{biblist}\end{bibdiv}
"""
TEI = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><biblStruct><analytic><title>The paper itself</title></analytic></biblStruct></teiHeader>
<text><back><listBibl>
<biblStruct><analytic><title level="a">On Sums</title>
  <author><persName><forename>A</forename><surname>Berg</surname></persName></author>
  <idno type="DOI">10.1000/AB</idno></analytic>
  <monogr><title level="j">Acta</title><imprint><biblScope unit="volume">3</biblScope>
  <biblScope unit="page" from="1" to="9"/><date when="1987-02"/></imprint></monogr></biblStruct>
<biblStruct><analytic><title/><author><persName><surname>Ada</surname></persName></author></analytic>
  <monogr><title level="j">ApJ</title><imprint><date when="2001"/></imprint></monogr>
  <idno type="arXiv">arXiv:astro-ph/0101001</idno>
  <note type="raw_reference">Ada 2001, ApJ, 5, 6</note></biblStruct>
</listBibl></back></text></TEI>
"""


def by_key(text):
    return {reference.key: reference for reference in read_bibtex(text)}


def test_bibtex_entry():
    entry = by_key(BIB)["Sums"]
    assert entry.authors == ("Jörg Müller", "A. van der Berg Jr.", "Barnes and Noble, Inc.")
    assert (entry.title, entry.year, entry.doi) == ('On "sums" in Frob', 1987, "10.1000/a_b")
    assert "Acta Math. 3(2), 1999–2004 (1987)" in entry.raw


def test_a_broken_entry_does_not_take_the_next_with_it():
    assert list(by_key(BIB)) == ["Sums", "part", "open", "whole", "pre"]


def test_a_cross_reference_gives_the_venue_and_year_but_not_the_doi():
    entry = by_key(BIB)["part"]
    assert (entry.raw, entry.doi) == ("Jo Ada. A part. The whole (2005).", None)


def test_biblatex_field_names_in_a_bib():
    entry = by_key(BIB)["pre"]
    assert (entry.year, entry.arxiv_id) == (2021, "2103.01234")


def test_strings_that_double_each_other_are_refused():
    strings = "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(60))
    with pytest.raises(InputError, match="longer than"):
        references(strings)


@pytest.mark.parametrize("text", [BIBLATEX_3, BIBLATEX_2, AMSREFS], ids=["3", "2", "amsrefs"])
def test_lists_of_fields(text):
    (entry,) = read_latex(text).references
    assert (entry.key, entry.title, entry.year) == ("sums", "On Sums", 1987)
    assert entry.authors == ("Anna M. van der Berg",)


def test_biblatex_verbatim_fields_span_lines_and_hold_percent_signs():
    assert references(BIBLATEX_3)[0].raw.endswith("Springer (1987). doi:10.1000/a%b_c")


def test_tei():
    source, (composed, given) = extract_references(TEI.encode())[:2]
    assert source == "grobid_tei"
    assert composed.raw == "A Berg. On Sums. Acta 3, 1–9 (1987). doi:10.1000/ab"
    assert (given.raw, given.title, given.year) == ("Ada 2001, ApJ, 5, 6", None, 2001)
    assert given.linked_arxiv_id == "astro-ph/0101001"


def test_tei_does_not_read_other_files(tmp_path):
    (tmp_path / "other.txt").write_text("Private")
    doctype = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]><TEI '
    text = TEI.replace("<TEI ", doctype).replace("On Sums", "On &x; Sums")
    assert "Private" not in references(text)[0].raw


def test_cut_tei_is_an_error():
    with pytest.raises(InputError, match="not well-formed"):
        references(TEI[:-60])
