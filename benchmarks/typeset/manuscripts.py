"""Write a paper as it comes from a word processor, with a random mix of what makes lists hard."""

import random
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from benchmarks.typeset import open_document
from benchmarks.typeset.entry_styles import ENTRY_STYLES, Source, as_source
from benchmarks.typeset.open_document import BREAK, PAGE_NUMBER, TAB, ParagraphStyle, paragraph
from benchmarks.typeset.works import Work
from resolvers.normalise import squeeze

# Each feature is drawn with its chance.
FEATURES = {
    "line-numbers": 0.3, "two-columns": 0.25, "double-spaced": 0.25, "justified": 0.5,
    "running-head": 0.5, "stamp": 0.25, "subheadings": 0.2, "footnotes": 0.25, "slips": 0.35,
    "plain-headings": 0.3, "no-heading": 0.07, "uncited": 0.15, "supplement": 0.15,
    "right-aligned-labels": 0.3, "label-without-dot": 0.3,
    "receipt": 0.25, "author-notes": 0.25, "how-to-cite": 0.2, "legends": 0.25, "table": 0.2,
    "series": 0.15, "cited-by": 0.12,
}  # fmt: skip
INDENTS = ["hanging", "hanging-spaced", "spaced", "plain", "first-line", "blank-lines"]
HEADINGS = [
    "References", "REFERENCES", "7. References", "VI. Bibliography", "References ({})",
    "Literatur", "5 Literaturverzeichnis", "Verwendete Literatur:", "Referências bibliográficas",
    "Literature cited", "Literatur- und Quellenverzeichnis", "Bibliografía", "What we have read",
]  # fmt: skip
SUBHEADINGS = [
    ("Primary sources", "Secondary literature"), ("A. Books", "B. Articles in journals"),
    ("Monographien", "Aufsätze"), ("1. Studies in the review", "2. Other works"),
]  # fmt: skip
SERIES_HEADINGS = [
    "Bisher erschienen:", "Recent titles in this series", "Discussion Papers 2011",
    "Arbeitspapiere des Instituts",
]  # fmt: skip
SENTENCES = [
    "This estimate is stable, and we follow the method that was proposed earlier {}.",
    "Others have argued that it is not, although the data which they used are older {}.",
    "The survey of 2004 was repeated twice, and it has been described in detail {}.",
]
STAMP = [
    "Earth Syst. Discuss., doi:10.5555/esd-2016-11, 2016",
    "Manuscript under review for journal Earth Syst.",
    "Published: 1 February 2016",
    "© Author(s) 2016. CC-BY 3.0 License.",
]
RECEIPTS = [
    "Received 3 May 2019; accepted 12 June 2020.",
    "Recebido em: 01/08/2014",
    "Eingereicht am 4. März 2003",
]
AUTHOR_NOTE = (
    "Ann Alder is a lecturer at the University of Elmton. She wrote Roots and Leaves (London: "
    "Sage, 2004) and has edited the Journal of Trees since 2009."
)
HOW_TO_CITE = "Alder, A. (2021). A study of roots. Journal of Trees, 12(3), 45-67."
NOTE = "See also Birch, B. (1998), who gives other figures; they are not used here."


class Manuscript(NamedTuple):
    document: str
    truth: dict[str, Any]


def write(style_name: str, works: list[Work], chance: random.Random) -> Manuscript:
    writer = Writer(style_name, works, chance)
    writer.write_paper()
    truth = {
        "style": style_name,
        "truth_source": "typeset",
        "features": [writer.indent, *writer.features],
        "works": writer.listed_works,
        "references": [{"text": text} for text in writer.listed],
    }
    document = open_document.document(writer.page_setup(), writer.styles(), writer.paragraphs)
    return Manuscript(document, truth)


