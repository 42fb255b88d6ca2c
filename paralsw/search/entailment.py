"""Whether a source and a candidate each follow from the other, by a model trained on natural language inference."""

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

    @torch.inference_mode()
    def _both_ways(self, source: str, candidate: str) -> float:
        """The lesser of the two probabilities."""
        model = self.checkpoint.model
        texts = [self.checkpoint.codec.defuse(collapse(text)) for text in (source, candidate)]
        pairs = self.checkpoint.tokenizer(
            texts, texts[::-1], padding=True, truncation=True, max_length=500, return_tensors="pt"
        )
        return float(model(**pairs.to(model.device)).logits.float().softmax(-1)[:, self._label].min())
