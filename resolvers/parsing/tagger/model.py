"""The learned weights that choose where a title starts and ends and which year is the date."""

import json
from collections import defaultdict
from functools import cache
from itertools import repeat
from math import exp
from pathlib import Path
from typing import NamedTuple

MODEL_FILE = Path(__file__).with_name("model.json")
# Where a word is usually met, and the letter that stands for that in the lexicon and in features.
# A word that the lexicon lacks is "0" if a number, "L" if long, and otherwise "?".
WORD_KINDS = {
    "in_venues": "V",
    "mostly_in_venues": "v",
    "in_titles": "T",
    "in_titles_and_venues": "t",
    "in_names": "N",
    "initials": "i",
    "in_other_fields": "P",
    "function_words": "f",
}
# Keeps `exp` from overflowing.
_LOWEST_SCORE = -30

# Each feature's name with its value in one case: {"first_word": "deep", "mark": "."}.
Features = dict[str, str]


class Weights(dict[str, dict[str, float]]):
    """One logistic regression: for each feature, the weight of each of its values."""

    def chance(self, features: Features) -> float:
        tables = map(self.__getitem__, features)
        score = sum(map(dict.get, tables, features.values(), repeat(0.0)))
        return 1 / (1 + exp(-max(score, _LOWEST_SCORE)))


class Model(NamedTuple):
    # The letter of `WORD_KINDS` for each common word.
    lexicon: dict[str, str]
    start: Weights
    end: Weights
    title: Weights
    year: Weights


@cache
def load_model() -> Model:
    stored = json.loads(MODEL_FILE.read_bytes())
    lexicon: dict[str, str] = {}
    for kind, words in stored["lexicon"].items():
        lexicon |= dict.fromkeys(words.split(), WORD_KINDS[kind])
    return Model(lexicon, *(Weights(stored[question]) for question in Model._fields[1:]))


def save_model(model: Model) -> None:
    words = defaultdict(list)
    for word, letter in model.lexicon.items():
        words[letter].append(word)
    lexicon = {kind: " ".join(words[letter]) for kind, letter in WORD_KINDS.items()}
    stored = model._asdict() | {"lexicon": lexicon}
    MODEL_FILE.write_text(json.dumps(stored, indent=0, separators=(",", ":")) + "\n")
