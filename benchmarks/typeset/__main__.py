"""Typeset catalog works in many styles and layouts, and score the PDF reader on the result.

    python -m benchmarks.typeset CATALOG FOLDER [--with latex|libreoffice] [--seed N]
                                 [--only TEXT] [--misses]

Each seed gives every style other works and another mix of layout features. PDFs are kept in
FOLDER and typeset only once. Needs TeX Live, Biber and Ghostscript, or LibreOffice Writer.
"""

import argparse
import json
import random
from collections import Counter
from pathlib import Path

from benchmarks.typeset import manuscripts, open_document, tex
from benchmarks.typeset.entry_styles import ENTRY_STYLES
from benchmarks.typeset.scoring import figures, score
from benchmarks.typeset.works import Work, sample_works

MANUSCRIPTS_PER_STYLE = 6


def with_latex(styles: dict[Path, str], works: list[Work]) -> None:
    for folder, style in styles.items():
        tex.typeset(folder, tex.STYLES[style], works, random.Random(folder.name))


def with_libreoffice(styles: dict[Path, str], works: list[Work]) -> None:
    written = {
        folder: manuscripts.write(style, works, random.Random(folder.name))
        for folder, style in styles.items()
    }
    open_document.convert({folder: paper.document for folder, paper in written.items()})
    for folder, paper in written.items():
        (folder / "truth.json").write_text(json.dumps(paper.truth))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("catalog", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--with", dest="program", choices=("latex", "libreoffice"), default="latex")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="papers whose name holds this text")
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    if args.program == "latex":
        typeset, names = with_latex, {style: style for style in tex.STYLES}
    else:
        copies = range(MANUSCRIPTS_PER_STYLE)
        typeset = with_libreoffice
        names = {f"word-{style}{copy}": style for style in ENTRY_STYLES for copy in copies}
    styles = {
        args.folder / f"{name}-{args.seed}": style
        for name, style in names.items()
        if args.only in name
    }
    missing = {folder: s for folder, s in styles.items() if not (folder / "truth.json").exists()}
    if missing:
        typeset(missing, sample_works(args.catalog))
    total: Counter[str] = Counter()
    for folder in styles:
        if (folder / "paper.pdf").exists():
            total += score(folder, args.misses)
        else:
            print(f"{folder.name}: no PDF was made, so it is not scored; see {folder}")
    print(json.dumps(figures(total)))


main()
