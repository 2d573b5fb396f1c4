"""Text seen as words and clauses, in the same letters that `squeeze` leaves."""

import re
import unicodedata

from resolvers.normalise import NON_ASCII, squeeze
from resolvers.text.word_lists import read_word_list

_MARKS = b',.;:?!"()[]'
_SEPARATORS = bytes(code for code in range(128) if not chr(code).isalnum())
_TO_SPACE = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
_LINES_TO_SPACE = _TO_SPACE[:10] + b"\n" + _TO_SPACE[11:]
_TO_STOP = bytes.maketrans(_MARKS, b"." * len(_MARKS))
_NOT_MARKS = bytes(code for code in _SEPARATORS if code not in _MARKS)

STOP_WORDS = frozenset(read_word_list("stop_words"))


class _Folds(dict[int, str]):
    """A table for `str.translate` that keeps punctuation as its nearest ASCII mark."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        mark = {"Zs": " ", "Pd": "-", "Po": ",", "Ps": "(", "Pe": ")", "Pi": '"', "Pf": '"'}
        self[code] = squeeze(character) or mark.get(unicodedata.category(character), "")
        return self[code]


_FOLDS = _Folds({ord("’"): "'", ord("−"): "-", ord("："): ":", ord("—"): " - "})


def fold(text: str) -> str:
    """Lower case and without accents, with its spaces and punctuation."""
    if not text.isascii():
        text = NON_ASCII.sub(_fold_run, text)
    return text.lower()


def words_of(folded: str) -> list[str]:
    return folded.encode().translate(_TO_SPACE).decode().split()


def words_by_line(folded: str) -> list[list[str]]:
    lines = folded.encode().translate(_LINES_TO_SPACE).decode().split("\n")
    return list(map(str.split, lines))


def clauses_of(folded: str) -> list[str]:
    """The squeezed text between punctuation marks; some pieces are empty."""
    return folded.replace(" - ", ".").encode().translate(_TO_STOP, _NOT_MARKS).decode().split(".")


def _fold_run(run: re.Match[str]) -> str:
    return run[0].translate(_FOLDS)
