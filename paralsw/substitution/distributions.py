"""Read a model's distribution over tokens as one over words."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np
import torch

from ..models.tokens import TokenCodec
from ..text.connectives import CONNECTIVES
from ..text.inflection import all_lemmas
from ..text.lexicon import PARTS_OF_SPEECH, uses
from .candidates import is_new_word

DEEPEST_RANK = 2000  # words that are less likely share this rank


@lru_cache(maxsize=65536)
def is_whole_word(letters: str) -> bool:
    """Whether a token is a word in itself, rather than the start of one."""
    word = letters.lower()
    # The lexicon has many abbreviations, which as tokens are far more often the start of something longer.
    least = 1 if len(word) > 3 else 3
    known = any(uses(lemma, pos) >= least for lemma in all_lemmas(word) for pos in PARTS_OF_SPEECH)
    return word in CONNECTIVES or is_new_word(word) or (known and len(word) > 1)


class WordDistribution:
    """Log-probabilities for the token at which a substitute for `target` starts."""

    features = ("log_prob", "gap", "log_rank", "tokens", "target_log_prob")

    def __init__(self, log_probs: torch.Tensor, codec: TokenCodec, target: str, deepest_rank: int = DEEPEST_RANK):
        self.log_probs, self.codec, self.target, self.deepest_rank = log_probs, codec, target, deepest_rank

    @cached_property
    def _ranking(self) -> tuple[list[int], np.ndarray]:
        tokens = self.codec.word_start_ids
        tokens = tokens[: torch.searchsorted(tokens, len(self.log_probs))]  # a tokenizer may know more than its model
        top = self.log_probs.index_select(0, tokens).topk(min(self.deepest_rank, len(tokens)))
        return tokens[top.indices].tolist(), top.values.numpy()

    def top_tokens(self, count: int) -> list[int]:
        """The likeliest tokens that begin a word."""
        return self._ranking[0][:count]

    def top_words(self, count: int) -> list[str]:
        """The likeliest tokens that are words in themselves."""
        return list(islice(filter(is_whole_word, map(self.codec.word_starts.__getitem__, self._ranking[0])), count))

    def describe(self, words: Sequence[str]) -> np.ndarray:
        """A row of `features` for each word. The gap is to the best word that is no form of the target."""
        tokens, ordered = self._ranking
        own = all_lemmas(self.target.lower())
        lemmas = (all_lemmas(self.codec.word_starts[token].lower()) for token in tokens)
        best = next((value for value, other in zip(ordered, lemmas, strict=True) if own.isdisjoint(other)), 0.0)
        pieces = [self.codec.word(word) for word in words]
        log_probs = self.log_probs[[ids[0] for ids in pieces]].numpy()
        target = float(self.log_probs[self.codec.word(self.target)[0]])
        ranks = np.searchsorted(-ordered, -log_probs)
        lengths = [min(len(ids), 3) for ids in pieces]
        return np.column_stack([log_probs, log_probs - best, np.log1p(ranks), lengths, np.full(len(words), target)])
