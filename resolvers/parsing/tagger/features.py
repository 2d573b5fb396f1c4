"""What the model sees of a reference. Changing anything here calls for training it again."""

import re
import string
from bisect import bisect_left
from functools import lru_cache

from resolvers.parsing.identifiers.masking import GAP
from resolvers.parsing.tagger.layout import BREAK, WORD, Layout, Phrase, mix_of

# A run of one kind of character.
_REPEATS = re.compile(r"(?<=a)a+|(?<=~)~+|(?<=AA)A+|(?<=0000)0+")
_KINDS = bytes.maketrans(
    (string.ascii_uppercase + string.ascii_lowercase + string.digits).encode(),
    b"A" * 26 + b"a" * 26 + b"0" * 10,
)
_PEEK = 90
_VISIT_WORDS = frozenset(
    {"accessed", "retrieved", "visited", "viewed", "cited", "consulte", "acesso"}
)


def start_features(layout: Layout, start: int) -> list[str]:
    authors, shape = layout.authors, layout.shape
    first = layout.phrase(start)
    second = layout.phrase(first.next)
    place = _place(layout, start)
    before = _outline(shape[max(0, start - 7) : start])
    size, venue = first.mix.size, first.mix.venue
    opening = _outline(shape[start : start + 14])
    listed = f"{place} {layout.style} {authors.closed}{authors.dated}"
    skipped = layout.phrase(authors.end) if start > authors.end else first
    previous = WORD.findall(shape[max(0, start - 14) : start].lower()) or [""]
    return [
        f"p {place}",
        f"l {listed}",
        f"ln {listed} {min(len(authors.spans), 3)}",
        f"lb {place} {layout.style} {before[-2:]}",
        f"sk {place[:4]} {skipped.mix.title}{skipped.mix.name} {skipped.mark[0]}",
        f"a {place[:4]} {layout.style} {_last_name_kinds(layout)}",
        f"b {before[-3:]}",
        f"B {before[-5:]}",
        f"pw {previous[-1]}",
        f"pk {layout.lexicon.get(previous[-1])} {place}",
        f"o {opening[:3]}",
        f"O {opening[:6]}",
        f"w {first.first_word}",
        f"k {first.kinds[:3]}",
        f"K {first.kinds[-2:]} {first.mark}",
        f"sv {size}{venue}",
        f"sp {size} {place}",
        f"sm {size} {first.mark}",
        f"nm {first.mix.name}{size}",
        f"n {size}{second.mix.size}{second.mix.venue}",
        f"nk {first.mark} {second.kinds[:2]}",
        f"nw {second.first_word}",
        f"q {_opening_quote(shape, start)} {'`' in shape[start : start + _PEEK]} {place[0]}",
        f"r {min((len(shape) - start) // 15, 8)} {place[0]}",
    ]


