"""The second stage: costly checks, on the best candidates only."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .cloud import Point
from .criteria import Weights
from .entailment import Entailment
from .grammar import count_faults

_MOST_FINALISTS = 100
# Entailment is the costly check: a sentence that fails it this often is given up.
_MOST_FAILURES = 12


@dataclass
class FinalistFilter:
    """A finalist has no more faults than its source, reads nearly as well, and says the same.

    `most_added_loss` limits the rise in loss per token times the source's words: a fault costs as much in a long
    sentence as in a short one.
    """

    faults: Callable[[Sequence[str]], list[int]] = count_faults
    entailment: Entailment | None = None
    least_entailment: float = 0.9
    most_added_loss: float = 12.0

    def best(
        self, source: Point, points: Sequence[Point], weights: Weights, count: int | None, front_only: bool
    ) -> list[Point]:
        """The best points that pass. With `front_only`, none of them dominates another."""
        fluent = [point for point in points if self._added_loss(source, point) <= self.most_added_loss]
        # Among equal scores, a point comes before those that it dominates.
        fluent.sort(key=lambda p: (-weights.score(p.criteria), p.criteria.fluency - sum(p.criteria[:2])))
        if not fluent:
            return []
        allowed, *faults = self.faults([point.text for point in (source, *fluent[:_MOST_FINALISTS])])
        chosen: list[Point] = []
        failures = 0
        for point, own in zip(fluent, faults, strict=False):
            if own > allowed or (front_only and any(other.criteria.dominates(point.criteria) for other in chosen)):
                continue
            if self.entailment and self.entailment.both_ways(source.text, point.text) < self.least_entailment:
                failures += 1
            else:
                chosen.append(point)
            if len(chosen) == count or failures == _MOST_FAILURES:
                break
        return chosen

    @staticmethod
    def _added_loss(source: Point, point: Point) -> float:
        return (point.criteria.fluency - source.criteria.fluency) * len(source.text.split())
