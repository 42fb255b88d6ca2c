"""Find a plan's sites in a leak, and read their wordings. Neither the key nor any recipient has a say in this.

Runs of words that the leak shares with the original say roughly where to look for each site. A wording counts if the
letters around it are those around the site.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Levenshtein, Prefix

from .sites import PlanSite
from .versions import Sighting, Version, distinct_versions
from .words import Words, tokens_of

# Short runs survive damage but mislead if they recur. A longer one that recurs stands for its first occurrence.
_UNIQUE_RUN, _LONGER_RUNS = 3, (6, 12)
# The leak is cut into cells of this many words. An anchor speaks for its own cell and the next on each side.
_CELL = 10
# Words that may have been inserted or deleted between an anchor and a site.
_DRIFT = 3
# Letters compared on each side, and how many of both sides' must match: unrelated prose gets about 12.
CONTEXT_LETTERS, _LEAST_MATCHED = 40, 32
# A quoted fragment has few letters around the site, so fewer will do if they are all right.
_LEAST_EXACT = 16
# On one side at least, the nearest letters must be right, or the wording is merely somewhere close.
_NEAREST_LETTERS, _MOST_NEAREST_ERRORS = 6, 2
# A long wording may have one letter in so many wrong. The next nearest must be further off by a margin.
_LETTERS_PER_ERROR, _MARGIN = 6, 2


class Alignment:
    """`shared_words` is how many of the leak's words lie in long runs that the original has too."""

    def __init__(self, original: Words, sites: Sequence[PlanSite], leak: Words):
        self.original, self.sites, self.leak = original, sites, leak
        hits = {length: self._hits(length) for length in (_UNIQUE_RUN, *_LONGER_RUNS)}
        self.shared_words = len(np.unique(hits[_LONGER_RUNS[0]][0][:, None] + np.arange(_LONGER_RUNS[0])))
        # Sorted pairs of a cell and a shift: the leak's word `n` in that cell may be the original's `n + shift`.
        span = len(original) + len(leak) + 1
        pairs = [(at + length // 2) // _CELL * span + shift + len(leak) for length, (at, shift) in hits.items()]
        self._cells, raised = np.divmod(np.unique(np.concatenate(pairs)), span)
        self._shifts = raised - len(leak)

    def _hits(self, length: int) -> tuple[np.ndarray, np.ndarray]:
        """Where the leak has a run of the original's words, and how much later the original has it."""
        known, firsts, counts = np.unique(self.original.runs(length), return_index=True, return_counts=True)
        sought = self.leak.runs(length)[: None if len(known) else 0]
        rows = np.minimum(np.searchsorted(known, sought), len(known) - 1)
        hits = np.flatnonzero((known[rows] == sought) & ((counts[rows] == 1) | (length > _UNIQUE_RUN)))
        return hits, firsts[rows[hits]] - hits

    @cached_property
    def _spots(self) -> list[tuple[int, int, int]]:
        """The first and the stop of the words that differ at each place, with the site's index, in order."""
        return sorted((*core, index) for index, site in enumerate(self.sites) for core in site.cores)

    @cached_property
    def _vocabulary(self) -> set[str]:
        return set(self.original.tokens)

    def _guesses(self) -> dict[int, set[int]]:
        """For each spot's index, where in the leak it may start. A wide one may be anchored at either end."""
        entries = sorted({(edge, at) for at, (first, stop, _) in enumerate(self._spots) for edge in (first, stop - 1)})
        edges, starts = np.array([edge for edge, _ in entries]), self._cells * _CELL + self._shifts
        lows, highs = np.searchsorted(edges, starts - _CELL), np.searchsorted(edges, starts + 2 * _CELL)
        guesses, useful = defaultdict[int, set[int]](set), lows < highs
        for low, high, shift in zip(*(column[useful].tolist() for column in (lows, highs, self._shifts)), strict=True):
            for _, at in entries[low:high]:
                guesses[at].add(self._spots[at][0] - shift)
        return guesses

    @cached_property
    def sightings(self) -> list[Sighting]:
        """Every sighting of a site, in the leak's order."""
        by_site: dict[int, list[Sighting]] = defaultdict(list)
        for at, guesses in self._guesses().items() if len(self._cells) else ():
            near = {first for guess in guesses for first in range(max(0, guess - _DRIFT), guess + _DRIFT + 1)}
            by_site[self._spots[at][2]] += self._sightings_of(at, sorted(near))
        return sorted((one for own in by_site.values() for one in _best_of_each_spot(own)), key=lambda one: one.first)

    @cached_property
    def versions(self) -> list[Version]:
        return distinct_versions(self.sightings)

    def _sightings_of(self, at: int, firsts: list[int]) -> Iterator[Sighting]:
        place, end, index = self._spots[at]
        site, expected = self.sites[index], self._contexts(at)
        cores = _cores(site)
        for first, stop, wording, errors in self._wordings_at(cores, site.reworded, firsts):
            seen = self.leak.context(first, stop, CONTEXT_LETTERS)
            context = tuple(
                max(own, key=lambda letters: Levenshtein.similarity(letters, side))
                for own, side in zip(expected, seen, strict=True)
            )
            matched, adjoining = _matched(context, seen), list(map(_adjoins, context, seen))
            if (
                (matched >= _LEAST_MATCHED or sum(map(Prefix.similarity, context, seen)) >= _LEAST_EXACT)
                and any(adjoining)
                and not _may_be_cut(cores, wording, context, adjoining)
                and (not self.leak.is_bracketed(first, stop) or self.original.is_bracketed(place, end))
                and not self._fits_elsewhere(first, stop, place, matched)
            ):
                yield Sighting(first, stop, site, place, wording, matched - errors)

    def _contexts(self, at: int) -> tuple[list[str], list[str]]:
        """The letters that a copy may have on each side of a spot, with each wording of the nearest site there."""
        first, stop, _ = self._spots[at]
        before, after = ([letters] for letters in self.original.context(first, stop, CONTEXT_LETTERS))
        for side, step in ((before, -1), (after, 1)):
            if 0 <= at + step < len(self._spots):
                low, high, index = self._spots[at + step]
                gap = "".join(self.original.tokens[high:first] if step < 0 else self.original.tokens[stop:low])
                if len(gap) < CONTEXT_LETTERS:
                    beyond = self.original.context(low, high, CONTEXT_LETTERS)[step > 0]
                    spellings = map("".join, _cores(self.sites[index]).values())
                    side[:] = [(gap[::step] + own[::step] + beyond)[:CONTEXT_LETTERS] for own in spellings]
        return before, after

    def _wordings_at(
        self, cores: dict[str, list[str]], reworded: bool, firsts: list[int]
    ) -> Iterator[tuple[int, int, str, int]]:
        """Each wording that starts at one of these words, be it split in two or misspelt, with its wrong letters."""
        spellings, tokens = {"".join(own): wording for wording, own in cores.items()}, self.leak.tokens
        widths = list(map(len, cores.values()))
        for first in firsts:
            for stop in range(first + max(1, min(widths) - _DRIFT), min(first + max(widths) + 1, len(tokens)) + 1):
                letters = "".join(tokens[first:stop])
                if letters in spellings:
                    yield first, stop, spellings[letters], 0
                # A word that the document uses was put there on purpose, but a sentence is known without it.
                elif (reworded and stop - first > _DRIFT) or not self._vocabulary.issuperset(tokens[first:stop]):
                    wording, errors = _misspelt(letters, spellings)
                    if wording and abs(len(cores[wording]) - (stop - first)) <= (stop - first) // _DRIFT:
                        yield first, stop, wording, errors

    def _fits_elsewhere(self, first: int, stop: int, place: int, matched: int) -> bool:
        """Whether these words of the leak are likelier to come from a similar passage of the original."""
        low, high = np.searchsorted(self._cells, [first // _CELL - 1, first // _CELL + 2])
        rivals = {first + shift for shift in self._shifts[low:high].tolist() if abs(first + shift - place) > _DRIFT}
        seen, width = self.leak.context(first, stop, CONTEXT_LETTERS), stop - first
        return any(
            _matched(self.original.context(rival, rival + width, CONTEXT_LETTERS), seen) > matched
            for rival in rivals
            if 0 <= rival <= len(self.original) - width
        )


def _cores(site: PlanSite) -> dict[str, list[str]]:
    """Each wording's words, less those at its ends that all the wordings share."""
    head, tail = site.margins
    return {wording: tokens_of(wording)[head : -tail or None] for wording in site.wordings}


def _may_be_cut(cores: dict[str, list[str]], wording: str, context: Sequence[str], adjoining: list[bool]) -> bool:
    """Whether the wording may be what a cut has left of a longer one, as "said ..." is of "said that"."""
    own = cores[wording]
    longer = [other for other in cores.values() if len(other) > len(own)]
    is_part = (any(other[-len(own) :] == own for other in longer), any(other[: len(own)] == own for other in longer))
    sides = zip(is_part, context, adjoining, strict=True)
    return any(part and len(letters) >= _NEAREST_LETTERS and not adjoins for part, letters, adjoins in sides)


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


def _matched(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(map(Levenshtein.similarity, one, other))


def _adjoins(one: str, other: str) -> bool:
    similarity = Levenshtein.similarity(one[:_NEAREST_LETTERS], other[:_NEAREST_LETTERS])
    return similarity >= _NEAREST_LETTERS - _MOST_NEAREST_ERRORS


def _misspelt(letters: str, spellings: dict[str, str]) -> tuple[str | None, int]:
    """The wording within a few letters of these, if no other comes close, and how many are wrong."""
    (errors, nearest), (next_errors, _), *_ = sorted((Levenshtein.distance(letters, own), own) for own in spellings)
    allowed = max(min(2, (len(nearest) - 1) // 2), len(nearest) // _LETTERS_PER_ERROR)
    return spellings[nearest] if errors <= allowed and next_errors >= errors + _MARGIN else None, errors
