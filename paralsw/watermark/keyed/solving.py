"""Find a cheap set of columns that add up to a target over GF(2), by information set decoding."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np

_ROUNDS = 6
# Beside a basis, every subset of the first few other columns is tried, and every pair of some more.
_ALL_SUBSETS, _ALL_PAIRS = 11, 48


def cheapest_sum(
    columns: Sequence[int], costs: np.ndarray, clashes: Sequence[tuple[int, int]], target: int
) -> list[int] | None:
    """The numbers of the columns, of which no two clash. None if no such set was found."""
    random, pairs = np.random.default_rng(0), np.array(clashes, int).reshape(-1, 2)
    best, least = None, np.inf
    for _ in range(_ROUNDS):
        noisy = costs * random.lognormal(0, 0.5, len(costs))
        # A basis without clashes gives a valid set at once, so the dearer of two rivals comes late.
        losers = np.bincount(pairs[np.arange(len(pairs)), noisy[pairs].argmax(1)], minlength=len(costs))
        solution, null = _eliminate(columns, np.lexsort((noisy, losers > 0)).tolist(), target)
        if solution is None:
            return None
        rows = _bits([solution, *null[:_ALL_PAIRS]], len(columns))
        sets = (_subsets(len(rows) - 1) @ rows[1:] + rows[0]).astype(np.uint8) & 1
        totals = np.where((sets[:, pairs[:, 0]] & sets[:, pairs[:, 1]]).any(1), np.inf, sets @ costs)
        if totals.min() < least:
            best, least = np.flatnonzero(sets[totals.argmin()]).tolist(), totals.min()
        if len(null) <= _ALL_SUBSETS:  # that was every solution
            break
    return best


def _eliminate(columns: Sequence[int], order: Sequence[int], target: int) -> tuple[int | None, list[int]]:
    """One set that adds up to the target, and a basis of those that add up to 0. A set is a mask of columns."""
    basis: dict[int, tuple[int, int]] = {}

    def reduced(total: int, used: int) -> tuple[int, int]:
        while (top := total.bit_length()) in basis:
            total, used = total ^ basis[top][0], used ^ basis[top][1]
        return total, used

    null = []
    for number in order:
        total, used = reduced(columns[number], 1 << number)
        if total:
            basis[total.bit_length()] = total, used
        else:
            null.append(used)
    rest, solution = reduced(target, 0)
    return None if rest else solution, null


def _bits(masks: Sequence[int], count: int) -> np.ndarray:
    packed = np.frombuffer(b"".join(mask.to_bytes(count // 8 + 1, "little") for mask in masks), np.uint8)
    return np.unpackbits(packed.reshape(len(masks), -1), 1, count, "little").astype(np.float32)


@cache
def _subsets(count: int) -> np.ndarray:
    pairs = (1 << one | 1 << other for one, other in combinations(range(count), 2))
    masks = {*range(2 ** min(count, _ALL_SUBSETS)), *(1 << one for one in range(count)), *pairs}
    return _bits(sorted(masks), count) if count else np.zeros((1, 0), np.float32)
