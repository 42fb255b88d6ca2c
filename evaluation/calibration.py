"""Map scores to the share of readers who accept a substitute."""

from collections.abc import Mapping, Sequence

import numpy as np

from .running import Item


def labelled_scores(suggestions: Sequence[Mapping[str, float]], items: Sequence[Item]) -> tuple[np.ndarray, ...]:
    """For each suggestion that readers judged: its item's index, its score, the votes for it and all votes."""
    rows = [
        (index, scores[word], accepted, votes)
        for index, (scores, item) in enumerate(zip(suggestions, items, strict=True))
        for word, accepted, votes in zip(item["gold"], item["counts"], item["votes"], strict=True)
        if word in scores and votes
    ]
    return tuple(np.array(column) for column in zip(*rows, strict=True))


def probability(scores: np.ndarray, line: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-(line[0] * scores + line[1])))


def fit_calibration(scores: np.ndarray, accepted: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """The slope and intercept of a logistic regression of the votes on the scores, by Newton's method."""
    inputs, line = np.column_stack([scores, np.ones(len(scores))]), np.zeros(2)
    for _ in range(25):
        chance = probability(scores, line)
        curvature = inputs.T @ (inputs * (votes * chance * (1 - chance))[:, None])
        line += np.linalg.solve(curvature, inputs.T @ (accepted - votes * chance))
    return line
