"""Compare what the PDF reader gives with what a paper was typeset from."""

import json
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz, process

from benchmarks.typeset.works import Work
from producer.errors import InputError
from producer.extraction.formats import extract_references
from producer.extraction.pdf import read_pdf
from resolvers.model.reference import Reference
from resolvers.normalise import squeeze

MIN_WHOLE_RATIO = 90
# A list whose own F1 is below this is wrong.
MIN_LIST_F1 = 0.9


class Pair(NamedTuple):
    position: int
    ratio: float


def pair_up(wanted: list[str], found: list[str], in_part: bool = False) -> list[Pair | None]:
    """For each wanted text, the found one most like it, if any is close. None is used twice."""
    left = dict(enumerate(map(squeeze, found)))
    scorer = fuzz.partial_ratio if in_part else fuzz.ratio
    pairs: list[Pair | None] = []
    for text in wanted:
        best = process.extractOne(squeeze(text), left, scorer=scorer, score_cutoff=MIN_WHOLE_RATIO)
        pairs.append(Pair(best[2], best[1]) if best else None)
        if best:
            del left[best[2]]
    return pairs


def score(folder: Path, show_misses: bool) -> Counter[str]:
    """An entry is whole if it is like the text as set, or, under biblatex, holds its title."""
    truth = json.loads((folder / "truth.json").read_text())
    refusal = ""
    try:
        found = read_pdf((folder / "paper.pdf").read_bytes())
    except InputError as error:
        found, refusal = [], str(error)
    is_biblatex = (folder / "paper.bcf").exists()
    if "references" in truth:
        wanted = [reference["text"] for reference in truth["references"]]
    else:
        wanted = [w["title"] for w in truth["works"]] if is_biblatex else _bbl_texts(folder)
    texts = [reference.raw for reference in found]
    pairs = pair_up(wanted, texts, in_part=is_biblatex)
    whole = [pair for pair in pairs if pair]
    tally = Counter(papers=1, exact=int(len(found) == len(wanted)), wanted=len(wanted))
    tally.update(whole=len(whole), to_the_letter=sum(pair.ratio == 100 for pair in whole))
    misses = [
        f"wanted {text}\n     got {pair and texts[pair.position]}"
        for text, pair in zip(wanted, pairs, strict=True)
        if not pair or pair.ratio < 100
    ]
    extra = set(range(len(texts))) - {pair.position for pair in whole}
    misses += [f"extra {texts[index][:300]}" for index in sorted(extra)]
    misses += _score_titles(truth["works"], found, tally)
    is_wrong = 2 * len(whole) < MIN_LIST_F1 * (len(wanted) + len(found))
    tally.update(given=len(found), refused=not found, silently_wrong=bool(found) and is_wrong)
    if show_misses and misses:
        print(folder.name, *truth["features"], f"{len(found)} of {len(wanted)}")
        print("".join(f"  {miss}\n" for miss in ([refusal] if refusal else misses)), end="")
    return tally


def _bbl_texts(folder: Path) -> list[str]:
    lists = [extract_references(path.read_bytes(), path.name) for path in folder.glob("*.bbl")]
    return [reference.raw for found in lists for reference in found.references]


def _score_titles(works: list[Work], found: list[Reference], tally: Counter[str]) -> list[str]:
    """Of the titles that were printed: how many are spelt right, and how many are parsed."""
    misses, letters = [], [squeeze(reference.raw) for reference in found]
    for title in (work["title"] for work in works):
        key = squeeze(title)
        entry = next((e for e, text in zip(found, letters, strict=True) if key in text), None)
        if entry:
            is_spelt = title.lower().rstrip(".") in entry.raw.lower().replace("’", "'")
            is_parsed = fuzz.ratio(key, squeeze(entry.title or "")) >= 95
            tally.update(titles=1, spelt=is_spelt, parsed=is_parsed)
            misses += [f"spelling {title} | {entry.raw}"] * (not is_spelt)
            misses += [f"field {entry.title} | {entry.raw}"] * (not is_parsed)
    return misses


def figures(tally: Counter[str]) -> dict[str, float]:
    shares = {
        "f1": (2 * tally["whole"], tally["wanted"] + tally["given"]),
        "exact_count": (tally["exact"], tally["papers"]),
        "silently_wrong": (tally["silently_wrong"], tally["papers"]),
        "refused": (tally["refused"], tally["papers"]),
        "to_the_letter": (tally["to_the_letter"], tally["wanted"]),
        "title_spelt": (tally["spelt"], tally["titles"]),
        "title_parsed": (tally["parsed"], tally["titles"]),
    }
    percents = {
        name: round(100 * part / max(whole, 1), 2) for name, (part, whole) in shares.items()
    }
    return {"papers": tally["papers"], "references": tally["wanted"], **percents}
