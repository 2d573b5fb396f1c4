"""Typeset catalog works in many styles and layouts, and score the PDF reader on the result.

    python -m benchmarks.typeset CATALOG FOLDER [--seed N] [--only TEXT] [--misses]

Each seed gives every style other works and another mix of layout features. PDFs are kept in
FOLDER and typeset only once. Needs TeX Live, and Ghostscript for the PostScript route.
"""

import argparse
import gzip
import json
import random
import re
import subprocess
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from pylatexenc.latexencode import unicode_to_latex
from rapidfuzz import fuzz, process

from producer.errors import InputError
from producer.extraction.formats import extract_references
from producer.extraction.pdf import read_pdf
from resolvers.model.reference import Reference
from resolvers.normalise import squeeze

Work = dict[str, Any]


class Style(NamedTuple):
    document_class: str
    # A BibTeX style, or "biblatex:" and a biblatex one.
    bibliography: str
    preamble: str = ""
    entries: int = 45


ARTICLE, NATBIB = "{article}", r"\usepackage{natbib}"
FLUSH = NATBIB + r"\setlength\bibhang{0pt}\setlength\bibsep{6pt}"
STYLES = {
    "amsalpha": Style("{amsart}", "amsalpha"),
    "amsplain": Style("{amsart}", "amsplain"),
    "alpha": Style(ARTICLE, "alpha"),
    "apalike": Style(ARTICLE, "apalike", r"\usepackage{apalike}"),
    "apalike-labelled": Style(ARTICLE, "apalike"),
    "apacite": Style(ARTICLE, "apacite", r"\usepackage{apacite}"),
    "usenix-long": Style("[twocolumn]{article}", "acm", entries=150),
    "plain-300": Style(ARTICLE, "plainurl", entries=300),
    "siam": Style(ARTICLE, "siam"),
    "short": Style(ARTICLE, "abbrv", entries=2),
    "short-unlabelled": Style(ARTICLE, "plainnat", NATBIB, entries=3),
    "ieee-long": Style("[conference]{IEEEtran}", "IEEEtran", entries=150),
    "ieee-journal": Style("[journal]{IEEEtran}", "IEEEtranS"),
    "acm": Style("[sigconf]{acmart}", "ACM-Reference-Format"),
    "acm-year": Style("[acmsmall]{acmart}", "ACM-Reference-Format", r"\citestyle{acmauthoryear}"),
    "acl-like": Style("[11pt,twocolumn]{article}", "plainnat", NATBIB, entries=80),
    "natbib-300": Style(ARTICLE, "abbrvnat", NATBIB, entries=300),
    "chicago": Style(ARTICLE, "chicago", NATBIB + r"\setlength\bibsep{0pt}"),
    "harvard": Style(ARTICLE, "agsm", NATBIB),
    "flush": Style(ARTICLE, "plainnat", FLUSH),
    "flush-ragged": Style(ARTICLE, "apalike", FLUSH + r"\renewcommand\bibfont{\raggedright}"),
    "lncs": Style("{llncs}", "splncs04"),
    "revtex-aps": Style("[aps,prl,reprint]{revtex4-2}", "apsrev4-2"),
    "revtex-aip": Style("[aip,jcp,reprint]{revtex4-2}", "aipnum4-2"),
    "revtex-rmp": Style("[aps,rmp,reprint]{revtex4-2}", "apsrmp4-2"),
    "elsevier": Style("[review]{elsarticle}", "elsarticle-num"),
    "elsevier-year": Style("[5p,authoryear]{elsarticle}", "elsarticle-harv"),
    "aas": Style("[twocolumn]{aastex631}", "aasjournal"),
    "mnras": Style("[usenatbib]{mnras}", "mnras"),
    "nature": Style(ARTICLE, "naturemag", r"\makeatletter\def\@biblabel#1{#1.}\makeatother"),
    "vancouver": Style(ARTICLE, "vancouver", r"\makeatletter\def\@biblabel#1{#1}\makeatother"),
    "chemistry": Style(ARTICLE, "unsrt", r"\makeatletter\def\@biblabel#1{(#1)}\makeatother"),
    "biblatex-year": Style(ARTICLE, "biblatex:authoryear"),
    "biblatex-alpha": Style(ARTICLE, "biblatex:alphabetic"),
}
# Each feature is drawn with its chance, and adds to the preamble.
FEATURES = {
    "links": (0.5, r"\usepackage{hyperref}"),
    "back-references": (0.25, r"\usepackage[pagebackref]{hyperref}"),
    "two-columns": (0.3, r"\AtBeginDocument{\twocolumn\sloppy}"),
    "line-numbers": (0.25, r"\usepackage[switch]{lineno}\AtBeginDocument{\linenumbers}"),
    "headers": (0.5, r"\pagestyle{myheadings}\markboth{A. Smith et al., 2021}{Preprint, May 2021}"),
    "times": (0.4, r"\usepackage{times}"),
    "t1": (0.3, r"\usepackage[T1]{fontenc}"),
    "double-spaced": (0.15, r"\linespread{1.7}"),
    "floats": (0.5, ""),
    "appendix": (0.6, ""),
    "second-list": (0.2, ""),
    "two-sided": (0.4, ""),
    "postscript": (0.15, ""),
}
ONLY_FOR_ARTICLE = {"two-columns", "back-references", "two-sided", "second-list"}
PARAGRAPH = (
    "Smith and Jones (2019) showed that the estimate is stable, and we follow their method. "
    "It was applied to the data of 2020 by Brown et al. (2021), whose bound [3] is tight. "
    * 4
    + "\n\n"
)
FLOATS = (
    r"\begin{table}[t]\centering\caption{Results of Smith et al. (2019).}\bigskip"
    + r"\begin{tabular}{lr}"
    + r"Jones, A. (2018) & 12.5\\ {[7]} Brown et al. 2020 & 71.0\\ 3. Baseline & 9.1\\" * 4
    + r"\end{tabular}\end{table}\begin{figure}[tbp]\centering\rule{3cm}{7cm}"
    + r"\caption{Error over time. The dashed line is the bound of Lee (2017).}\end{figure}"
) * 3
APPENDIX = (
    r"\appendix\section{Proofs}" + PARAGRAPH * 3 + r"\begin{enumerate}"
    + r"\item Train on the corpus of 2019 until the loss is flat." * 5
    + r"\end{enumerate}" + PARAGRAPH * 6
)  # fmt: skip
# Works whose text pdfLaTeX can print with no further packages.
TYPESETTABLE = re.compile(r"[A-Za-z0-9 .,:;?()'/áéíóúàèäöüçñøšžčÉÖ-]+")
MIN_WHOLE_RATIO = 90


