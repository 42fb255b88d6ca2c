"""Make a plan. The models see only the words that it may need."""

import math
from collections.abc import Iterable

from ..editing import threshold_for
from ..editing.changes import Change
from ..errors import TooShortError
from ..progress import Progress, track
from ..watermark.keyed import DEFAULT_ALPHA
from . import DEFAULT_COPIES
from .accusation import bits_needed
from .candidates import Candidates, Option
from .limits import MERGING_COST
from .plan import Plan, check_request
from .proposals import Substituter, promising_words, propose
from .selection import Demand, Selection
from .sites import PlanSite

# The aim and the floor, as multiples of the bits that naming someone takes. The excess is for damage.
_WHOLE, _EXCERPT, _MERGED = (1.8, 1.5), (1.3, 1.0), (1.15, 1.0)
# Without an excerpt to serve, each of this many parts still gets most of its share.
_PARTS, _EVENNESS = 8, 0.75
# The bits to expect of a vetted option and of a promising word. Low guesses leave a choice among those that pass.
_VETTED_YIELD, _PROPOSED_YIELD = 0.25, 0.2
# What ordinary prose takes, for advice; and less than any does.
_WORDS_PER_BIT, _LEAST_WORDS_PER_BIT = 25, 3


def make_plan(
    candidates: Candidates,
    strength: str | None = None,
    substituter: Substituter | None = None,
    copies: int = DEFAULT_COPIES,
    excerpt: int | None = None,
    merged: int = 1,
    alpha: float = DEFAULT_ALPHA,
    progress: Progress = False,
) -> Plan:
    """Fails only if the whole document could name nobody. `Plan.shortfalls` has any lesser failing.

    A `strength` is a firm limit. With none, what the usual one cannot supply is made up from the strongest.
    """
    check_request(copies, excerpt, merged, alpha)
    words, needed = len(candidates.words), bits_needed(copies, alpha)
    planner = _Planner(candidates, strength, _demands(words, needed, excerpt, merged), progress)
    # A few sentences are refused before any model is loaded.
    chosen = planner.run(substituter).sites if words >= _LEAST_WORDS_PER_BIT * needed else {}
    sites = [
        PlanSite(number, places, own[0].old, tuple(option.new for option in own), not all(o.sure for o in own))
        for number, (places, own) in enumerate(sorted(chosen.items()), 1)
    ]
    if sum(site.bits for site in sites) < needed:
        raise _too_short(words, copies, needed)
    return Plan.of(candidates.words.text, sites, copies, excerpt, merged, alpha)


def _demands(words: int, needed: float, excerpt: int | None, merged: int) -> list[Demand]:
    aim, floor = (needed * max(one, MERGING_COST[merged] * many) for one, many in zip(_WHOLE, _MERGED, strict=True))
    demands = [Demand(words // _PARTS, _EVENNESS * aim / _PARTS, 0.0), Demand(words, aim, floor)]
    return [Demand(excerpt, needed * _EXCERPT[0], needed * _EXCERPT[1]), *demands] if excerpt else demands


class _Planner:
    def __init__(self, candidates: Candidates, strength: str | None, demands: list[Demand], progress: Progress):
        self.candidates, self.demands, self.progress = candidates, demands, progress
        self.sure, self.least = threshold_for(strength), threshold_for(strength or "strong")
        self.passed: list[Option] = []

    def run(self, substituter: Substituter | None) -> Selection:
        untried = sorted(self.candidates.vetted(), key=lambda option: -option.prior)
        promising: list[int] | None = None
        while True:
            selection = Selection(len(self.candidates.words), self.demands, self.passed)
            if options := selection.worth_trying(untried, lambda option: option.places, True, _VETTED_YIELD):
                untried = _without(untried, options)
                self._admit(options, vetted=True)
                continue
            # Only where the floor is out of reach is it worth loading the lexicon.
            if substituter and selection.is_below_floor():
                promising = promising_words(self.candidates) if promising is None else promising
                if places := selection.worth_trying(promising, lambda place: [place], False, _PROPOSED_YIELD):
                    promising = _without(promising, places)
                    proposals = propose(self.candidates, places, substituter, self.progress)
                    self._admit(self.candidates.proposed(proposals), vetted=False)
                    continue
            verdicts = dict(self._judged(list(selection.in_company())))
            failed = [own for own, safety in verdicts.items() if safety < (self.sure if own.sure else self.least)]
            if not failed:
                return selection
            for option in selection.culprits(failed):
                option.safety, option.sure = verdicts[option], False
            self.passed = [option for option in self.passed if option.safety >= self.least]

    def _admit(self, options: list[Option], vetted: bool) -> None:
        # Options for one word share the model's passes if they come together.
        asked = sorted(options, key=lambda own: own.places)
        for option, safety in self._judged([(option, []) for option in asked]):
            option.safety = safety
            option.sure = vetted and safety >= self.sure
            if option.safety >= self.least:
                self.passed.append(option)

    def _judged(self, asked: list[tuple[Option, list[Change]]]) -> Iterable[tuple[Option, float]]:
        shown = track(asked, "Judging", self.progress)
        return zip([option for option, _ in asked], self.candidates.safeties(shown), strict=True)


def _without(items: list, unwanted: list) -> list:
    gone = set(unwanted)
    return [item for item in items if item not in gone]


def _too_short(words: int, copies: int, needed: float) -> TooShortError:
    usual, aim = int(round(needed * _WORDS_PER_BIT, -2)), f"naming one of {copies:,} recipients"
    message = (
        f"The text is too short: it has {words:,} words, and {aim} needs about {usual:,} words of prose."
        if words < usual
        else f"The text is too short for a plan: {aim} takes about {math.ceil(needed)} words that can change safely, "
        f"and its {words:,} words have fewer. It needs about {usual:,} words of English prose outside quotations."
    )
    return TooShortError(message, words, usual)
