"""What the macros of the common bibliography styles print, and which fields they mark.

Most come from a document class or a package, which a source does not include, or are defined in
the .bbl by TeX programming. `\\field@{name}{value}` prints its value and `\\hidden@` does not.
`\\if@empty{value}{then}{else}` is the one conditional.
"""

from functools import cache
from pathlib import Path

from producer.extraction.tex.definitions import Macros, take_definitions

# Left for latex_to_text, or for the readers here, whatever a paper makes of them.
RESERVED_NAMES = r"""
\url \path \nolinkurl \newblock \emph \em \it \bf \textit \textbf \textsc \sc \rm \tt \relax \par
\bibitem \cite \citep \citet \nocite \input \include \bibliography \item \i \l \o \ss \v \c \u \H
\BIBforeignlanguage \natexlab \bysame \enquote
"""
RESERVED = frozenset(RESERVED_NAMES.split())


def with_styles(own: Macros) -> Macros:
    """A paper's own macros, among those of the styles."""
    allowed = {name: macro for name, macro in own.items() if name not in RESERVED}
    return _defined_in("style_defaults.txt") | allowed | _defined_in("style_markup.txt")


@cache
def _defined_in(file_name: str) -> Macros:
    macros: Macros = {}
    text = Path(__file__).with_name(file_name).read_text(encoding="utf-8")
    take_definitions(text, macros, trusted=True)
    return macros
