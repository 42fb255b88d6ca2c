"""How many bits each stretch of a document holds."""

from collections.abc import Iterator, Sequence

import numpy as np

# A site at the very edge of an excerpt may be cut in two.
_EDGE_WORDS = 2


class Coverage:
    """`bits[n]` is for the excerpt of `length` words that starts at word `n`."""

    def __init__(self, words: int, length: int):
        self.length = words if length >= words else max(1, length - _EDGE_WORDS)
        self.bits = np.zeros(words - self.length + 1)

    def _windows(self, places: Sequence[int]) -> Iterator[np.ndarray]:
        """A site that is repeated within an excerpt counts once."""
        done = 0
        for place in places:
            window = self.bits[max(done, place - self.length + 1) : place + 1]
            done = place + 1
            if len(window):
                yield window

    def add(self, places: Sequence[int], bits: float) -> None:
        for window in self._windows(places):
            window += bits

    def least(self, places: Sequence[int]) -> float:
        """The bits of the poorest excerpt that has one of these places."""
        return min(float(window.min()) for window in self._windows(places))


def excerpt_bits(words: int, length: int, sites: Sequence[tuple[Sequence[int], float]]) -> np.ndarray:
    """`Coverage.bits` for sites given as (places, bits), in time that does not grow with `length`."""
    coverage = Coverage(words, length)
    steps = np.zeros(words + 1)
    for places, bits in sites:
        done = 0
        for place in places:
            steps[max(done, place - coverage.length + 1)] += bits
            done = place + 1
            steps[done] -= bits
    return steps.cumsum()[: len(coverage.bits)]
