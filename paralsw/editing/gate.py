"""The gate: the probability that a change keeps meaning, grammar and register, by logistic regression.

It has a set of weights for each kind of evidence. "screen" sees the paraphraser's odds and is cheap. "table" sees the
masked model's reading, which is all that keyed marking runs. "full" sees both, and the paraphraser's way back.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ..resources import DATA, read_lines
from .branches import Brancher
from .changes import Odds
from .features import Features, context_features, masked_features, odds_features, swap_features
from .readings import Question, Reader, read_back
from .swaps import Swap

GATE_FILE = DATA / "gate.tsv.gz"
EVIDENCE = ("screen", "table", "full")
# Hardly any labelled change fits its gap worse than this, so the weights say nothing there.
GREATEST_LOSS, LEAST_FIT = 10.0, -20.0


def read_weights(path: Path, columns: Sequence[str]) -> dict[str, dict[str, float]]:
    rows = [line.split("\t") for line in read_lines(path)]
    return {kind: {row[0]: float(row[at]) for row in rows} for at, kind in enumerate(columns, 1)}


@cache
def shipped_weights() -> dict[str, dict[str, float]]:
    return read_weights(GATE_FILE, EVIDENCE)


def features(question: Question, reading: np.ndarray | None, back: Odds | None) -> Features:
    """Those of the evidence that is there."""
    return {
        **context_features(question),
        **(odds_features(question.odds, "forth") if question.odds else {}),
        **(masked_features(question, reading) if reading is not None else {}),
        **(odds_features(back, "back") if back else {}),
    }


def probability(values: Features, weights: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-sum(weights.get(name, 0.0) * value for name, value in values.items())))


def is_plausible(reading: np.ndarray) -> bool:
    old_fit, new_fit = reading[:2]
    return new_fit >= max(old_fit - GREATEST_LOSS, LEAST_FIT)


def promise(swap: Swap) -> float:
    """A number that orders swaps before any model has read them in a sentence."""
    return probability(swap_features(swap), shipped_weights()["table"])


def screen(question: Question) -> float:
    """A first estimate, from the odds that the question came with."""
    return probability(features(question, None, None), shipped_weights()["screen"])


class Gate:
    """With a `brancher` it judges the paraphraser's changes, whose questions have `odds`. Without, vetted swaps."""

    def __init__(self, reader: Reader, brancher: Brancher | None = None):
        self.reader, self.brancher = reader, brancher

    def __call__(self, questions: Sequence[Question]) -> list[float]:
        weights = shipped_weights()["full" if self.brancher else "table"]
        backs = read_back(self.brancher, questions) if self.brancher else [None] * len(questions)
        return [
            probability(features(question, reading, back), weights) if is_plausible(reading) else 0.0
            for question, reading, back in zip(questions, self.reader.read(questions), backs, strict=True)
        ]
