"""A finished search of a text, from which paraphrases can be chosen at any balance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..models.locking import exclusive
from ..text.edits import apply_edits, edits_between
from .cloud import Point
from .criteria import Criteria, Weights, distance, read_weights
from .finalists import FinalistFilter
from .options import SearchOptions, check_count
from .searcher import SentenceSearch


@dataclass(frozen=True)
class Exploration:
    """`sentences` are those that had a rule, each with its `cloud` and `front`."""

    text: str
    sentences: list[SentenceSearch]
    options: SearchOptions
    finalists: FinalistFilter

    @exclusive
    def paraphrases(self, top_k: int | None = 5, weights: str | Sequence[float] | None = None) -> list[dict[str, Any]]:
        """Best first. The nth joins each sentence's nth best, and starts over where a sentence has fewer."""
        check_count("top_k", top_k)
        balance = read_weights(self.options.weights if weights is None else weights)
        choices = [
            self.finalists.best(search.source, search.cloud, balance, top_k, front_only=self.options.method == "pts")
            for search in self.sentences
        ]
        results = []
        for rank in range(max(map(len, choices), default=0)):
            points = [
                best[rank % len(best)] if best else search.source
                for search, best in zip(self.sentences, choices, strict=True)
            ]
            results.append(self._join(points, balance))
        return sorted(results, key=lambda result: -result["score"])

    def _join(self, points: list[Point], weights: Weights) -> dict[str, Any]:
        pairs = list(zip(self.sentences, points, strict=True))
        edits = [edit for own, point in pairs for edit in edits_between(own.source.text, point.text, own.offset)]
        paraphrase = apply_edits(self.text, edits)
        total = sum(len(own.source.text) for own in self.sentences)
        shares = [(len(own.source.text) / total, point.criteria) for own, point in pairs]
        criteria = Criteria(
            sum(share * own.similarity for share, own in shares),
            distance(self.text, paraphrase),
            sum(share * own.fluency for share, own in shares),
            math.prod(own.confidence for _, own in shares),
        )
        return {"paraphrase": paraphrase, **criteria._asdict(), "score": weights.score(criteria), "edits": edits}
