"""Choose the safest sites that meet a plan's demands, and no more. It needs no model, and chooses spares too."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from ..editing import STRENGTHS
from ..text.words import Span
from . import LEAD_ALPHA
from .accusation import bits_needed
from .coverage import Coverage, Excerpts, Paragraphs
from .limits import MERGING_COST
from .sites import SURE, PlanSite
from .words import Words

T = TypeVar("T")

# What a site may be used for. The riskier it is, the more it has to be needed.
AIM, FLOOR, LAST_RESORT = range(3)
# The aim and the floor, as multiples of the bits that naming someone takes. The excess is for damage.
_WHOLE, _EXCERPT, _MERGED = (1.8, 1.5), (1.3, 1.0), (1.15, 1.0)
# Flagged sites fill an excerpt only to this many bits a word, or to a lead: beyond that they are mostly bad ones.
_MOST_FLAGGED_DENSITY = 0.075
# Even the least that a plan will do for leaves this much for a scanner to lose.
_SPARE_BITS = 3
# Each paragraph, and each of this many parts of the document, gets most of its share.
_PARTS, _EVENNESS = 8, 0.75
_BLANK_LINE = re.compile(r"\n\s*\n")
_ROUNDING = 1e-6


class Request(NamedTuple):
    """What a plan is asked to withstand."""

    copies: int
    excerpt: int | None
    merged: int
    alpha: float


class _Demand(NamedTuple):
    """Every stretch should hold these bits: at the aim, at the floor, and even as a last resort."""

    coverage: Coverage
    levels: tuple[float, float, float]


def _demands(words: Words, request: Request) -> list[_Demand]:
    (copies, excerpt, merged, alpha), count = request, len(words)
    needed, lead = bits_needed(copies, alpha), bits_needed(copies, max(alpha, LEAD_ALPHA))
    aim, floor = (needed * max(one, MERGING_COST[merged] * many) for one, many in zip(_WHOLE, _MERGED, strict=True))
    density = max(aim / max(1, count), needed / excerpt if excerpt else 0)
    starts = [0, *(words.number_at(gap.end()) for gap in _BLANK_LINE.finditer(words.text))]
    demands = [
        _Demand(Paragraphs(count, starts, _EVENNESS * density), (0, -math.inf, -math.inf)),
        _Demand(Excerpts(count, count // _PARTS), (_EVENNESS * aim / _PARTS, 0, 0)),
        _Demand(Excerpts(count, count), (aim, floor, needed + _SPARE_BITS)),
    ]
    if excerpt:
        aim, floor = (needed * share for share in _EXCERPT)
        floor = min(floor, max(lead, _MOST_FLAGGED_DENSITY * excerpt))
        demands.insert(1, _Demand(Excerpts(count, excerpt), (aim, floor, lead)))
    return demands


class Selection:
    """Starts from the `fixed` sites, which stay. A word that is at least as safe as `sure` serves the aim."""

    def __init__(self, words: Words, request: Request, fixed: Iterable[PlanSite] = (), sure: float = SURE):
        self._demands, self._sure, self._fixed = _demands(words, request), sure, set(fixed)
        self._at: dict[int, PlanSite] = {}
        for site in self._fixed:
            self._add(site)

    @property
    def sites(self) -> list[PlanSite]:
        return sorted(set(self._at.values()), key=lambda site: site.places)

    def level_of(self, site: PlanSite) -> int:
        if site.safety >= self._sure and not site.reworded:
            return AIM
        return FLOOR if site.safety >= STRENGTHS["strong"] else LAST_RESORT

    def fill(self, options: Iterable[PlanSite]) -> "Selection":
        """Take what is needed of these. One that holds more bits than the sites in its way takes their place."""
        ranked = sorted(options, key=self._rank)
        displaced: dict[PlanSite, set[PlanSite]] = {}
        # Demands are met in turn, so that the choice for the whole document does not come on top of its parts'.
        for count in range(1, len(self._demands) + 1):
            for option in ranked:
                rivals = {self._at[at] for at in option.covered() if at in self._at}
                gain = option.bits - sum(rival.bits for rival in rivals)
                is_free = gain > _ROUNDING and rivals.isdisjoint(self._fixed)
                if is_free and self._lacks(option.cores, self.level_of(option), demands=count):
                    displaced[option] = rivals
                    self._exchange(rivals, [option])
        # What later options had to add may have made an earlier one needless.
        for option in reversed(ranked):
            if self._at.get(option.places[0]) is option and option in displaced:
                self._exchange([option], displaced[option])
                if self._lacks(option.cores, self.level_of(option)):
                    self._exchange(displaced[option], [option])
        return self

    def _rank(self, option: PlanSite) -> tuple[int, float]:
        """A flagged wording is weighed by its risk for each bit: a site's fourth adds less than a new site does."""
        level, count = self.level_of(option), len(option.wordings)
        return level, (1 - option.safety) / (1 if level == AIM else math.log2(count / (count - 1)))

    def _lacks(self, cores: Sequence[Span], level: int, demands: int | None = None) -> bool:
        return any(coverage.least(cores) < levels[level] - _ROUNDING for coverage, levels in self._demands[:demands])

    def _cover(self, cores: Sequence[Span], bits: float) -> None:
        for coverage, _ in self._demands:
            coverage.add(cores, bits)

    def _add(self, site: PlanSite) -> None:
        self._at.update(dict.fromkeys(site.covered(), site))
        self._cover(site.cores, site.bits)

    def _exchange(self, old: Iterable[PlanSite], new: Iterable[PlanSite]) -> None:
        for site in old:
            self._cover(site.cores, -site.bits)
            for at in site.covered():
                del self._at[at]
        for site in new:
            self._add(site)

    def bits_in(self, span: Span) -> float:
        """Of the sites in these words."""
        return sum(site.bits for site in {self._at[at] for at in range(*span) if at in self._at})

    def is_below(self, level: int) -> bool:
        return any(coverage.bits.min() < levels[level] - _ROUNDING for coverage, levels in self._demands)

    def is_below_floor_at(self, bits_per_word: float) -> bool:
        """Whether sites as dense as this would be too few."""
        lengths = ((own.length, levels) for own, levels in self._demands if isinstance(own, Excerpts))
        return any(length * bits_per_word < levels[FLOOR] for length, levels in lengths)

    def worth_trying(self, untried: Sequence[T], level: int, promise: Callable[[T], tuple[Span, float]]) -> list[T]:
        """The first of `untried` that would fill what is lacking, if each gave the bits that it promises there."""
        picked, promises = dict[int, tuple[Span, float]](), list(map(promise, untried))
        for count in range(1, len(self._demands) + 1):
            for at, (span, bits) in enumerate(promises):
                if at not in picked and self._lacks([span], level, demands=count):
                    picked[at] = span, bits
                    self._cover([span], bits)
        for span, bits in picked.values():
            self._cover([span], -bits)
        return [untried[at] for at in picked]
