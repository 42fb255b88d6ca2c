"""Find out what a mark withstands, by doing it to the marked text and reading what is left."""

import bisect
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

import numpy as np

from ..damage import edit_words
from ..key import Key
from ..payload import Payload
from . import OTHER_WORDS
from .checks import ParityChecks
from .decoding import p_value_of
from .exact import find_exact
from .formats import FORMAT_2
from .search import Search
from .sites import KeyedSite, Words, contexts
from .table import frozen_table

CHANGED_SHARES = (0.3, 0.2, 0.1, 0.05, 0.02, 0.01)
TRIALS, _FAILURES_ALLOWED = 20, 1
# Each trial among other text is a whole search, so there are few, and they have to pass by a factor.
_TRIALS_AMONG_OTHERS, _MARGIN_AMONG_OTHERS = 4, 100
_SITES_IN_PROSE = 0.1  # for each word
# A longer text withstands at least what its beginning does.
_MOST_WORDS_CHANGED = 40_000
_SHORTEST_EXCERPT, _EXCERPT_STEP = 200, 1.2


def _without_punctuation(text: str) -> Iterator[str]:
    """Deleting it joins the parts of compounds and addresses, and spaces in its place split contractions."""
    return (re.sub(r"[^\w\s]", gap, text) for gap in ("", " "))


def is_exact_without_punctuation(text: str, key: Key, payload: Payload, alpha: float) -> bool:
    """The letters of link targets, tags and entities start to count once their brackets have gone."""
    readings = (find_exact(bare, key, alpha)[0] for bare in _without_punctuation(text))
    return all(payload in (mark.payload for mark in marks) for marks in readings)


class Trials:
    """Trials on one text with a voting mark. They are seeded, so the same text and key give the same answers."""

    def __init__(self, marked: Words, key: Key, number: tuple[int, int], alpha: float):
        self._words, self._key, self._number, self._alpha = marked, key, number, alpha
        self._sites = marked.sites(FORMAT_2)
        self._checks = ParityChecks.of(self._sites, FORMAT_2, key)

    def is_read_without_punctuation(self) -> bool:
        texts = map(Words, _without_punctuation(self._words.text))
        return all(self._is_read(ParityChecks.of(words.sites(FORMAT_2), FORMAT_2, self._key)) for words in texts)

    def is_read_among_others(self) -> bool:
        """The other text has sites like this one's, but in contexts of its own."""
        random, own = np.random.default_rng(0), self._checks.window(0, len(self._checks))
        count = round(OTHER_WORDS * max(_SITES_IN_PROSE, len(own) / len(self._words.normal)))
        for before in np.linspace(0, count, _TRIALS_AMONG_OTHERS, dtype=int):
            rows = np.insert(random.integers(len(own), size=count), before, np.arange(len(own)))
            whole, is_other = own.take(rows), np.insert(np.ones(count, bool), before, np.zeros(len(own), bool))
            masks, slots = np.where(is_other, random.integers(2**64, size=(2, len(rows)), dtype=np.uint64), 0)
            signs = np.where(is_other, random.choice([-1, 1], len(rows)), whole.signs)
            padded = replace(whole, masks=whole.masks ^ masks, slots=whole.slots ^ slots, signs=signs)
            search = Search(padded, [], self._alpha / _MARGIN_AMONG_OTHERS)
            if not search.proof or self._number not in (mark.payload for mark in search.marks):
                return False
        return True

    def changed_share(self) -> float:
        """The greatest share of words that may be inserted, deleted or replaced at random."""
        chooser, text = Random(0), " ".join(self._words.normal[:_MOST_WORDS_CHANGED])

        def damaged(share: float) -> ParityChecks:
            # The words are normal already, and no check depends on where they stand.
            found = contexts(edit_words(text, chooser, share).split(), frozen_table(FORMAT_2), weightless=False)
            sites = [KeyedSite(form, context, first, stop, 0, 0) for first, stop, form, context in found]
            return ParityChecks.of(sites, FORMAT_2, self._key)

        return next((share for share in CHANGED_SHARES if self._mostly_read(damaged, share)), 0.0)

    def excerpt_words(self) -> int | None:
        """The shortest excerpts that can be read, if any that are much shorter than the text can."""
        chooser, words = Random(0), len(self._words.normal)
        firsts, stops = [site.first for site in self._sites], [site.stop for site in self._sites]

        def excerpt(length: float) -> ParityChecks:
            start = chooser.randrange(words - int(length))
            first = bisect.bisect_right(firsts, start)
            return self._checks.window(first, max(first, bisect.bisect_left(stops, start + length)))

        return next((length for length in _excerpt_lengths(words) if self._mostly_read(excerpt, length)), None)

    def _is_read(self, checks: ParityChecks) -> bool:
        return p_value_of(checks, *self._number) <= self._alpha

    def _mostly_read(self, trial: Callable[[float], ParityChecks], level: float) -> bool:
        failures = 0
        for _ in range(TRIALS):
            failures += not self._is_read(trial(level))
            if failures > _FAILURES_ALLOWED:
                return False
        return True


def _excerpt_lengths(words: int) -> Iterator[int]:
    length = float(_SHORTEST_EXCERPT)
    while length * _EXCERPT_STEP < words:
        yield int(float(f"{length:.2g}"))
        length *= _EXCERPT_STEP