def sample_works(catalog: Path) -> list[Work]:
    works = []
    for path in sorted(catalog.glob("*.csl.jsonl.gz")):
        with gzip.open(path) as lines:
            works += [json.loads(line) for line in islice(lines, 0, None, 41)]
    return [w for w in works if w.get("container-title") and TYPESETTABLE.fullmatch(_words(w))]


def _names(work: Work) -> str:
    return " and ".join(f"{a.get('family', '?')}, {a.get('given', '?')}" for a in work["author"])


def _words(work: Work) -> str:
    return f"{_names(work)} {work['title']} {work['container-title']} {work.get('DOI', '')}"


def bib_entry(key: str, work: Work) -> str:
    kind, venue = ("article", "journal") if "volume" in work else ("inproceedings", "booktitle")
    fields = {
        "author": unicode_to_latex(_names(work)),
        "title": "{" + unicode_to_latex(work["title"]) + "}",
        venue: unicode_to_latex(work["container-title"]),
        "year": work["issued"]["date-parts"][0][0],
        "volume": work.get("volume"),
        "pages": work.get("page", "").replace("-", "--"),
        "doi": work.get("DOI"),
    }
    body = ",\n".join(f"{name} = {{{value}}}" for name, value in fields.items() if value)
    return f"@{kind}{{{key},\n{body}}}\n"


