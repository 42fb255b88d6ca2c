"""Scorers that compare the changed sentence with the original."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoModelForSequenceClassification

from .checkpoints import Checkpoints
from .slots import Candidate, Slot
from .tokens import pad, similar_lengths

_PAIRS_PER_PASS = 32


class LearnedMetric:
    """A regression model over (original, changed) pairs: BLEURT, or any cross-encoder with one output.

    `sigmoid` suits a model that was trained with one, as the sentence-transformers cross-encoders were.
    """

    features = ("similarity",)

    def __init__(self, checkpoints: Checkpoints, sigmoid: bool = False, **source: Any):
        self.checkpoint = checkpoints.load(AutoModelForSequenceClassification, **source)
        self.sigmoid = sigmoid
        outputs = self.checkpoint.model.config.num_labels
        if outputs != 1:
            raise ValueError(f"{source['model']} has {outputs} outputs; a similarity metric needs exactly one.")

    def score(self, slots: Sequence[Slot], candidates: Sequence[Sequence[Candidate]]) -> list[np.ndarray]:
        return [self._score(slot, options) for slot, options in zip(slots, candidates, strict=True)]

    def _score(self, slot: Slot, options: Sequence[Candidate]) -> np.ndarray:
        model, tokenizer, defuse = self.checkpoint.model, self.checkpoint.tokenizer, self.checkpoint.codec.defuse
        original, logits = defuse(slot.sentence(slot.word)), []
        for start in range(0, len(options), _PAIRS_PER_PASS):
            changed = [defuse(slot.sentence(option.form)) for option in options[start : start + _PAIRS_PER_PASS]]
            pairs = tokenizer([original] * len(changed), changed, padding=True, truncation=True, return_tensors="pt")
            logits.append(model(**pairs.to(model.device)).logits.float())
        scores = torch.cat(logits)
        return (scores.sigmoid() if self.sigmoid else scores).cpu().numpy()


class SentenceEmbedding:
    """Cosines under a mean-pooling sentence encoder that sees `context_tokens` on each side of the word.

    `sentence` is the log of the distance between the two embeddings; `word` is the cosine of the word's own states.
    """

    features = ("sentence", "word")

    def __init__(self, checkpoints: Checkpoints, context_tokens: int = 8, **source: Any):
        self.checkpoint = checkpoints.load(AutoModel, **source)
        self.context_tokens = context_tokens

    def score(self, slots: Sequence[Slot], candidates: Sequence[Sequence[Candidate]]) -> list[np.ndarray]:
        return [self._score(slot, options) for slot, options in zip(slots, candidates, strict=True)]

    def _score(self, slot: Slot, options: Sequence[Candidate]) -> np.ndarray:
        model, codec = self.checkpoint.model, self.checkpoint.codec
        left = codec.left(slot.left)
        left = codec.opening + left[max(0, len(left) - self.context_tokens) :]
        right = codec.right(slot.right)[: self.context_tokens] + codec.closing
        words = [codec.word(form) for form in [slot.word, *(option.form for option in options)]]
        rows = [left + word + right for word in words]
        vectors = torch.empty(len(rows), 2, model.config.hidden_size)
        for group in similar_lengths([len(row) for row in rows]):
            inputs = pad([rows[index] for index in group], self.checkpoint.tokenizer.pad_token_id, model.device)
            for index, states in zip(group, model(*inputs).last_hidden_state.float().cpu(), strict=True):
                vectors[index, 0] = states[: len(rows[index])].mean(0)
                vectors[index, 1] = states[len(left) : len(left) + len(words[index])].mean(0)
        sentence, word = torch.cosine_similarity(vectors[1:], vectors[:1], dim=-1).T
        return torch.column_stack([(1.001 - sentence).log(), word]).numpy()
