"""Real TeX output. Each fixture's source says what it holds."""

import json
from pathlib import Path

import pytest
from rapidfuzz import fuzz

from benchmarks.typeset.scoring import pair_up
from producer.extraction.pdf import read_pdf
from producer.extraction.pdf.reader import read_entries
from resolvers.normalise import squeeze

FIXTURES = Path(__file__).with_name("fixtures")
ENTRIES = {
    "small_caps": [
        "AMBER, N., AND BIRCH, D. Redesigning efficient offloading. In Proc. OSDI (2020), "
        "pp. 1–14.",
        "J. Müller, É. Lefèvre, F. Gonçalves, and P. Dvořák. Data-driven kernels. "
        "J. Kernels 4 (2011). doi:10.1162/kern_a_00276.",
        "N. Jay. Tpu v4: An optically reconfigurable machine. In Proc. ISCA, 2023.",
        "K. Oak. Collectives at scale. In Proc. SC, 2024. doi:10.1145/3581784.3607092.",
        "L. Pine. A linked preprint on sparse solvers, 2019.",
    ],
    "author_year": [
        "Alder, B. and Cedar, D. (2018). Sparse codes for dense graphs and other large "
        "structures. Journal of Graphs, 12:1901–1930.",
        "Elm, F. (2020). Short. Notes, 3:4.",
        "van Gorse, H., Ivy, J., and Juniper, K. (2017). An entry that a table and a new page cut "
        "in two, long before it has come to its venue. In Proceedings of Breaks, pages 5–9.",
        "Oak, P. (2015). The first of two books by one author, with a title of two lines. "
        "Tree Press.",
        "———. (2016). The second book. Tree Press.",
    ],
    "superscripts": [
        "A. Alder and B. Birch, Phys. Rev. B 12, 345 (1975).",
        "J. Cedar, J. Chem. Phys. 98, 5648 (1993).",
        "E. Elm, F. Fir, G. Gorse, H. Hazel, I. Ivy, J. Juniper, and K. Kauri, "
        "Rev. Mod. Phys. 61, 689 (1989).",
        "L. Larch, Nature 400, 2034 (1999).",
    ],
    "alpha_labels": [
        "Ann Alder, Affine flows on finite fields, Ann. Trees 3 (1999), 1–20.",
        "———, Different coefficients, Ann. Trees 5 (2001), 7–9, reprinted in [ABC+99] with "
        "corrections.",
    ],
}


def read(name):
    return read_pdf((FIXTURES / f"{name}.pdf").read_bytes())


@pytest.mark.parametrize("name", ENTRIES)
def test_entries_are_read_to_the_letter(name):
    assert [reference.raw for reference in read(name)] == ENTRIES[name]


def test_fields_come_from_the_text_and_its_links():
    small_caps, _, tight, broken_doi, linked = read("small_caps")
    assert (small_caps.title, small_caps.year) == ("Redesigning efficient offloading", 2020)
    assert tight.title == "Tpu v4: An optically reconfigurable machine"
    assert (broken_doi.doi, broken_doi.arxiv_id) == ("10.1145/3581784.3607092", None)
    assert (linked.arxiv_id, linked.linked_arxiv_id, linked.year) == (None, "1909.01234", 2019)


def test_every_sample_paper_is_split_right(shared):
    pdfs = sorted(shared.glob("papers/*/paper.pdf"))
    assert pdfs
    for pdf in pdfs:
        truth = json.loads(pdf.with_name("truth.json").read_text())["references"]
        found = read_pdf(pdf.read_bytes())
        assert len(found) == len(truth), pdf
        for wanted, reference in zip(truth, found, strict=True):
            assert fuzz.ratio(squeeze(wanted["text"]), squeeze(reference.raw)) >= 90, pdf


def test_no_hard_sample_paper_is_refused_or_read_wrong(shared):
    folders = sorted(pdf.parent for pdf in shared.glob("papers-hard/*/paper.pdf"))
    assert folders
    for folder in folders:
        truth = json.loads((folder / "truth.json").read_text())["references"]
        found = [entry.text for entry in read_entries((folder / "paper.pdf").read_bytes())]
        whole = sum(map(bool, pair_up([entry["text"] for entry in truth], found)))
        assert 2 * whole >= 0.95 * (len(truth) + len(found)), folder.name
