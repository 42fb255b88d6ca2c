"""Propose and score substitutes by how often they were given for the same lemma, in any context.

`make habits` counts one table on the fitting split of CoInCo, and one on our model-written rewordings.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from ..models.checkpoints import Checkpoints
from ..resources import DATA, read_lines
from ..text.lexicon import normalised
from .shares import mixture, root_shares
from .slots import Candidate, Slot, SlotScorer

HABIT_FILES = {"coinco": DATA / "habits.tsv.gz", "rewordings": DATA / "reworded.tsv.gz"}
Key = tuple[str, str]


class HabitTable:
    """How often each substitute was given for each target, from (part of speech, target, substitute, count) rows."""

    def __init__(self, rows: Iterable[tuple[str, str, str, int]]):
        # Counters would be slower to make, and the garbage collector would have to visit them all.
        self.given: dict[Key, dict[str, int]] = defaultdict(dict)
        self.given_for: dict[Key, dict[str, int]] = defaultdict(dict)
        for pos, target, substitute, count in rows:
            given = self.given[pos, target]
            given[substitute] = self.given_for[pos, substitute][target] = given.get(substitute, 0) + count

    def both_ways(self, pos: str, lemma: str) -> list[dict[str, float]]:
        """The shares of the words given for `lemma`, and of those that it was given for."""
        return [normalised(side.get((pos, lemma), {})) for side in (self.given, self.given_for)]

    def shares(self, pos: str, target: str) -> list[dict[str, float]]:
        """Distributions over substitutes: direct, in reverse, given alongside the target, and two steps away."""
        direct, reverse = self.both_ways(pos, target)
        return [direct, reverse, self._step(pos, reverse), self._step(pos, direct)]

    def _step(self, pos: str, start: dict[str, float]) -> dict[str, float]:
        return mixture((weight, normalised(self.given.get((pos, word), {}))) for word, weight in start.items())


@cache
def load_habit_table(name: str = "coinco") -> HabitTable:
    rows = (line.split("\t") for line in read_lines(HABIT_FILES[name]))
    return HabitTable((pos, target, substitute, int(count)) for pos, target, substitute, count in rows)


class Habits(SlotScorer):
    """Proposes the `count` substitutes most often given for the target, and scores a candidate by the same counts."""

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
        self.table = load_habit_table(table)

    def propose(self, slots: Sequence[Slot]) -> list[list[str]]:
        return [self._commonest(slot.analysis.pos, slot.analysis.lemma)[: self.count] for slot in slots]

    def _commonest(self, pos: str, target: str) -> list[str]:
        total = mixture(zip((4, 1, 1, 1), self.table.shares(pos, target), strict=True))
        return sorted(total, key=lambda word: (-total[word], word))

    def score_slot(self, slot: Slot, options: Sequence[Candidate]) -> np.ndarray:
        pos, target = slot.analysis.pos, slot.analysis.lemma
        shares, own = self.table.shares(pos, target), self._counts(pos, target)
        lemmas = [option.lemma for option in options]
        return np.column_stack([root_shares(shares, lemmas), [self._counts(pos, lemma) + own for lemma in lemmas]])

    def _counts(self, pos: str, lemma: str) -> list[float]:
        return [
            math.log1p(sum(side.get((pos, lemma), {}).values())) for side in (self.table.given_for, self.table.given)
        ]
