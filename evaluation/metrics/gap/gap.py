"""Generalised average precision (GAP) of a ranking of candidate substitutes."""

from itertools import accumulate
from statistics import fmean
from typing import Any

import evaluate
from datasets import Features, List, Value

_INPUTS = """
Args:
    predictions: for each item, its candidates, best first. A repeated word keeps its first place.
    references: for each item, `gold` (answers) and `counts` (annotators for each).
Returns:
    gap: the mean over the items that count, in percent.
    items: how many count. One with no single-word answer does not.
    per_item: {"gap": [...]}, in percent, with None where an item does not count.
"""


class Gap(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description="Generalised average precision, without multiword and hyphenated candidates and answers.",
            citation="Kishida (2005); Thater, Fürstenau and Pinkal (2010); Melamud, Levy and Dagan (2015)",
            inputs_description=_INPUTS,
            features=Features(
                predictions=List(Value("string")),
                references={"gold": List(Value("string")), "counts": List(Value("int32"))},
            ),
        )

    def _compute(self, *, predictions: list[list[str]], references: list[dict[str, Any]]) -> dict[str, Any]:
        scores = [_gap(ranking, **reference) for ranking, reference in zip(predictions, references, strict=True)]
        counted = [score for score in scores if score is not None]
        return {"gap": fmean(counted) if counted else 0.0, "items": len(counted), "per_item": {"gap": scores}}


def _gap(ranking: list[str], gold: list[str], counts: list[int]) -> float | None:
    weights = {word: count for word, count in zip(gold, counts, strict=True) if count and _is_single_word(word)}
    if not weights:
        return None
    ranked = [weights.get(word, 0) for word in dict.fromkeys(ranking) if _is_single_word(word)]
    return 100 * (_precision_sum(ranked) / _precision_sum(sorted(weights.values(), reverse=True)))


def _is_single_word(word: str) -> bool:
    # A stray trailing space rules a word out too, as it does in Melamud's script and so in published figures.
    return " " not in word and "-" not in word


def _precision_sum(weights: list[int]) -> float:
    """Add up the mean weight so far at each rank that holds a gold answer."""
    return sum(total / rank for rank, total in enumerate(accumulate(weights), 1) if weights[rank - 1])
