"""Find and score a sentence's local edits with the paraphraser, by the paper's method.

One pass forces the decoder through the sentence, and shows at each token what else it would write. A branch follows
each such token greedily until it rejoins the sentence.
"""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import torch

from ..models.checkpoints import Checkpoint
from ..models.prefix_tree import PrefixTree, Tokens, require_t5
from ..models.tokens import similar_lengths
from ..substitution.rewording import LosslessCodec
from ..text.edits import shared_ends
from ..text.words import TOKEN, is_wording
from .changes import Odds

MOST_WORDS = 4
# A branch starts at a token that is at least this likely, and is dropped once it is less likely than this as a whole.
_LEAST_START, _LEAST_BRANCH = math.log(0.07), math.log(0.05)
_LEAST_REJOINING = math.log(0.15)
_MOST_TOKENS = 5
# The tokens after an edit show whether the new wording takes the same frame as the old.
_TOKENS_AFTER = 2
_MOST_PADDING, _TOKENS_PER_BATCH = 96, 480
_PIECE = re.compile(rf"{TOKEN.pattern}|\S")


class Rewrite(NamedTuple):
    """A sentence's characters from `start` to `end` become `new`. Both sides are one or more whole words."""

    start: int
    end: int
    new: str

    def applied_to(self, sentence: str) -> str:
        return sentence[: self.start] + self.new + sentence[self.end :]


class _Branch(NamedTuple):
    row: int
    fork: int  # the number of tokens that it shares with the source
    tokens: Tokens
    log_prob: float


def rewrite_between(sentence: str, edited: str) -> Rewrite | None:
    """The one change of a few words that gives `edited`. A word that is added or dropped takes a neighbour along."""
    old, new = list(_PIECE.finditer(sentence)), list(_PIECE.finditer(edited))
    head, tail = shared_ends([piece[0] for piece in old], [piece[0] for piece in new])
    if head + tail == min(len(old), len(new)):
        if len(old) == len(new) or not head + tail:
            return None
        head, tail = (head - 1, tail) if head and is_wording(old[head - 1][0]) or not tail else (head, tail - 1)
    rewrite = Rewrite(old[head].start(), old[-1 - tail].end(), edited[new[head].start() : new[-1 - tail].end()])
    sides = (sentence[rewrite.start : rewrite.end], rewrite.new)
    is_local = all(is_wording(side) and len(side.split()) <= MOST_WORDS for side in sides)
    return rewrite if is_local and rewrite.applied_to(sentence) == edited else None


class Brancher:
    """A paraphraser with its prompt for close rewordings. Its sentences have single spaces and no markup."""

    def __init__(self, checkpoint: Checkpoint, prompt: str):
        require_t5(checkpoint.model)
        self.model, self.codec, self.prompt = checkpoint.model, LosslessCodec(checkpoint.codec), prompt

    @torch.inference_mode()
    def read(
        self, sentences: Sequence[str], given: Sequence[Collection[Rewrite]], propose: bool
    ) -> list[dict[Rewrite, Odds]]:
        """For each sentence, the odds of its `given` rewrites and, with `propose`, of those that branching finds."""
        sentinels = [self.codec.sentinels(sentence) for sentence in sentences]
        sources = [self.codec.encode(self.prompt + text, own) for text, own in zip(sentences, sentinels, strict=True)]
        found: dict[int, dict[Rewrite, Odds]] = {}
        for group in similar_lengths(list(map(len, sources)), _MOST_PADDING, _TOKENS_PER_BATCH):
            tree = PrefixTree(self.model, [sources[at] for at in group])
            copies = [tuple(self.codec.encode(sentences[at], sentinels[at])) for at in group]
            rewrites = [set(given[at]) for at in group]
            for row, tokens in _rejoined_branches(tree, copies) if propose else ():
                edited = self.codec.decode(tokens, sentinels[group[row]])
                rewrites[row].update(filter(None, [rewrite_between(sentences[group[row]], edited)]))
            asked = [(row, at, rewrite) for row, at in enumerate(group) for rewrite in sorted(rewrites[row])]
            pairs = [
                (row, copies[row], tuple(self.codec.encode(rewrite.applied_to(sentences[at]), sentinels[at])))
                for row, at, rewrite in asked
            ]
            for (_, at, rewrite), odds in zip(asked, _score(tree, pairs), strict=True):
                found.setdefault(at, {})[rewrite] = odds
        return [found.get(at, {}) for at in range(len(sentences))]


def _rejoined_branches(tree: PrefixTree, copies: Sequence[Tokens]) -> Iterator[tuple[int, Tokens]]:
    """Each branch that rejoins its source, as its row and the tokens of the whole edited sentence."""
    tree.read((row, copy[:-1]) for row, copy in enumerate(copies))
    branches = [
        _Branch(row, fork, (*copy[:fork], token), log_prob)
        for row, copy in enumerate(copies)
        for fork in range(len(copy) - 1)
        for token, log_prob in tree.likeliest(row, copy[:fork])
        if token not in (copy[fork], copy[-1]) and log_prob >= _LEAST_START
    ]
    for _ in range(_MOST_TOKENS):
        tree.read((branch.row, branch.tokens) for branch in branches)
        longer = []
        for row, fork, tokens, so_far in branches:
            copy = copies[row]
            ahead = copy[fork : fork + _MOST_TOKENS + 1]
            likeliest = tree.likeliest(row, tokens)
            rejoining = [token for token, log_prob in likeliest if token in ahead and log_prob >= _LEAST_REJOINING]
            for token in rejoining:
                # Where the token stands more than once, the branch more likely replaced a word than added one.
                yield row, tokens + copy[fork + ahead.index(token, token in ahead[1:]) :]
            token, log_prob = likeliest[0]
            if not rejoining and token != copy[-1] and so_far + log_prob >= _LEAST_BRANCH:
                longer.append(_Branch(row, fork, (*tokens, token), so_far + log_prob))
        branches = longer


def _score(tree: PrefixTree, pairs: Sequence[tuple[int, Tokens, Tokens]]) -> Iterator[Odds]:
    """The odds for each (row, tokens of the source, tokens of the edited source)."""
    # The end token always counts as following the edit, even where the tokenizer reads both wordings alike.
    ends = [(head, tail + 1) for head, tail in (shared_ends(old[:-1], new[:-1]) for _, old, new in pairs)]
    scored = [
        [(row, tokens[: len(tokens) - tail + _TOKENS_AFTER], head, len(tokens) - tail - head) for tokens in both]
        for (row, *both), (head, tail) in zip(pairs, ends, strict=True)
    ]
    tree.read((row, tokens[:-1]) for both in scored for row, tokens, _, _ in both)
    for both in scored:
        old, new = ((tree.log_probs(row, tokens, head), size) for row, tokens, head, size in both)
        yield Odds(*(sum(scores[:size]) for scores, size in (old, new)), *(sum(s[size:]) for s, size in (old, new)))
