"""Spell a line as it reads: accents on their letters, ligatures opened, spaces where gaps are."""

import re
import unicodedata
from dataclasses import dataclass

from producer.extraction.pdf.pages.page import Page, Run
from resolvers.text.hyphens import LINE_END_HYPHEN

ACCENTS = {
    "`": "\u0300", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "¯": "\u0304", "ˉ": "\u0304",
    "˘": "\u0306", "˙": "\u0307", "¨": "\u0308", "˚": "\u030a", "˝": "\u030b", "ˇ": "\u030c",
    "¸": "\u0327", "˛": "\u0328",
}  # fmt: skip
DOTLESS = {"ı": "i", "ȷ": "j"}
# Fonts without a Unicode table give TeX's own codes: 11 to 15 in OT1, 16 to 31 in T1.
SPELLINGS = str.maketrans({
    "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st",
    "\x0b": "ff", "\x0c": "fi", "\r": "fl", "\x0e": "ffi", "\x0f": "ffl",
    "\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl",
    "\x10": "“", "\x11": "”", "\x15": "–", "\x16": "—",
    LINE_END_HYPHEN: "-", "\u2010": "-", "\u2011": "-", "\xad": "-", "\t": " ", "\xa0": " ",
})  # fmt: skip
# "Trends ® in": the ring round the R has the code of "fl", in another font.
CIRCLE = re.compile(r"\r(?![a-z])")
# "Sch¨olkopf", or "Scholkopf and ¨ Smola": TeX prints the accent as a character of its own.
LOOSE_ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
# "Tpuv4:Anopticallyreconfigurable": a tight line, in which PDFium sees no spaces.
CRAMMED = re.compile(r"(?<![^ ])[^ /]{22}|[a-z][,;][A-Za-z]|[a-z]{2}[.:][A-Z][a-z]")
# "A MIT, N.", "S m i t h": small capitals or letter-spacing, in which PDFium sees too many.
SCATTERED = re.compile(r"\b[A-Z] [A-Z]{2}|(?<![^ ])\w \w \w ")
# "10.1162/tacl a 00276": each space may be an underscore that is drawn, not written.
SPLIT_PATH = re.compile(r"/[^ /]*\w \w")
# Control characters, private-use glyphs, invisible spaces and halves of a surrogate pair.
UNPRINTABLE = re.compile(
    "[\0-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\ud800-\uf8ff\ufeff\ufffd-\uffff]"
)
# The narrowest word space of a justified line, and the widest kern, as shares of the font size.
NARROWEST_SPACE = 0.105
WIDEST_KERN = 0.09


@dataclass(slots=True)
class Glyph:
    text: str
    index: int
    left: float
    right: float
    # PDFium put a space before it.
    is_spaced: bool


def spell(page: Page, runs: list[Run], size: float) -> str:
    """The text of runs that lie in one row. Only a doubtful row is measured glyph by glyph."""
    text = _join_runs(page, runs, size)
    underscores = _drawn_underscores(page, runs) if SPLIT_PATH.search(text) else []
    if underscores or LOOSE_ACCENT.search(text) or CRAMMED.search(text) or SCATTERED.search(text):
        glyphs = _place_accents(page, _glyphs(page, runs))
        for underscore in underscores:
            _insert(glyphs, underscore)
        text = _space(glyphs, size)
    return text if text.isascii() and text.isprintable() else clean(text)


def clean(text: str) -> str:
    """`text` with its ligatures opened, and without what cannot be printed or stored."""
    paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    printable = UNPRINTABLE.sub("", CIRCLE.sub("", paired).translate(SPELLINGS))
    return unicodedata.normalize("NFC", printable).strip()


def _join_runs(page: Page, runs: list[Run], size: float) -> str:
    parts: list[str] = []
    previous_end = 0
    for start, end in runs:
        if parts and page.span(start)[0] - page.span(previous_end - 1)[1] > 0.15 * size:
            parts.append(" ")
        parts.append(page.characters[start:end])
        previous_end = end
    return "".join(parts)


def _glyphs(page: Page, runs: list[Run]) -> list[Glyph]:
    text, span = page.characters, page.span
    return [
        Glyph(text[index], index, *span(index), text[index - 1] == " ")
        for start, end in runs
        for index in range(start, end)
        if text[index] != " "
    ]


def _drawn_underscores(page: Page, runs: list[Run]) -> list[Glyph]:
    (left, baseline), right = page.origin(runs[0][0]), page.ink(runs[-1][1] - 1).right
    return [
        Glyph("_", -1, rule.left, rule.right, is_spaced=False)
        for rule in page.short_rules
        if abs(rule.bottom - baseline) < 0.8 and left < rule.left < right
    ]


def _insert(glyphs: list[Glyph], new: Glyph) -> None:
    glyphs.insert(sum(glyph.left < new.left for glyph in glyphs), new)


def _place_accents(page: Page, glyphs: list[Glyph]) -> list[Glyph]:
    """An accent may come anywhere in its row's text, so its letter is found by position."""
    kept = [glyph for glyph in glyphs if glyph.text not in ACCENTS]
    for accent in (glyph for glyph in glyphs if glyph.text in ACCENTS):
        box = page.ink(accent.index)
        middle = (box.left + box.right) / 2
        under = [g for g in kept if g.left <= middle <= g.right and g.text[0].isalpha()]
        if under:
            letter = min(under, key=lambda glyph: abs(glyph.left + glyph.right - 2 * middle))
            letter.text = DOTLESS.get(letter.text, letter.text) + ACCENTS[accent.text]
        else:
            _insert(kept, accent)
    return kept


def _space(glyphs: list[Glyph], size: float) -> str:
    """The glyphs as text, with a space at each gap that is wide enough to be one."""
    parts: list[str] = []
    for before, glyph in zip([None, *glyphs], glyphs, strict=False):
        if before:
            gap = (glyph.left - before.right) / size
            if gap > NARROWEST_SPACE or (glyph.is_spaced and _may_be_space(before, glyph, gap)):
                parts.append(" ")
        parts.append(glyph.text)
    return "".join(parts)


def _may_be_space(before: Glyph, glyph: Glyph, gap: float) -> bool:
    """An italic "f" overhangs the space beside it."""
    return glyph.index == before.index + 2 and (
        gap > WIDEST_KERN or "f" in (before.text, glyph.text)
    )
