"""Trains the model from labelled strings and from catalog works written out in common styles.

`python -m benchmarks.parser_training` runs it. The same inputs give the same model.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from math import sqrt
from random import Random
from typing import Any

from resolvers.model.work import Work
from resolvers.parsing.identifiers.masking import close_gaps, mask_identifiers
from resolvers.parsing.tagger.choices import MAX_PHRASES, MAX_YEARS, choose_phrases, weighed_starts
from resolvers.parsing.tagger.features import (
    end_features,
    start_features,
    title_features,
    year_features,
)
from resolvers.parsing.tagger.layout import WORD, Layout
from resolvers.parsing.tagger.model import Features, Model, Weights
from resolvers.parsing.tagger.written_examples import (
    JOURNALS,
    MONTHS,
    NOTES,
    PUBLISHERS,
    Example,
    write_example,
)
from resolvers.parsing.text import shape_of, tidy, unwrap
from resolvers.text.word_lists import read_word_list

WRITTEN_EXAMPLES = 14000
SMALLEST_COUNT = 2.5
RUNS = 3
EPOCHS = 8
LEARNING_RATE = 0.15
WRITTEN_WEIGHT = 0.2
SMALLEST_WEIGHT = 0.02
SMALLEST_ERROR = 0.001
# The journal of an arXiv journal-ref: "Phys.Rev. D" in "Phys.Rev. D55 (1997) 5112".
JOURNAL_NAME = re.compile(r"[A-Za-z. ]{4,40}(?=[0-9])")

# Punctuation inside a title that could be taken for its end.
INNER_STOP = re.compile(r"[.,?!;] | \(")

FUNCTION_WORDS = frozenset(read_word_list("function_words"))

Case = tuple[Features, bool]
Labelled = tuple[Layout, tuple[int, int] | None, Example]


def train(rows: list[dict[str, Any]], works: list[Work]) -> Model:
    """`rows` are labelled strings, each with its "raw" text and the fields to "expect"."""
    rng = Random(0)
    journals = [journal_of(work) for work in works if work.arxiv_id and journal_of(work)]
    lexicon = build_lexicon(rows, works, journals)
    examples = [
        Example(row["raw"], row["expect"]["title"], row["expect"].get("year", 0))
        for row in rows
        if "title" in row["expect"]
    ]
    written = written_examples(rows, works, journals, rng)
    labelled = [
        (item, weight)
        for group, weight in ((examples, 1.0), (written, WRITTEN_WEIGHT))
        for example in group
        if (item := label(example, lexicon))
    ]

    def learn(cases_of: Callable[[Labelled], Iterator[Case]]) -> Weights:
        return fit([(*case, weight) for item, weight in labelled for case in cases_of(item)], rng)

    spans = Model(lexicon, learn(start_cases), learn(end_cases), Weights(), learn(year_cases))
    return spans._replace(title=learn(lambda item: title_cases(item, spans)))


def written_examples(
    rows: list[dict[str, Any]], works: list[Work], journals: list[str], rng: Random
) -> Iterator[Example]:
    """Titles with stops inside are the hard ones, and labelled rows add fields and languages."""
    published = [work for work in works if work.venue and not work.arxiv_id]
    containers = [row["expect"].get("container") or "" for row in rows]
    published += [published[0]._replace(venue=name) for name in containers * 6 if name[:2] != "In"]
    published = [work for work in published if work.venue]
    titles = [
        [work.title for work in works],
        [work.title for work in works if INNER_STOP.search(work.title or "")],
        [row["expect"]["title"] for row in rows if row["expect"].get("title")],
    ]
    for work in rng.sample(works, WRITTEN_EXAMPLES):
        retitled = work._replace(title=rng.choice(rng.choice(titles)))
        yield write_example(retitled, published, journals, rng)


def journal_of(work: Work) -> str:
    found = JOURNAL_NAME.match(work.venue or "")
    return " ".join(found[0].replace(".", ". ").split()) if found else ""


def build_lexicon(
    rows: list[dict[str, Any]], works: list[Work], journals: list[str]
) -> dict[str, str]:
    """Sorts common words by where they are met, giving each a letter of `WORD_KINDS`."""
    counts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))

    def count(field: str, texts: Iterable[str | None], weight: float) -> None:
        for text in texts:
            for word in set(WORD.findall(shape_of(text or "").lower())):
                counts[word][field] += weight

    count("title", (work.title for work in works), 0.2)
    count("name", (name for work in works for name in work.authors[:4]), 0.2)
    count("venue", sorted({work.venue for work in works if work.venue and not work.arxiv_id}), 0.4)
    count("venue", journals, 0.4)
    count("venue", JOURNALS, 4)
    count("rest", PUBLISHERS + NOTES + MONTHS, 4)
    for row in rows:
        rest = row["raw"]
        for field, key in (("title", "title"), ("name", "authors"), ("venue", "container")):
            text = row["expect"].get(key) or ""
            count(field, [text], 1)
            rest = rest.replace(text, " ") if text else rest
        count("rest", [rest], 1)
    return {
        word: word_kind(word, fields)
        for word, fields in sorted(counts.items())
        if sum(fields.values()) >= SMALLEST_COUNT and word.isalpha()
    }


def word_kind(word: str, fields: dict[str, float]) -> str:
    total = sum(fields.values())
    if len(word) == 1:
        return "i"
    if word in FUNCTION_WORDS:
        return "f"
    if fields["name"] > 0.5 * total:
        return "N"
    share_in_titles = fields["title"] / total
    if share_in_titles < 0.15:
        return "V" if fields["venue"] > fields["rest"] else "P"
    return "v" if share_in_titles < 0.5 else "t" if share_in_titles < 0.85 else "T"


def label(example: Example, lexicon: dict[str, str]) -> Labelled | None:
    """The example's layout and where its title stands, or None if the title cannot be found."""
    text = tidy(close_gaps(mask_identifiers(unwrap(example.raw)).text))
    layout = Layout(shape_of(text), lexicon)
    if not example.title:
        return layout, None, example
    letters = "".join(filter(str.isalnum, tidy(f"x {unwrap(example.title)}")[2:]))
    places = [at for at, character in enumerate(text) if character.isalnum()]
    at = "".join(text[place] for place in places).find(letters)
    if at < 0 or not letters:
        return None
    return layout, (places[at], places[at + len(letters) - 1] + 1), example


