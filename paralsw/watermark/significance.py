"""The chance that fair coins, each with a whole-number weight, do as well as a text did."""

import math

import numpy as np

_MOST_COINS_COUNTED = 1500
# Beyond these, the bound says all that anyone needs.
_WORTH_COUNTING = (1e-40, 0.05)
SMALLEST_P = 1e-300


def log_bound(score: np.ndarray | float, weights: np.ndarray) -> np.ndarray:
    """Hoeffding's bound on the log of the chance. `score` is the weight that agreed less the weight that did not."""
    return -(np.maximum(score, 0.0) ** 2) / (2 * max(1, int(weights @ weights)))


def p_value(score: int, weights: np.ndarray) -> float:
    """Exact where it matters, and elsewhere an upper bound."""
    bound = math.exp(log_bound(score, weights))
    if np.count_nonzero(weights) > _MOST_COINS_COUNTED or not _WORTH_COUNTING[0] < bound < _WORTH_COUNTING[1]:
        return max(bound, SMALLEST_P)
    chances = np.ones(1)  # of each total weight that agrees
    for weight, count in zip(*np.unique(weights[weights > 0], return_counts=True), strict=True):
        steps = np.log(np.arange(count, 0, -1) / np.arange(1, count + 1))
        binomial = np.zeros(weight * count + 1)
        binomial[::weight] = np.exp(np.append(0, steps.cumsum()) - count * math.log(2))
        chances = np.convolve(chances, binomial)
    return float(chances[(score + int(weights.sum()) + 1) // 2 :].sum())


def check_alpha(alpha: float) -> float:
    if isinstance(alpha, bool) or not isinstance(alpha, int | float) or not 0 < alpha < 1:
        raise ValueError(f"alpha is the chance of a false alarm, between 0 and 1; got {alpha!r}.")
    return alpha
