"""The candidates scored so far, and the budget that is left."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from .criteria import Criteria
from .lattice import ROOT, Lattice, Node

Score = Callable[[Sequence[str]], list[Criteria]]
# Candidates that a search picks before it sees their scores. It is not the batch size, which changes no result.
ROUND = 6


@dataclass(frozen=True)
class Point:
    text: str
    criteria: Criteria
    node: Node = ROOT


def pareto_front(points: Iterable[Point]) -> list[Point]:
    """The points that no other dominates, most similar first."""
    front: list[Point] = []
    for point in sorted(points, key=lambda point: point.criteria.precedence):
        if not any(other.criteria.dominates(point.criteria) for other in front):
            front.append(point)
    return front


class Cloud:
    """An evaluation is one new text, whether or not `score` has it cached. `deadline` is on `time.monotonic`."""

    def __init__(self, lattice: Lattice, score: Score, evaluations: float = math.inf, deadline: float = math.inf):
        self.lattice, self.score, self.evaluations, self.deadline = lattice, score, evaluations, deadline
        source = lattice.sentence.text
        self.source = Point(source, score([source])[0])
        self.criteria: dict[Node, Criteria] = {ROOT: self.source.criteria}
        self._by_text = {source: self.source}
        self._started = time.monotonic()

    @property
    def points(self) -> list[Point]:
        """In the order of scoring, without the source."""
        return list(self._by_text.values())[1:]

    @property
    def spent(self) -> float:
        """The share of the budget that is used. The first round is scored however late it is."""
        scored = len(self._by_text) - 1
        seconds = (time.monotonic() - self._started) / max(1e-9, self.deadline - self._started) if scored else 0.0
        return max(scored / self.evaluations, seconds)

    def evaluate(self, nodes: Iterable[Node]) -> None:
        """Score as many of `nodes` as the budget of evaluations allows."""
        texts = {node: self.lattice.text(node) for node in nodes if node not in self.criteria}
        new: dict[str, Node] = {}
        for node, text in texts.items():
            if text not in self._by_text and len(self._by_text) + len(new) <= self.evaluations:
                new.setdefault(text, node)
        for (text, node), criteria in zip(new.items(), self.score(list(new)), strict=True):
            self._by_text[text] = Point(text, criteria._replace(confidence=self.lattice.confidence(node)), node)
        for node, text in texts.items():
            if text in self._by_text:
                self.criteria[node] = self._by_text[text].criteria
