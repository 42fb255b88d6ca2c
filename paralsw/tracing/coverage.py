"""How many bits each stretch of a document holds. A site's `cores` are its spans, counted in words."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ..text.words import Span

# A site at the very edge of an excerpt may be cut in two.
_EDGE_WORDS = 2


class Coverage:
    """`bits` has a number for each stretch."""

    bits: np.ndarray

    def stretches(self, cores: Sequence[Span]) -> Iterable[slice]:
        """Those that hold the site. One that is repeated within a stretch counts once."""
        raise NotImplementedError

    def add(self, cores: Sequence[Span], bits: float) -> None:
        for own in self.stretches(cores):
            self.bits[own] += bits

    def least(self, cores: Sequence[Span]) -> float:
        """The bits of the poorest stretch that holds the site."""
        return min((float(self.bits[own].min()) for own in self.stretches(cores)), default=np.inf)


class Excerpts(Coverage):
    """`bits[n]` is for the excerpt of `length` words that starts at word `n`."""

    def __init__(self, words: int, length: int):
        self.length = words if length >= words else max(1, length - _EDGE_WORDS)
        self.bits = np.zeros(words - self.length + 1)

    def stretches(self, cores: Sequence[Span]) -> Iterator[slice]:
        done = 0
        for first, stop in cores:
            low, high = max(done, stop - self.length), min(first + 1, len(self.bits))
            if low < high:
                done = high
                yield slice(low, high)


class Paragraphs(Coverage):
    """`bits[n]` is what the paragraph that starts at word `starts[n]` holds above its share, in whole bits."""

    def __init__(self, words: int, starts: Sequence[int], bits_per_word: float):
        self._starts = starts
        self.bits = -np.floor(np.diff([*starts, words]) * bits_per_word)

    def stretches(self, cores: Sequence[Span]) -> Iterator[slice]:
        return (slice(stop - 1, stop) for stop in {bisect_right(self._starts, first) for first, _ in cores})


def excerpt_bits(words: int, length: int, sites: Sequence[tuple[Sequence[Span], float]]) -> np.ndarray:
    """`Excerpts.bits` for sites given as (cores, bits), in time that does not grow with `length`."""
    excerpts = Excerpts(words, length)
    steps = np.zeros(len(excerpts.bits) + 1)
    for cores, bits in sites:
        for own in excerpts.stretches(cores):
            steps[own.start] += bits
            steps[own.stop] -= bits
    return steps.cumsum()[:-1]
