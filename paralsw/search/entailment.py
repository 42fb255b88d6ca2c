"""Whether a source and a candidate each follow from the other, by a model trained on natural language inference."""

from collections.abc import Sequence
from functools import lru_cache

import torch

from ..models.checkpoints import Checkpoint
from .criteria import collapse


class Entailment:
    def __init__(self, checkpoint: Checkpoint):
        self.checkpoint = checkpoint
        labels = {name.lower(): int(index) for index, name in checkpoint.model.config.id2label.items()}
        if "entailment" not in labels:
            raise ValueError(f"{checkpoint.model.name_or_path} has no label 'entailment'; use an NLI checkpoint.")
        self._label = labels["entailment"]
        self.both_ways = lru_cache(maxsize=1024)(self._both_ways)

    def _both_ways(self, source: str, candidate: str) -> float:
        """The lesser of the two probabilities."""
        return float(self.log_odds(source, [candidate]).min().sigmoid())

    @torch.inference_mode()
    def log_odds(self, source: str, candidates: Sequence[str]) -> torch.Tensor:
        """That each candidate follows from the source, and the source from it, shape (candidates, 2)."""
        model = self.checkpoint.model
        old, *new = (self.checkpoint.codec.defuse(collapse(text)) for text in (source, *candidates))
        olds = [old] * len(new)
        pairs = self.checkpoint.tokenizer(
            olds + new, new + olds, padding=True, truncation=True, max_length=500, return_tensors="pt"
        )
        logits = model(**pairs.to(model.device)).logits.float().cpu()
        others = logits.index_fill(1, torch.tensor([self._label]), -torch.inf).logsumexp(1)
        return (logits[:, self._label] - others).view(2, -1).T
