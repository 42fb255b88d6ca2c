"""Monte-Carlo tree search for one objective, with an EXP3 bandit at each node (the paper's section 4.1).

A budget of dozens leaves each bandit a few draws, so all of them also lean on how each rule has done anywhere in the
tree, as in Gelly and Silver's rapid action values.
"""

import random
from collections import defaultdict

import numpy as np

from .cloud import ROUND, Cloud
from .criteria import Weights
from .lattice import ROOT, Node

_EXPLORATION = 0.1
_RULE_VALUE_WEIGHT = 8.0
_ROLLOUT_CONTINUES = 0.7

Draw = tuple[Node, int, float]  # a node, the rule drawn there, and the step size of EXP3's update


class _Tree:
    def __init__(self, cloud: Cloud, weights: Weights, rng: random.Random):
        self.cloud, self.weights, self.rng = cloud, weights, rng
        self.log_weights: defaultdict[tuple[Node, int], float] = defaultdict(float)
        self.rule_values = np.zeros(len(cloud.lattice.rules))
        self.visited, self.exhausted = {ROOT}, set[Node]()

    def _draw(self, node: Node, moves: list[int]) -> Draw:
        logits = _RULE_VALUE_WEIGHT * self.rule_values[moves] + [self.log_weights.get((node, m), 0.0) for m in moves]
        shares = np.exp(logits - logits.max())
        chances = (1 - _EXPLORATION) * shares / shares.sum() + _EXPLORATION / len(moves)
        arm = self.rng.choices(range(len(moves)), chances.tolist())[0]
        return node, moves[arm], _EXPLORATION / (len(moves) * chances[arm])

    def episode(self) -> tuple[list[Draw], Node] | None:
        """Descend to a new node and roll out from it. None once the lattice is exhausted."""
        node, draws = ROOT, list[Draw]()
        while node in self.visited:
            moves = [move for move in self.cloud.lattice.moves(node) if node | {move} not in self.exhausted]
            if moves:
                draws.append(self._draw(node, moves))
                node |= {draws[-1][1]}
                continue
            self.exhausted.add(node)
            if not draws:
                return None
            node = draws.pop()[0]
        while (moves := self.cloud.lattice.moves(node)) and self.rng.random() < _ROLLOUT_CONTINUES:
            longer = node | {self._draw(node, moves)[1]}
            if longer in self.visited:
                break
            node = longer
        self.visited.add(node)
        return draws, node

    def learn(self, episodes: list[tuple[list[Draw], Node]]) -> None:
        scores = {node: self.weights.score(criteria) for node, criteria in self.cloud.criteria.items()}
        values = np.array(list(scores.values()))
        span = np.ptp(values) or 1.0
        for draws, end in episodes:
            # EXP3 needs rewards between 0 and 1.
            reward = (scores.get(end, values.min()) - values.min()) / span
            for node, move, step in draws:
                self.log_weights[node, move] += step * reward
        # A rule's value is its share of the gain over the source, by ridge regression.
        uses = np.zeros((len(scores), len(self.rule_values)))
        for row, node in enumerate(scores):
            uses[row, list(node)] = 1
        gains = (values - scores[ROOT]) / (values.std() or 1.0)
        self.rule_values = np.linalg.solve(uses.T @ uses + np.eye(uses.shape[1]), uses.T @ gains)


def mcpg(cloud: Cloud, rng: random.Random, weights: Weights) -> None:
    """Fill the cloud until the budget or the lattice ends. The result is its best point by `weights`."""
    tree = _Tree(cloud, weights, rng)
    while cloud.spent < 1 and (episodes := [episode for _ in range(ROUND) if (episode := tree.episode())]):
        cloud.evaluate(end for _, end in episodes)
        tree.learn(episodes)
