"""Score each candidate by putting it in its sentence, with one pass of a masked model for all of a slot's."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForMaskedLM

from ..batching import batches
from ..models.checkpoints import Checkpoints, prediction_head
from ..models.gaps import Gap, read_branches
from ..text.connectives import PREPOSITIONS
from .slots import Candidate, Slot, forms_with_target

_GAPS_AT_ONCE = 16  # bounds the memory that their states take


class InPlace:
    """Scores how alike the candidate's and the target's hidden states are, and how well the candidate fits.

    The `blind` features are the model's prediction of the candidate at a mask, where it cannot see the target. `back`
    is the log-probability of the target where the candidate stands, and `stays` is about that of the candidate itself.
    """

    depths = (2, 4, 6, 8, 10, 12)  # in twelfths of the model
    features = (
        *(f"cosine_{depth}" for depth in depths),
        *("gap_cosine_8", "gap_cosine_12", "target_gap_cosine_8", "target_gap_cosine_12"),
        *("blind", "blind_gain", "blind_log_rank", "stays", "back", "back_log_rank"),
    )

    def __init__(self, checkpoints: Checkpoints, **source: Any):
        self.checkpoint = checkpoints.load(AutoModelForMaskedLM, **source)
        self.head = prediction_head(self.checkpoint)

    def score(self, slots: Sequence[Slot], candidates: Sequence[Sequence[Candidate]]) -> list[np.ndarray]:
        codec = self.checkpoint.codec
        gaps = [
            Gap(
                codec.left(slot.left),
                1,
                codec.right(slot.right),
                list(map(codec.word, forms_with_target(slot, options))),
            )
            for slot, options in zip(slots, candidates, strict=True)
        ]
        return [
            self._describe(gap.branches, *states)
            for some in batches(gaps, _GAPS_AT_ONCE)
            for gap, states in zip(some, read_branches(self.checkpoint, some), strict=True)
        ]

    def _describe(self, words: Sequence[list[int]], at_gap: torch.Tensor, filled: list[torch.Tensor]) -> np.ndarray:
        layers = [round(depth * (len(at_gap) - 1) / 12) for depth in self.depths]
        states = torch.stack([word[layers].float().mean(1) for word in filled])
        to_target = torch.cosine_similarity(states[1:], states[:1], dim=-1)
        to_gap = torch.cosine_similarity(states, at_gap[None, layers, 0].float(), dim=-1)[:, [3, 5]]

        last = torch.stack([at_gap[-1, 0], *(word[-1, 0] for word in filled[1:])])
        log_probs = self.head(last).float().log_softmax(-1)
        blind, seen = log_probs[0], log_probs[1:]
        target, firsts = words[0][0], [word[0] for word in words[1:]]
        predictions = [
            blind[firsts],
            blind[firsts] - blind[target],
            (blind > blind[firsts, None]).sum(1).log1p(),
            (1e-4 - seen[range(len(firsts)), firsts]).log(),
            seen[:, target],
            (seen > seen[:, target, None]).sum(1).log1p(),
        ]
        return (
            torch.column_stack([to_target, to_gap[1:], to_gap[:1].expand(len(firsts), -1), *predictions]).cpu().numpy()
        )


class Collocation:
    """Scores whether the candidate takes the preposition or particle that follows the target.

    `log_prob` is that word's, masked, after the candidate; `gain` compares it with the target's. Where no such word
    follows, or the target's part of speech is in `skip`, all features are 0 and no model runs.
    """

    features = ("applies", "log_prob", "gain")

    def __init__(
        self, checkpoints: Checkpoints, context_tokens: int = 10, skip: Sequence[str] = ("ADV",), **source: Any
    ):
        self.checkpoint = checkpoints.load(AutoModelForMaskedLM, **source)
        self.head = prediction_head(self.checkpoint)
        self.context_tokens, self.skip = context_tokens, skip

    def score(self, slots: Sequence[Slot], candidates: Sequence[Sequence[Candidate]]) -> list[np.ndarray]:
        scores = [np.zeros((len(options), len(self.features))) for options in candidates]
        asked = [
            (number, found)
            for number, slot in enumerate(slots)
            if slot.analysis.pos not in self.skip and (found := _preposition_after(slot))
        ]
        for some in batches(asked, _GAPS_AT_ONCE):
            gaps = [self._gap(slots[number], candidates[number], found) for number, found in some]
            last = [branch[-1, -1] for _, filled in read_branches(self.checkpoint, gaps) for branch in filled]
            predicted = self.head(torch.stack(last)).split([len(g.branches) for g in gaps])
            for (number, found), logits in zip(some, predicted, strict=True):
                own = logits.float().log_softmax(-1)[:, self.checkpoint.codec.word(found)[0]].cpu().numpy()
                scores[number] = np.column_stack([np.ones(len(own) - 1), own[1:], own[1:] - own[0]])
        return scores

    def _gap(self, slot: Slot, options: Sequence[Candidate], preposition: str) -> Gap:
        codec, mask = self.checkpoint.codec, self.checkpoint.tokenizer.mask_token_id
        left = codec.left(slot.left)[-self.context_tokens :]
        right = codec.right(slot.right[len(preposition) + 1 :])[: self.context_tokens]
        return Gap(left, 2, right, [[*codec.word(form), mask] for form in forms_with_target(slot, options)])


def _preposition_after(slot: Slot) -> str | None:
    following = re.match(r" ([a-z]+)\b(?!-)", slot.right)
    return following[1] if following and following[1] in PREPOSITIONS else None
