"""Read a sentence once, as it is written, for all of its targets.

A branch is a few tokens that take the positions of some of the sentence's. It sees itself and the rest of the
sentence, and the sentence does not see it. So what a branch says does not depend on which other targets are asked for.
The sentence's states do carry traces of the hidden word, and those keep the branch close to its meaning.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from os.path import commonprefix
from typing import NamedTuple

import torch

from ..batching import batches
from ..models.checkpoints import Checkpoint
from ..models.encoder import Memory, Segment, encode
from ..models.gaps import BRANCHES_PER_PASS
from .slots import Slot, remembered

# A target is encoded with a space before it, so each word that could be one must be, or no pass could be shared.
_WORD_AFTER_MARK = re.compile(r"""(?:(?<=["“‘(\[—–])|(?<=--)|(?<=\s')|(?<=^'))(?=[^\W\d_])""")


class Branch(NamedTuple):
    ids: Sequence[int]
    hidden: range  # the sentence's tokens that it replaces


@dataclass
class Seat:
    """A slot in its sentence. States have the shape (layers + 1, width of the model)."""

    tokens: range
    memory: Memory
    first: torch.Tensor  # the states of the target's first token
    mean: torch.Tensor  # the mean over its tokens
    masked: torch.Tensor  # those of a mask in its place


def read_sentences(checkpoint: Checkpoint, slots: Sequence[Slot]) -> list[Seat]:
    return remembered(slots, (Seat, id(checkpoint)), lambda new: _read(checkpoint, new))


def read_in_seats(
    checkpoint: Checkpoint, seats: Sequence[Seat], words: Sequence[Sequence[list[int]]], depth: int
) -> list[torch.Tensor]:
    """For each seat, the mean states of each of its words there: shape (words, depth + 1, width of the model)."""
    jobs = [(number, some) for number, own in enumerate(words) for some in batches(own, BRANCHES_PER_PASS)]
    segments = []
    for number, some in jobs:
        seat, length = seats[number], seats[number].memory[0][0].shape[1]
        ids, positions, allowed = _lay_out([Branch(word, seat.tokens) for word in some], length)
        segments.append(Segment(ids, range(len(ids)), positions, allowed, past=seat.memory))
    means: list[list[torch.Tensor]] = [[] for _ in seats]
    for (number, some), states in zip(jobs, encode(checkpoint.model, segments, depth), strict=True):
        means[number] += [word.float().mean(1) for word in states.split(list(map(len, some)), 1)]
    return [torch.stack(own) for own in means]


def _read(checkpoint: Checkpoint, slots: Sequence[Slot]) -> list[Seat]:
    placed = [_place(checkpoint, slot) for slot in slots]
    sharing = defaultdict(list)
    for number, place in enumerate(placed):
        sharing[place.sentence].append(number)
    segments = [_segment([placed[number] for number in numbers]) for numbers in sharing.values()]
    seats = {}
    for numbers, segment, states in zip(sharing.values(), segments, encode(checkpoint.model, segments), strict=True):
        length = len(placed[numbers[0]].sentence)
        memory = [(keys[:, :length], values[:, :length]) for keys, values in segment.memory or ()]
        for number, own in zip(numbers, states.split([len(placed[n].tokens) + 1 for n in numbers], 1), strict=True):
            seats[number] = Seat(placed[number].tokens, memory, own[:, 0], own[:, :-1].float().mean(1), own[:, -1])
    return [seats[number] for number in range(len(slots))]


class _Place(NamedTuple):
    sentence: tuple[int, ...]
    tokens: range
    branch: Branch
    mask: int  # where it is in the branch


def _place(checkpoint: Checkpoint, slot: Slot) -> _Place:
    """The mask's branch has a token on each side, since the target's neighbours give it away the most."""
    codec = checkpoint.codec

    def before(text: str) -> list[int]:
        return codec.left(" " + _WORD_AFTER_MARK.sub(" ", text)) if text else []

    left = before(slot.left)
    written = left if slot.written_left is None else before(slot.written_left)
    word, right = codec.word(slot.word), codec.right(_WORD_AFTER_MARK.sub(" ", slot.right))
    shared = len(commonprefix([left, written[:-1]]))  # the other of a/an goes into the branch too
    start = len(codec.opening) + len(written)
    tokens = range(start, start + len(word))
    ids = [*left[shared:], checkpoint.tokenizer.mask_token_id, *right[:1]]
    branch = Branch(ids, range(len(codec.opening) + shared, tokens.stop + len(right[:1])))
    return _Place((*codec.opening, *written, *word, *right, *codec.closing), tokens, branch, len(left) - shared)


def _segment(places: Sequence[_Place]) -> Segment:
    """One sentence with its branches. For each place, the target's tokens are wanted and then the mask."""
    sentence = places[0].sentence
    ids, positions, allowed = _lay_out([place.branch for place in places], len(sentence))
    itself = (torch.arange(allowed.shape[1]) < len(sentence)).expand(len(sentence), -1)
    wanted, start = [], len(sentence)
    for place in places:
        wanted += [*place.tokens, start + place.mask]
        start += len(place.branch.ids)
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
