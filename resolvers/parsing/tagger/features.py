"""What the model sees of a reference. Changing anything here calls for training it again."""

import re
import string
from bisect import bisect_left
from functools import lru_cache

from resolvers.parsing.identifiers.masking import GAP
from resolvers.parsing.tagger.layout import BREAK, WORD, Layout, Phrase, mix_of
from resolvers.parsing.tagger.model import Features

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


def start_features(layout: Layout, start: int) -> Features:
    """For the question whether the field after the authors starts at `start`."""
    authors, shape = layout.authors, layout.shape
    first = layout.phrase(start)
    second = layout.phrase(first.next)
    place = _place(layout, start)
    before = _outline(shape[max(0, start - 7) : start])
    size, venue = first.mix.size, first.mix.venue
    opening = _outline(shape[start : start + 14])
    listed = f"{place} {layout.style} {authors.closed}{authors.dated}"
    has_quote_ahead = "`" in shape[start : start + _PEEK]
    skipped = layout.phrase(authors.end) if start > authors.end else first
    previous = WORD.findall(shape[max(0, start - 14) : start].lower()) or [""]
    return {
        "place": place,
        "author_list": listed,
        "author_list_and_count": f"{listed} {min(len(authors.spans), 3)}",
        "author_form_and_mark_before": f"{place} {layout.style} {before[-2:]}",
        "skipped_phrase": f"{place[:4]} {skipped.mix.title}{skipped.mix.name} {skipped.mark[0]}",
        "last_author_word_kinds": f"{place[:4]} {layout.style} {_last_name_kinds(layout)}",
        "outline_before": before[-3:],
        "long_outline_before": before[-5:],
        "word_before": previous[-1],
        "word_kind_before": f"{layout.lexicon.get(previous[-1])} {place}",
        "opening_outline": opening[:3],
        "long_opening_outline": opening[:6],
        "first_word": first.first_word,
        "first_word_kinds": first.kinds[:3],
        "last_word_kinds_and_mark": f"{first.kinds[-2:]} {first.mark}",
        "size_and_venue_share": f"{size}{venue}",
        "size_and_place": f"{size} {place}",
        "size_and_mark": f"{size} {first.mark}",
        "name_share_and_size": f"{first.mix.name}{size}",
        "sizes_of_two_phrases": f"{size}{second.mix.size}{second.mix.venue}",
        "mark_and_next_word_kinds": f"{first.mark} {second.kinds[:2]}",
        "next_word": second.first_word,
        "quotes": f"{_opening_quote(shape, start)} {has_quote_ahead} {place[0]}",
        "text_left": f"{min((len(shape) - start) // 15, 8)} {place[0]}",
    }


