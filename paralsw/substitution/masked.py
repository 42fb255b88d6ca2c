"""Propose and score substitutes with a masked language model, which also sees the original sentence."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForMaskedLM

from ..models.checkpoints import Checkpoints, embedding_cosines, prediction_head
from ..models.encoder import Segment, encode
from .distributions import DEEPEST_RANK, WordDistribution
from .slots import Candidate, Slot, cached_in_slots


class MaskedModel:
    """Reads the masked sentence followed by the original, and predicts at the mask and at the visible target.

    It proposes the `at_mask` likeliest words of the first distribution and the `at_target` likeliest of the second.
    """

    features = (
        *WordDistribution.features,
        *(f"visible_{name}" for name in WordDistribution.features),
        "embedding_cosine",
    )
    deepest_rank = DEEPEST_RANK

    def __init__(self, checkpoints: Checkpoints, at_mask: int = 60, at_target: int = 40, **source: Any):
        self.checkpoint = checkpoints.load(AutoModelForMaskedLM, **source)
        self.head = prediction_head(self.checkpoint)
        self.at_mask, self.at_target = at_mask, at_target

    def _distributions(self, slots: Sequence[Slot]) -> list[tuple[WordDistribution, WordDistribution]]:
        return cached_in_slots(slots, (type(self).__name__, id(self.checkpoint)), self._predict)

    def _predict(self, slots: list[Slot]) -> list[tuple[WordDistribution, WordDistribution]]:
        logits = self.head(torch.stack(self._last_states(slots)))
        log_probs = (own.float().log_softmax(-1).cpu() for own in logits)
        read = partial(WordDistribution, codec=self.checkpoint.codec, deepest_rank=self.deepest_rank)
        return [
            (read(at_mask, target=slot.word), read(at_target, target=slot.word))
            for slot, (at_mask, at_target) in zip(slots, log_probs, strict=True)
        ]

    def _last_states(self, slots: list[Slot]) -> list[torch.Tensor]:
        """For each slot, those at the mask and at the target."""
        mask, codec, segments = self.checkpoint.tokenizer.mask_token_id, self.checkpoint.codec, []
        for slot in slots:
            left, right = codec.left(slot.left), codec.right(slot.right)
            masked = [*codec.opening, *left, mask, *right, *codec.closing, *codec.closing]
            ids = [*masked, *left, *codec.word(slot.word), *right, *codec.closing]
            segments.append(Segment(ids, [len(codec.opening) + len(left), len(masked) + len(left)]))
        return [states[-1] for states in encode(self.checkpoint.model, segments)]

    def propose(self, slots: Sequence[Slot]) -> list[list[str]]:
        return [
            at_mask.top_words(self.at_mask) + at_target.top_words(self.at_target)
            for at_mask, at_target in self._distributions(slots)
        ]

    def score(self, slots: Sequence[Slot], candidates: Sequence[Sequence[Candidate]]) -> list[np.ndarray]:
        scores = []
        for slot, pair, options in zip(slots, self._distributions(slots), candidates, strict=True):
            forms = [option.form for option in options]
            cosines = embedding_cosines(self.checkpoint, slot.word, forms)
            scores.append(np.column_stack([*(distribution.describe(forms) for distribution in pair), cosines]))
        return scores
