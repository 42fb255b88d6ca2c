"""Arithmetic on sparse distributions, which give each of some words a share."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np


def mixture(weighted: Iterable[tuple[float, Mapping[str, float]]]) -> dict[str, float]:
    """The weighted sum of (weight, distribution) pairs."""
    total: dict[str, float] = defaultdict(float)
    for weight, distribution in weighted:
        for word, share in distribution.items():
            total[word] += weight * share
    return total


def root_shares(distributions: Sequence[Mapping[str, float]], words: Sequence[str]) -> np.ndarray:
    """Features of shape (words, distributions). The square root spreads out the many small shares."""
    return np.sqrt([[distribution.get(word, 0.0) for distribution in distributions] for word in words])
