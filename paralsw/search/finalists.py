"""The second stage: costly checks, on the best candidates only."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..text.words import plain_words
from .cloud import Point
from .criteria import Weights
from .entailment import Entailment
from .faithfulness import Faithfulness
from .grammar import count_faults

_MOST_FINALISTS = 100
# Meaning is the costly check: a sentence that fails it this often is given up.
_MOST_FAILURES = 12
_CHECKED_TOGETHER = 6


@dataclass
class FinalistFilter:
    """A finalist has no more faults than its source, reads nearly as well, and says the same.

    `most_added_loss` limits the rise in loss per token times the source's words: a fault costs as much in a long
    sentence as in a short one. Entailment judges the meaning only where there is no `faithfulness`, which includes it.
    """

    faults: Callable[[Sequence[str]], list[int]] = count_faults
    entailment: Entailment | None = None
    faithfulness: Faithfulness | None = None
    least_entailment: float = 0.9
    least_faithfulness: float = 0.5
    most_added_loss: float = 12.0

    def best(
        self, source: Point, points: Sequence[Point], weights: Weights, count: int | None, front_only: bool
    ) -> list[Point]:
        """The best points that pass, no two with the same words. With `front_only`, none dominates another."""
        fluent = [point for point in points if self._added_loss(source, point) <= self.most_added_loss]
        fluent.sort(key=lambda p: (-weights.score(p.criteria), p.criteria.precedence))
        if not fluent:
            return []
        allowed, *faults = self.faults([point.text for point in (source, *fluent[:_MOST_FINALISTS])])
        waiting = [point for point, own in zip(fluent, faults, strict=False) if own <= allowed]
        chosen: list[Point] = []
        chances: dict[str, float] = {}
        failures = 0
        while len(chosen) != count and failures < _MOST_FAILURES:
            last = chosen[-1] if chosen else None
            waiting = [
                point
                for point in waiting
                if plain_words(point.text) != plain_words((last or source).text)
                and not (front_only and last and last.criteria.dominates(point.criteria))
            ]
            if not waiting:
                break
            if self.faithfulness and waiting[0].text not in chances:
                texts = [point.text for point in waiting[: min(count or _CHECKED_TOGETHER, _CHECKED_TOGETHER)]]
                chances |= zip(texts, self.faithfulness(source.text, texts), strict=True)
            point = waiting.pop(0)
            if chances[point.text] >= self.least_faithfulness if chances else self._is_entailed(source, point):
                chosen.append(point)
            else:
                failures += 1
        return chosen

    def _is_entailed(self, source: Point, point: Point) -> bool:
        return not self.entailment or self.entailment.both_ways(source.text, point.text) >= self.least_entailment

    @staticmethod
    def _added_loss(source: Point, point: Point) -> float:
        return (point.criteria.fluency - source.criteria.fluency) * len(source.text.split())
