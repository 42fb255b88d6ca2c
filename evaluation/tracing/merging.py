"""Recipients who merge their copies, and how often an innocent one is named."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from random import Random

import numpy as np

from paralsw import Key, Plan
from paralsw.text.edits import apply_edits
from paralsw.tracing.codes import Code
from paralsw.tracing.words import Words

from ..reporting import print_table
from ..running import parallel_map
from .leaks import excerpt
from .plans import NAMES, OFFICE, evenly_planned

# What those who merge think of a wording, from how many of them have it and from whether it is the original.
STRATEGIES: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "Any one copy's word": lambda holders, original: np.zeros(holders.shape),
    "The commonest word": lambda holders, original: 100.0 * holders,
    "The rarest word": lambda holders, original: -100.0 * holders,
    "A coin between the words seen": lambda holders, original: -np.log(holders),
    "The original word if any has it": lambda holders, original: 100.0 * original,
}
LEVELS = (0.01, 1e-3, 1e-4, 1e-5, 1e-6)
_SOURCES = ("The original", "One copy", "Two merged", "Three merged")
_LEAKS_PER_TRIAL, _LISTS, _LENGTHS = 20, 100, (200, 400, 1200)


def merge(choices: np.ndarray, strategy: str, generator: np.random.Generator) -> np.ndarray:
    """A wording for each site from `choices`, (copies, sites). A copy wins by the exponential of its liking."""
    holders = (choices[:, None] == choices).sum(1)
    winners = (STRATEGIES[strategy](holders, choices == 0) + generator.gumbel(size=choices.shape)).argmax(0)
    return choices[winners, np.arange(choices.shape[1])]


def merged_text(plan: Plan, names: Sequence[str], key: Key, strategy: str, generator: np.random.Generator) -> str:
    code = Code(key, plan.id, plan.sites)
    wordings = merge(np.array([code.choices(name) for name in names]), strategy, generator)
    return apply_edits(
        plan.text, (e for own, at in zip(plan.possible_edits(), wordings, strict=True) for e in own[at])
    )


def report_merging(text: str, trials: int) -> None:
    """Each site has two wordings, which is the hardest case to trace."""
    plans, rows = {2: evenly_planned(text, 25, 200), 3: evenly_planned(text, 25, 400)}, []
    for strategy in STRATEGIES:
        generator, caught, framed = np.random.default_rng(0), dict.fromkeys(plans, 0), 0
        for count, plan in plans.items():
            for _ in range(trials):
                key, guilty = Key(generator.bytes(32)), generator.choice(NAMES, count, replace=False).tolist()
                leak = merged_text(plan, guilty, key, strategy, generator)
                named = {match.recipient for match in plan.trace(leak, key, NAMES).matches}
                caught[count] += bool(named & set(guilty))
                framed += len(named - set(guilty))
        rows.append([strategy, *(f"{100 * times / trials:.1f}" for times in caught.values()), framed])
    header = ["Where the copies differ, they take", "Two, 200 sites", "Three, 400 sites", "Innocents named"]
    print_table(f"One of those who merged is named among 1,000 at p <= 1e-6, % of {trials} trials", header, rows)


def _least_innocent(plans: Sequence[Plan], number: int) -> list[float]:
    """One leak with a key of its own, traced among several lists, each of the leakers and new innocent names."""
    chooser, generator = Random(number), np.random.default_rng(number)
    plan, key, guilty = chooser.choice(plans), Key(chooser.randbytes(32)), OFFICE[: number % len(_SOURCES)]
    text = merged_text(plan, guilty, key, chooser.choice(list(STRATEGIES)), generator) if guilty else plan.text
    aligned, least = plan.align(Words(excerpt(text, chooser, chooser.choice(_LENGTHS)))), []
    for trial in range(_LISTS):
        found = plan.judge(aligned, key, [*guilty, *(f"{name}/{trial}" for name in OFFICE[len(guilty) :])], None)
        wrong = (own.p_value for own in [*found.matches, *found.leads] if own.recipient not in guilty)
        least.append(min(wrong, default=1.0))
    return least


def report_wrong_leads(texts: Iterable[str], trials: int, jobs: int) -> None:
    """The rate does not depend on which words a plan has, so these plans are made up, and as dense as real ones."""
    plans = [evenly_planned(text, 16, most=3) for text in texts]
    shares = [range(first, _LEAKS_PER_TRIAL * trials, len(_SOURCES)) for first in range(len(_SOURCES))]
    least = np.array(list(parallel_map(partial(_least_of_each, plans), shares, jobs, "Tracing")))
    groups = [*zip(_SOURCES, least, strict=True), ("All", least)]
    rows = [[name, own.size, *(int((own <= level).sum()) for level in LEVELS)] for name, own in groups]
    rows.append(["The most that valid p-values allow, on average", "", *(f"{own * least.size:g}" for own in LEVELS)])
    header = ["Leak", "Trials", *(f"p <= {level:g}" for level in LEVELS)]
    print_table(f"Trials in which any innocent one of {len(OFFICE)} recipients is a lead or is named", header, rows)


def _least_of_each(plans: Sequence[Plan], numbers: range) -> list[list[float]]:
    return [_least_innocent(plans, number) for number in numbers]
