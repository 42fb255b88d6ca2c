"""Make a plan. The models see only the words that it may need."""

import math
from collections.abc import Iterable

from tqdm.auto import tqdm

from ..keyed import DEFAULT_ALPHA
from ..keyed.draft import Change
from . import DEFAULT_COPIES
from .accusation import bits_needed
from .candidates import Candidates, Option
from .limits import MERGING_COST
from .plan import Plan, check_request
from .proposals import Substituter, promising_words, propose
from .selection import Demand, Selection
from .sites import Site

# The aim and the floor, as multiples of the bits that naming someone takes. The excess is for damage.
_WHOLE, _EXCERPT, _MERGED = (1.8, 1.5), (1.3, 1.0), (1.15, 1.0)
# Without an excerpt to serve, each of this many parts still gets most of its share.
_PARTS, _EVENNESS = 8, 0.75
# The bits to expect of a vetted option and of a promising word. Low guesses leave a choice among those that pass.
_VETTED_YIELD, _PROPOSED_YIELD = 0.25, 0.25
# For advice alone.
_WORDS_PER_BIT = 25


def make_plan(
    candidates: Candidates,
    threshold: float,
    substituter: Substituter | None = None,
    copies: int = DEFAULT_COPIES,
    excerpt: int | None = None,
    merged: int = 1,
    alpha: float = DEFAULT_ALPHA,
    progress: bool = False,
) -> Plan:
    """Fails only if the whole document could name nobody. `Plan.shortfalls` has any lesser failing."""
    check_request(copies, excerpt, merged, alpha)
    words, needed = len(candidates.words), bits_needed(copies, alpha)
    chosen = {}
    # Sites are never side by side, so a shorter text cannot be enough.
    if words >= 2 * needed:
        planner = _Planner(candidates, threshold, _demands(words, needed, excerpt, merged), progress)
        chosen = planner.run(substituter).sites
    sites = [
        Site(number, places, own[0].old, tuple(option.new for option in own))
        for number, (places, own) in enumerate(sorted(chosen.items()), 1)
    ]
    if sum(site.bits for site in sites) < needed:
        raise ValueError(_too_short(words, copies, needed))
    return Plan.of(candidates.words.text, sites, copies, excerpt, merged, alpha)


def _demands(words: int, needed: float, excerpt: int | None, merged: int) -> list[Demand]:
    aim, floor = (needed * max(one, MERGING_COST[merged] * many) for one, many in zip(_WHOLE, _MERGED, strict=True))
    demands = [Demand(words // _PARTS, _EVENNESS * aim / _PARTS, 0.0), Demand(words, aim, floor)]
    return [Demand(excerpt, needed * _EXCERPT[0], needed * _EXCERPT[1]), *demands] if excerpt else demands


class _Planner:
    def __init__(self, candidates: Candidates, threshold: float, demands: list[Demand], progress: bool):
        self.candidates, self.threshold, self.demands, self.progress = candidates, threshold, demands, progress
        self.safe: list[Option] = []

    def run(self, substituter: Substituter | None) -> Selection:
        untried = sorted(self.candidates.vetted(), key=lambda option: -option.prior)
        promising: list[int] | None = None
        while True:
            selection = Selection(len(self.candidates.words), self.demands, self.safe)
            if options := selection.worth_trying(untried, lambda option: option.places, True, _VETTED_YIELD):
                untried = _without(untried, options)
                self._admit(options)
                continue
            # Only where the floor is out of reach is it worth loading the lexicon.
            if substituter and selection.is_below_floor():
                promising = promising_words(self.candidates) if promising is None else promising
                if places := selection.worth_trying(promising, lambda place: [place], False, _PROPOSED_YIELD):
                    promising = _without(promising, places)
                    self._admit(self.candidates.proposed(propose(self.candidates, places, substituter)))
                    continue
            failed = [
                option for option, safety in self._judged(list(selection.in_company())) if safety < self.threshold
            ]
            if not failed:
                return selection
            self.safe = _without(self.safe, selection.culprits(failed))

    def _admit(self, options: list[Option]) -> None:
        # Options for one word share the model's passes if they come together.
        for option, safety in self._judged([(option, []) for option in sorted(options, key=lambda own: own.places)]):
            option.safety = safety
            if safety >= self.threshold:
                self.safe.append(option)

    def _judged(self, asked: list[tuple[Option, list[Change]]]) -> Iterable[tuple[Option, float]]:
        shown = tqdm(asked, desc="Judging", unit="word", leave=False, disable=not self.progress)
        return zip([option for option, _ in asked], self.candidates.safeties(shown), strict=True)


def _without(items: list, unwanted: list) -> list:
    gone = set(unwanted)
    return [item for item in items if item not in gone]


def _too_short(words: int, copies: int, needed: float) -> str:
    usual, aim = int(round(needed * _WORDS_PER_BIT, -2)), f"naming one of {copies:,} recipients"
    if words < usual:
        return f"The text is too short: it has {words:,} words, and {aim} needs about {usual:,} words of prose."
    return (
        f"The text is too short for a plan: {aim} takes about {math.ceil(needed)} words that can change safely, and "
        f"its {words:,} words have fewer. Try more English prose, a higher strength or leave to edit quotations."
    )
