"""What a caller can choose for one search."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from .criteria import read_weights

METHODS = ("pts", "mcpg")
DEFAULT_EVALUATIONS = 36
BUILT_IN_RULES = ("patterns", "substituter", "paraphraser")
DEFAULT_RULES = ("patterns", "substituter")


@dataclass(frozen=True)
class SearchOptions:
    """Budgets are for each sentence. With `seconds` alone, the evaluations are not limited."""

    method: str = "pts"
    weights: str | Sequence[float] = "balanced"
    evaluations: int | None = None
    seconds: float | None = None
    confidence: float = 0.8
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise ValueError(f"Unknown method {self.method!r}; use {' or '.join(METHODS)}.")
        read_weights(self.weights)
        check_count("evaluations", self.evaluations)
        if self.seconds is not None and not (isinstance(self.seconds, int | float) and 0 < self.seconds < math.inf):
            raise ValueError(f"seconds must be a number above 0, got {self.seconds!r}.")
        if not (isinstance(self.confidence, int | float) and 0 <= self.confidence <= 1):
            raise ValueError(f"confidence must be a number from 0 to 1, got {self.confidence!r}.")
        if not isinstance(self.seed, int):
            raise ValueError(f"seed must be a whole number, got {self.seed!r}.")

    @property
    def most_evaluations(self) -> float:
        return self.evaluations or (math.inf if self.seconds else DEFAULT_EVALUATIONS)


def check_count(name: str, value: object) -> None:
    if value is not None and (not isinstance(value, int) or value < 1):
        raise ValueError(f"{name} must be a whole number of at least 1, or None; got {value!r}.")
