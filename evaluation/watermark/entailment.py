"""Whether one sentence follows from another."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from transformers import pipeline

from paralsw.defaults import SEARCH_MODELS


@cache
def _classifier() -> Any:
    model, revision = SEARCH_MODELS["entailment"]
    return pipeline("text-classification", model, revision=revision, top_k=None, batch_size=32, truncation=True)


def entailment(pairs: Sequence[tuple[str, str]]) -> list[float]:
    results = _classifier()([{"text": premise, "text_pair": claim} for premise, claim in pairs]) if pairs else []
    return [next(row["score"] for row in rows if row["label"] == "entailment") for rows in results]
