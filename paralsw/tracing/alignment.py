"""Find a plan's sites in a leak, and read their wordings. Neither the key nor any recipient has a say in this.

Runs of words that the leak shares with the original say roughly where to look for each site. A wording counts if the
letters around it are those around the site.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from .sites import PlanSite
from .words import Words, tokens_of

# Short runs survive damage but mislead if they recur. A longer one that recurs stands for its first occurrence.
_UNIQUE_RUN, _LONGER_RUNS = 3, (6, 12)
_HASH_BASE = np.uint64(0x9E3779B97F4A7C15)
# The leak is cut into cells of this many words. An anchor speaks for its own cell and the next on each side.
_CELL = 10
# Words that may have been inserted or deleted between an anchor and a site.
_DRIFT = 3
# Letters compared on each side, and how many of both sides' must match: unrelated prose gets about 12.
CONTEXT_LETTERS, _LEAST_MATCHED = 40, 32
# On one side at least, the nearest letters must be right, or the wording is merely somewhere close.
_NEAREST_LETTERS, _MOST_NEAREST_ERRORS = 6, 2


class Sighting(NamedTuple):
    """The leak's words from `first` to before `stop` are a `wording` of the site at the original's word `place`."""

    first: int
    stop: int
    site: PlanSite
    place: int
    wording: str
    matched_letters: int

    @property
    def is_changed(self) -> bool:
        return self.wording != self.site.old


def read_sites(original: Words, sites: Sequence[PlanSite], leak: Words) -> list[Sighting]:
    """Every sighting of a site, in the leak's order."""
    return _Alignment(original, sites, leak).sightings()


