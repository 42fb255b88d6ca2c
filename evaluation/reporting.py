"""Scores with their intervals, as Markdown tables."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .metrics import load_metric
from .running import Item

COLUMNS = {"best": "best", "best_mode": "best-mode", "oot": "oot", "oot_mode": "oot-mode", "p_at_1": "P@1"}
RESAMPLES = 2000


def per_item(metric_name: str, predictions: Sequence[Sequence[str]], items: Sequence[Item]) -> dict[str, Any]:
    metric = load_metric(metric_name)
    references = [{name: item[name] for name in metric.features["references"]} for item in items]
    return metric.compute(predictions=[list(words) for words in predictions], references=references)["per_item"]


def resamples(size: int) -> np.ndarray:
    return np.random.default_rng(0).integers(size, size=(RESAMPLES, size))


def with_interval(value: float, resampled: np.ndarray) -> str:
    """`value` ± half the width of its 95% bootstrap interval."""
    low, high = np.percentile(resampled, [2.5, 97.5])
    return f"{value:.1f} ±{(high - low) / 2:.1f}"


def mean(values: Iterable[float | None]) -> str:
    counted = np.array([value for value in values if value is not None])
    return with_interval(counted.mean(), counted[resamples(len(counted))].mean(1))


def generation_cells(guesses: Sequence[Sequence[str]], items: Sequence[Item]) -> list[str]:
    values = per_item("semeval_lexsub", guesses, items)
    return [mean(values[name]) for name in COLUMNS]


def gap_cell(rankings: Sequence[Sequence[str]], items: Sequence[Item]) -> str:
    return mean(per_item("gap", rankings, items)["gap"])


def p_at_1_gain(guesses: Sequence[Sequence[str]], baseline: Sequence[Sequence[str]], items: Sequence[Item]) -> str:
    """The paired difference, which is known far better than either figure."""
    ours, theirs = (per_item("semeval_lexsub", words, items)["p_at_1"] for words in (guesses, baseline))
    return mean(np.subtract(ours, theirs))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
