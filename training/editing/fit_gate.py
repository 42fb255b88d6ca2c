"""Fit the gate on the labelled edits, write its weights into the package, and report cross-validated scores."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from evaluation.arguments import data_arguments
from evaluation.cache import Store
from evaluation.charts import chart
from evaluation.reporting import print_table
from paralsw.editing import STRENGTHS
from paralsw.editing.editor import group_into_places
from paralsw.editing.features import Features
from paralsw.editing.gate import EVIDENCE, GATE_FILE, features, is_plausible

from ..logistic import FOLDS, fit_calibrated, write_weights
from .examples import PROPOSED, VETTED, Example, Label, load_examples, rules_of

_PAGE_CHARACTERS = 2000


def features_of(example: Example, evidence: str) -> Features:
    question = replace(example.question, odds=None) if evidence == "table" else example.question
    reading = None if evidence == "screen" else example.reading
    return features(question, reading, example.back if evidence == "full" else None)


def _fold(label: Label) -> int:
    page = label.corpus if "/" in label.corpus else f"{label.corpus} {label.start // _PAGE_CHARACTERS}"
    return zlib.crc32(page.encode()) % FOLDS


def fit_with_scores(examples: Sequence[Example], evidence: str) -> tuple[dict[str, float], np.ndarray]:
    """The weights, and for each example a probability from weights that never saw its document or page."""
    fine, passes = np.array([(own.label.fine, own.label.passes) for own in examples]).T
    folds = np.array([_fold(own.label) for own in examples])
    weights, scores = fit_calibrated([features_of(own, evidence) for own in examples], fine, passes, folds)
    return weights, scores * [evidence == "screen" or is_plausible(own.reading) for own in examples]


def report_calibration(examples: Sequence[Example], scores: dict[str, np.ndarray]) -> None:
    fine, passes = np.array([(own.label.fine, own.label.passes) for own in examples]).T
    edges = [0, 0.5, 0.7, 0.8, 0.9, 0.95, 1]
    rows = []
    for evidence, own in scores.items():
        bins = [(own >= low) & (own < high) for low, high in zip(edges, edges[1:], strict=False)]
        cells = [f"{own[inside].mean():.2f} / {passes[inside].mean():.2f}" for inside in bins]
        rows.append([evidence, f"{roc_auc_score(fine == 1, own):.3f}", *cells])
    header = ["Evidence", "AUC", *(f"From {low}" for low in edges[:-1])]
    print_table(f"{len(fine):,} proposed edits: mean score / expected share that passes", header, rows)


def report_strengths(examples: Sequence[Example], scores: np.ndarray, data: Path, plot: Path | None) -> None:
    """What the editor would offer in the labelled workplace sentences, before it judges their edits together."""
    sentences, words = [], 0
    pairs = (pair for pair in zip(examples, scores, strict=True) if "/" in pair[0].label.corpus)
    for (corpus, sentence), own in groupby(pairs, lambda pair: (pair[0].label.corpus, pair[0].sentence)):
        rules, words = rules_of(corpus, data), words + len(sentence.text.split() if sentence else ())
        allowed = [(one, score) for one, score in own if rules.edits_for(*one.change.span, one.label.new)]
        sentences.append((rules, sorted(allowed, key=lambda pair: -pair[1])))

    def point(least: float) -> tuple[float, float]:
        places, labels = 0, []
        for rules, ranked in sentences:
            passes = {id(one.change): one.label.passes for one, _ in ranked}
            found = group_into_places(rules, [one.change for one, score in ranked if score >= least])
            places += len(found)
            labels += [passes[id(change)] for place in found for change in place.changes]
        return 100 * places / words, 100 * float(np.mean(labels))

    named = {name: point(least) for name, least in STRENGTHS.items()}
    rows = [[name, STRENGTHS[name], *(f"{value:.1f}" for value in values)] for name, values in named.items()]
    print_table(f"{words:,} words", ["Strength", "Threshold", "Places in 100 words", "Expected to pass, %"], rows)
    if plot:
        with chart(plot, "Places in 100 words", "Expected to pass, %") as axes:
            axes.plot(*zip(*map(point, np.linspace(0.7, 0.975, 23)), strict=True))
            for name, place in named.items():
                axes.plot(*place, "ko")
                axes.annotate(name, place, (6, 6), textcoords="offset points")


def main() -> None:
    parser = data_arguments(__doc__, cache="gate")
    parser.add_argument("--plot", type=Path, help="draw quality against the number of places into this file")
    arguments = parser.parse_args()
    store = Store(arguments.cache)
    proposed, vetted = (list(load_examples(name, arguments.data, store)) for name in (PROPOSED, VETTED))
    fitted = {kind: fit_with_scores(proposed + vetted * (kind == "table"), kind) for kind in EVIDENCE}
    write_weights(GATE_FILE, [weights for weights, _ in fitted.values()])
    report_calibration(proposed, {kind: scores[: len(proposed)] for kind, (_, scores) in fitted.items()})
    report_strengths(proposed, fitted["full"][1], arguments.data, arguments.plot)


if __name__ == "__main__":
    main()
