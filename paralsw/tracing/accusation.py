"""How surprising it is that a recipient's copy agrees with a leak.

A leak owes nothing to an innocent recipient's choices. So on any sites that are picked without looking at those
choices, the number that agree has a known distribution, whatever was done to the leak. Each test below picks sites in
such a way, and has a share of the false-alarm rate.
"""

import math
from collections.abc import Iterator

import numpy as np

from ..watermark.significance import SMALLEST_P

# All sites; those that the best one or two other recipients leave unexplained; those that any two others do.
_SHARE_OF_ALL, _SHARE_BESIDE_BEST, _SHARE_BESIDE_ANY = 0.95, 0.02, 0.01
_MOST_SITES_COUNTED = 3000
# The search for three recipients takes time with the square of their number, and cannot succeed on few sites.
_MOST_SEARCHED, _LEAST_SITES_SEARCHED = 5000, 100
_SEARCH_BITS, _SEARCHES = 32, 6


def bits_needed(recipients: int, alpha: float) -> float:
    """What the sites of a leak must hold to name one of this many, if all of them agree."""
    return math.log2(recipients / _SHARE_OF_ALL) - math.log2(alpha)


def chances(sizes: np.ndarray) -> np.ndarray:
    """For each count from 0, the chance that at least so many sites agree. `sizes` are their numbers of wordings."""
    if len(sizes) > _MOST_SITES_COUNTED:  # Hoeffding's bound
        excess = np.maximum(np.arange(len(sizes) + 1) - (1 / sizes).sum(), 0)
        return np.exp(-2 * excess**2 / len(sizes))
    exactly = np.ones(1)
    for size, count in enumerate(np.bincount(sizes).tolist()):
        if count:
            steps = np.log(np.arange(count, 0, -1) / np.arange(1, count + 1) / (size - 1))
            exactly = np.convolve(exactly, np.exp(np.append(0, steps.cumsum()) + count * math.log(1 - 1 / size)))
    return exactly[::-1].cumsum()[::-1]


def p_values(agree: np.ndarray, sizes: np.ndarray, alpha: float) -> np.ndarray:
    """A p-value for each row of `agree`, (recipients, sites), corrected for the number of rows and of tests."""
    count, totals = len(agree), agree.sum(1)
    found = chances(sizes)[totals] / _SHARE_OF_ALL

    def beside(others: list[int], rows: list[int] | slice) -> np.ndarray:
        unexplained = ~agree[others].any(0)
        return chances(sizes[unexplained])[agree[rows][:, unexplained].sum(1)]

    # Those who merge their copies can only choose among their own wordings: what the others lack, the last one had.
    ranking = np.argsort(-totals, kind="stable").tolist()
    for others in range(1, min(3, count)):
        tested = beside(ranking[:others], slice(None))
        for row in ranking[:others]:
            tested[row] = beside([other for other in ranking[: others + 1] if other != row], [row])[0]
        found = np.minimum(found, tested / _SHARE_BESIDE_BEST)
    if count * found.min() > alpha and count <= _MOST_SEARCHED and len(sizes) >= _LEAST_SITES_SEARCHED:
        pairs = math.comb(count - 1, 2)
        for three in _odd_ones_out(agree[:, sizes == 2]):
            for row in three:
                chance = beside([other for other in three if other != row], [row])[0]
                found[row] = min(found[row], chance * pairs / _SHARE_BESIDE_ANY)
    return np.clip(count * found, SMALLEST_P, 1.0)


def _odd_ones_out(agree: np.ndarray) -> Iterator[list[int]]:
    """Three who always took the wording that only one of them had. Alone, each agrees no more often than chance.

    At every two-way site none or two of them then disagree with the leak, so their disagreements cancel under XOR.
    """
    for search in range(min(_SEARCHES, agree.shape[1] // _SEARCH_BITS)):
        columns = ~agree[:, search * _SEARCH_BITS : (search + 1) * _SEARCH_BITS]
        patterns = np.ascontiguousarray(np.packbits(columns, axis=1)).view(np.uint32).ravel()
        order = np.argsort(patterns)
        patterns = patterns[order]
        for one in range(len(patterns) - 2):
            later = patterns[one + 1 :]
            wanted = later ^ patterns[one]
            thirds = np.minimum(np.searchsorted(later, wanted), len(later) - 1)
            for other in np.flatnonzero(later[thirds] == wanted).tolist():
                if other < thirds[other]:
                    yield order[[one, one + 1 + other, one + 1 + thirds[other]]].tolist()
