"""Fit the rankers of the `default` and `fast` presets, and write them into the package.

They are fitted on a sample of CoInCo's fitting split and on the LS07 trial items, then calibrated on SWORDS dev.
"""

import argparse
from collections.abc import Sequence
from functools import partial

import numpy as np
import torch

from evaluation.calibration import fit_calibration, labelled_scores
from evaluation.reporting import COLUMNS, generation_cells, print_table
from evaluation.running import common_arguments, parallel_map, sample
from evaluation.systems import suggest
from paralsw.documents.files import write_atomically
from paralsw.substitution.presets import PRESET_FOLDER, load_preset
from paralsw.substitution.rankers import FittedRanker

from .ranker_examples import Example, make_example
from .ranker_fitting import fit_ranker

FOLDS = 5


def weighted(examples: Sequence[Example]) -> list[Example]:
    """LS07 counts twice: it is the smaller set, and the one with many unusual senses."""
    return [*examples, *(example for example in examples if example.item["benchmark"] == "ls07")]


def report_cross_validation(name: str, examples: list[Example]) -> None:
    """The last ranker's scores on lemmas that it was not fitted on. The screen has seen them all."""
    lemmas = sorted({example.item["lemma"] for example in examples})
    fold_of = {lemma: number % FOLDS for number, lemma in enumerate(lemmas)}
    rankers = [
        fit_ranker(weighted([example for example in examples if fold_of[example.item["lemma"]] != fold]))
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
    work = partial(suggest, load_preset(name), cache_file=arguments.cache)
    _, scores, accepted, votes = labelled_scores(list(parallel_map(work, items, arguments.jobs, "SWORDS")), items)
    ranker.calibration.copy_(torch.from_numpy(fit_calibration(np.log(scores / (1 - scores)), accepted, votes)))


def fit_preset(name: str, arguments: argparse.Namespace) -> None:
    items = sample("ls07", "trial", arguments.data) + sample("coinco", "fit", arguments.data, arguments.coinco_items)
    ranker = None
    for stage in load_preset(name)["stages"]:
        work = partial(make_example, preset_name=name, screen=ranker, data=arguments.data, cache_file=arguments.cache)
        examples = list(parallel_map(work, items, arguments.jobs, stage["ranker"]))
        ranker = fit_ranker(weighted(examples))
        write_atomically(PRESET_FOLDER / stage["ranker"], ranker.to_bytes())
    assert ranker is not None
    report_cross_validation(name, examples)
    calibrate(name, ranker, arguments)
    write_atomically(PRESET_FOLDER / stage["ranker"], ranker.to_bytes())


def main() -> None:
    parser = common_arguments(__doc__)
    parser.add_argument("--presets", nargs="+", default=["default", "fast"])
    parser.add_argument("--coinco-items", type=int, default=1000)
    arguments = parser.parse_args()
    for name in arguments.presets:
        fit_preset(name, arguments)


if __name__ == "__main__":
    main()
