"""Pareto Tree Search (the paper's Table 3): score a sample of a layer, then rewrite the front of all that is scored.

The paper draws the sample blindly. Rules add up almost exactly, so what each did alone tells which are worth scoring.
"""

import random
from collections.abc import Callable

import numpy as np

from .cloud import ROUND, Cloud, pareto_front
from .criteria import DEFAULT_WEIGHTS, Weights
from .lattice import ROOT, Node

Sampler = Callable[[Cloud, list[Node], random.Random], list[Node]]

_FIRST_LAYER_SHARE = 0.5
_LAYER_SHARE = 0.1
# A drawn weight lies within this factor of the default one.
_SPREAD = 6.0


def uniform_sample(cloud: Cloud, candidates: list[Node], rng: random.Random) -> list[Node]:
    return rng.sample(candidates, min(ROUND, len(candidates)))


def guided_sample(cloud: Cloud, candidates: list[Node], rng: random.Random) -> list[Node]:
    """For each of a few random balances, the best candidate by estimate, and what else it would gain by."""
    if all(len(node) == 1 for node in candidates):
        return candidates[:ROUND]  # the likeliest rules come first
    origin, effects = np.array(cloud.source.criteria), _effects(cloud)
    estimates = np.array([effects[sorted(node)].sum(0) for node in candidates]) + origin
    chosen: list[Node] = []
    for _ in range(ROUND):
        similarity, *others = DEFAULT_WEIGHTS
        weights = Weights(similarity, *(weight * _SPREAD ** rng.triangular(-1, 1) for weight in others))
        ranked = (candidates[index] for index in np.argsort(-weights.score(estimates.T), kind="stable"))
        node = next((node for node in ranked if node not in chosen), None)
        if node is not None:
            path = _climb(cloud, node, effects, weights)
            chosen.append(next(step for step in reversed(path) if step not in chosen and step not in cloud.criteria))
    return chosen


def _effects(cloud: Cloud) -> np.ndarray:
    """What each rule adds to the source's criteria, a row for each. An untried rule counts as an average one."""
    alone = [cloud.criteria.get(frozenset([index])) for index in range(len(cloud.lattice.rules))]
    average = np.mean([criteria for criteria in alone if criteria], axis=0)
    return np.array([criteria or average for criteria in alone]) - cloud.source.criteria


def _climb(cloud: Cloud, node: Node, effects: np.ndarray, weights: Weights) -> list[Node]:
    path, estimate = [node], effects[sorted(node)].sum(0) + cloud.source.criteria
    while moves := cloud.lattice.moves(path[-1]):
        scores = weights.score((estimate + effects[moves]).T)
        if scores.max() <= weights.score(estimate):
            break
        best = moves[scores.argmax()]
        path.append(path[-1] | {best})
        estimate = estimate + effects[best]
    return path


def _rewrite(cloud: Cloud, parents: list[Node]) -> list[Node]:
    children = dict.fromkeys(parent | {move} for parent in parents for move in cloud.lattice.moves(parent))
    return [child for child in children if child not in cloud.criteria]


def pts(cloud: Cloud, rng: random.Random, sample: Sampler = guided_sample) -> None:
    """Fill the cloud until the budget or the lattice ends. The result is the `pareto_front` of its points."""
    candidates, layer_end = _rewrite(cloud, [ROOT]), _FIRST_LAYER_SHARE
    while candidates and cloud.spent < 1:
        while True:
            cloud.evaluate(sample(cloud, candidates, rng))
            candidates = [node for node in candidates if node not in cloud.criteria]
            if not candidates or cloud.spent >= min(1, layer_end):
                break
        front = [point.node for point in pareto_front(cloud.points)]
        # When the front has no new children, the rest of the budget goes to those of dominated nodes.
        candidates = _rewrite(cloud, front) or _rewrite(cloud, list(cloud.criteria))
        layer_end = cloud.spent + _LAYER_SHARE
