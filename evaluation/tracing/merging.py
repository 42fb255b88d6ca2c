"""Recipients who merge their copies, and how often an innocent one is named."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from paralsw import Key, Plan
from paralsw.text.edits import apply_edits
from paralsw.tracing.accusation import p_values
from paralsw.tracing.candidates import Candidates
from paralsw.tracing.codes import Code
from paralsw.tracing.planner import make_plan
from paralsw.tracing.sites import PlanSite

from ..reporting import print_table
from .plans import NAMES, repeatable

# What those who merge think of a wording, from how many of them have it and from whether it is the original.
STRATEGIES: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "Any one copy's word": lambda holders, original: np.zeros(holders.shape),
    "The commonest word": lambda holders, original: 100.0 * holders,
    "The rarest word": lambda holders, original: -100.0 * holders,
    "A coin between the words seen": lambda holders, original: -np.log(holders),
    "The original word if any has it": lambda holders, original: 100.0 * original,
}
LEVELS = (0.1, 0.01, 1e-3, 1e-4, 1e-5, 1e-6)
_INNOCENTS = 10


def merge(choices: np.ndarray, strategy: str, generator: np.random.Generator) -> np.ndarray:
    """A wording for each site from `choices`, (copies, sites). A copy wins by the exponential of its liking."""
    holders = (choices[:, None] == choices).sum(1)
    winners = (STRATEGIES[strategy](holders, choices == 0) + generator.gumbel(size=choices.shape)).argmax(0)
    return choices[winners, np.arange(choices.shape[1])]


def two_way_plan(text: str, sites: int) -> Plan:
    """The first sites that the rules allow, with no gate, and one substitute each: the hardest case to trace."""
    plan = make_plan(Candidates(text, lambda questions: [1.0] * len(questions), None, True), excerpt=100)
    kept = [replace(site, substitutes=site.substitutes[:1]) for site in plan.sites[: sites + 1]]
    end = plan.spans(kept[sites])[0][0]
    return repeatable(Plan.of(text[:end], kept[:sites]))


def report_merging(text: str, trials: int) -> None:
    plans, rows = {2: two_way_plan(text, 200), 3: two_way_plan(text, 400)}, []
    for strategy in STRATEGIES:
        generator, caught, framed = np.random.default_rng(0), dict.fromkeys(plans, 0), 0
        for count, plan in plans.items():
            for _ in range(trials):
                key, guilty = Key(generator.bytes(32)), generator.choice(NAMES, count, replace=False).tolist()
                code = Code(key, plan.id, plan.sites)
                wordings = merge(np.array([code.choices(name) for name in guilty]), strategy, generator)
                edits = [edit for own, at in zip(plan.possible_edits(), wordings, strict=True) for edit in own[at]]
                named = {match.recipient for match in plan.trace(apply_edits(plan.text, edits), key, NAMES).matches}
                caught[count] += bool(named & set(guilty))
                framed += len(named - set(guilty))
        rows.append([strategy, *(f"{100 * times / trials:.1f}" for times in caught.values()), framed])
    header = ["Where the copies differ, they take", "Two, 200 sites", "Three, 400 sites", "Innocents named"]
    print_table(f"One of those who merged is named among 1,000 at p <= 1e-6, % of {trials} trials", header, rows)


def report_false_alarms(trials: int) -> None:
    """Each trial has a new key. The leak's wordings are given, since reading them does not involve the key."""
    generator, rows = np.random.default_rng(0), []
    cases = {"The original": (0, 54), "One copy": (1, 54), "Two merged": (2, 200), "Three merged": (3, 400)}
    for name, (guilty, count) in cases.items():
        sites = [PlanSite(n + 1, (n,), "a", ("b", "c") if n % 5 == 0 else ("b",)) for n in range(count)]
        least = np.empty(trials // len(cases))
        for trial in range(len(least)):
            code = Code(Key(generator.bytes(32)), "0" * 32, sites)
            choices = np.array([code.choices(name) for name in NAMES[: guilty + _INNOCENTS]])
            strategy = list(STRATEGIES)[trial % len(STRATEGIES)]
            leak = merge(choices[:guilty], strategy, generator) if guilty else 0
            # An alpha that nothing reaches has every test run.
            least[trial] = p_values(choices == leak, code.sizes, 0.0)[guilty:].min()
        rows.append([name, len(least), *(int((least <= level).sum()) for level in LEVELS)])
    totals = np.array([row[1:] for row in rows]).sum(0).tolist()
    rows += [["All", *totals], ["Allowed", "", *(f"{level * totals[0]:g}" for level in LEVELS)]]
    header = ["Leak", "Trials", *(f"p <= {level:g}" for level in LEVELS)]
    print_table(f"Trials in which any of {_INNOCENTS} innocent recipients is named", header, rows)
