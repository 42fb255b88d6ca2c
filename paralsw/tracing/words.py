"""A text as numbered words, without case, punctuation or white space."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from ..text.spans import lies_in
from ..text.words import Span
from ..watermark.keyed.sites import WORD, normalise

_HASH_BASE = np.uint64(0x9E3779B97F4A7C15)
# What someone who quotes puts in, as in "[the firm] began". A Markdown link's words are the document's own.
_BRACKETS = re.compile(r"\[[^\[\]]{1,100}\](?![(\[:])")
_normalise = lru_cache(maxsize=65536)(normalise)


def tokens_of(text: str) -> list[str]:
    return list(map(_normalise, WORD.findall(text)))


class Words:
    def __init__(self, text: str):
        self.text, self.tokens = text, tokens_of(text)
        self._runs: dict[int, np.ndarray] = {}

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def _spans(self) -> np.ndarray:
        edges = chain.from_iterable(match.span() for match in WORD.finditer(self.text))
        return np.fromiter(edges, np.int64).reshape(-1, 2)

    @cached_property
    def _letters(self) -> tuple[str, np.ndarray]:
        return "".join(self.tokens), np.cumsum([0, *map(len, self.tokens)])

    @cached_property
    def _brackets(self) -> list[Span]:
        return [found.span() for found in _BRACKETS.finditer(self.text)]

    def is_bracketed(self, first: int, stop: int) -> bool:
        """Whether these words start and end inside square brackets."""
        return bool(self._brackets) and all(lies_in(self._brackets, edge) for edge in self.span(first, stop))

    def runs(self, length: int) -> np.ndarray:
        """A hash of each run of so many words, by its first word. It holds within this process."""
        if not self._runs:
            self._runs[1] = np.fromiter(map(hash, self.tokens), np.int64, len(self)).view(np.uint64)
        if length not in self._runs:
            hashes = np.zeros(max(0, len(self) - length + 1), np.uint64)
            for offset in range(length):
                hashes = hashes * _HASH_BASE + self._runs[1][offset : offset + len(hashes)]
            self._runs[length] = hashes
        return self._runs[length]

    def repeats(self, first: int, stop: int, reach: int) -> Iterator[int]:
        """Wherever these words stand with the same letters around them, their own place included."""
        (letters, offsets), (before, after) = self._letters, self.context(first, stop, reach)
        sought, at = before[::-1] + "".join(self.tokens[first:stop]) + after, -1
        while (at := letters.find(sought, at + 1)) >= 0:
            place = int(np.searchsorted(offsets, at + len(before)))
            if self.tokens[place : place + stop - first] == self.tokens[first:stop]:
                yield place

    def span(self, first: int, stop: int) -> tuple[int, int]:
        """Where the words from `first` to before `stop` are in the text."""
        return int(self._spans[first, 0]), int(self._spans[stop - 1, 1])

    def number_at(self, offset: int) -> int:
        """The first word that starts at this offset or after it."""
        return int(np.searchsorted(self._spans[:, 0], offset))

    def numbers(self, start: int, end: int) -> range:
        """The numbers of the words that a span touches."""
        return range(int(np.searchsorted(self._spans[:, 1], start, "right")), self.number_at(end))

    def context(self, first: int, stop: int, reach: int) -> tuple[str, str]:
        """The letters before and after these words, each read outwards. Splitting or joining words changes none."""
        letters, offsets = self._letters
        start, end = int(offsets[first]), int(offsets[stop])
        return letters[max(0, start - reach) : start][::-1], letters[end : end + reach]
