"""TeX as found in bibliographies and arXiv titles, turned into text in one pass. Nothing is run."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from functools import cache

lazy from pylatexenc.latex2text import get_default_latex_context_db

from resolvers.text.braces import group_end
from resolvers.text.word_lists import WORDS_FOLDER

_ACCENTS = {
    "`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306",
    ".": "\u0307", '"': "\u0308", "r": "\u030a", "H": "\u030b", "v": "\u030c", "d": "\u0323",
    "c": "\u0327", "k": "\u0328", "b": "\u0331",
}  # fmt: skip
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
# Macros that print their argument or nothing. Named so that they do not cost importing pylatexenc.
_SILENT = (
    "em it bf rm sc sl tt sf cal emph text textit textbf textrm textsc textsl texttt textsf textup "
    "textnormal mathrm mathbf mathit mathcal mathbb mathsf mathtt mathfrak mathscr Bbb bm mbox "
    "hbox boldsymbol ensuremath operatorname protect relax left right bar hat tilde vec dot "
    "overline widetilde widehat underline bibnamefont bibfnamefont citenamefont natexlab "
    "textsuperscript textsubscript allowbreak unskip MakeUppercase MakeLowercase uppercase "
    "itshape bfseries scshape boldmath small urlprefix - / ! @ ( ) [ ]"
)
_SPACES = ("newblock", "quad", "qquad", "space", "par", "newline", "nobreakspace", *"\\,;: \n\t")
# The abbreviations that the astronomy and physics classes, and ADS's entries, take for granted.
_JOURNAL_MACROS = (WORDS_FOLDER / "journal_macros.csv").read_text(encoding="utf-8").splitlines()
_SYMBOLS = {
    **{row["macro"]: row["name"] for row in csv.DictReader(_JOURNAL_MACROS)},
    **GREEK,
    **{name.capitalize(): letter.upper() for name, letter in GREEK.items()},
    **{f"var{name}": letter for name, letter in GREEK.items()},
    **dict.fromkeys(_SILENT.split(), ""),
    **dict.fromkeys(_SPACES, " "),
    **{name: name for name in ("TeX", "LaTeX", "BibTeX", "log", "ln", "exp", "sin", "cos")},
    "ss": "ß", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "i": "ı", "j": "ȷ", "aa": "å", "AA": "Å",
    "ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ", "to": "→", "rightarrow": "→", "times": "×",
    "pm": "±", "sim": "∼", "infty": "∞", "ell": "ℓ", "sqrt": "√", "ldots": "…", "dots": "…",
    "textendash": "–", "textemdash": "—", "textunderscore": "_", "textless": "<",
    "textgreater": ">", "slash": "/", "bysame": "———", "etal": "et al.", "doibase": "doi:",
}  # fmt: skip
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " "}
# Macros whose first argument is not printed: \bibinfo{year}{2020}, \href{target}{text}.
_HIDES_ARGUMENT = frozenset({
    "bibinfo", "bibfield", "href", "Eprint", "BibitemShut", "label", "hspace", "vspace", "begin",
    "end", "color", "textcolor", "noopsort", "selectlanguage", "foreignlanguage", "cite", "phantom",
    "BIBforeignlanguage", "bibitem",
})  # fmt: skip
# Macros whose argument is an address, in which ~, -- and _ mean themselves; and what they print.
_ADDRESS_LABELS = {
    "url": "", "path": "", "nolinkurl": "", "eprint": "", "doi": "doi:", "showDOI": "doi:",
    "arxiv": "arXiv:", "arXiv": "arXiv:", "showeprint": "arXiv:",
}  # fmt: skip
_QUOTING = frozenset({"enquote", "mkbibquote"})

# Everything that is not plain text: \"{o}, \v c, \penalty0, \macro, braces, ligatures, comments.
_TOKEN = re.compile(
    r"""\\(?P<accent>[`'^~=."]|[urHvdckb](?![a-zA-Z]))\s?
        (?P<brace>\{\s?)?(?P<letter>\\[ij](?![a-zA-Z])\s?|[^\W\d_])(?(brace)\})
      | (?P<length>\\(?:[a-z]{0,12}(?:skip|sep|indent)|kern)\s?=?\s?-?[\d.]{1,8}\s?
                   (?:e[mx]|pt|[cm]m|in)(?:\s(?:plus|minus)\s?[\d.]{1,8}\s?[a-z]{2})*)
      | \\(?:penalty|spacefactor)\s?=?-?\d+\s?
      | (?P<rule>\\vrule(?:\s*(?:height|depth|width)\s*-?[\d.]+\s*[a-z]{2})+)
      | \\(?P<word>[a-zA-Z]+)(?:@[a-zA-Z]+)*\*?(?P<gap>\s*)
      | \\(?P<sign>.|$)
      | %%CITATION[^%\n]*%* | %[ \t]*\r?\n[ \t]* | (?<=\n)%.*
      | ---? | `` | '' | \$\$? | [{}~^_]""",
    re.VERBOSE,
)
# The opening of an argument, after any optional one: \showeprint[arxiv]{2106.09685}.
_ARGUMENT_START = re.compile(r"(?:\[[^\]]{0,200}\]\s*)?\{")
# Escapes inside an address: 10.1007/978-3\_7, {\_}.
_ADDRESS_ESCAPE = re.compile(r"\\(?:allowbreak|textunderscore)\s*|[\\{}]")


def latex_to_text(text: str) -> str:
    """What `text` would print, single-spaced. An unknown macro leaves only its arguments."""
    return " ".join("".join(_printed_pieces(text)).split())


def _printed_pieces(text: str) -> Iterator[str]:
    position, in_maths = 0, False
    # For each open brace, what its closing brace prints.
    closers: list[str] = []
    while token := _TOKEN.search(text, position):
        yield text[position : token.start()]
        position, mark = token.end(), token[0]
        if word := token["word"]:
            printed, position = _expand(word, token, closers, in_maths)
            yield printed
        elif token["accent"]:
            letter = token["letter"].strip("\\ \n")
            yield unicodedata.normalize("NFC", letter + _ACCENTS[token["accent"]])
        elif sign := token["sign"]:
            in_maths = sign == "(" or (in_maths and sign != ")")
            yield _SYMBOLS.get(sign, "" if sign in "`'^=.\"" else sign)
        elif token["length"]:
            yield " "
        elif token["rule"]:
            yield _SYMBOLS["bysame"]  # SIAM draws its dash for repeated authors.
        elif mark == "{":
            closers.append("")
        elif mark == "}":
            yield closers.pop() if closers else ""
        elif mark[0] == "$":
            in_maths = not in_maths
        elif mark in "^_":
            yield "" if in_maths else mark
        else:
            yield _LIGATURES.get(mark, "")
    yield text[position:]


def _expand(word: str, token: re.Match[str], closers: list[str], in_maths: bool) -> tuple[str, int]:
    """What a macro prints, and where reading goes on."""
    text = token.string
    if argument := _ARGUMENT_START.match(text, token.end()):
        start = argument.end()
        if word in _HIDES_ARGUMENT:
            end = group_end(text, start) + 1
            return "", end + text.startswith(" {", end)
        if word in _ADDRESS_LABELS:
            end = group_end(text, start)
            address = _ADDRESS_ESCAPE.sub(_unescape, text[start:end])
            return (_ADDRESS_LABELS[word] + address if address else ""), end + 1
        if word in _QUOTING:
            closers.append("”")
            return "“", start
    symbol = _SYMBOLS[word] if word in _SYMBOLS else _rare_symbols().get(word, "")
    # TeX swallows the space after a macro, but "$a \to b$" reads better with it.
    keeps_gap = token["gap"] and symbol and (in_maths or len(symbol) > 1 or word in GREEK)
    return symbol + " " if keeps_gap else symbol, token.end()


def _unescape(escape: re.Match[str]) -> str:
    return "_" if "underscore" in escape[0] else ""


@cache
def _rare_symbols() -> dict[str, str]:
    return {
        spec.macroname: spec.simplify_repl
        for spec in reversed(list(get_default_latex_context_db().iter_macro_specs()))
        if isinstance(spec.simplify_repl, str) and "%" not in spec.simplify_repl
    }
