"""Chooses the title and the year among the places that a `Layout` offers."""

import re
from collections.abc import Iterator

from resolvers.parsing.authors.name_forms import Form
from resolvers.parsing.identifiers.masking import GAP
from resolvers.parsing.tagger.features import (
    end_features,
    start_features,
    title_features,
    year_features,
)
from resolvers.parsing.tagger.layout import Layout, Phrase
from resolvers.parsing.tagger.model import Model

# Pages, which no title reaches: "373:241-272", "203-231", "page 346"; not "1905-1920".
_LOCATOR = re.compile(r"[0-9]:[0-9]+-|(?<![\w-])[0-9]{1,3} ?-+ ?[0-9]{2,3}$|\bpages? [0-9]")
# Marks that styles put after a title and nowhere else: " // Journal", "[J]", "[Internet]".
_CERTAIN_END = re.compile(r"[ .?]*(?://|\[ ?(?:[AJMCDRajc]|EB/OL|Internet|Online|Data set) ?\])")
# A short title with only a year or arXiv after it: "Mistral 7b, 2023.", "Phi-4 (2024). arXiv".
_BARE_ENDING = re.compile(
    r"(?:,? \(?20[0-9]{2}[a-z]?\)?(?:\.?$|\. (?:URL|\x01))|(?: \(20[0-9]{2}\))?\. (?:ar|Ar)[Xx]iv)"
)
# A model's report, whose last words would otherwise be a venue: "GPT-4 technical report".
_NAMED_REPORT = re.compile(
    r"[A-Z][\w.-]{1,30}(?: [\w.-]{1,12})? [Tt]echnical [Rr]eport(?=[.,] |\.?$)"
)
_TITLE_THRESHOLD = 0.35
_YEAR_THRESHOLD = 0.25
_QUOTE_ENDS = ('"', '?"', '!"')
MAX_PHRASES = 14
# A reference with more years than this has them in its title or in a list of other works.
MAX_YEARS = 12


def choose_title(layout: Layout, model: Model) -> tuple[int, int] | None:
    """Where the title starts and ends, if there is one."""
    if layout.is_sentence_start() and (
        report := _NAMED_REPORT.match(layout.shape, layout.authors.end)
    ):
        return report.span()
    best, best_chance = None, _TITLE_THRESHOLD
    for start, start_chance, left in weighed_starts(layout, model):
        if start_chance > best_chance:
            phrases = choose_phrases(layout, model, start)
            chance = start_chance * _title_chance(layout, model, start, phrases)
            if chance > best_chance:
                best, best_chance = (start, phrases[-1].end), chance
        if left < best_chance:
            break
    return best


def _title_chance(layout: Layout, model: Model, start: int, phrases: list[Phrase]) -> float:
    kinds = phrases[0].kinds
    if "V" not in kinds and (kinds.count("T") > 2 or _has_no_venue(layout, start, phrases[-1].end)):
        return 1.0
    return model.title.chance(title_features(layout, start, phrases))


def _has_no_venue(layout: Layout, start: int, end: int) -> bool:
    """Between the authors and an address or a bare year stands a title, however strange."""
    if start != layout.authors.end or not layout.is_sentence_start():
        return False
    spelt_out = layout.authors.form in (Form.GIVEN_FIRST, Form.ORGANISATION)
    if spelt_out and GAP in layout.shape[start + 1 :]:
        return True
    return (spelt_out or layout.authors.closed) and bool(_BARE_ENDING.match(layout.shape, end))


def weighed_starts(layout: Layout, model: Model) -> Iterator[tuple[int, float, float]]:
    """Each place, the chance that the field after the authors starts there, and the chance left."""
    if layout.authors.is_plain and layout.authors.closed and layout.is_sentence_start():
        yield layout.authors.end, 1.0, 0.0
        return
    left = 1.0
    for start in layout.starts():
        chance = left * model.start.chance(start_features(layout, start))
        left -= chance
        yield start, chance, left


def choose_phrases(layout: Layout, model: Model, start: int) -> list[Phrase]:
    """The likeliest run of phrases, given for each the chance that the title stops there."""
    phrases: list[Phrase] = []
    position, going_on, best, best_chance = start, 1.0, 1, 0.0
    while going_on > best_chance and position < len(layout.shape) and len(phrases) < MAX_PHRASES:
        phrase = layout.phrase(position)
        if phrases and "0" in phrase.kinds and _LOCATOR.search(layout.shape, position, phrase.end):
            break
        phrases.append(phrase)
        stops = 1.0
        if phrase.mark.startswith(_QUOTE_ENDS) and layout.has_subtitle_at(phrase.end):
            stops = 0.0
        elif not _CERTAIN_END.match(layout.shape, phrase.end):
            stops = model.end.chance(end_features(layout, start, phrase, len(phrases)))
        if going_on * stops > best_chance:
            best, best_chance = len(phrases), going_on * stops
        position, going_on = phrase.next, going_on * (1 - stops)
    return phrases[:best]


def choose_year(
    layout: Layout, model: Model, years: list[int], title: tuple[int, int] | None
) -> int | None:
    """Of the years that stand at these positions, the date of publication, if any is."""
    years = years[:MAX_YEARS]
    best, best_chance = None, _YEAR_THRESHOLD
    for index, at in enumerate(years):
        chance = model.year.chance(year_features(layout, years, index, title or (0, 0)))
        if chance > best_chance:
            best, best_chance = int(layout.shape[at : at + 4]), chance
    return best
