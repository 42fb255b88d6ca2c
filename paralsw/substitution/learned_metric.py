"""Score with a learned metric how well the changed sentence keeps the meaning of the original."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification

from ..batching import batches
from ..models.checkpoints import Checkpoints
from .slots import Candidate, Slot, SlotScorer

_PAIRS_PER_PASS = 32


class LearnedMetric(SlotScorer):
    """A regression model over (original, changed) pairs: BLEURT, or any cross-encoder with one output.

    `scale` brings another model's output to about the range of BLEURT's, which the paper's weights assume.
    """

    features = ("similarity",)

    def __init__(self, checkpoints: Checkpoints, scale: float = 1.0, **source: Any):
        self.checkpoint = checkpoints.load(AutoModelForSequenceClassification, **source)
        self.scale = scale
        outputs = self.checkpoint.model.config.num_labels
        if outputs != 1:
            raise ValueError(f"{source['model']} has {outputs} outputs; a similarity metric needs exactly one.")

    def score_slot(self, slot: Slot, options: Sequence[Candidate]) -> np.ndarray:
        model, tokenizer, defuse = self.checkpoint.model, self.checkpoint.tokenizer, self.checkpoint.codec.defuse
        original, logits = defuse(slot.sentence(slot.word)), []
        for some in batches(options, _PAIRS_PER_PASS):
            changed = [defuse(slot.sentence(option.form)) for option in some]
            pairs = tokenizer([original] * len(changed), changed, padding=True, truncation=True, return_tensors="pt")
            logits.append(model(**pairs.to(model.device)).logits.float())
        return self.scale * torch.cat(logits).cpu().numpy()