class Writer:
    """Collects the paragraphs of one paper, and the entries that its lists truly have."""

    def __init__(self, style_name: str, works: list[Work], chance: random.Random) -> None:
        self.style, self.works, self.chance = ENTRY_STYLES[style_name], works, chance
        self.features = [name for name, share in FEATURES.items() if chance.random() < share]
        self.indent = chance.choice(INDENTS)
        self.paragraphs: list[str] = []
        self.listed: list[str] = []
        self.listed_works: list[Work] = []

    def page_setup(self) -> open_document.PageSetup:
        features, chance = self.features, self.chance
        header = STAMP * ("stamp" in features)
        header += ["Alder, A. et al. (2021): A study of roots"] * ("running-head" in features)
        has_numbers = "line-numbers" in features and "two-columns" not in features
        return open_document.PageSetup(
            font=chance.choice(["Liberation Serif", "Liberation Sans", "DejaVu Serif"]),
            line_height=chance.choice([150, 200] if "double-spaced" in features else [100, 115]),
            columns=2 if "two-columns" in features else 1,
            header=header,
            footer=[
                chance.choice(["{}", "Page {} of 30", "J. Trees 2021, 12: {}"]).format(PAGE_NUMBER)
            ],
            number_every=chance.choice([1, 1, 5]) if has_numbers else 0,
            number_gap=chance.choice([3, 8, 18]),
        )

    def styles(self) -> dict[str, ParagraphStyle]:
        features, chance = self.features, self.chance
        size = 9 if "two-columns" in features else chance.choice([10, 11, 12])
        text = ParagraphStyle(size, align="justify" if "justified" in features else "start")
        indent, space = chance.choice([14, 28, 36]), chance.choice([4, 6, 10])
        entry = text._replace(below=space if "spaced" in self.indent else 0)
        if self._has_right_aligned_labels():
            entry = entry._replace(left=30, first_line=-30, right_tab=24)
        elif self.indent.startswith("hanging"):
            entry = entry._replace(left=indent, first_line=-indent)
        elif self.indent == "first-line":
            entry = entry._replace(first_line=indent)
        heading = ParagraphStyle(size + 3, bold=True, above=14, below=6)
        if "plain-headings" in features:
            heading = heading._replace(size=size, bold=chance.random() < 0.6)
        return {
            "text": text._replace(below=6),
            "note": text._replace(above=chance.choice([0, 12])),
            "small": ParagraphStyle(8),
            "entry": entry,
            "unindented-entry": entry._replace(left=0, first_line=0),
            "pasted-entry": entry._replace(size=size - 1, below=entry.below + 5),
            "heading": heading,
            "page-heading": heading._replace(new_page=True),
        }

    def write_paper(self) -> None:
        features, chance = self.features, self.chance
        sources = self._draw_sources(chance.choice([8, 15, 30, 45, 70]))
        self._add("heading", "A study of roots")
        self._write_text(sources)
        heading = "" if "no-heading" in features else chance.choice(HEADINGS).format(len(sources))
        self._add(chance.choice(["heading", "page-heading"]), heading)
        if "subheadings" in features:
            first, second = chance.choice(SUBHEADINGS)
            self._add("heading", first)
            self._write_list(sources[::2])
            self._add("heading", second)
            self._write_list(sources[1::2], first_number=len(sources[::2]) + 1)
        else:
            self._write_list(sources)
        self._write_back_matter()

    def _add(self, style: str, text: str) -> None:
        self.paragraphs.append(paragraph(style, escape(text)))

    def _draw_sources(self, count: int, are_listed: bool = True) -> list[Source]:
        works = self.chance.sample(self.works, count)
        self.listed_works += works * are_listed
        sources = [as_source(work, self.chance) for work in works]
        if self.style.label:
            return sources
        return sorted(sources, key=lambda source: squeeze(source.authors[0].family))

    def _write_text(self, sources: list[Source]) -> None:
        """Prose that cites most of the sources, and one work that the author forgot to list."""
        citations = ["(Quince 1987)"]
        for number, source in enumerate(sources, 1):
            name = source.authors[0].family + " et al." * (len(source.authors) > 2)
            if "uncited" in self.features or self.chance.random() < 0.1:
                citations.append("")
            elif self.style.label.startswith("^"):
                citations.append(open_document.raised(str(number)))
            else:
                citations.append(
                    f"[{number}]" if self.style.label else escape(f"({name}, {source.year})")
                )
        for citation in citations + [""] * self.chance.randint(25, 45):
            text = " ".join([SENTENCES[0].format(citation), *(s.format("") for s in SENTENCES[1:])])
            if "footnotes" in self.features and self.chance.random() < 0.25:
                text += open_document.footnote(NOTE)
            self.paragraphs.append(paragraph("text", text.replace(" .", ".")))

    def _has_right_aligned_labels(self) -> bool:
        return self.style.label in ("{}.", "[{}]") and "right-aligned-labels" in self.features

    def _label(self, number: int) -> str:
        label = self.style.label.format(number)
        if "label-without-dot" in self.features and self.chance.random() < 0.1:
            label = label.rstrip(".")
        if label.startswith("^"):
            return open_document.raised(label[1:]) + " "
        if self._has_right_aligned_labels():
            return TAB + label + TAB
        return label and label + (TAB if self.indent.startswith("hanging") else " ")

    def _write_list(self, sources: list[Source], first_number: int = 1) -> None:
        for number, source in enumerate(sources, first_number):
            text = self.style.write(source).strip()
            self.listed.append(text)
            style, markup = "entry", escape(text)
            slip = self.chance.random() if "slips" in self.features else 1
            if slip < 0.05 and not self._has_right_aligned_labels():
                style = "unindented-entry"
            elif slip < 0.1:
                style = "pasted-entry"
            elif slip < 0.3:
                markup = markup.replace(" http", f"{BREAK}http").replace(" In:", f"{BREAK}In:")
            self.paragraphs.append(paragraph(style, self._label(number) + markup))
            if self.indent == "blank-lines" or 0.3 <= slip < 0.35:
                self._add("entry", "")

    def _write_back_matter(self) -> None:
        features, chance = self.features, self.chance
        if "receipt" in features:
            self._add("note", chance.choice(RECEIPTS))
        if "author-notes" in features:
            self._add("heading", chance.choice(["Zur Person", "Author", "Who wrote this", ""]))
            self._add("text", AUTHOR_NOTE)
        if "how-to-cite" in features:
            self._add(
                "heading", chance.choice(["How to cite this article:", "Zitation", "Cite us"])
            )
            self._add("text", HOW_TO_CITE)
        if "legends" in features:
            self._add(chance.choice(["heading", "page-heading"]), "Figure legends")
            for number in range(1, 5):
                self._add(
                    "text", f"Figure {number}. Roots by depth. {SENTENCES[2].format('before')}"
                )
        if "table" in features:
            self._add("page-heading", "Table 1: Studies of roots")
            for source in self._draw_sources(8, are_listed=False):
                row = [escape(f"{source.authors[0].family} ({source.year})"), "Europe", "120"]
                self.paragraphs.append(paragraph("text", TAB.join(row)))
        if "supplement" in features:
            sources = self._draw_sources(chance.choice([4, 12]))
            self._add("page-heading", "Supplementary Material")
            self._write_text(sources)
            self._add("heading", chance.choice(["References", "Supplementary references"]))
            self._write_list(sources)
        if "series" in features:
            self._add("page-heading", chance.choice(SERIES_HEADINGS))
            for source in self._draw_sources(20, are_listed=False):
                self._add("entry", ENTRY_STYLES["apa"].write(source))
        if "cited-by" in features:
            self._add(
                "page-heading", chance.choice(["This article has been cited by:", "Cited By"])
            )
            for number, source in enumerate(self._draw_sources(60, are_listed=False), 1):
                self._add("entry", f"{number}. {ENTRY_STYLES['chicago'].write(source)}")