def end_features(layout: Layout, start: int, last: Phrase, count: int) -> Features:
    """For the question whether the title from `start` ends with `last`, its `count`th phrase."""
    shape, mark = layout.shape, last.mark
    after = layout.phrase(last.next)
    beyond = layout.phrase(after.next)
    so_far = shape[start : last.end]
    opener = shape[max(0, start - 3) : start].replace(" ", "")[-1:]
    opener = "a" if opener.isalnum() else opener
    quote = _opening_quote(shape, start)
    size, venue = after.mix.size, after.mix.venue
    opening = _outline(shape[last.next : last.next + 14])
    word = after.first_word
    head = mark[0]
    length = min(len(so_far) // 12, 7)
    return {
        "mark": mark,
        "mark_and_mark_before_title": f"{mark} {opener} {layout.authors.dated}",
        "mark_and_author_form": f"{head} {layout.style}",
        "open_quote": f"{quote} {mark} {so_far.count('`') > so_far.count(chr(34))}",
        "quote_closes_later": f"{quote} {_closes_later(shape, last.next)} {_has_quote(mark)}",
        "open_bracket": f"{so_far.count('(') > so_far.count(')')}",
        "phrase_count": f"{head} {min(count, 4)}",
        "title_length": f"{head} {length}",
        "last_phrase_mix": f"{head} {last.mix.size}{last.mix.venue}",
        "last_word": f"{last.last_word} {head}",
        "closing_outline": f"{_outline(shape[max(start, last.end - 5) : last.end])[-3:]} {head}",
        "next_word": word,
        "next_word_and_mark": f"{word} {head} {opening[:1]}",
        "next_phrase_last_word": after.last_word,
        "next_outline": f"{head} {opening[:2]}",
        "long_next_outline": opening[:6],
        "next_word_kinds": after.kinds[:3],
        "next_word_kind_and_marks": f"{head} {after.kinds[:1]} {after.mark}",
        "next_size_and_venue_share": f"{head} {size}{venue}",
        "next_venue_and_title_shares": f"{venue} {after.mix.title}",
        "letter_cases": f"{head} {_case(so_far)}{_case(shape[last.next : after.end])}",
        "next_outline_and_title_share": f"{head} {opening[:1]} {after.mix.title} {after.mark[0]}",
        "marks_around": f"{opener} {head} {after.mark[0]} {min(count, 2)}",
        "shares_of_next_two": f"{head} {beyond.mix.venue} {after.mix.title} {beyond.mark[0]}",
        "digits_around": f"{last.kinds[-1:] == '0'}{after.kinds[:1] == '0'} {last.kinds[-2:]}",
        "next_marks": f"{head} {after.mark} {beyond.kinds[:1]}",
        "mix_after_next": f"{head} {venue} {beyond.mix.size}{beyond.mix.venue}",
        "word_after_next": beyond.first_word,
        "text_left": f"{head} {min((len(shape) - after.end) // 12, 6)}",
    }


def title_features(layout: Layout, start: int, phrases: list[Phrase]) -> Features:
    """For the question whether `phrases` are a title at all, and not a venue or a note."""
    last, shape = phrases[-1], layout.shape
    kinds = "".join([phrase.kinds for phrase in phrases])
    size, venue, title, name = mix_of(kinds)
    after = layout.phrase(last.next)
    before = _outline(shape[max(0, start - 5) : start])[-3:]
    lower_case_words = sum(map(str.islower, shape[start : last.end].split()))
    place = f"{_place(layout, start)} {layout.style} {layout.authors.dated}"
    return {
        "size_and_venue_share": f"{size}{venue}",
        "size_and_title_share": f"{size}{title}",
        "size_and_name_share": f"{size}{name}",
        "size_and_numbers": f"{size} {min(kinds.count('0'), 3)}",
        "first_word_kinds": kinds[:4],
        "last_word_kinds": kinds[-2:],
        "first_word": phrases[0].first_word,
        "last_word": last.last_word,
        "letter_case": f"{_case(shape[start : last.end])}{size}",
        "opening_outline": _outline(shape[start : start + 12])[:5],
        "marks_around": f"{before} {last.mark}",
        "place_and_author_form": f"{place} {before[-2:]}",
        "opening_quote": _opening_quote(shape, start),
        "has_identifier": f"{GAP in shape} {layout.style} {size}",
        "lower_case_words": f"{min(lower_case_words, 6)} {venue}",
        "marks_and_date": f"{before[-2:]} {layout.authors.dated}{last.mark[0]}",
        "next_venue_share": f"{last.mark[0]} {after.mix.venue} {after.kinds[:1] == '0'}{size}",
        "publisher_venue_or_number": f"{'P' in after.kinds}{'V' in kinds}{'0' in after.kinds}",
        "outline_after": _outline(shape[last.end : last.end + 14])[:7],
        "mark_and_next_word_kinds": f"{last.mark} {after.kinds[:2]}",
        "next_word": after.first_word,
        "phrase_count": f"{min(len(phrases), 4)} {phrases[0].mark} {phrases[0].mix.size}",
        "text_left": f"{min((len(shape) - last.end) // 8, 6)}",
    }


def year_features(layout: Layout, years: list[int], index: int, title: tuple[int, int]) -> Features:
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
    return {
        "zone_and_rank": f"{zone} {rank}",
        "follows_authors": f"{at < layout.authors.end}{layout.authors.dated}",
        "decade": year[:3],
        "latest_or_earliest": f"{year == max(others)}{year == min(others)}",
        "marks_around": f"{before[-1:]} {after[:1]}",
        "long_marks_around": f"{before[-2:]} {after[:2]}",
        "marks_and_rank": f"{before[-1:]} {after[:1]} {rank}",
        "outline_before": before[-4:],
        "outline_after": after[:4],
        "word_before": words[-1],
        "second_word_before": words[-2],
        "word_after": following[0] if following else "",
        "is_day_of_visit": f"{_is_visit(words)}",
    }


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