def draw_features(style: Style, chance: random.Random) -> list[str]:
    drawn = {name for name, (share, _) in FEATURES.items() if chance.random() < share}
    if not style.document_class.endswith(ARTICLE):
        drawn -= ONLY_FOR_ARTICLE
    if style.bibliography.startswith(("biblatex:", "apacite")):
        drawn -= {"second-list", "back-references"}
    if "back-references" in drawn or style.bibliography == "apacite":
        drawn.discard("links")
    # On that route links cannot break, and REVTeX's long ones run off the page.
    if "postscript" in drawn and "revtex" in style.document_class:
        drawn.discard("postscript")
    # Its font expansion fails on the bitmap fonts that T1 brings.
    if "acmart" in style.document_class:
        drawn.discard("t1")
    return [name for name in FEATURES if name in drawn]


def paper_source(style: Style, features: list[str], keys: list[str], paragraphs: int) -> str:
    _, _, biblatex = style.bibliography.partition("biblatex:")
    preamble = style.preamble + "".join(FEATURES[name][1] for name in features)
    listing = rf"\bibliographystyle{{{style.bibliography}}}\bibliography{{works}}"
    if biblatex:
        preamble += (
            rf"\usepackage[style={biblatex},backref]{{biblatex}}\addbibresource{{works.bib}}"
        )
        listing = r"\printbibliography"
    citations = "".join(rf"See \cite{{{key}}}. " for key in keys)
    return "\n".join([
        r"\PassOptionsToClass{twoside}{article}" * ("two-sided" in features),
        rf"\documentclass{style.document_class}{preamble}",
        r"\AtBeginDocument{\providecommand\url[1]{\texttt{#1}}\providecommand\href[2]{#2}}",
        r"\begin{document}\title{A Study}\author{A. Smith}\maketitle\section{Introduction}",
        r"\noindent [1] is the first study, of 1999.\par\noindent [2] followed it.\par",
        PARAGRAPH * paragraphs + citations + "\n",
        FLOATS * ("floats" in features) + listing,
        APPENDIX * ("appendix" in features),
        r"\InputIfFileExists{second.bbl}{}{}\end{document}",
    ])  # fmt: skip


def typeset(folder: Path, style: Style, works: list[Work], chance: random.Random) -> None:
    def run(*command: str) -> None:
        subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)

    features = draw_features(style, chance)
    chosen = chance.sample(works, style.entries + 8 * ("second-list" in features))
    # One author's second work, for which some styles print a dash.
    chosen[1] = {**chosen[1], "author": chosen[0]["author"]}
    keys = [f"w{number}" for number in range(len(chosen))]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "works.bib").write_text("".join(map(bib_entry, keys, chosen)))
    source = paper_source(style, features, keys[: style.entries], chance.randint(8, 20))
    (folder / "paper.tex").write_text(source)
    if later := ",".join(keys[style.entries :]):
        commands = (
            f"\\citation{{{later}}}\n\\bibstyle{{{style.bibliography}}}\n\\bibdata{{works}}\n"
        )
        (folder / "second.aux").write_text(commands)
        run("bibtex", "second")
    latex = ("latex" if "postscript" in features else "pdflatex", "-interaction=batchmode", "paper")
    run(*latex)
    run("biber" if style.bibliography.startswith("biblatex:") else "bibtex", "paper")
    for _ in range(3 if "back-references" in features else 2):
        run(*latex)
    if "postscript" in features:
        run("dvips", "paper")
        run("ps2pdf", "paper.ps")
    (folder / "truth.json").write_text(json.dumps({"features": features, "works": chosen}))


class Pair(NamedTuple):
    position: int
    ratio: float


def pair_up(wanted: list[str], found: list[str], in_part: bool = False) -> list[Pair | None]:
    """For each wanted text, the found one most like it, if any is close. None is used twice."""
    left = dict(enumerate(map(squeeze, found)))
    scorer = fuzz.partial_ratio if in_part else fuzz.ratio
    pairs: list[Pair | None] = []
    for text in wanted:
        best = process.extractOne(squeeze(text), left, scorer=scorer, score_cutoff=MIN_WHOLE_RATIO)
        pairs.append(Pair(best[2], best[1]) if best else None)
        if best:
            del left[best[2]]
    return pairs


