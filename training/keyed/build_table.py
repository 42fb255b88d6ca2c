"""Build the keyed scheme's table: each form's group, side and weights.

Format 1 pins the table by its digest. With other swaps, labels or libraries, the result can only serve a new format.
"""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from wordfreq import word_frequency

from evaluation.arguments import data_arguments
from evaluation.corpora import NOVELS
from paralsw.editing import DEFAULT_STRENGTH, STRENGTHS
from paralsw.editing.swaps import ONLY_IF_USED, ONLY_MODERN, ONLY_OLD, Swap
from paralsw.watermark.keyed.table import TABLE_SHA256, WEIGHT_UNIT

from ..tables import write_table
from .examples import fitting_drafts, gather
from .fit_gate import fit, labelled, predict
from .vetted import assign_sides, vetted

PERIODS = (True, False)  # whether the prose is old, in the order of the table's columns
_PRIOR_USES, _SITES_TRIED = 1.5, 60
# Editing turns some sites into noise, so no form is ever proof.
_NOISE, _GREATEST_WEIGHT = 0.12, 12
# A form that can seldom be swapped would cost edits, mostly doubtful ones, for almost no evidence.
_SMALLEST_WEIGHT = 3


class Usage:
    """For one period: how often each form occurs, and how often each swap is then safe."""

    def __init__(self, data: Path, is_old: bool, passed: Mapping[Swap, list[bool]], priors: Mapping[int, float]):
        drafts = [draft for name, draft in fitting_drafts(data).items() if (name in NOVELS) == is_old]
        self.words = sum(len(draft.words) for draft in drafts)
        uses = defaultdict(list)
        for draft in drafts:
            for number, site in enumerate(draft.sites):
                uses[site.form.text].append((draft, number))
        self.counts = {form: len(places) for form, places in uses.items()}
        tried = {form: places[:: max(1, len(places) // _SITES_TRIED)] for form, places in uses.items()}
        allowed = Counter(c.swap for places in tried.values() for draft, at in places for c in draft.options(at))
        self.rates = {}
        for swap in vetted()[0]:
            suits = {"": 0.9, ONLY_OLD: 0.9 * is_old, ONLY_MODERN: 0.9 * (not is_old), ONLY_IF_USED: 0.2}[
                swap.condition
            ]
            by_rules = (allowed[swap] + suits) / (len(tried.get(swap.source, ())) + 1)
            verdicts = passed.get(swap, [])
            by_gate = (sum(verdicts) + _PRIOR_USES * priors[swap.grade]) / (len(verdicts) + _PRIOR_USES)
            # A short text uses few words, where the fitting corpora use most.
            self.rates[swap] = by_rules * by_gate * (0.6 if swap.condition == ONLY_IF_USED else 1)

    def occurrences(self, form: str) -> float:
        general = 0 if " " in form else word_frequency(form, "en") * self.words
        return 0.8 * self.counts.get(form, 0) + 0.2 * general + 0.3

    def weights(self, swaps: list[Swap]) -> dict[str, int]:
        """The log-odds of a form's agreeing with the key: it may have stood there, or have been swapped in."""
        kept: dict[str, float] = {}
        arrivals: dict[str, float] = defaultdict(float)
        for swap in sorted(swaps, key=lambda swap: -self.rates[swap]):
            # Where one of a form's swaps fails, the others mostly do too.
            share = self.rates[swap] * (0.5 * kept[swap.source] if swap.source in kept else 1)
            kept[swap.source] = kept.get(swap.source, 1) - share
            arrivals[swap.target] += share * self.occurrences(swap.source)
        weights = {}
        for form in {*kept, *arrivals}:
            agreeing, other = self.occurrences(form) + arrivals[form], self.occurrences(form) * kept.get(form, 1)
            chance = (1 - _NOISE) * agreeing / (agreeing + other) + _NOISE / 2
            weights[form] = min(_GREATEST_WEIGHT, round(math.log(chance / (1 - chance)) / WEIGHT_UNIT))
        return weights


def table_lines(data: Path, cache_file: Path) -> list[str]:
    examples = gather(data, cache_file)
    passes = predict(examples, *fit(*labelled(examples))) >= STRENGTHS[DEFAULT_STRENGTH]
    grades = np.array([example.question.swap.grade for example in examples])
    priors = {grade: float(passes[grades == grade].mean()) for grade in (1, 2, 3)}
    usages = []
    for is_old in PERIODS:
        passed = defaultdict(list)
        for example, verdict in zip(examples, passes, strict=True):
            if (example.corpus in NOVELS) == is_old:
                passed[example.question.swap].append(bool(verdict))
        usages.append(Usage(data, is_old, passed, priors))
    swaps, fixed = vetted()
    sides = assign_sides({s: sum(u.occurrences(s.source) * u.rates[s] ** 2 for u in usages) for s in swaps})
    weights = [usage.weights([s for s in swaps if sides[s.source] != sides[s.target]]) for usage in usages]
    lines = []
    for form in sorted({*fixed, *sides}):
        own = [weight if (weight := column.get(form, 0)) >= _SMALLEST_WEIGHT else 0 for column in weights]
        lines.append("\t".join(map(str, [form, *sides.get(form, (form, 0)), *own])))
    return lines


def main() -> None:
    parser = data_arguments(__doc__, cache="gate")
    parser.add_argument("output", type=Path, help="a .tsv.gz file")
    arguments = parser.parse_args()
    lines = table_lines(arguments.data, arguments.cache)
    write_table(arguments.output, lines)
    digest = hashlib.sha256("\n".join(lines).encode()).hexdigest()
    print(f"{len(lines)} forms, SHA-256 {digest}: {'the' if digest == TABLE_SHA256 else 'NOT the'} table of format 1")


if __name__ == "__main__":
    main()