def same_place(layout: Layout, one: int, other: int) -> bool:
    return not WORD.search(layout.shape[min(one, other) : max(one, other)].lower())


def start_cases(item: Labelled) -> Iterator[Case]:
    """Every place up to the right one. With no title, the right one is where the authors end."""
    layout, title, _ = item
    starts = list(layout.starts())
    wanted = title[0] if title else layout.authors.end
    answers = [same_place(layout, start, wanted) for start in starts]
    if True in answers:
        for start, answer in zip(starts[: answers.index(True) + 1], answers, strict=False):
            yield start_features(layout, start), answer


def end_cases(item: Labelled) -> Iterator[Case]:
    layout, title, _ = item
    if not title:
        return
    position = title[0]
    for count in range(1, MAX_PHRASES + 1):
        phrase = layout.phrase(position)
        is_end = same_place(layout, phrase.end, title[1])
        if phrase.end > title[1] and not is_end:
            return
        yield end_features(layout, title[0], phrase, count), is_end
        if is_end:
            return
        position = phrase.next


def title_cases(item: Labelled, model: Model) -> Iterator[Case]:
    """What the parser would weigh, the usual place and the true one."""
    layout, title, _ = item
    starts = {start for start, chance, _ in weighed_starts(layout, model) if chance > 0.05}
    starts.add(title[0] if title else layout.inside_quotes(layout.authors.end))
    for start in sorted(starts):
        if phrases := choose_phrases(layout, model, start):
            overlaps = bool(title and start < title[1] and title[0] < phrases[-1].end)
            yield title_features(layout, start, phrases), overlaps


def year_cases(item: Labelled) -> Iterator[Case]:
    layout, title, example = item
    years = layout.years()[:MAX_YEARS] if example.year != 0 else []
    for index, at in enumerate(years):
        is_date = int(layout.shape[at : at + 4]) == example.year
        yield year_features(layout, years, index, title or (0, 0)), is_date


def fit(cases: list[tuple[Features, bool, float]], rng: Random) -> Weights:
    """The mean of several runs, which depends less than one run on the order of the cases."""
    mean = Weights({name: defaultdict(float) for name in cases[0][0]})
    for _ in range(RUNS):
        for name, values in _fit_once(cases, rng).items():
            for value, weight in values.items():
                mean[name][value] += weight / RUNS
    return Weights({name: _rounded(values) for name, values in mean.items()})


def _fit_once(cases: list[tuple[Features, bool, float]], rng: Random) -> Weights:
    """Logistic regression by AdaGrad."""
    weights = Weights({name: defaultdict(float) for name in cases[0][0]})
    squares: dict[tuple[str, str], float] = defaultdict(lambda: 1.0)
    for _ in range(EPOCHS):
        rng.shuffle(cases)
        for features, answer, importance in cases:
            error = importance * (answer - weights.chance(features))
            if abs(error) < SMALLEST_ERROR:
                continue
            for name, value in features.items():
                squares[name, value] += error * error
                weights[name][value] += LEARNING_RATE * error / sqrt(squares[name, value])
    return weights


def _rounded(weights: dict[str, float]) -> dict[str, float]:
    """Without the values that carry next to no weight."""
    kept = sorted(value for value, weight in weights.items() if abs(weight) >= SMALLEST_WEIGHT)
    return {value: round(weights[value], 2) for value in kept}
