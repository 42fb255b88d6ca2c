"""Whether one sentence follows from another."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from transformers import pipeline

MODEL = "cross-encoder/nli-MiniLM2-L6-H768"


@cache
def _classifier() -> Any:
    return pipeline("text-classification", model=MODEL, top_k=None, batch_size=32, truncation=True)


def entailment(pairs: Sequence[tuple[str, str]]) -> list[float]:
    results = _classifier()([{"text": premise, "text_pair": claim} for premise, claim in pairs]) if pairs else []
    return [next(row["score"] for row in rows if row["label"] == "entailment") for rows in results]
