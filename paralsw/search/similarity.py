"""BERTScore (Zhang et al., 2019): F1 over a greedy matching of token states, with no idf."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForMaskedLM, PreTrainedModel

from ..models.checkpoints import Checkpoint
from ..models.tokens import pad, similar_lengths

LAYER = 8
# RoBERTa's scores crowd near 1. This spreads them as widely as those of the paper's BERT, which the weights assume.
ROBERTA_BASELINE = 0.72
_MAX_TOKENS = 500


class AutoShallowEncoder:
    """Loads a masked model up to `LAYER`: the layers above would cost half as much again."""

    @staticmethod
    def from_pretrained(name: str, **options: Any) -> PreTrainedModel:
        where = {key: value for key, value in options.items() if key not in ("dtype", "output_loading_info")}
        config = AutoConfig.from_pretrained(name, **where)
        config.num_hidden_layers = min(LAYER, config.num_hidden_layers)
        if getattr(config, "layer_types", None):  # a config that lists more layers than it has cannot be saved
            config.layer_types = config.layer_types[:LAYER]
        return AutoModelForMaskedLM.from_pretrained(name, config=config, **options)


@torch.inference_mode()
def token_states(checkpoint: Checkpoint, texts: Sequence[str]) -> list[torch.Tensor]:
    """Each text's states at unit length, shape (tokens, width), with a special token at either end."""
    model, codec = checkpoint.model, checkpoint.codec
    rows = [codec.opening + codec.encode(text)[:_MAX_TOKENS] + codec.closing for text in texts]
    states = {}
    for group in similar_lengths([len(row) for row in rows]):
        inputs = pad([rows[index] for index in group], checkpoint.tokenizer.pad_token_id, model.device)
        layers = model.base_model(*inputs, output_hidden_states=True).hidden_states
        output = torch.nn.functional.normalize(layers[: LAYER + 1][-1].float(), dim=-1)
        states.update({index: row[: len(rows[index])] for index, row in zip(group, output, strict=True)})
    return [states[index] for index in range(len(rows))]


def f1(reference: torch.Tensor, candidate: torch.Tensor) -> float:
    if min(len(reference), len(candidate)) <= 2:
        return 0.0
    cosines = reference @ candidate.T
    # As in the authors' program, special tokens can be matched but are not averaged.
    recall, precision = cosines.amax(1)[1:-1].mean(), cosines.amax(0)[1:-1].mean()
    return min(1.0, float(2 * precision * recall / (precision + recall)))


class BertScore:
    """Scores texts against one source, which is read once. An F1 of `baseline` or less becomes 0."""

    def __init__(self, checkpoint: Checkpoint, source: str, baseline: float = 0.0):
        self.checkpoint, self.source, self.baseline = checkpoint, source, baseline
        self._reference: torch.Tensor | None = None

    def __call__(self, texts: Sequence[str]) -> list[float]:
        others = [text for text in texts if text != self.source]
        states = token_states(self.checkpoint, others + [self.source] * (self._reference is None))
        if self._reference is None:
            self._reference = states.pop()
        scores = {text: f1(self._reference, row) for text, row in zip(others, states, strict=True)}
        return [max(0.0, scores.get(text, 1.0) - self.baseline) / (1 - self.baseline) for text in texts]
