"""Choose the fewest and safest changes with which a passage's letters add up to a payload."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...editing.changes import Change, clash
from ...editing.review import CONTEXT_WORDS, Judge, safeties
from ...editing.rules import EditingRules
from ...text.edits import edited_span, shared_ends
from ..key import Key
from . import OTHER_WORDS
from .checks import BLOCK_BITS
from .exact import ANCHOR_SPACING, CHECK_BITS, GRAM, ExactCode, Letters, letters_of, share_of
from .solving import cheapest_sum

# The longest payload needs a fifth of these, and the search for a passage is quadratic in their number.
MOST_CHANGES = 1500
_LETTERS_PER_WORD = 5.5
# Edits make and unmake anchors.
_ANCHOR_MARGIN = 4
_ANCHORS_AT_AN_EDGE, _PASSAGES_TRIED, _SOLUTIONS_COMPARED, _JUDGING_ROUNDS = 4, 48, 3, 12
# What any edit costs, beside the log of its safety.
_EDIT_COST = 0.03
_HOPELESS_BITS, _FEW_CHANGES = -7, 300
# A passage with this many spare bits has solutions. If the search misses them in a few, it will in the others too.
_ROOMY_BITS, _ROOMY_PASSAGES = 6, 6


class Passage(NamedTuple):
    """The `changes` between two anchors, which hold `spare` bits more than the mark and its `check_bits` need."""

    spare: float
    first: int
    last: int
    changes: np.ndarray
    check_bits: int


class ExactDraft:
    """A text's safe changes, each with what it would add to the sum of a passage."""

    def __init__(self, rules: EditingRules, safe: Sequence[Change], key: Key):
        self.rules, self.code = rules, ExactCode(key)
        self.letters = Letters(rules.text, self.code)
        effects = [(change, *self._effect(change)) for change in safe[:MOST_CHANGES]]
        effects = [effect for effect in effects if effect[3]]
        self.changes: list[Change] = [effect[0] for effect in effects]
        self._lows, self._highs = (np.array([effect[at] for effect in effects], int) for at in (1, 2))
        self._columns: list[int] = [effect[3] for effect in effects]
        self._costs = np.array([_EDIT_COST - math.log(max(change.safety, 1e-9)) for change in self.changes])
        self._clashes = set(self._find_clashes())

    def _effect(self, change: Change) -> tuple[int, int, int]:
        """The range of letters at which the runs that it alters start, and its column."""
        low, high = np.searchsorted(self.letters.offsets, change.span).tolist()
        text, new = self.letters.letters, letters_of(edited_span(self.rules.text, *change.span, change.edits))
        head, tail = shared_ends(text[low:high].tolist(), new.tolist())
        before, after = text[max(0, low - GRAM + 1) : low], text[high : high + GRAM - 1]
        sums = [self.code.sum_of(np.concatenate([before, own, after])) for own in (text[low:high], new)]
        return low + head - GRAM + 1, high - tail, sums[0] ^ sums[1]

    def _find_clashes(self) -> Iterator[tuple[int, int]]:
        """Changes that alter the same run would not simply add up."""
        for one, change in enumerate(self.changes):
            for other in self._near(one):
                shares_a_run = self._lows[other] < self._highs[one] and self._lows[one] < self._highs[other]
                if other > one and (shares_a_run or clash(self.rules, change, self.changes[other])):
                    yield one, other

    def _near(self, number: int) -> list[int]:
        reach = np.abs(self._lows - self._lows[number]) <= 2 * CONTEXT_WORDS * _LETTERS_PER_WORD
        return [other for other in np.flatnonzero(reach).tolist() if other != number]

    def _bits(self) -> np.ndarray:
        """What each change adds to the log of the number of texts that can be written."""
        rivals = np.ones(len(self.changes))
        for pair in self._clashes:
            rivals[list(pair)] += 1
        return np.log2(1 + rivals) / rivals

    def passages(self, size: int, alpha: float) -> list[Passage]:
        """The roomiest first. Their check bits allow for the search among `OTHER_WORDS` more words."""
        anchors = self.letters.anchors
        edge = np.arange(_ANCHORS_AT_AN_EDGE if len(self.changes) < _FEW_CHANGES else 1)[:, None]
        firsts = np.unique(np.searchsorted(anchors, self._lows) - 1 - edge)
        lasts = np.unique(np.searchsorted(anchors, self._highs) + edge)
        firsts, lasts = firsts[firsts >= 0], lasts[lasts < len(anchors)]
        if not len(firsts) or not len(lasts):
            return []
        among = len(anchors) + OTHER_WORDS * _LETTERS_PER_WORD / ANCHOR_SPACING
        lengths = np.maximum(0, lasts - firsts[:, None])
        shares = np.array([share_of(size, n + _ANCHOR_MARGIN, among) for n in range(lengths.max() + 1)])
        with np.errstate(divide="ignore"):
            check_bits = np.ceil(-np.log2(alpha * shares))[lengths]
        bits = self._bits()
        before = (self._lows <= anchors[firsts, None]) @ bits
        spare = (self._highs <= anchors[lasts, None]) @ bits - before[:, None] - check_bits - BLOCK_BITS * size
        spare[(check_bits > CHECK_BITS) | (lengths == 0)] = -np.inf
        found, hopeful = [], np.flatnonzero(spare > _HOPELESS_BITS)
        for cell in hopeful[np.argsort(-spare.flat[hopeful], kind="stable")[:_PASSAGES_TRIED]].tolist():
            row, column = divmod(cell, len(lasts))
            first, last = int(firsts[row]), int(lasts[column])
            inside = np.flatnonzero((self._lows > anchors[first]) & (self._highs <= anchors[last]))
            found.append(Passage(spare[row, column], first, last, inside, int(check_bits[row, column])))
        return found

    def holds(self, size: int, alpha: float) -> bool:
        """Whether some changes would write a payload of this size, if they were safe together."""
        return next(self._solutions(self.passages(size, alpha), 0, size), None) is not None

    def choose(self, value: int, size: int, alpha: float, judge: Judge, threshold: float) -> list[Change] | None:
        """None if there are too few changes. Those that fail beside each other come to clash, and it starts again."""
        passages = self.passages(size, alpha)
        for _ in range(_JUDGING_ROUNDS):
            solutions = islice(self._solutions(passages, value, size), _SOLUTIONS_COMPARED)
            if (made := min(solutions, key=lambda own: self._costs[own].sum(), default=None)) is None:
                return None
            beside = {one: near for one in made if (near := [other for other in self._near(one) if other in made])}
            asked = [(self.changes[one], [self.changes[other] for other in near]) for one, near in beside.items()]
            verdicts = zip(beside, safeties(self.rules, judge, asked), strict=True)
            if not (failed := [one for one, safety in verdicts if safety < threshold]):
                return [self.changes[one] for one in made]
            for one in failed:
                nearest = beside[one][int(np.abs(self._lows[beside[one]] - self._lows[one]).argmin())]
                self._clashes.add((min(one, nearest), max(one, nearest)))
        return None

    def _solutions(self, passages: Sequence[Passage], value: int, size: int) -> Iterator[list[int]]:
        wanted = self.code.wanted(value, size)
        for passage in passages[: _ROOMY_PASSAGES if passages and passages[0].spare > _ROOMY_BITS else None]:
            counted = (2 ** (BLOCK_BITS * size) - 1) << CHECK_BITS | 2**passage.check_bits - 1
            own = {number: at for at, number in enumerate(passage.changes.tolist())}
            found = cheapest_sum(
                [self._columns[number] & counted for number in own],
                self._costs[passage.changes],
                sorted((own[one], own[other]) for one, other in self._clashes if one in own and other in own),
                (self.letters.sum_between(passage.first, passage.last) ^ wanted) & counted,
            )
            if found is not None:
                yield passage.changes[found].tolist()
