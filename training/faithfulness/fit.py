"""Fit the check of faithfulness on the graded rewordings, write its weights, and report cross-validated scores."""

import random
import zlib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from evaluation.blind_reading import add_reading_options
from evaluation.cache import Store
from evaluation.paraphrasing.setting import paraphrasing_arguments
from evaluation.reporting import print_table
from evaluation.sentence_reading import read_verdicts, run_reading
from paralsw.search.evidence import Evidence
from paralsw.search.faithfulness import EVIDENCE, FAITHFULNESS_FILE, HOPELESS
from paralsw.search.features import features

from ..logistic import FOLDS, Weights, fit_calibrated, write_weights
from .examples import Example, load_examples, read_labels

BLIND = Path(__file__).with_name("blind.tsv")
_READ_BLIND, _EDGES = 300, (0, 0.5, 0.7, 0.8, 0.9, 0.95, 1)


def fit_check(examples: Sequence[Example], passes: np.ndarray, kind: str) -> tuple[Weights, np.ndarray]:
    def seen(evidence: Evidence) -> Evidence | None:
        return {"words": None, "models": evidence._replace(entailment=[]), "entailment": evidence}[kind]

    rows = [features(own.source, own.rewording, seen(own.evidence)) for own in examples]
    folds = np.array([zlib.crc32(own.source.encode()) % FOLDS for own in examples])
    return fit_calibrated(rows, np.array([own.grade / 2 for own in examples]), passes, folds)


def pass_rates(examples: Sequence[Example]) -> np.ndarray:
    """For each grade, the share that passed the blind reading."""
    verdicts = read_verdicts([(own.source, own.rewording) for own in examples], BLIND)
    read = [(own.grade, all(verdict)) for own, verdict in zip(examples, verdicts, strict=True) if verdict]
    return np.array([np.mean([passed for own, passed in read if own == grade]) for grade in range(3)])


def report(examples: Sequence[Example], passes: np.ndarray, scores: dict[str, np.ndarray]) -> None:
    fine, requests = np.array([(own.grade == 2, own.is_request) for own in examples]).T
    rows = []
    for name, own in scores.items():
        areas = [f"{roc_auc_score(fine[part], own[part]):.3f}" for part in (~requests, requests)]
        bins = [(own >= low) & (own < high) for low, high in pairwise(_EDGES)] if own.max() < 1 else []
        cells = [f"{own[inside].mean():.2f} / {passes[inside].mean():.2f}" for inside in bins]
        rows.append([name, *areas, *(cells or [""] * (len(_EDGES) - 1))])
    header = ["Judge", "AUC, workplace", "AUC, requests", *(f"From {low}" for low in _EDGES[:-1])]
    print_table(
        f"{len(fine):,} rewordings, {fine.mean():.0%} fine: mean score / expected share that passes", header, rows
    )


def main() -> None:
    parser = paraphrasing_arguments(__doc__)
    add_reading_options(parser)
    arguments = parser.parse_args()
    examples = list(load_examples(read_labels(), arguments.data, Store(arguments.cache), arguments.dtype))
    grades = np.array([own.grade for own in examples])
    if arguments.sheets or arguments.answers:
        # Only a draft that might be offered is worth a blind reading.
        scores = fit_check(examples, grades / 2, "entailment")[1]
        likely = {own.source: own.rewording for own, score in zip(examples, scores, strict=True) if score > 0.5}
        run_reading(random.Random(0).sample(sorted(likely.items()), _READ_BLIND), BLIND, arguments)
        return
    passes = (rates := pass_rates(examples))[grades]
    print(f"Of the grades 0, 1 and 2, these shares passed a blind reading: {rates.round(2)}")
    weights, scores = zip(*(fit_check(examples, passes, kind) for kind in EVIDENCE), strict=True)
    write_weights(FAITHFULNESS_FILE, weights)
    entailment = np.array([min(own.evidence.entailment) for own in examples])
    report(examples, passes, {**dict(zip(EVIDENCE, scores, strict=True)), "Entailment alone": entailment})
    print(f"The words alone rule out {np.mean(scores[0] < HOPELESS):.0%} of all rewordings.", end=" ")
    print(f"Of those that score 0.8 or more, they rule out {np.mean(scores[0][scores[-1] >= 0.8] < HOPELESS):.1%}.")


if __name__ == "__main__":
    main()