class _Alignment:
    def __init__(self, original: Words, sites: Sequence[PlanSite], leak: Words):
        self.original, self.sites, self.leak = original, sites, leak
        self.vocabulary = {token: number for number, token in enumerate(dict.fromkeys(original.tokens), 1)}
        self.cells, self.shifts = self._anchors()

    def _anchors(self) -> tuple[np.ndarray, np.ndarray]:
        """Sorted pairs of a cell and a shift: the leak's word `n` in that cell may be the original's `n + shift`."""
        ours, theirs = (
            np.fromiter((self.vocabulary.get(token, 0) for token in words.tokens), np.uint64, len(words))
            for words in (self.original, self.leak)
        )
        found, shifts = [np.empty(0, np.int64)], len(ours) + len(theirs) + 1
        for length in (_UNIQUE_RUN, *_LONGER_RUNS):
            if length > min(len(ours), len(theirs)):
                break
            known, firsts, counts = np.unique(_run_hashes(ours, length), return_index=True, return_counts=True)
            sought = _run_hashes(theirs, length)
            rows = np.minimum(np.searchsorted(known, sought), len(known) - 1)
            hits = np.flatnonzero((known[rows] == sought) & ((counts[rows] == 1) | (length > _UNIQUE_RUN)))
            cells = (hits + length // 2) // _CELL
            found.append(np.unique(cells * shifts + firsts[rows[hits]] - hits + len(theirs)))
        cells, raised = np.divmod(np.unique(np.concatenate(found)), shifts)
        return cells, raised - len(theirs)

    def _guesses(self) -> dict[tuple[int, int], dict[int, None]]:
        """For each site's index and place, where in the leak it may be."""
        entries = sorted((place, index) for index, site in enumerate(self.sites) for place in site.places)
        places, starts = np.array([place for place, _ in entries]), self.cells * _CELL + self.shifts
        lows, highs = np.searchsorted(places, starts - _CELL), np.searchsorted(places, starts + 2 * _CELL)
        guesses: dict[tuple[int, int], dict[int, None]] = defaultdict(dict)
        useful = lows < highs
        for low, high, shift in zip(*(column[useful].tolist() for column in (lows, highs, self.shifts)), strict=True):
            for place, index in entries[low:high]:
                guesses[index, place][place - shift] = None
        return guesses

    def sightings(self) -> list[Sighting]:
        by_site: dict[int, list[Sighting]] = defaultdict(list)
        for (index, place), guesses in self._guesses().items():
            site = self.sites[index]
            context = self.original.context(place, place + site.width, CONTEXT_LETTERS)
            near = {at for guess in guesses for at in range(guess - _DRIFT, guess + _DRIFT + 1)}
            for first, stop, wording in self._wordings_at(site, sorted(near)):
                seen = self.leak.context(first, stop, CONTEXT_LETTERS)
                matched = _matched(context, seen)
                if (
                    matched >= _LEAST_MATCHED
                    and _adjoins(context, seen)
                    and not self._fits_elsewhere(first, stop, place, matched)
                ):
                    by_site[index].append(Sighting(first, stop, site, place, wording, matched))
        return sorted((one for own in by_site.values() for one in _best_of_each_spot(own)), key=lambda one: one.first)

    def _wordings_at(self, site: PlanSite, firsts: list[int]) -> Iterator[tuple[int, int, str]]:
        """Each wording that starts at one of these words of the leak, be it split in two or slightly misspelt."""
        split = {wording: tokens_of(wording) for wording in site.wordings}
        spellings = {"".join(tokens): wording for wording, tokens in split.items()}
        widest, tokens = max(map(len, split.values())) + 1, self.leak.tokens
        for first in (first for first in firsts if first >= 0):
            for stop in range(first + 1, min(first + widest, len(tokens)) + 1):
                letters = "".join(tokens[first:stop])
                if letters in spellings:
                    yield first, stop, spellings[letters]
                # A word that the document uses was put there on purpose.
                elif any(token not in self.vocabulary for token in tokens[first:stop]):
                    wording = _misspelt(letters, spellings)
                    if wording and len(split[wording]) == stop - first:
                        yield first, stop, wording

    def _fits_elsewhere(self, first: int, stop: int, place: int, matched: int) -> bool:
        """Whether these words of the leak are likelier to come from a similar passage of the original."""
        low, high = np.searchsorted(self.cells, [first // _CELL - 1, first // _CELL + 2])
        rivals = {first + shift for shift in self.shifts[low:high].tolist() if abs(first + shift - place) > _DRIFT}
        seen, width = self.leak.context(first, stop, CONTEXT_LETTERS), stop - first
        return any(
            _matched(self.original.context(rival, rival + width, CONTEXT_LETTERS), seen) > matched
            for rival in rivals
            if 0 <= rival <= len(self.original) - width
        )


def _best_of_each_spot(sightings: list[Sighting]) -> list[Sighting]:
    """One site's sightings, less those that a better one close by explains.

    Two that touch both stay: that is how a comparison of two versions shows a change.
    """
    kept: list[Sighting] = []
    for sighting in sorted(sightings, key=lambda one: one.first):
        gap = sighting.first - kept[-1].stop if kept else 0
        if gap == 0 or gap > 2 * _DRIFT:
            kept.append(sighting)
        elif sighting.matched_letters > kept[-1].matched_letters:
            kept[-1] = sighting
    return kept


def _run_hashes(numbers: np.ndarray, length: int) -> np.ndarray:
    hashes = np.zeros(len(numbers) - length + 1, np.uint64)
    for offset in range(length):
        hashes = hashes * _HASH_BASE + numbers[offset : offset + len(hashes)]
    return hashes


def _matched(one: tuple[str, str], other: tuple[str, str]) -> int:
    return Levenshtein.similarity(one[0], other[0]) + Levenshtein.similarity(one[1], other[1])


def _adjoins(one: tuple[str, str], other: tuple[str, str]) -> bool:
    nearest = ((a[:_NEAREST_LETTERS], b[:_NEAREST_LETTERS]) for a, b in zip(one, other, strict=True))
    return any(Levenshtein.similarity(a, b) >= _NEAREST_LETTERS - _MOST_NEAREST_ERRORS for a, b in nearest)


def _misspelt(letters: str, spellings: dict[str, str]) -> str | None:
    """The wording within a letter or two of these, if no other comes close."""
    (errors, nearest), (next_errors, _), *_ = sorted((Levenshtein.distance(letters, own), own) for own in spellings)
    return spellings[nearest] if errors <= min(2, (len(nearest) - 1) // 2) and next_errors >= errors + 2 else None