def score(folder: Path, show_misses: bool) -> Counter[str]:
    """An entry is whole if it is like its `.bbl` text, or, under biblatex, holds its title."""
    truth = json.loads((folder / "truth.json").read_text())
    try:
        found = read_pdf((folder / "paper.pdf").read_bytes())
    except InputError:
        found = []
    is_biblatex = (folder / "paper.bcf").exists()
    wanted = [w["title"] for w in truth["works"]] if is_biblatex else _bbl_texts(folder)
    texts = [reference.raw for reference in found]
    pairs = pair_up(wanted, texts, in_part=is_biblatex)
    whole = [pair for pair in pairs if pair]
    tally = Counter(papers=1, exact=int(len(found) == len(wanted)), wanted=len(wanted))
    tally.update(whole=len(whole), to_the_letter=sum(pair.ratio == 100 for pair in whole))
    misses = [
        f"wanted {text}\n     got {pair and texts[pair.position]}"
        for text, pair in zip(wanted, pairs, strict=True)
        if not pair or pair.ratio < 100
    ]
    extra = set(range(len(texts))) - {pair.position for pair in whole}
    misses += [f"extra {texts[index][:300]}" for index in sorted(extra)]
    misses += _score_titles(truth["works"], found, tally)
    tally["given"] = len(found)
    if show_misses and misses:
        print(folder.name, *truth["features"], f"{len(found)} of {len(wanted)}")
        print("".join(f"  {miss}\n" for miss in misses), end="")
    return tally


def _bbl_texts(folder: Path) -> list[str]:
    lists = [extract_references(path.read_bytes(), path.name) for path in folder.glob("*.bbl")]
    return [reference.raw for found in lists for reference in found.references]


def _score_titles(works: list[Work], found: list[Reference], tally: Counter[str]) -> list[str]:
    """Of the titles that were printed: how many are spelt right, and how many are parsed."""
    misses, letters = [], [squeeze(reference.raw) for reference in found]
    for title in (work["title"] for work in works):
        key = squeeze(title)
        entry = next((e for e, text in zip(found, letters, strict=True) if key in text), None)
        if entry:
            is_spelt = title.lower().rstrip(".") in entry.raw.lower().replace("’", "'")
            is_parsed = fuzz.ratio(key, squeeze(entry.title or "")) >= 95
            tally.update(titles=1, spelt=is_spelt, parsed=is_parsed)
            misses += [f"spelling {title} | {entry.raw}"] * (not is_spelt)
            misses += [f"field {entry.title} | {entry.raw}"] * (not is_parsed)
    return misses


def figures(tally: Counter[str]) -> dict[str, float]:
    shares = {
        "f1": (2 * tally["whole"], tally["wanted"] + tally["given"]),
        "exact_count": (tally["exact"], tally["papers"]),
        "to_the_letter": (tally["to_the_letter"], tally["wanted"]),
        "title_spelt": (tally["spelt"], tally["titles"]),
        "title_parsed": (tally["parsed"], tally["titles"]),
    }
    percents = {
        name: round(100 * part / max(whole, 1), 2) for name, (part, whole) in shares.items()
    }
    return {"papers": tally["papers"], "references": tally["wanted"], **percents}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("catalog", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="styles whose name holds this text")
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    works: list[Work] = []
    total: Counter[str] = Counter()
    for name in (name for name in STYLES if args.only in name):
        folder = args.folder / f"{name}-{args.seed}"
        if not (folder / "truth.json").exists():
            works = works or sample_works(args.catalog)
            typeset(folder, STYLES[name], works, random.Random(folder.name))
        if (folder / "paper.pdf").exists():
            total += score(folder, args.misses)
        else:
            print(f"{folder.name}: TeX made no PDF, so it is not scored; see {folder}/paper.log")
    print(json.dumps(figures(total)))


if __name__ == "__main__":
    main()
