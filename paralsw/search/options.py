"""What a caller can choose for one search."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

from .criteria import read_weights

METHODS = ("pts", "mcpg")
DEFAULT_EVALUATIONS = 36
BUILT_IN_RULES = ("patterns", "editor", "substituter", "paraphraser")
DEFAULT_RULES = ("patterns", "editor", "paraphraser")
# The default for a model that was not trained to reword closely and freely, as the editor and the drafts need.
GENERAL_RULES = ("patterns", "substituter")
MOST_VARIANTS = 100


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
        _check_confidence_and_seed(self.confidence, self.seed)

    @property
    def most_evaluations(self) -> float:
        return self.evaluations or (math.inf if self.seconds else DEFAULT_EVALUATIONS)


@dataclass(frozen=True)
class AugmentationOptions:
    count: int = 4
    confidence: float = 0.8
    seed: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.count, Integral) or not 1 <= int(self.count) <= MOST_VARIANTS:
            raise ValueError(f"count must be a whole number from 1 to {MOST_VARIANTS}, got {self.count!r}.")
        _check_confidence_and_seed(self.confidence, self.seed)


def _check_confidence_and_seed(confidence: object, seed: object) -> None:
    if not (isinstance(confidence, int | float) and 0 <= confidence <= 1):
        raise ValueError(f"confidence must be a number from 0 to 1, got {confidence!r}.")
    if not isinstance(seed, Integral):
        raise ValueError(f"seed must be a whole number, got {seed!r}.")


def check_count(name: str, value: object) -> None:
    if value is not None and (not isinstance(value, int) or value < 1):
        raise ValueError(f"{name} must be a whole number of at least 1, or None; got {value!r}.")
