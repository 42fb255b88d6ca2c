"""The parts that share one pass of a masked model over each sentence."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.functional import normalize
from transformers import AutoModelForMaskedLM

from ..models.checkpoints import Checkpoints
from ..models.encoder import require_encoder
from .masked import MaskedModel
from .sentence_pass import Seat, read_in_seats, read_sentences
from .slots import Candidate, Slot

_MOST_DEVIATIONS = 2.5


class SentenceModel(MaskedModel):
    """Predicts at the visible target, and at a mask that takes its place in a branch of the same pass."""

    deepest_rank = 500

    def _last_states(self, slots: list[Slot]) -> list[torch.Tensor]:
        return [torch.stack([seat.masked[-1], seat.first[-1]]) for seat in read_sentences(self.checkpoint, slots)]


class Likeness:
    """How alike the candidate's states are to the target's and the mask's, in the lower half of the model.

    The upper half would double the cost and adds next to nothing.
    """

    depths = (1, 2, 3, 4, 5, 6)  # in twelfths of the model
    features = tuple(f"{name}_{depth}" for depth in depths for name in ("cosine", "gap_cosine", "target_gap_cosine"))

    def __init__(self, checkpoints: Checkpoints, **source: Any):
        self.checkpoint = checkpoints.load(AutoModelForMaskedLM, **source)
        require_encoder(self.checkpoint.model)
        layers = self.checkpoint.model.base_model.encoder.layer
        self.layers = [max(1, round(depth * len(layers) / 12)) for depth in self.depths]
        self.norms = [layers[number - 1].output.LayerNorm for number in self.layers]

    def score(self, slots: Sequence[Slot], candidates: Sequence[Sequence[Candidate]]) -> list[np.ndarray]:
        seats = read_sentences(self.checkpoint, slots)
        words = [[self.checkpoint.codec.word(option.form) for option in options] for options in candidates]
        read = read_in_seats(self.checkpoint, seats, words, max(self.layers))
        return [self._describe(seat, states) for seat, states in zip(seats, read, strict=True)]

    def _describe(self, seat: Seat, filled: torch.Tensor) -> np.ndarray:
        target, gap = self._directions(torch.stack([seat.mean, seat.masked])[:, self.layers])
        words = self._directions(filled[:, self.layers])
        pairs = ((words, target), (words, gap), (target.expand_as(words), gap))
        return torch.stack([(one * other).sum(-1) for one, other in pairs], -1).flatten(1).cpu().numpy()

    def _directions(self, states: torch.Tensor) -> torch.Tensor:
        """Unit vectors without each layer's own scale, which lets a few dimensions decide every cosine."""
        shift = torch.stack([norm.bias for norm in self.norms])
        scale = torch.stack([norm.weight for norm in self.norms])
        return normalize(((states.float() - shift) / scale).clamp(-_MOST_DEVIATIONS, _MOST_DEVIATIONS), dim=-1)
