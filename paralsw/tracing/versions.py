"""The versions of a document that a leak may hold: a copy after the original, two copies, a copy in a thread.

A version has each site at most once, since a repeat is no fresh evidence. Neither the key nor any recipient has a say
in choosing versions, so to an innocent recipient each is one more chance, and p-values are multiplied by their number.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from .sites import PlanSite

# The leak has jumped if two sites are this many words nearer or further apart than in the original.
_JUMP_WORDS = 20
# A run of unchanged sites is the original's if a copy has one as long about once in 2 ** this.
_ORIGINAL_RUN_BITS = 11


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

    @property
    def wording_number(self) -> int:
        return self.site.wordings.index(self.wording)


Version = list[Sighting]


def bits_of(version: Iterable[Sighting]) -> float:
    return sum(sighting.site.bits for sighting in version)


def distinct_versions(sightings: Sequence[Sighting]) -> list[Version]:
    """Those that are likeliest to be one whole copy come first. A leak of one copy has one version."""
    distinct: dict[tuple, tuple[bool, Version]] = {}
    for version in _versions(sightings):
        if rest := without_the_original(version):
            distinct.setdefault(_wordings(version), (len(rest) < len(version), version))
            distinct.setdefault(_wordings(rest), (False, rest))
    return [version for _, version in sorted(distinct.values(), key=lambda pair: (pair[0], -bits_of(pair[1])))]


def versions_to_test(versions: Iterable[Version], bits_needed: float) -> list[Version]:
    """As many as leave each of them enough bits to accuse someone."""
    chosen: list[Version] = []
    least = math.inf
    for version in versions:
        if (bits := min(least, bits_of(version))) >= bits_needed + math.log2(len(chosen) + 1):
            chosen.append(version)
            least = bits
    return chosen


def most_changed(sightings: Iterable[Sighting]) -> Version:
    """A substitute wherever there is one, which finds a whole copy however the original is mixed with it."""
    return _one_per_site(sightings, lambda sighting: (sighting.is_changed, sighting.matched_letters))


def without_the_original(version: Version) -> Version:
    """The version less its runs of unchanged sites that are too long to be a copy's."""
    runs = [list(run) for _, run in groupby(version, lambda sighting: sighting.is_changed)]
    kept: Version = []
    for number, run in enumerate(runs):
        starts = 1 if number in (0, len(runs) - 1) else len(version)
        if run[0].is_changed or bits_of(run) < _ORIGINAL_RUN_BITS + math.log2(starts):
            kept += run
    return kept


def _versions(sightings: Sequence[Sighting]) -> Iterator[Version]:
    yield from map(_one_per_site, _stretches(sightings, _starts_again))
    yield from map(_one_per_site, _stretches(sightings, _jumps))
    yield _one_per_site(sightings)
    yield most_changed(sightings)
    yield from map(_one_per_site, _layers(sightings))
    yield from map(_one_per_site, _layers(reversed(sightings)))


def _stretches(sightings: Sequence[Sighting], breaks: Callable[[Version, Version], bool]) -> Iterator[Version]:
    """The leak, cut wherever the two sightings before and the two after show a break."""
    # A site with several places cannot say where in the document the leak is.
    numbers = [number for number, sighting in enumerate(sightings) if len(sighting.site.places) == 1]
    sure = [sightings[number] for number in numbers]
    cuts = [numbers[at] for at in range(1, len(sure)) if breaks(sure[max(0, at - 2) : at], sure[at : at + 2])]
    return (list(sightings[first:stop]) for first, stop in pairwise([0, *cuts, len(sightings)]))


def _starts_again(before: Version, after: Version) -> bool:
    """One stray sighting is not enough."""
    return max(sighting.place for sighting in after) < min(sighting.place for sighting in before)


def _jumps(before: Version, after: Version) -> bool:
    onward = after[0].place - before[-1].place
    return onward <= 0 or abs(onward - (after[0].first - before[-1].first)) > _JUMP_WORDS


def _layers(sightings: Iterable[Sighting]) -> Iterable[Version]:
    """Every site's first sighting, every site's second, and so on: for copies that are reordered or interleaved."""
    seen: Counter[int] = Counter()
    layers = defaultdict(list)
    for sighting in sightings:
        layers[seen[sighting.site.number] // len(sighting.site.places)].append(sighting)
        seen[sighting.site.number] += 1
    return layers.values()


def _one_per_site(
    sightings: Iterable[Sighting], merit: Callable[[Sighting], tuple] = lambda sighting: (sighting.matched_letters,)
) -> Version:
    """Each site's first sighting of the most merit, in the document's order."""
    best: dict[int, Sighting] = {}
    for sighting in sightings:
        best[sighting.site.number] = max(best.get(sighting.site.number, sighting), sighting, key=merit)
    return sorted(best.values(), key=lambda sighting: sighting.site.places)


def _wordings(version: Version) -> tuple:
    return tuple((sighting.site.number, sighting.wording) for sighting in version)
