"""Typeset a paper with LaTeX, in one of many styles and with a random mix of layout features."""

import json
import random
import subprocess
from pathlib import Path
from typing import NamedTuple

from pylatexenc.latexencode import unicode_to_latex

from benchmarks.typeset.works import Work, bibtex_names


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


def bib_entry(key: str, work: Work) -> str:
    kind, venue = ("article", "journal") if "volume" in work else ("inproceedings", "booktitle")
    fields = {
        "author": unicode_to_latex(bibtex_names(work)),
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
    (folder / "works.bib").write_text("".join(map(bib_entry, keys, chosen, strict=False)))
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
