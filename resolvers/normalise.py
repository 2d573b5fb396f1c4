"""Text made fit to store (`plain_text`) and to compare (`squeeze`)."""

import html
import re
import string
import unicodedata
from functools import lru_cache

lazy from ftfy import fix_encoding

from resolvers.latex import GREEK, latex_to_text

_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_NOT_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())
# Letters that Unicode does not decompose. Greek is spelt out, as titles write both Λ and Lambda.
_SPELLINGS = {
    **{letter: name for name, letter in GREEK.items()},
    "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "ȷ": "j", "æ": "ae", "œ": "oe",
    "þ": "th", "∆": "delta",
}  # fmt: skip
# Loose accents such as ˇ and ˆ, which Unicode counts as letters.
_MODIFIERS = range(0x2B0, 0x300)

# A run of anything outside ASCII. With "+" in place of the repetition, `re` searches more slowly.
NON_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")
# Control characters other than tab and line ends, lone surrogates and non-characters.
_UNSTORABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
# Control characters that separate words, such as the form feed between pages.
_BREAKS = re.compile(r"[\x0b\x0c\x85]")
# Soft hyphens, zero-width spaces, direction marks and byte-order marks.
_INVISIBLE = re.compile(r"[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
# The sign of UTF-8 read in another encoding: "RÃ¼benhÃ¶fer", "ErdÅ‘s", "â€“", "M√ºller".
_MOJIBAKE = re.compile("[Â-ÅÈÎ-Ñáâ][\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]|√[\xa1-\xff]")
# The tags that publishers leave in titles. Other angle brackets are text: "0 <x< 1", "vector<T>".
_TAG = re.compile(
    r"</?(?:(?:mml|jats):[\w-]+|[ibu]|em|strong|su[bp]|inf|scp?|tt|span|font|italic|bold|ovl|small"
    r"|roman|underline|monospace|math|m(?:[inos]|row|su[bp]|subsup|text|frac|sqrt|over|style|space)"
    r"|tex|tex-math|(?:inline-)?formula|alternatives|named-content|(?P<block>br|p|div|title))"
    r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'))*\s*/?>|<!\[CDATA\[|\]\]>""",
    re.IGNORECASE,
)
# MathML's second copy of a formula.
_ANNOTATION = re.compile(r"<(?:mml:)?annotation\b[^<>]*>[^<]*</(?:mml:)?annotation>")
# A whole entity, escaped once or more: "&amp;lt;". "R&D" and "&copy=1" are text.
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
# A macro, a formula or protective braces; not prices, as in "$5 or $10".
_TEX = re.compile(
    r"\\|\$[^$\s](?:[^$]*[^$\s])?\$(?!\d)|\$[_^]|\$ [^$]{0,80}[_^][^$]{0,80}\$|\{[^{}]*\}"
)


def squeeze(text: str) -> str:
    """Lower-case letters and digits alone, without accents, in any script."""
    if not text.isascii():
        text = NON_ASCII.sub(_fold_run, _repair_mojibake(text))
    return text.encode().translate(_LOWER, _NOT_ALPHANUMERIC).decode()


def plain_text(text: str) -> str:
    """`text` without markup, entities, TeX or control characters, single-spaced."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text)
    if "<" in text:
        text = _TAG.sub(lambda tag: " " if tag["block"] else "", _ANNOTATION.sub("", text))
    if ("\\" in text or "$" in text or "{" in text) and _TEX.search(text):
        text = latex_to_text(text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", _repair_mojibake(text)))
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(storable(text).split())


def storable(text: str) -> str:
    """`text` without control characters and lone surrogates; tabs and line ends stay."""
    return text if text.isprintable() else _BREAKS.sub(" ", _UNSTORABLE.sub("", text))


class _Folds(dict[int, str]):
    """A table for `str.translate` that works out each character when first met."""

    def __missing__(self, code: int) -> str:
        letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        self[code] = folded = "".join(
            _SPELLINGS.get(c, c if c.isalnum() and ord(c) not in _MODIFIERS else "")
            for c in letters
        )
        return folded


# "Java™" is cited as "Java", not "JavaTM".
_FOLDS = _Folds({ord("™"): "", ord("℠"): ""})


def _fold_run(run: re.Match[str]) -> str:
    return run[0].translate(_FOLDS)


def _repair_mojibake(text: str) -> str:
    return _decode_again(text) if _MOJIBAKE.search(text) else text


@lru_cache(maxsize=1 << 12)
def _decode_again(text: str) -> str:
    """The parser and the matcher both ask, for the same text."""
    return fix_encoding(text)
