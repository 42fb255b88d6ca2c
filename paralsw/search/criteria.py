"""The criteria of a candidate, and the objective over them: the paper's, less a price on the risk of a fault."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein

from ..batching import batches

Measure = Callable[[Sequence[str]], list[float]]


class Criteria(NamedTuple):
    similarity: float  # BERTScore against the source
    distance: float  # normalised character Levenshtein distance from the source
    fluency: float  # mean loss per token of a language model: lower is better
    confidence: float = 1.0  # the product of the rules' chances of being right

    @property
    def precedence(self) -> tuple[float, ...]:
        """In this order, criteria come before all that they dominate."""
        return -self.similarity, -self.distance, self.fluency, -self.confidence

    def dominates(self, other: "Criteria") -> bool:
        return (
            self.similarity >= other.similarity
            and self.distance >= other.distance
            and self.fluency <= other.fluency
            and self.confidence >= other.confidence
            and self != other
        )


class Weights(NamedTuple):
    """α, β and γ of the paper's equation 1, and δ."""

    similarity: float
    distance: float
    fluency: float
    risk: float = 0.0

    def score(self, criteria: Sequence[Any]) -> Any:
        """The objective of four numbers, or of four arrays."""
        similarity, distance, fluency, confidence = criteria
        gain = self.similarity * similarity + self.distance * distance * similarity
        return gain - self.fluency * fluency - self.risk * (1 - confidence)


NAMED_WEIGHTS = {
    "paper": Weights(3.0, 0.5, 0.025),
    "faithful": Weights(3.0, 0.5, 0.15, 1.0),
    "balanced": Weights(3.0, 4.0, 0.15, 1.0),
    "different": Weights(3.0, 12.0, 0.15, 1.0),
}
DEFAULT_WEIGHTS = NAMED_WEIGHTS["balanced"]


def read_weights(value: str | Sequence[float]) -> Weights:
    """Weights from a name, from three or four numbers, or from a string of them with commas between."""
    if isinstance(value, str) and value in NAMED_WEIGHTS:
        return NAMED_WEIGHTS[value]
    try:
        weights = Weights(*map(float, value.split(",") if isinstance(value, str) else value))
        if all(0 <= weight < math.inf for weight in weights) and any(weights):
            return weights
    except (TypeError, ValueError):
        pass
    raise ValueError(
        f"weights must be one of {', '.join(NAMED_WEIGHTS)}, or three numbers of at least 0 "
        f"for similarity, distance and fluency, and perhaps a fourth for risk; got {value!r}."
    )


def collapse(text: str) -> str:
    """The text as models read it: line breaks and wide spaces would only add to their loss."""
    return " ".join(text.split())


def distance(source: str, candidate: str) -> float:
    return Levenshtein.normalized_distance(collapse(source), collapse(candidate))


class Scorer:
    """Scores the candidates of one source, each once, `batch_size` in a model pass."""

    def __init__(self, source: str, similarity: Measure, fluency: Measure, batch_size: int = 8):
        self.source, self.similarity, self.fluency, self.batch_size = source, similarity, fluency, batch_size
        self._known: dict[str, Criteria] = {}

    def __call__(self, candidates: Sequence[str]) -> list[Criteria]:
        texts = [collapse(candidate) for candidate in candidates]
        for batch in batches(dict.fromkeys(text for text in texts if text not in self._known), self.batch_size):
            for text, similarity, fluency in zip(batch, self.similarity(batch), self.fluency(batch), strict=True):
                self._known[text] = Criteria(similarity, distance(self.source, text), fluency)
        return [self._known[text] for text in texts]
