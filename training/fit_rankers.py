"""Fit the rankers of the `default` and `fast` presets, and write them into the package.

They are fitted on CoInCo's fitting split and on the LS07 trial items, then calibrated on SWORDS dev. A stage
with a margin gets an estimate of the last ranker, which is fitted on the sentences of SWORDS dev without their labels.
"""

import argparse
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch

from evaluation.calibration import fit_calibration, labelled_scores
from evaluation.reporting import COLUMNS, generation_cells, print_table
from evaluation.running import Item, parallel_map, sample, substitution_arguments
from evaluation.systems import answers_of, suggest
from paralsw.files.outputs import write_atomically
from paralsw.substitution.presets import PRESET_FOLDER, load_preset, without_estimates
from paralsw.substitution.rankers import FittedRanker

from .make_pairs import teaches_paraphraser
from .ranker_examples import Example, by_document, make_examples
from .ranker_fitting import fit_estimate, fit_ranker

FOLDS = 5


class Recipe(NamedTuple):
    coinco_items: int | None  # None for all
    ls07_repeats: int  # it is the smaller set, and the one with many unusual senses
    screen_step: int  # the screen needs less to learn from, and gets one batch of CoInCo in this many
    runs_paraphraser: bool


# An item costs `default` ten times what it costs `fast`.
RECIPES = {"default": Recipe(2000, 3, 1, True), "fast": Recipe(None, 4, 3, False)}


def weighted(name: str, examples: Sequence[Example]) -> list[Example]:
    ls07 = [example for example in examples if example.item["benchmark"] == "ls07"]
    return [*examples, *ls07 * (RECIPES[name].ls07_repeats - 1)]


def report_cross_validation(name: str, examples: list[Example]) -> None:
    """The last ranker's scores on lemmas that it was not fitted on. The screen has seen them all."""
    lemmas = sorted({example.item["lemma"] for example in examples})
    fold_of = {lemma: number % FOLDS for number, lemma in enumerate(lemmas)}
    rankers = [
        fit_ranker(weighted(name, [example for example in examples if fold_of[example.item["lemma"]] != fold]))
        for fold in range(FOLDS)
    ]
    rows = []
    for benchmark in ("ls07", "coinco"):
        own = [example for example in examples if example.item["benchmark"] == benchmark]
        orders = [np.argsort(-rankers[fold_of[example.item["lemma"]]].raw(example.values)) for example in own]
        guesses = [list(dict.fromkeys(e.lemmas[row] for row in order)) for e, order in zip(own, orders, strict=True)]
        rows.append([benchmark, len(own), *generation_cells(guesses, [example.item for example in own])])
    print_table(f"{name}, cross-validated on the fitting items", ["Set", "Items", *COLUMNS.values()], rows)


def calibrate(name: str, ranker: FittedRanker, arguments: argparse.Namespace) -> None:
    """Set the calibration of `ranker`, which has to be in the package already, uncalibrated."""
    items = sample("swords", "dev", arguments.data)
    system = partial(suggest, without_estimates(load_preset(name)), cache_file=arguments.cache)
    _, scores, accepted, votes = labelled_scores(
        answers_of({name: system}, items, arguments.jobs, "SWORDS")[name], items
    )
    ranker.calibration.copy_(torch.from_numpy(fit_calibration(np.log(scores / (1 - scores)), accepted, votes)))


def _all_examples(
    name: str, screen: FittedRanker | None, batches: list[list[Item]], arguments: argparse.Namespace
) -> list[Example]:
    work = partial(make_examples, preset_name=name, screen=screen, data=arguments.data, cache_file=arguments.cache)
    return [one for batch in parallel_map(work, batches, arguments.jobs, name) for one in batch]


def fit_preset(name: str, arguments: argparse.Namespace) -> None:
    recipe = RECIPES[name]
    ls07 = by_document(sample("ls07", "trial", arguments.data))
    items = sample("coinco", "fit", arguments.data)
    if recipe.runs_paraphraser:
        items = [item for item in items if not teaches_paraphraser(item)]
    coinco = by_document(items[: arguments.coinco_items or recipe.coinco_items])
    ranker = None
    for stage in without_estimates(load_preset(name))["stages"]:
        examples = _all_examples(name, ranker, ls07 + (coinco if ranker else coinco[:: recipe.screen_step]), arguments)
        ranker = fit_ranker(weighted(name, examples))
        write_atomically(PRESET_FOLDER / stage["ranker"], ranker.to_bytes())
    assert ranker is not None
    report_cross_validation(name, examples)
    calibrate(name, ranker, arguments)
    write_atomically(PRESET_FOLDER / stage["ranker"], ranker.to_bytes())


def fit_estimates(name: str, arguments: argparse.Namespace) -> None:
    stages = load_preset(name)["stages"]
    screen, last = (FittedRanker.load(PRESET_FOLDER / stage["ranker"]) for stage in (stages[0], stages[-1]))
    for number, stage in enumerate(stages):
        if "margin" in stage:
            examples = _all_examples(name, screen, by_document(sample("swords", "dev", arguments.data)), arguments)
            costly = [part for later in stages[number + 1 :] for part in later["scorers"]]
            write_atomically(PRESET_FOLDER / stage["ranker"], fit_estimate(last, examples, costly).to_bytes())


def main() -> None:
    parser = substitution_arguments(__doc__)
    parser.add_argument("--presets", nargs="+", choices=RECIPES, default=list(RECIPES))
    parser.add_argument("--coinco-items", type=int, help="in place of the number that each preset ships with")
    parser.add_argument("--estimates-only", action="store_true", help="keep the screens and the last rankers")
    arguments = parser.parse_args()
    for name in arguments.presets:
        if not arguments.estimates_only:
            fit_preset(name, arguments)
        fit_estimates(name, arguments)


if __name__ == "__main__":
    main()
