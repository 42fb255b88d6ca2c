"""Choose the safest options that meet a plan's demands, and no more."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from ..editing.changes import Change
from ..editing.review import CONTEXT_WORDS
from .candidates import Option
from .coverage import Coverage

T = TypeVar("T")

_MOST_SUBSTITUTES = 3
_ROUNDING = 1e-6


class Demand(NamedTuple):
    """Every run of `length` words should hold `aim` bits. Options that are not sure serve only to reach `floor`."""

    length: int
    aim: float
    floor: float


class Selection:
    """`sites` maps each site's places to its options, the safest first."""

    def __init__(self, words: int, demands: Sequence[Demand], options: Iterable[Option]):
        self.sites: dict[tuple[int, ...], list[Option]] = {}
        self._demands = [(demand, Coverage(words, demand.length)) for demand in demands]
        self._at: dict[int, tuple[int, ...]] = {}
        ranked = sorted(options, key=lambda option: (not option.sure, -option.safety))
        # Demands are met in turn, so that the choice for the whole document does not come on top of its parts'.
        for count in range(1, len(demands) + 1):
            for option in ranked:
                if self._lacks(option.places, option.sure, demands=count) and self._has_room(option):
                    self._add(option)
        # What later options had to add may have made an earlier one needless.
        for option in reversed(ranked):
            own = self.sites.get(option.places, [])
            if option in own and not self._lacks(option.places, option.sure, less=_gain(len(own))):
                self._remove(option)

    def _lacks(self, places: Sequence[int], sure: bool, less: float = 0.0, demands: int | None = None) -> bool:
        return any(
            coverage.least(places) - less < (demand.aim if sure else demand.floor) - _ROUNDING
            for demand, coverage in self._demands[:demands]
        )

    def _has_room(self, option: Option) -> bool:
        own = self.sites.get(option.places, [])
        if len(own) == _MOST_SUBSTITUTES or any(
            other.width != option.width or other.new == option.new for other in own
        ):
            return False
        for place, other_place, others in self._neighbours(option):
            # Two changes side by side could make a phrase, and one new word twice in a sentence would stand out.
            touches = other_place <= place + option.width and place <= other_place + others[0].width
            if touches or any(other.new.lower() == option.new.lower() for other in others):
                return False
        return True

    def _neighbours(self, option: Option) -> Iterator[tuple[int, int, list[Option]]]:
        for place in option.places:
            for near in range(place - CONTEXT_WORDS, place + option.width + CONTEXT_WORDS):
                if self._at.get(near, option.places) != option.places:
                    yield place, near, self.sites[self._at[near]]

    def _cover(self, places: Sequence[int], bits: float) -> None:
        for _, coverage in self._demands:
            coverage.add(places, bits)

    def _add(self, option: Option) -> None:
        self.sites.setdefault(option.places, []).append(option)
        self._at.update(dict.fromkeys(option.places, option.places))
        self._cover(option.places, _gain(len(self.sites[option.places])))

    def _remove(self, option: Option) -> None:
        self._cover(option.places, -_gain(len(self.sites[option.places])))
        self.sites[option.places].remove(option)
        if not self.sites[option.places]:
            del self.sites[option.places]
            for place in option.places:
                del self._at[place]

    def is_below_floor(self) -> bool:
        return any(coverage.bits.min() < demand.floor - _ROUNDING for demand, coverage in self._demands)

    def in_company(self) -> Iterator[tuple[Option, list[Change]]]:
        """Each option that has other sites in sight, with the changes of their least safe substitutes."""
        for option in (option for own in self.sites.values() for option in own):
            near = {at: own[-1].changes[own[-1].places.index(at)] for _, at, own in self._neighbours(option)}
            if near:
                yield option, list(near.values())

    def culprits(self, failed: Iterable[Option]) -> list[Option]:
        """Of options that fail in each other's sight, the least safe: without it the others may pass."""
        found, places = [], set[int]()
        for option in sorted(failed, key=lambda option: (option.sure, option.safety)):
            if places.isdisjoint(near for _, near, _ in self._neighbours(option)):
                found.append(option)
                places.update(option.places)
        return found

    def worth_trying(
        self, untried: Iterable[T], places: Callable[[T], Sequence[int]], sure: bool, bits: float
    ) -> list[T]:
        """The first of `untried` that would fill what is lacking, if each gave so many `bits`."""
        picked = []
        for item in untried:
            if self._lacks(places(item), sure):
                picked.append(item)
                self._cover(places(item), bits)
        for item in picked:
            self._cover(places(item), -bits)
        return picked


def _gain(substitutes: int) -> float:
    """The bits that the last of so many substitutes adds to a site."""
    return math.log2((substitutes + 1) / substitutes)
