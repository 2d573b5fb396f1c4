"""The learned weights that choose where a title starts and ends and which year is the date."""

import json
from functools import cache
from math import exp
from pathlib import Path
from typing import NamedTuple

MODEL_FILE = Path(__file__).with_name("model.json")


class Weights(dict[str, float]):
    """One logistic regression over named features."""

    def chance(self, features: list[str]) -> float:
        score: float = sum(filter(None, map(self.get, features)))
        return 1 / (1 + exp(-max(score, -30)))


class Model(NamedTuple):
    # A letter for where each word is usually met: see benchmarks/parser_training.py.
    lexicon: dict[str, str]
    start: Weights
    end: Weights
    title: Weights
    year: Weights


@cache
def load_model() -> Model:
    stored = json.loads(MODEL_FILE.read_bytes())
    lexicon = {word: kind for kind, words in stored["lexicon"].items() for word in words.split()}
    return Model(lexicon, *(Weights(stored[name]) for name in Model._fields[1:]))
