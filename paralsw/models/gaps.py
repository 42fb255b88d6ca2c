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
from .encoder import Segment, encode

BRANCHES_PER_PASS = 96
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


def read_branches(checkpoint: Checkpoint, gaps: Sequence[Gap]) -> list[States]:
    """As `read_gaps`, for any number of branches: attention grows with the square of those that share a sentence."""
    parts = [[gap._replace(branches=some) for some in batches(gap.branches, BRANCHES_PER_PASS)] for gap in gaps]
    read = iter(read_gaps(checkpoint, [part for own in parts for part in own]))
    passes = [[next(read) for _ in own] for own in parts]
    return [(own[0][0], [states for _, filled in own for states in filled]) for own in passes]


def read_gaps(checkpoint: Checkpoint, gaps: Sequence[Gap]) -> list[States]:
    read = encode(checkpoint.model, [_segment(checkpoint, gap) for gap in gaps])
    pieces = (states.split([gap.width, *map(len, gap.branches)], 1) for gap, states in zip(gaps, read, strict=True))
    return [(masks, filled) for masks, *filled in pieces]


def _segment(checkpoint: Checkpoint, gap: Gap) -> Segment:
    sentence, in_gap = 0, -1  # who owns a token, if no branch does
    head, tail = [*checkpoint.codec.opening, *gap.left], [*gap.right, *checkpoint.codec.closing]
    ids = [*head, *[checkpoint.tokenizer.mask_token_id] * gap.width, *tail]
    positions = list(range(len(ids)))
    owners = [sentence] * len(head) + [in_gap] * gap.width + [sentence] * len(tail)
    for number, branch in enumerate(gap.branches, 1):
        ids += branch
        positions += range(len(head), len(head) + len(branch))
        owners += [number] * len(branch)
    seen = torch.tensor(owners)
    looker = seen[:, None]
    allowed = (looker == seen) | (seen == sentence) | ((looker == sentence) & (seen == in_gap))
    return Segment(ids, [at for at, owner in enumerate(owners) if owner != sentence], positions, allowed)
