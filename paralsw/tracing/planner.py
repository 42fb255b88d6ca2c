"""Make a plan. Each model sees only the sentences that it may need, and the cheaper ones come first."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..editing import threshold_for
from ..editing.gate import promise
from ..errors import TooShortError
from ..progress import Progress
from ..text.words import Span
from ..watermark.keyed import DEFAULT_ALPHA
from . import DEFAULT_COPIES
from .accusation import bits_needed
from .candidates import Candidates
from .plan import Plan, check_request
from .selection import AIM, FLOOR, Request, Selection
from .sites import PlanSite

# Unless a strength is named, no wording is less likely than this to read well.
LEAST_SAFETY = 0.8
# The bits to expect of a vetted swap, of a word that the editor reads and of a sentence that is searched.
_VETTED_YIELD, _EDITED_YIELD, _REWORDED_YIELD = 0.4, 0.07, 1.2
# No prose has more bits than this in a word from vetted swaps alone.
_MOST_VETTED_DENSITY = 0.05
# What ordinary prose takes, for advice; and less than any does.
_WORDS_PER_BIT, _LEAST_WORDS_PER_BIT = 12, 3
_LAXER_RATES = (1e-5, 1e-4, 1e-3)


class Offer(NamedTuple):
    """A way on after a refusal, in words and as changed `options`. It has a `plan` if that is known to work."""

    label: str
    options: dict[str, Any]
    plan: Plan | None


class NoPlanError(TooShortError):
    """Even the whole text could name nobody. `offers` are the ways on."""

    def __init__(self, message: str, words: int = 0, words_needed: int = 0, offers: Sequence[Offer] = ()):
        super().__init__(message, words, words_needed, tuple(offer.label for offer in offers))
        self.offers = list(offers)


def make_plan(
    candidates: Candidates,
    strength: str | None = None,
    copies: int = DEFAULT_COPIES,
    excerpt: int | None = None,
    merged: int = 1,
    alpha: float = DEFAULT_ALPHA,
    progress: Progress = False,
) -> Plan:
    """Fails only if the whole document could name nobody. `Plan.shortfalls` has any lesser failing.

    A `strength` is a firm limit. With none, less sure wordings make up for what the usual one cannot supply.
    """
    check_request(copies, excerpt, merged, alpha)
    request, planner = Request(copies, excerpt, merged, alpha), _Planner(candidates, strength, progress)
    if planner.is_long_enough(request):  # a few sentences are refused before any model is loaded
        planner.explore(request)
    if plan := planner.plan(request):
        return plan
    raise planner.refusal(request)


class _Planner:
    def __init__(self, candidates: Candidates, strength: str | None, progress: Progress):
        self.candidates, self.strength, self.progress = candidates, strength, progress
        self.sure = threshold_for(strength)
        self.least = LEAST_SAFETY if strength is None else self.sure
        # The sites that were found, by sentence.
        self.words: dict[Span, list[PlanSite]] = {}
        self.rewordings: dict[Span, list[PlanSite]] = {}

    def is_long_enough(self, request: Request) -> bool:
        return len(self.candidates.words) >= _LEAST_WORDS_PER_BIT * bits_needed(request.copies, request.alpha)

    def explore(self, request: Request) -> None:
        models = self.candidates.models
        if not (self._selection(request).is_below_floor_at(_MOST_VETTED_DENSITY) and models.editor):
            self._try_swaps(request)
        if self._selection(request, AIM).is_below(FLOOR) and models.editor:
            self._edit(request)
        selection = self._selection(request, FLOOR)
        if request.excerpt and selection.is_below(FLOOR) or self.plan(request) is None:
            self._reword(request)

    def _try_swaps(self, request: Request) -> None:
        swaps = {own: found for own in self.candidates.sentences if (found := self.candidates.swaps_in(own))}
        untried = sorted(swaps, key=lambda own: -max(promise(change.swap) for change in swaps[own]))

        def expected(sentence: Span) -> tuple[Span, float]:
            return self._middle(sentence), _VETTED_YIELD * len({change.start for change in swaps[sentence]})

        while due := self._selection(request, AIM).worth_trying(untried, AIM, expected):
            self.words |= self.candidates.vetted({own: swaps[own] for own in due}, self.least, self.progress)
            untried = [own for own in untried if own not in self.words]

    def _edit(self, request: Request) -> None:
        """Its sites replace a sentence's vetted ones, which it judges again with more evidence."""
        untried = sorted(filter(self.candidates.is_editable, self.candidates.sentences), key=self._capitals)
        while True:
            selection = self._selection(request, AIM)

            def expected(sentence: Span, selection: Selection = selection) -> tuple[Span, float]:
                own = self.candidates.words.numbers(*sentence)
                return self._middle(sentence), _EDITED_YIELD * len(own) - selection.bits_in((own.start, own.stop)) / 2

            # The aim puts the poorest paragraphs first. Without an excerpt, no more are read than the floor takes.
            due = selection.worth_trying(untried, AIM, expected)
            if not (due := due if request.excerpt else selection.worth_trying(due, FLOOR, expected)):
                return
            self.words |= (found := self.candidates.edited(due, self.least, self.progress))
            untried = [own for own in untried if own not in found]

    def _reword(self, request: Request) -> None:
        """A rewording displaces its sentence's other sites, so those with the fewest are searched first."""
        untried = list(filter(self.candidates.is_rewordable, self.candidates.sentences))
        while True:
            selection = self._selection(request, FLOOR)
            numbers = {own: self.candidates.words.numbers(*own) for own in untried}
            held = {own: selection.bits_in((numbers[own].start, numbers[own].stop)) for own in untried}
            untried = sorted((own for own in untried if held[own] < _REWORDED_YIELD), key=lambda own: held[own])
            due = selection.worth_trying(untried, FLOOR, lambda own: (self._middle(own), _REWORDED_YIELD))
            if not (due and self.candidates.models.search):
                return
            self.rewordings |= self.candidates.reworded(due, self.least, self.progress)
            untried = [own for own in untried if own not in self.rewordings]

    def _middle(self, sentence: Span) -> Span:
        own = self.candidates.words.numbers(*sentence)
        return own[len(own) // 2], own[len(own) // 2] + 1

    def _capitals(self, sentence: Span) -> float:
        """The share of its words that are likely to be names, numbers or markup."""
        words = self.candidates.words.text[slice(*sentence)].split()
        return 1 - sum(word.islower() and word[0].isalpha() for word in words) / len(words)

    def _found(self) -> Iterator[PlanSite]:
        """Where a repeat puts a site beside another sentence's, nothing has judged them together: the first stays."""
        taken = set[int]()
        for site in (site for sites in self.words.values() for site in sites):
            if taken.isdisjoint(site.covered(margin=len(site.places) > 1)):
                taken |= site.covered(margin=len(site.places) > 1)
                yield site
        yield from (site for sites in self.rewordings.values() for site in sites)

    def _options(self, site: PlanSite) -> list[PlanSite]:
        """The site with all of its sure wordings, and then with each less sure one added."""
        sure = 0 if site.reworded else sum(safety >= self.sure for _, safety in site.offered)
        return [site.with_safest(count) for count in range(max(1, sure), len(site.offered) + 1)]

    def _selection(self, request: Request, level: float = math.inf) -> Selection:
        """Of the options that are good enough for this level."""
        selection = Selection(self.candidates.words, request, sure=self.sure)
        options = (option for site in self._found() for option in self._options(site))
        return selection.fill(option for option in options if selection.level_of(option) <= level)

    def plan(self, request: Request) -> Plan | None:
        chosen = self._selection(request).sites
        if sum(site.bits for site in chosen) < bits_needed(request.copies, request.alpha):
            return None
        used = {(site.places, site.old) for site in chosen}
        unused = (self._options(site)[0] for site in self._found() if (site.places, site.old) not in used)
        ordered = [*chosen, *sorted(unused, key=lambda site: site.places)][: len(self.candidates.words)]
        sites = [replace(site, number=number) for number, site in enumerate(ordered, 1)]
        plan = Plan.of(self.candidates.words.text, sites[: len(chosen)], *request, spares=sites[len(chosen) :])
        plan.use_spares()  # so that loading it brings in none
        return plan

    def refusal(self, request: Request) -> NoPlanError:
        words, needed = len(self.candidates.words), bits_needed(request.copies, request.alpha)
        sites, offers = self._selection(request).sites, list(self._offers(request))
        bits, aim = sum(site.bits for site in sites), f"naming one of {request.copies:,} recipients"
        usual = int(round(max(needed * _WORDS_PER_BIT, words * needed / bits if bits else 0) + 50, -2))
        message = f"The text is too short: it has {words:,} words, and {aim} needs about {usual:,} words of prose."
        if words >= needed * _WORDS_PER_BIT:
            message = (
                f"The text is too short for a plan: only {len(sites):,} places in its {words:,} words can change "
                f"safely, and {aim} takes about {math.ceil(needed * (len(sites) / bits if bits else 1))}. It needs "
                f"about {usual:,} words of {'such prose' if bits else 'varied English prose outside quotations'}."
            )
        ways = f" You can ask for {', or for '.join(offer.label for offer in offers)}." if offers else ""
        return NoPlanError(message + ways, words, usual, offers)

    def _offers(self, request: Request) -> Iterator[Offer]:
        bits = sum(site.bits for site in self._selection(request).sites)
        copies = int(2 ** (bits - bits_needed(1, request.alpha)))
        if copies > 1 and (plan := self.plan(request._replace(copies=copies))):
            yield Offer(f"a plan for up to {copies:,} recipients", {"copies": copies}, plan)
        for alpha in _LAXER_RATES:
            if plan := self.plan(request._replace(alpha=alpha)):
                yield Offer(f"a plan with a false-alarm rate of 1 in {1 / alpha:,.0f}", {"alpha": alpha}, plan)
                break
        if self.words and self.strength is not None:
            yield Offer("less sure words too, by naming no strength", {"strength": None}, None)
        if self.is_long_enough(request) and self.candidates.rules.spares_quotations:
            yield Offer("changes inside quotations too", {"edit_quotations": True}, None)
