"""The fitted gate: a logistic regression over `features`, with a bias for each pair."""

import json
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from ..resources import DATA
from .features import Question, Reader, features

GATE_FILE = DATA / "gate.json"
# The labels are of swaps that the model did not rule out, so the fit says nothing beyond these.
GREATEST_LOSS, LEAST_FIT = 8.0, -16.0


@cache
def shipped_weights() -> dict[str, float]:
    return json.loads(GATE_FILE.read_bytes())


def is_plausible(reading: np.ndarray) -> bool:
    old_fit, new_fit = reading[:2]
    return new_fit >= max(old_fit - GREATEST_LOSS, LEAST_FIT)


def probability(question: Question, reading: np.ndarray, weights: Mapping[str, float]) -> float:
    if not is_plausible(reading):
        return 0.0
    terms = sum(weights[name] * value for name, value in features(question, reading).items())
    return float(1 / (1 + np.exp(-(weights["intercept"] + question.swap.bias + terms))))


class Gate:
    def __init__(self, reader: Reader):
        self.reader = reader

    def __call__(self, questions: Sequence[Question]) -> list[float]:
        """The probability that each swap keeps meaning, grammar and register."""
        pairs = zip(questions, self.reader.read(questions), strict=True)
        return [probability(question, reading, shipped_weights()) for question, reading in pairs]
