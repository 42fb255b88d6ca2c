"""Propose and score substitutes for all the targets of a sentence with one pass of a masked model.

A branch is a few tokens that take the positions of some of the sentence's. It sees itself and the rest of the
sentence, and the sentence does not see it. So what a branch says does not depend on which other targets are asked for.
The sentence's states do carry traces of the hidden word, and those keep the branch close to its meaning.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from os.path import commonprefix
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.functional import normalize
from transformers import AutoModelForMaskedLM

from ..batching import batches
from ..models.checkpoints import Checkpoint, Checkpoints
from ..models.encoder import Memory, Segment, encode, require_encoder
from ..models.gaps import BRANCHES_PER_PASS
from .masked import MaskedModel
from .slots import Candidate, Slot, cached_in_slots

# A target is encoded with a space before it, so each word that could be one must be, or no pass could be shared.
_WORD_AFTER_MARK = re.compile(r"""(?:(?<=["“‘(\[—–])|(?<=--)|(?<=\s')|(?<=^'))(?=[^\W\d_])""")
_MOST_DEVIATIONS = 2.5


class Branch(NamedTuple):
    ids: Sequence[int]
    hidden: range  # the sentence's tokens that it replaces


@dataclass
class TargetStates:
    """What the pass over a sentence leaves for one target. States have the shape (layers + 1, width of the model)."""

    tokens: range
    memory: Memory
    first: torch.Tensor  # the states of the target's first token
    mean: torch.Tensor  # the mean over its tokens
    masked: torch.Tensor  # those of a mask in its place


class SentenceModel(MaskedModel):
    """Predicts at the visible target, and at a mask that takes its place in a branch of the same pass."""

    deepest_rank = 500

    def _last_states(self, slots: list[Slot]) -> list[torch.Tensor]:
        return [torch.stack([own.masked[-1], own.first[-1]]) for own in read_sentences(self.checkpoint, slots)]


class Likeness:
    """Scores how alike the candidate's states are to the target's and the mask's, in the lower half of the model.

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
        targets = read_sentences(self.checkpoint, slots)
        words = [[self.checkpoint.codec.word(option.form) for option in options] for options in candidates]
        read = read_in_place(self.checkpoint, targets, words, max(self.layers))
        return [self._describe(target, states) for target, states in zip(targets, read, strict=True)]

    def _describe(self, states: TargetStates, filled: torch.Tensor) -> np.ndarray:
        target, gap = self._directions(torch.stack([states.mean, states.masked])[:, self.layers])
        words = self._directions(filled[:, self.layers])
        pairs = ((words, target), (words, gap), (target.expand_as(words), gap))
        return torch.stack([(one * other).sum(-1) for one, other in pairs], -1).flatten(1).cpu().numpy()

    def _directions(self, states: torch.Tensor) -> torch.Tensor:
        """Unit vectors without each layer's own scale, which lets a few dimensions decide every cosine."""
        shift = torch.stack([norm.bias for norm in self.norms])
        scale = torch.stack([norm.weight for norm in self.norms])
        return normalize(((states.float() - shift) / scale).clamp(-_MOST_DEVIATIONS, _MOST_DEVIATIONS), dim=-1)


def read_sentences(checkpoint: Checkpoint, slots: Sequence[Slot]) -> list[TargetStates]:
    return cached_in_slots(slots, (TargetStates, id(checkpoint)), lambda new: _read(checkpoint, new))


def read_in_place(
    checkpoint: Checkpoint, targets: Sequence[TargetStates], words: Sequence[Sequence[list[int]]], depth: int
) -> list[torch.Tensor]:
    """For each target, the mean states of each word in its place: shape (words, depth + 1, width of the model)."""
    jobs = [(number, some) for number, own in enumerate(words) for some in batches(own, BRANCHES_PER_PASS)]
    segments = []
    for number, some in jobs:
        target, length = targets[number], targets[number].memory[0][0].shape[1]
        ids, positions, allowed = _lay_out([Branch(word, target.tokens) for word in some], length)
        segments.append(Segment(ids, range(len(ids)), positions, allowed, past=target.memory))
    means: list[list[torch.Tensor]] = [[] for _ in targets]
    for (number, some), states in zip(jobs, encode(checkpoint.model, segments, depth), strict=True):
        means[number] += [word.float().mean(1) for word in states.split(list(map(len, some)), 1)]
    return [torch.stack(own) for own in means]


def _read(checkpoint: Checkpoint, slots: Sequence[Slot]) -> list[TargetStates]:
    tokenised = [_tokenise(checkpoint, slot) for slot in slots]
    sharing = defaultdict(list)
    for number, one in enumerate(tokenised):
        sharing[one.sentence].append(number)
    segments = [_segment([tokenised[number] for number in numbers]) for numbers in sharing.values()]
    targets = {}
    for numbers, segment, states in zip(sharing.values(), segments, encode(checkpoint.model, segments), strict=True):
        length = len(tokenised[numbers[0]].sentence)
        memory = [(keys[:, :length], values[:, :length]) for keys, values in segment.memory or ()]
        for number, own in zip(numbers, states.split([len(tokenised[n].tokens) + 1 for n in numbers], 1), strict=True):
            targets[number] = TargetStates(
                tokenised[number].tokens, memory, own[:, 0], own[:, :-1].float().mean(1), own[:, -1]
            )
    return [targets[number] for number in range(len(slots))]


class _Tokenised(NamedTuple):
    sentence: tuple[int, ...]
    tokens: range
    branch: Branch
    mask: int  # where it is in the branch


def _tokenise(checkpoint: Checkpoint, slot: Slot) -> _Tokenised:
    codec = checkpoint.codec

    def before(text: str) -> list[int]:
        return codec.left(" " + _WORD_AFTER_MARK.sub(" ", text)) if text else []

    left = before(slot.left)
    written = left if slot.written_left is None else before(slot.written_left)
    word, right = codec.word(slot.word), codec.right(_WORD_AFTER_MARK.sub(" ", slot.right))
    shared = len(commonprefix([left, written[:-1]]))  # the other of a/an goes into the branch too
    start = len(codec.opening) + len(written)
    tokens = range(start, start + len(word))
    # The mask's branch has a token on each side, since the target's neighbours give it away the most.
    ids = [*left[shared:], checkpoint.tokenizer.mask_token_id, *right[:1]]
    branch = Branch(ids, range(len(codec.opening) + shared, tokens.stop + len(right[:1])))
    return _Tokenised((*codec.opening, *written, *word, *right, *codec.closing), tokens, branch, len(left) - shared)


def _segment(slots: Sequence[_Tokenised]) -> Segment:
    """One sentence with its branches. For each slot, the target's tokens are wanted and then the mask."""
    sentence = slots[0].sentence
    ids, positions, allowed = _lay_out([one.branch for one in slots], len(sentence))
    itself = (torch.arange(allowed.shape[1]) < len(sentence)).expand(len(sentence), -1)
    wanted, start = [], len(sentence)
    for one in slots:
        wanted += [*one.tokens, start + one.mask]
        start += len(one.branch.ids)
    positions = [*range(len(sentence)), *positions]
    return Segment([*sentence, *ids], wanted, positions, torch.cat([itself, allowed]), memory=[])


def _lay_out(branches: Sequence[Branch], length: int) -> tuple[list[int], list[int], torch.Tensor]:
    """The branches' ids and positions, and what they see of a sentence of this length and then of each other."""
    rows = [
        (token, hidden.start + offset, number, hidden.start, hidden.stop)
        for number, (ids, hidden) in enumerate(branches)
        for offset, token in enumerate(ids)
    ]
    ids, positions, owners, starts, stops = torch.tensor(rows).T
    sentence = torch.arange(length)
    outside = (sentence < starts[:, None]) | (sentence >= stops[:, None])
    return ids.tolist(), positions.tolist(), torch.cat([outside, owners[:, None] == owners], 1)
