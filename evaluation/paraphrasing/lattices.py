"""Made-up lattices that need no model and can be enumerated, and random search as a baseline."""

import random
from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np

from paralsw.search.cloud import Cloud, Point
from paralsw.search.criteria import Criteria, distance
from paralsw.search.lattice import ROOT, Lattice
from paralsw.search.rules import Rule
from paralsw.search.sentences import read_sentences


class MadeUpProblem:
    """Each of `slots` words has `options` substitutes. Their effects add up, and neighbours also interact."""

    def __init__(self, slots: int, options: int, seed: int):
        rng = np.random.default_rng(seed)
        letters = list("bcdfghjklmpqrvwxz")
        self.words = [
            ["".join(rng.choice(letters, rng.integers(3, 9))) + "aeiou"[option] for option in range(options + 1)]
            for _ in range(slots)
        ]
        self.source = " ".join(choices[0] for choices in self.words)
        (sentence,) = read_sentences(self.source)
        rules = [
            Rule(token.start, token.end, (word,))
            for token, choices in zip(sentence.tokens, self.words, strict=True)
            for word in choices[1:]
        ]
        self.lattice = Lattice(sentence, rules)
        # Similarity and fluency, alone and for each pair of neighbours.
        shape = (slots, options + 1)
        self._alone = np.stack([-rng.uniform(0.01, 0.1, shape), rng.normal(0.2, 0.3, shape)], -1)
        self._paired = rng.normal(0, [0.01, 0.15], (*shape, options + 1, 2))
        self._alone[:, 0] = self._paired[:, 0] = self._paired[:, :, 0] = 0
        self._criteria = cache(self._compute)

    def _compute(self, text: str) -> Criteria:
        chosen = [choices.index(word) for choices, word in zip(self.words, text.split(), strict=True)]
        slots = np.arange(len(chosen))
        effect = self._alone[slots, chosen].sum(0) + self._paired[slots[1:], chosen[1:], chosen[:-1]].sum(0)
        return Criteria(1 + float(effect[0]), distance(self.source, text), 4 + float(effect[1]))

    def score(self, texts: Sequence[str]) -> list[Criteria]:
        return list(map(self._criteria, texts))

    def cloud(self, evaluations: float) -> Cloud:
        return Cloud(self.lattice, self.score, evaluations)

    def all_points(self) -> list[Point]:
        texts = list(map(" ".join, product(*self.words)))[1:]
        return list(map(Point, texts, self.score(texts)))


def random_search(cloud: Cloud, rng: random.Random, patience: int = 1000) -> None:
    """Random walks of random length from the source, until the budget ends or they find nothing new."""
    while cloud.spent < 1 and patience:
        path = [ROOT]
        while moves := cloud.lattice.moves(path[-1]):
            path.append(path[-1] | {rng.choice(moves)})
        node = rng.choice(path)
        patience -= node in cloud.criteria
        cloud.evaluate([node])