def end_features(layout: Layout, start: int, last: Phrase, count: int) -> list[str]:
    """For the question whether the title from `start` ends with `last`, its `count`th phrase."""
    shape, mark = layout.shape, last.mark
    after = layout.phrase(last.next)
    beyond = layout.phrase(after.next)
    so_far = shape[start : last.end]
    opener = shape[max(0, start - 3) : start].replace(" ", "")[-1:]
    quote = _opening_quote(shape, start)
    size, venue = after.mix.size, after.mix.venue
    opening = _outline(shape[last.next : last.next + 14])
    word = after.first_word
    head = mark[0]
    length = min(len(so_far) // 12, 7)
    return [
        f"m {mark}",
        f"mo {mark} {opener if not opener.isalnum() else 'a'} {layout.authors.dated}",
        f"mf {head} {layout.style}",
        f"q {quote} {mark} {so_far.count('`') > so_far.count(chr(34))}",
        f"Q {quote} {_closes_later(shape, last.next)} {_has_quote(mark)}",
        f"br {so_far.count('(') > so_far.count(')')}",
        f"c {head} {min(count, 4)}",
        f"len {head} {length}",
        f"ls {head} {last.mix.size}{last.mix.venue}",
        f"lw {last.last_word} {head}",
        f"lo {_outline(shape[max(start, last.end - 5) : last.end])[-3:]} {head}",
        f"w {word}",
        f"wm {word} {head} {opening[:1]}",
        f"W {after.last_word}",
        f"o {head} {opening[:2]}",
        f"O {opening[:6]}",
        f"k {after.kinds[:3]}",
        f"km {head} {after.kinds[:1]} {after.mark}",
        f"sv {head} {size}{venue}",
        f"v {venue} {after.mix.title}",
        f"case {head} {_case(so_far)}{_case(shape[last.next : after.end])}",
        f"ot {head} {opening[:1]} {after.mix.title} {after.mark[0]}",
        f"oa {opener if not opener.isalnum() else 'a'} {head} {after.mark[0]} {min(count, 2)}",
        f"ov {head} {beyond.mix.venue} {after.mix.title} {beyond.mark[0]}",
        f"d {last.kinds[-1:] == '0'}{after.kinds[:1] == '0'} {last.kinds[-2:]}",
        f"am {head} {after.mark} {beyond.kinds[:1]}",
        f"bv {head} {venue} {beyond.mix.size}{beyond.mix.venue}",
        f"bw {beyond.first_word}",
        f"r {head} {min((len(shape) - after.end) // 12, 6)}",
    ]


def title_features(layout: Layout, start: int, phrases: list[Phrase]) -> list[str]:
    """For the question whether `phrases` are a title at all, and not a venue or a note."""
    last, shape = phrases[-1], layout.shape
    kinds = "".join([phrase.kinds for phrase in phrases])
    size, venue, title, name = mix_of(kinds)
    after = layout.phrase(last.next)
    before = _outline(shape[max(0, start - 5) : start])[-3:]
    return [
        f"sv {size}{venue}",
        f"st {size}{title}",
        f"sn {size}{name}",
        f"sd {size} {min(kinds.count('0'), 3)}",
        f"k {kinds[:4]}",
        f"K {kinds[-2:]}",
        f"w {phrases[0].first_word}",
        f"W {last.last_word}",
        f"c {_case(shape[start : last.end])}{size}",
        f"o {_outline(shape[start : start + 12])[:5]}",
        f"b {before} {last.mark}",
        f"f {_place(layout, start)} {layout.style} {layout.authors.dated} {before[-2:]}",
        f"q {_opening_quote(shape, start)}",
        f"u {GAP in shape} {layout.style} {size}",
        f"lc {min(sum(map(str.islower, shape[start : last.end].split())), 6)} {venue}",
        f"g {before[-2:]} {layout.authors.dated}{last.mark[0]}",
        f"av {last.mark[0]} {after.mix.venue} {after.kinds[:1] == '0'}{size}",
        f"ap {'P' in after.kinds}{'V' in kinds}{'0' in after.kinds}",
        f"ao {_outline(shape[last.end : last.end + 14])[:7]}",
        f"a {last.mark} {after.kinds[:2]}",
        f"aw {after.first_word}",
        f"p {min(len(phrases), 4)} {phrases[0].mark} {phrases[0].mix.size}",
        f"r {min((len(shape) - last.end) // 8, 6)}",
    ]


def year_features(
    layout: Layout, years: list[int], index: int, title: tuple[int, int]
) -> list[str]:
    """For the question whether `years[index]` is where the date of publication stands."""
    shape, at = layout.shape, years[index]
    year = shape[at : at + 4]
    before = _outline(shape[max(0, at - 8) : at])
    after = _outline(shape[at + 4 : at + 12]) + "$"
    words = ["", "", *WORD.findall(shape[max(0, at - 32) : at].lower())]
    following = WORD.search(shape[at + 4 : at + 20].lower())
    zone = "before" if at < title[0] else "inside" if at < title[1] else "after"
    rank = f"{min(index, 2)}{min(len(years) - index - 1, 2)}"
    others = {shape[other : other + 4] for other in years[max(0, index - 4) : index + 5]}
    return [
        f"z {zone} {rank}",
        f"d {at < layout.authors.end}{layout.authors.dated}",
        f"y {year[:3]}",
        f"x {year == max(others)}{year == min(others)}",
        f"b {before[-1:]} {after[:1]}",
        f"bb {before[-2:]} {after[:2]}",
        f"br {before[-1:]} {after[:1]} {rank}",
        f"B {before[-4:]}",
        f"A {after[:4]}",
        f"w {words[-1]}",
        f"W {words[-2]}",
        f"n {following[0] if following else ''}",
        f"v {_is_visit(words)}",
    ]


def _last_name_kinds(layout: Layout) -> str:
    spans = layout.authors.spans
    words = WORD.findall(layout.shape[slice(*spans[-1])].lower()) if spans else []
    return "".join([layout.lexicon.get(word, "?") for word in words[-3:] if len(word) > 1])


def _place(layout: Layout, start: int) -> str:
    """Where `start` lies in relation to the author list."""
    authors = layout.authors
    if start == layout.inside_quotes(authors.end):
        return "end"
    if start > authors.end:
        breaks = BREAK.findall(layout.shape, authors.end, start)
        skipped = layout.phrase(authors.end)
        return f"past{min(len(breaks), 3)}{min(len(skipped.kinds) // 2, 3)}"
    if start == 0:
        return "zero"
    return f"name{min(len(authors.spans) - bisect_left(authors.spans, (start, 0)), 3)}"


def _outline(text: str) -> str:
    """Turns "Phys. Rev. 12" into "Aa. Aa. 00"."""
    return _without_repeats(text.encode().translate(_KINDS))


@lru_cache(maxsize=1 << 15)
def _without_repeats(kinds: bytes) -> str:
    return _REPEATS.sub("", kinds.decode())


def _case(text: str) -> str:
    if text.isupper():
        return "U"
    words = [word for word in text.split()[1:8] if len(word) > 3]
    if not words:
        return "-"
    return "l" if any(map(str.islower, words)) else "C"


def _opening_quote(shape: str, start: int) -> str:
    mark = shape[max(0, start - 2) : start].rstrip()[-1:]
    return mark if mark in "`\"'" else ""


def _has_quote(mark: str) -> bool:
    return '"' in mark or "'" in mark or "`" in mark


def _closes_later(shape: str, position: int) -> bool:
    ahead = shape[position : position + 2 * _PEEK]
    return '"' in ahead.partition("`")[0] or "'," in ahead or ",'" in ahead or "'." in ahead


def _is_visit(words: list[str]) -> bool:
    return not _VISIT_WORDS.isdisjoint(words[-5:])
