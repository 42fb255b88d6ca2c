"""Which substitutes tend to be given for a lemma, whatever its context.

`make habits` counts one table on the fitting split of CoInCo, and one on our model-written rewordings.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from ..models.checkpoints import Checkpoints
from ..resources import DATA, read_lines
from .slots import Candidate, Slot

HABIT_FILES = {"coinco": DATA / "habits.tsv.gz", "rewordings": DATA / "reworded.tsv.gz"}
Key = tuple[str, str]


class HabitTable:
    """Built from (part of speech, target, substitute, count) rows."""

    def __init__(self, rows: Iterable[tuple[str, str, str, int]]):
        self.given: dict[Key, Counter[str]] = defaultdict(Counter)
        self.given_for: dict[Key, Counter[str]] = defaultdict(Counter)
        for pos, target, substitute, count in rows:
            self.given[pos, target][substitute] += count
            self.given_for[pos, substitute][target] += count

    def both_ways(self, pos: str, lemma: str) -> list[dict[str, float]]:
        """The shares of the words given for `lemma`, and of those that it was given for."""
        return [_shares(side.get((pos, lemma))) for side in (self.given, self.given_for)]

    def shares(self, pos: str, target: str) -> list[dict[str, float]]:
        """Distributions over substitutes: direct, in reverse, given alongside the target, and two steps away."""
        direct, reverse = self.both_ways(pos, target)
        return [direct, reverse, self._step(pos, reverse), self._step(pos, direct)]

    def _step(self, pos: str, start: dict[str, float]) -> dict[str, float]:
        reached: dict[str, float] = defaultdict(float)
        for word, weight in start.items():
            for other, share in _shares(self.given.get((pos, word))).items():
                reached[other] += weight * share
        return reached


def _shares(counts: Counter[str] | None) -> dict[str, float]:
    total = counts.total() if counts else 0
    return {word: count / total for word, count in (counts or {}).items()}


@cache
def shipped_table(name: str = "coinco") -> HabitTable:
    rows = (line.split("\t") for line in read_lines(HABIT_FILES[name]))
    return HabitTable((pos, target, substitute, int(count)) for pos, target, substitute, count in rows)


class Habits:
    """Proposes the `count` most habitual substitutes, and says how habitual a candidate is."""

    features = (
        "direct",
        "reverse",
        "alongside",
        "two_steps",
        "popularity",
        "seen",
        "target_popularity",
        "target_seen",
    )

    def __init__(self, checkpoints: Checkpoints | None = None, count: int = 40, table: str = "coinco"):
        self.count = count
        self.table = shipped_table(table)

    def propose(self, slots: Sequence[Slot]) -> list[list[str]]:
        proposals = []
        for slot in slots:
            total: dict[str, float] = defaultdict(float)
            shares = self.table.shares(slot.analysis.pos, slot.analysis.lemma)
            for weight, distribution in zip((4, 1, 1, 1), shares, strict=True):
                for word, share in distribution.items():
                    total[word] += weight * share
            proposals.append(sorted(total, key=lambda word: (-total[word], word))[: self.count])
        return proposals

    def score(self, slots: Sequence[Slot], candidates: Sequence[Sequence[Candidate]]) -> list[np.ndarray]:
        scores = []
        for slot, options in zip(slots, candidates, strict=True):
            pos, target = slot.analysis.pos, slot.analysis.lemma
            shares, own = self.table.shares(pos, target), self._counts(pos, target)
            rows = [
                [
                    *(math.sqrt(share.get(option.lemma, 0.0)) for share in shares),
                    *self._counts(pos, option.lemma),
                    *own,
                ]
                for option in options
            ]
            scores.append(np.array(rows))
        return scores

    def _counts(self, pos: str, lemma: str) -> list[float]:
        return [
            math.log1p(sum(side.get((pos, lemma), {}).values())) for side in (self.table.given_for, self.table.given)
        ]
