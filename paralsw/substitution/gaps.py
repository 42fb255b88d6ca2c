"""Read many fillers of a gap with one pass of a masked model.

The sentence is read once with masks in the gap. Each filler, or branch, is appended with the position ids of the gap,
and an attention mask lets it see the sentence and itself only. The sentence does not see the branches, so each costs
its own tokens instead of a whole sentence.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from ..batching import batches
from .checkpoints import Checkpoint
from .tokens import pad

_BRANCHES_PER_PASS = 96
# Every layer's states for the masks, (layers, width of the gap, width of the model), and likewise for each branch.
States = tuple[torch.Tensor, list[torch.Tensor]]


class Gap(NamedTuple):
    left: list[int]
    width: int
    right: list[int]
    branches: Sequence[list[int]]

    @property
    def tokens(self) -> int:
        return len(self.left) + self.width + len(self.right) + sum(map(len, self.branches))


def read_branches(
    checkpoint: Checkpoint, left: list[int], width: int, right: list[int], branches: Sequence[list[int]]
) -> States:
    """One gap, with any number of branches."""
    gaps = [Gap(left, width, right, some) for some in batches(branches, _BRANCHES_PER_PASS)]
    passes = [read_gaps(checkpoint, [gap])[0] for gap in gaps]
    return passes[0][0], [states for _, filled in passes for states in filled]


def read_gaps(checkpoint: Checkpoint, gaps: Sequence[Gap]) -> list[States]:
    model, tokenizer, codec = checkpoint.model, checkpoint.tokenizer, checkpoint.codec
    sentence, in_gap, padding = 0, -1, -2  # who owns a token, if no branch does
    rows, positions, owners = [], [], []
    for left, width, right, branches in gaps:
        head, tail = [*codec.opening, *left], [*right, *codec.closing]
        rows.append([*head, *[tokenizer.mask_token_id] * width, *tail])
        positions.append(list(range(len(rows[-1]))))
        owners.append([sentence] * len(head) + [in_gap] * width + [sentence] * len(tail))
        for number, branch in enumerate(branches, 1):
            rows[-1] += branch
            positions[-1] += range(len(head), len(head) + len(branch))
            owners[-1] += [number] * len(branch)
    owner, _ = pad(owners, padding, model.device)
    looker, seen = owner[:, :, None], owner[:, None]
    allowed = (looker == seen) | (seen == sentence) | ((looker == sentence) & (seen == in_gap))
    mask = torch.zeros_like(allowed, dtype=model.dtype).masked_fill(~allowed, torch.finfo(model.dtype).min)
    # RoBERTa counts positions from just after its padding index.
    first_position = getattr(model.base_model.embeddings, "padding_idx", -1) + 1
    output = model.base_model(
        pad(rows, tokenizer.pad_token_id, model.device)[0],
        attention_mask=mask[:, None],
        position_ids=pad(positions, 0, model.device)[0] + first_position,
        output_hidden_states=True,
    )
    states = torch.stack(output.hidden_states, 1)
    return [
        (row[:, own == in_gap], list(row[:, own > 0].split([len(branch) for branch in gap.branches], dim=1)))
        for gap, row, own in zip(gaps, states, owner, strict=True)
    ]
