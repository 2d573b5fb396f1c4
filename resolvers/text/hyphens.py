"""Decide whether a hyphen that ends a line belongs to the word."""

import re
import string
from collections.abc import Iterable
from functools import cached_property

from resolvers.text.word_lists import read_word_list

# PDFium writes this for a hyphen that ends a line, and leaves the line break out.
LINE_END_HYPHEN = "\ufffe"

# The two halves of "state-of-the-|art" or "(Redesign-|ing),".
WORD_END = re.compile(r"[^\W\d_]*$")
WORD_START = re.compile(r"[^\W\d_]*")
LONGEST_WORD = 40
PUNCTUATION = dict.fromkeys(map(ord, string.punctuation.replace("-", "") + "“”‘’"), " ")

OPENERS = frozenset(read_word_list("compound_openers"))
CLOSERS = frozenset(read_word_list("compound_closers"))
PREFIXES = frozenset(read_word_list("closed_prefixes"))
# Endings that make one word with an opener: "high-er", "hard-ware", "semi-nar", "time-stamp".
CLOSED_ENDING = re.compile(
    r"(?:ings?|ers?|ed|es|est|ness|less|ly|ments?|it(?:y|ies)|i[sz](?:ation|ing|ed?|m)|istic|ful|al"
    r"|nars?|conduct\w+|lights?|lines?|outs?|ways?|stamps?|tables?|particles?|normal|definite)$"
)
SMALL_WORDS = frozenset({"of", "the", "to", "and", "in", "on", "by", "as", "per", "for", "end"})
# After these, a hyphen and its space are meant: "pre- and post-processing".
CONJUNCTIONS = frozenset({"and", "or", "to", "und", "oder", "vs", "vs."})


class Vocabulary:
    """The paper's own words, which are the best evidence of how it spells a compound."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = texts

    @cached_property
    def _words(self) -> frozenset[str]:
        # A broken word is evidence for neither spelling. ASCII is far quicker to translate.
        text = " ".join(self._texts).replace(LINE_END_HYPHEN, "--").lower()
        text = text.encode("ascii", "replace").decode()
        return frozenset(text.translate(PUNCTUATION).split())

    def join(self, before: str, after: str) -> str | None:
        """The word that a line ending in `before`, with its hyphen, and `after` make, if any."""
        if after in CONJUNCTIONS or not before.strip("-‐"):
            return None
        return (before if self.keeps_hyphen(before[:-1], after) else before[:-1]) + after

    def keeps_hyphen(self, before: str, after: str) -> bool:
        """`before` and `after` are the tokens on either side of the hyphen."""
        head = WORD_END.findall(before[-LONGEST_WORD:])[0]
        tail = WORD_START.findall(after)[0]
        if len(head) < 2 or len(tail) < 2:
            return True
        is_closed = (head + tail).lower() in self._words
        if is_closed != (f"{head}-{tail}".lower() in self._words):
            return not is_closed
        known = [half for half in (head, tail) if len(half) > 2 and half.lower() in self._words]
        if head.isupper() and tail.isupper():
            # "HLT-NAACL", or a name in small capitals.
            return bool(known)
        if tail[0].isupper() or head.isupper():
            return True
        # TeX breaks a word that has a hyphen nowhere but at a hyphen.
        if before.removesuffix(head).endswith("-"):
            return len(head) > 3 or head.lower() in SMALL_WORDS
        if after.removeprefix(tail).startswith("-") and tail in SMALL_WORDS:
            return True
        are_words = len(known) == 2 and min(len(head), len(tail)) > 4
        return _is_compound(head.lower(), tail, are_words)


_NO_VOCABULARY = Vocabulary(())


def rejoin_words(text: str) -> str:
    """Mends text whose lines are already joined by spaces.

    "Redesign- ing" loses its hyphen, and "large- scale" only its space.
    """
    if "- " not in text and "‐ " not in text:
        return text
    words: list[str] = []
    for word in text.split(" "):
        before = words[-1] if words else ""
        is_broken = before.endswith(("-", "‐")) and before[-2:-1].isalpha() and word[:1].isalnum()
        if is_broken and (joined := _NO_VOCABULARY.join(before, word)):
            words[-1] = joined
        else:
            words.append(word)
    return " ".join(words)


def _is_compound(head: str, tail: str, are_words: bool) -> bool:
    if head in PREFIXES or CLOSED_ENDING.match(tail):
        return False
    return are_words or head in OPENERS or tail in CLOSERS
