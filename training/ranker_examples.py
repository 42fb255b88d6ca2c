"""Run a preset's parts over benchmark items, and label their candidates."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import torch

from evaluation.benchmarks import load_benchmark
from evaluation.running import Item, cached_pipeline
from paralsw.batching import batches
from paralsw.substitution.habits import HabitTable, load_habit_table
from paralsw.substitution.presets import Preset, load_preset
from paralsw.substitution.rankers import FittedRanker
from paralsw.substitution.substituter import ARTICLE_CHANGES, Substituter, Target

from .count_habits import count_habits

# Callers' own candidates skip the screen, so the last ranker has to see some poor ones too.
_SCREENED_OUT = 2
_ITEMS_PER_BATCH = 48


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


@lru_cache(maxsize=1)
def _habits_without(data: Path, document: str) -> HabitTable:
    return HabitTable(count_habits(item for item in _fitting_items(data) if item["document"] != document))


@cache
def _fitting_items(data: Path) -> list[Item]:
    return load_benchmark("coinco", "fit", data).to_list()


def _features(substituter: Substituter, stages: list[dict[str, Any]]) -> list[str]:
    names = [name for stage in stages for name in stage["scorers"]]
    return [ARTICLE_CHANGES, *(f"{name}.{feature}" for name in names for feature in substituter.parts[name].features)]


def by_document(items: Sequence[Item]) -> list[list[Item]]:
    """One benchmark's items in batches that share a table of habits, with the targets of a sentence side by side."""
    ordered = sorted(items, key=itemgetter("document", "text", "start"))
    return [
        batch for _, group in groupby(ordered, itemgetter("document")) for batch in batches(group, _ITEMS_PER_BATCH)
    ]


@torch.inference_mode()
def make_examples(
    items: Sequence[Item], preset_name: str, screen: FittedRanker | None, data: Path, cache_file: Path
) -> list[Example]:
    """Each whole pool with the first stage's features or, given `screen`, its survivors with all of them."""
    preset = load_preset(preset_name)
    pipe = cached_pipeline(cache_file, preset={**preset, "stages": []})
    with pipe.arithmetic():
        return _examples(items, preset, pipe.substituter, screen, data)


def _examples(
    items: Sequence[Item], preset: Preset, substituter: Substituter, screen: FittedRanker | None, data: Path
) -> list[Example]:
    # The table must not hold the answers of the text in hand, or the ranker learns to trust it blindly.
    in_table = items[0]["benchmark"] == "coinco"
    for name in ("habits", "consensus"):
        substituter.parts[name].table = _habits_without(data, items[0]["document"]) if in_table else load_habit_table()
    pools = substituter.collect_candidates(
        [Target(item["text"], item["start"], item["end"], item["pos"]) for item in items]
    )
    if screen:
        substituter.compute_features(pools, screen.features)
        for item, pool in zip(items, pools, strict=True):
            if pool.candidates:
                order = np.argsort(-screen.rank(pool.matrix(screen.features))).tolist()
                keep = preset["stages"][0]["keep"]
                extra = min(_SCREENED_OUT, len(order[keep:])) if in_table else 0
                pool.keep(np.array(order[:keep] + random.Random(item["id"]).sample(order[keep:], extra)))
    features = _features(substituter, preset["stages"][: None if screen else 1])
    substituter.compute_features(pools, features)
    return [
        Example(
            item,
            [option.lemma for option in pool.candidates],
            features,
            pool.matrix(features).astype(np.float32) if pool.candidates else np.empty((0, len(features))),
        )
        for item, pool in zip(items, pools, strict=True)
    ]
