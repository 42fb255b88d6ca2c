"""Run a preset's parts over benchmark items, and label their candidates."""

import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch

from evaluation.benchmarks import load_benchmark
from evaluation.running import Item, cached_pipeline
from paralsw.substitution.habits import HabitTable, shipped_table
from paralsw.substitution.presets import load_preset
from paralsw.substitution.rankers import FittedRanker
from paralsw.substitution.substituter import ARTICLE_CHANGES, Target

from .count_habits import count_habits

# Callers' own candidates skip the screen, so the last ranker has to see some poor ones too.
_SCREENED_OUT = 2


@dataclass
class Example:
    """One target: `values` has a row for each of `lemmas` and a column for each of `features`."""

    item: Item
    lemmas: list[str]
    features: list[str]
    values: np.ndarray

    @property
    def counts(self) -> np.ndarray:
        """How many people gave each candidate."""
        gold = dict(zip((word.replace("-", " ") for word in self.item["gold"]), self.item["counts"], strict=True))
        return np.array([gold.get(lemma.replace("-", " "), 0) for lemma in self.lemmas], dtype=float)


@cache
def _habits_without(data: Path, document: str) -> HabitTable:
    return HabitTable(count_habits(item for item in _fitting_items(data) if item["document"] != document))


@cache
def _fitting_items(data: Path) -> list[Item]:
    return load_benchmark("coinco", "fit", data).to_list()


def _features(substituter: Any, stages: list[dict[str, Any]]) -> list[str]:
    names = [name for stage in stages for name in stage["scorers"]]
    return [ARTICLE_CHANGES, *(f"{name}.{feature}" for name in names for feature in substituter.parts[name].features)]


@torch.inference_mode()
def make_example(item: Item, preset_name: str, screen: FittedRanker | None, data: Path, cache_file: Path) -> Example:
    """The whole pool with the first stage's features or, given `screen`, its survivors with all of them."""
    preset = load_preset(preset_name)
    substituter = cached_pipeline(cache_file, preset={**preset, "stages": []}).substituter
    # The table must not hold the answers of the text in hand, or the ranker learns to trust it blindly.
    in_table = item["benchmark"] == "coinco"
    for name in ("habits", "consensus"):
        substituter.parts[name].table = _habits_without(data, item["document"]) if in_table else shipped_table()
    (pool,) = substituter.gather([Target(item["text"], item["start"], item["end"], item["pos"])])
    features = _features(substituter, preset["stages"][: 2 if screen else 1])
    if not pool.candidates:
        return Example(item, [], features, np.empty((0, len(features))))
    if screen:
        substituter.measure([pool], screen.features)
        order, keep = np.argsort(-screen.rank(pool.matrix(screen.features))).tolist(), preset["stages"][0]["keep"]
        extra = min(_SCREENED_OUT, len(order[keep:])) if in_table else 0
        pool.keep(np.array(order[:keep] + random.Random(item["id"]).sample(order[keep:], extra)))
    substituter.measure([pool], features)
    return Example(item, [option.lemma for option in pool.candidates], features, pool.matrix(features))
