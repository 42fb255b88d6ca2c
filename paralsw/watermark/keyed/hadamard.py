"""Score every value of a few bits at once, by a Walsh-Hadamard transform."""

from functools import cache

import numpy as np

# The transform is a product of small ones, which are matrix products.
_MOST_ROWS = 64


def parity_signs(masks: np.ndarray, values: np.ndarray) -> np.ndarray:
    """+1 where a mask and a value share an even number of bits, and -1 elsewhere."""
    return 1 - 2 * (np.bitwise_count(masks & values) & 1).astype(np.int8)


@cache
def _matrix(order: int) -> np.ndarray:
    numbers = np.arange(order, dtype=np.uint64)
    return parity_signs(numbers[:, None], numbers).astype(np.float32)


def scores(
    votes: np.ndarray, masks: np.ndarray, values: int, rows: np.ndarray | int = 0, count: int = 1
) -> np.ndarray:
    """For each of `count` rows and each number below `values`, a power of two: the sum of votes times parity signs.

    A vote belongs to the row that `rows` gives it.
    """
    cells = rows * values + (masks & np.uint64(values - 1)).astype(np.int64)
    totals = np.zeros(count * values, np.float32)
    np.add.at(totals, cells.ravel(), votes.ravel().astype(np.float32))
    totals, done = totals.reshape(-1, _MOST_ROWS) @ _matrix(_MOST_ROWS), _MOST_ROWS
    while done < values:
        order = min(_MOST_ROWS, values // done)
        totals, done = _matrix(order) @ totals.reshape(-1, order, done), done * order
    return totals.reshape(count, values)
