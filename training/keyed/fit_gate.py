"""Fit the gate on the labelled swaps, and write its weights and the table of swaps into the package."""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from evaluation.arguments import data_arguments
from evaluation.charts import chart
from evaluation.reporting import print_table
from paralsw.editing import STRENGTHS
from paralsw.editing.changes import SET_PHRASES_FILE
from paralsw.editing.features import features
from paralsw.editing.gate import GATE_FILE, is_plausible
from paralsw.editing.swaps import SWAPS_FILE, Swap
from paralsw.files.outputs import write_atomically
from paralsw.watermark.keyed.table import frozen_table

from ..tables import write_table
from .examples import Example, fitting_drafts, gather, read_labels
from .vetted import vetted

FOLDS = 5
# Prior standard deviations.
_WEIGHT_SPREAD, _BIAS_SPREAD = 1.0, 0.9

Biases = dict[tuple[str, str], float]


def _matrix(examples: Sequence[Example]) -> tuple[list[str], torch.Tensor]:
    rows = [{"intercept": 1.0, **features(example.question, example.reading)} for example in examples]
    return list(rows[0]), torch.tensor([[float(value) for value in row.values()] for row in rows], dtype=torch.float64)


def fit(examples: Sequence[Example], labels: Sequence[bool]) -> tuple[dict[str, float], Biases]:
    names, values = _matrix(examples)
    numbers = {pair: at for at, pair in enumerate(sorted({example.question.swap[:2] for example in examples}))}
    pairs = torch.tensor([numbers[example.question.swap[:2]] for example in examples])
    weights, biases = (
        torch.zeros(size, dtype=torch.float64, requires_grad=True) for size in (len(names), len(numbers))
    )
    optimiser = torch.optim.LBFGS([weights, biases], max_iter=300, line_search_fn="strong_wolfe")
    targets = torch.tensor(labels, dtype=torch.float64)

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        logits = values @ weights + biases[pairs]
        total = torch.nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")
        total = total + (weights / _WEIGHT_SPREAD).square().sum() / 2 + (biases / _BIAS_SPREAD).square().sum() / 2
        total.backward()
        return total

    optimiser.step(loss)
    return dict(zip(names, weights.tolist(), strict=True)), dict(zip(numbers, biases.tolist(), strict=True))


def predict(examples: Sequence[Example], weights: dict[str, float], biases: Biases) -> np.ndarray:
    names, values = _matrix(examples)
    logits = values.numpy() @ [weights[name] for name in names]
    logits += [biases.get(example.question.swap[:2], 0.0) for example in examples]
    return np.array([is_plausible(example.reading) for example in examples]) / (1 + np.exp(-logits))


def labelled(examples: Sequence[Example]) -> tuple[list[Example], list[bool]]:
    labels = read_labels()
    kept = [example for example in examples if example.name in labels and is_plausible(example.reading)]
    return kept, [labels[example.name] for example in kept]


def cross_validated(examples: Sequence[Example], labels: Sequence[bool]) -> np.ndarray:
    """Each swap's probability from a gate that never saw its site."""
    folds = np.array([zlib.crc32(f"{example.corpus} {example.start}".encode()) % FOLDS for example in examples])
    scores = np.zeros(len(examples))
    for fold in range(FOLDS):
        others, own = np.flatnonzero(folds != fold).tolist(), np.flatnonzero(folds == fold).tolist()
        gate = fit([examples[row] for row in others], [labels[row] for row in others])
        scores[own] = predict([examples[row] for row in own], *gate)
    return scores


def _turns_a_site(swap: Swap) -> bool:
    old, new = (frozen_table().forms.get(form) for form in swap[:2])
    return bool(old and new and any(old.weights) and old.group == new.group and old.side != new.side)


def _carries_evidence(example: Example) -> bool:
    swap = example.question.swap
    return _turns_a_site(swap) and frozen_table().forms[swap.source].weights[not example.question.in_old_prose] > 0


def report_strengths(examples: Sequence[Example], labels: Sequence[bool], words: int, plot: Path | None) -> None:
    """Each site's safest swap, weighed by how often its form occurs."""
    scores = cross_validated(examples, labels)
    usable = [row for row in np.argsort(scores) if _carries_evidence(examples[row])]
    best = list({examples[row].name[:2]: row for row in usable}.values())
    scores, fine = scores[best], np.array(labels)[best]
    counts = np.array([examples[row].stands_for for row in best])

    def point(least: float) -> tuple[float, float]:
        passed = scores >= least
        return 100 * counts[passed].sum() / words, 100 * np.average(fine[passed], weights=counts[passed])

    named = {name: point(least) for name, least in STRENGTHS.items()}
    rows = [[name, STRENGTHS[name], *(f"{value:.1f}" for value in values)] for name, values in named.items()]
    header = ["Strength", "Threshold", "Usable sites per 100 words", "Labelled fine, %"]
    print_table(f"{len(labels):,} labels, cross-validated", header, rows)
    if plot:
        with chart(plot, "Usable sites per 100 words", "Labelled fine, %") as axes:
            axes.plot(*zip(*map(point, np.linspace(0.3, 0.98, 35)), strict=True))
            for name, place in named.items():
                axes.plot(*place, "ko")
                axes.annotate(name, place, (6, 6), textcoords="offset points")


def main() -> None:
    parser = data_arguments(__doc__, cache="gate")
    parser.add_argument("--plot", type=Path, help="draw quality against capacity into this file")
    arguments = parser.parse_args()
    examples, labels = labelled(gather(arguments.data, arguments.cache))
    weights, biases = fit(examples, labels)
    write_atomically(
        GATE_FILE, json.dumps({name: round(value, 4) for name, value in weights.items()}, indent=2).encode()
    )
    swaps = list(filter(_turns_a_site, vetted()[0]))
    rows = ["\t".join(map(str, [*swap[:4], f"{biases.get(swap[:2], 0):.2f}"])) for swap in swaps]
    write_table(SWAPS_FILE, rows)
    unswapped = frozen_table().forms.keys() - {form for swap in swaps for form in swap[:2]}
    write_table(SET_PHRASES_FILE, sorted(form for form in unswapped if " " in form))
    words = sum(len(draft.words) for draft in fitting_drafts(arguments.data).values())
    report_strengths(examples, labels, words, arguments.plot)


if __name__ == "__main__":
    main()
