"""Decide whether a hyphen that ends a line belongs to the word."""

import re
import string
from collections.abc import Iterable
from functools import cached_property

# PDFium writes this for a hyphen that ends a line, and leaves the line break out.
LINE_END_HYPHEN = "\ufffe"

# The two halves of "state-of-the-|art" or "(Redesign-|ing),".
WORD_END = re.compile(r"[^\W\d_]*$")
WORD_START = re.compile(r"[^\W\d_]*")
LONGEST_WORD = 40
PUNCTUATION = dict.fromkeys(map(ord, string.punctuation.replace("-", "") + "“”‘’"), " ")

# In scholarly titles these halves are written with a hyphen far more often than without.
OPENERS = frozenset(
    """
    self high real cross low large fine two semi vision zero long time open few single one human
    object energy retrieval fault domain task knowledge three four user privacy near cost memory
    event language audio physics structure learning black training decision image information
    multiple power finite higher first second third attention mixed network content protein full
    uncertainty transformer many computer rule diffusion query spatial resource quasi aspect
    hardware state software application shared closed feature error instruction next service whole
    flow geometry goal scale prompt fixed noise weakly location frequency edge machine component
    gradient cloud genome message source ontology instance communication small continuous phase
    delay floating question pattern cluster coarse motion matrix quality sample inference topic
    evidence grid constraint attribute discrete english brain risk speech density well side depth
    neural quantum type layer case performance entity target region double game pixel distance
    role policy sequence cache variable worst input heavy kernel client field safety sparse least
    temporal value compiler problem constant distributed load best global order fully system short
    """.split()  # noqa: SIM905
)
CLOSERS = frozenset(
    """
    based aware time level scale driven shot free guided dimensional oriented language agent
    efficient grained tuning training domain order specific augmented task resolution world centric
    temporal context preserving performance tolerant generated enhanced adaptive assisted resource
    like term rank memory chip constrained stage label state optimal channel sensitive theoretic
    power informed attention speed object identification independent dependent step objective loop
    invariant visual conditioned inspired cost fidelity aligned induced quality enabled making body
    throughput valued wide parallel policy hoc frequency model consistent energy generation centered
    aided party organizing image powered intensive user series symbolic directed only device range
    purpose varying design critical network case tuned local robust effective phase rich precision
    latency style controlled defined checking size sharing mediated demand knowledge semantic
    passing friendly weighted accelerated resistant optimized focused resilient related supervised
    physical agnostic source
    """.split()  # noqa: SIM905
)
# Prefixes that close up even before one of those: "dis-order", "inter-dependent".
PREFIXES = frozenset(
    """
    re un in de dis sub pre over under inter intra micro macro meta hyper super bio life run
    """.split()  # noqa: SIM905
)
# Endings that make one word with an opener: "high-er", "hard-ware", "semi-nar", "time-stamp".
CLOSED_ENDING = re.compile(
    r"(?:ings?|ers?|ed|es|est|ness|less|ly|ments?|it(?:y|ies)|i[sz](?:ation|ing|ed?|m)|istic|ful|al"
    r"|nars?|conduct\w+|lights?|lines?|outs?|ways?|stamps?|tables?|particles?|normal|definite)$"
)
SMALL_WORDS = frozenset({"of", "the", "to", "and", "in", "on", "by", "as", "per", "for", "end"})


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


def _is_compound(head: str, tail: str, are_words: bool) -> bool:
    if head in PREFIXES or CLOSED_ENDING.match(tail):
        return False
    return are_words or head in OPENERS or tail in CLOSERS
