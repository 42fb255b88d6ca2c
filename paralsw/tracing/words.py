"""A text as numbered words, without case, punctuation or white space."""

from functools import cached_property
from itertools import chain

import numpy as np

from ..watermark.keyed.sites import WORD, normalise


def tokens_of(text: str) -> list[str]:
    normal: dict[str, str] = {}
    written = (match[0] for match in WORD.finditer(text))
    return [normal.get(word) or normal.setdefault(word, normalise(word)) for word in written]


class Words:
    def __init__(self, text: str):
        self.text, self.tokens = text, tokens_of(text)

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def _spans(self) -> np.ndarray:
        edges = chain.from_iterable(match.span() for match in WORD.finditer(self.text))
        return np.fromiter(edges, np.int64).reshape(-1, 2)

    @cached_property
    def _letters(self) -> tuple[str, np.ndarray]:
        return "".join(self.tokens), np.cumsum([0, *map(len, self.tokens)])

    def span(self, first: int, stop: int) -> tuple[int, int]:
        """Where the words from `first` to before `stop` are in the text."""
        return int(self._spans[first, 0]), int(self._spans[stop - 1, 1])

    def number_at(self, offset: int) -> int:
        """The first word that starts at this offset or after it."""
        return int(np.searchsorted(self._spans[:, 0], offset))

    def context(self, first: int, stop: int, reach: int) -> tuple[str, str]:
        """The letters before and after these words, each read outwards. Splitting or joining words changes none."""
        letters, offsets = self._letters
        start, end = int(offsets[first]), int(offsets[stop])
        return letters[max(0, start - reach) : start][::-1], letters[end : end + reach]
