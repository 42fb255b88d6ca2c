"""Propose and score substitutes with a Seq2Seq paraphraser: the paper's proposer, prediction score and BARTScore.

The model reads the sentence and is forced to copy it up to the target. What it would write next are the substitutes.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSeq2SeqLM, StoppingCriteria

from ..models.checkpoints import Checkpoints, embedding_cosines
from ..models.decoder import Prefix, PrefixDecoder
from ..models.tokens import similar_lengths
from .alignment import aligned_phrase, first_word
from .distributions import WordDistribution, is_whole_word
from .slots import Candidate, Slot, cached_in_slots, forms_with_target

PHRASE_TOKENS = 9


class _PrefixScorer(ABC):
    """A base for the parts that continue from the forced prefix. They share one pass over it."""

    decoder: PrefixDecoder

    def prefixes(self, slots: Sequence[Slot]) -> list[Prefix]:
        def prefill(new: list[Slot]) -> list[Prefix]:
            return self.decoder.prefill([(slot.left, slot.word, slot.right) for slot in new])

        return cached_in_slots(slots, self.decoder.identity, prefill)

    def score(self, slots: Sequence[Slot], candidates: Sequence[Sequence[Candidate]]) -> list[np.ndarray]:
        return list(map(self.score_after, self.prefixes(slots), slots, candidates))

    @abstractmethod
    def score_after(self, prefix: Prefix, slot: Slot, options: Sequence[Candidate]) -> np.ndarray:
        """One slot's array of shape (candidates, features)."""


class _StopWhenRead(StoppingCriteria):
    """Ends a row once its substitute can be read: the rest of the paraphrase would not change it."""

    def __init__(self, prefixes: Sequence[Prefix], read: Callable[[int, list[int]], str | None]):
        self.prefixes, self.read = prefixes, read

    def __call__(self, input_ids: torch.Tensor, scores: Any, **kwargs: Any) -> torch.Tensor:
        rows = input_ids.view(len(self.prefixes), -1, input_ids.shape[1]).tolist()
        done = [
            self.read(index, row[len(prefix.ids) :]) is not None
            for index, prefix in enumerate(self.prefixes)
            for row in rows[index]
        ]
        return torch.tensor(done, device=input_ids.device)


class Paraphraser(_PrefixScorer):
    """Proposes the words that a paraphrase can take after the forced prefix, and scores first tokens.

    Args:
        branches: K in the paper: how many first tokens `generate()` continues.
        single_tokens: This many tokens that are words in themselves are proposed as they stand, and only the other
            tokens among the top `branches` are continued. It saves most of the decoding.
        restrict: The layers whose cross-attention stops at the target: "last", "all" or None.
        word_tokens: A branch that has not finished its word after this many tokens is dropped.
        phrases: Continue every branch until it rejoins the source, and propose the words up to there too.
        phrase_tokens: How far such a branch is continued where the target is a single word.
    """

    features = (*WordDistribution.features, "embedding_cosine")

    def __init__(
        self,
        checkpoints: Checkpoints,
        branches: int = 50,
        single_tokens: int = 0,
        restrict: str | None = "last",
        word_tokens: int = 8,
        phrases: bool = False,
        phrase_tokens: int = PHRASE_TOKENS,
    ):
        self.checkpoint = checkpoints.paraphraser
        self.decoder = PrefixDecoder(self.checkpoint, checkpoints.prompt, restrict)
        self.branches, self.single_tokens, self.phrases = branches, single_tokens, phrases
        self.word_tokens, self.phrase_tokens = word_tokens, phrase_tokens

    def _distribution(self, slot: Slot, prefix: Prefix) -> WordDistribution:
        return WordDistribution(prefix.next_log_probs, self.decoder.codec, slot.word)

    def propose(self, slots: Sequence[Slot]) -> list[list[str]]:
        prefixes = self.prefixes(slots)
        proposals = [
            self._distribution(*pair).top_words(self.single_tokens) for pair in zip(slots, prefixes, strict=True)
        ]
        for multiword in (False, True):
            chosen = [index for index, slot in enumerate(slots) if multiword == (" " in slot.word)]
            as_phrase = self.phrases or multiword
            # Rows of a batch step through their prefixes together, so like lengths go together.
            for group in similar_lengths([len(prefixes[index].ids) for index in chosen], max_padding=1):
                indices = [chosen[member] for member in group]
                generated = self._generate([slots[i] for i in indices], [prefixes[i] for i in indices], as_phrase)
                for index, words in zip(indices, generated, strict=True):
                    proposals[index] += words
        return proposals

    def _generate(self, slots: list[Slot], prefixes: list[Prefix], as_phrase: bool) -> list[list[str]]:
        tops = [self._distribution(*pair).top_tokens(self.branches) for pair in zip(slots, prefixes, strict=True)]
        if self.single_tokens and not as_phrase:
            letters = self.decoder.codec.word_starts
            tops = [[token for token in top if not is_whole_word(letters[token])] for top in tops]
        counts = [len(top) for top in tops]
        allowed = torch.zeros_like(prefixes[0].next_log_probs, dtype=torch.bool)
        allowed[[token for top in tops for token in top]] = True
        if not max(counts):
            return [[] for _ in slots]

        def read(index: int, tokens: list[int], phrase: bool = as_phrase) -> str | None:
            ends = [at for at, token in enumerate(tokens) if token in (self.decoder.end_token, self.decoder.pad_token)]
            text = self.decoder.codec.decode_after_word(tokens[: min(ends, default=len(tokens))])
            return aligned_phrase(text, slots[index].right, bool(ends)) if phrase else first_word(text, bool(ends))

        steps = self.phrase_tokens if as_phrase else self.word_tokens
        steps = PHRASE_TOKENS if " " in slots[0].word else steps
        rows = self.decoder.branch(prefixes, max(counts), allowed, steps, _StopWhenRead(prefixes, read))
        return [
            [
                word
                for tokens in rows[index][:count]
                for word in (read(index, tokens, False), read(index, tokens))
                if word
            ]
            for index, count in enumerate(counts)
        ]

    def score_after(self, prefix: Prefix, slot: Slot, options: Sequence[Candidate]) -> np.ndarray:
        forms = [option.form for option in options]
        cosines = embedding_cosines(self.checkpoint, slot.word, forms)
        return np.column_stack([self._distribution(slot, prefix).describe(forms), cosines])


class Prediction(_PrefixScorer):
    """The paraphraser's log-probability of the whole substitute, and of the next `look_ahead` source words after it.

    The gains are relative to the target's own values.
    """

    features = ("word", "look_ahead", "next_token", "word_gain", "look_ahead_gain", "next_token_gain")

    def __init__(self, checkpoints: Checkpoints, look_ahead: int = 2, restrict: str | None = "last"):
        self.decoder = PrefixDecoder(checkpoints.paraphraser, checkpoints.prompt, restrict)
        self.look_ahead = look_ahead

    def score_after(self, prefix: Prefix, slot: Slot, options: Sequence[Candidate]) -> np.ndarray:
        codec = self.decoder.codec
        following = re.findall(r"\s*(?:\w+|\S)", slot.right)
        ahead = codec.right("".join(following[: self.look_ahead]))[: 3 * self.look_ahead]
        if len(following) < self.look_ahead:
            ahead.append(self.decoder.end_token)
        words = [codec.word(form) for form in forms_with_target(slot, options)]
        rows = self.decoder.score(prefix, [word + ahead for word in words])
        parts = [(row[: len(word)], row[len(word) :]) for word, row in zip(words, rows, strict=True)]
        sums = np.array([(own.sum(), after.sum(), after[:1].sum()) for own, after in parts])
        return np.hstack([sums[1:], sums[1:] - sums[0]])


class BartScore(_PrefixScorer):
    """BARTScore (equation 4): the mean log-probability of the changed sentence's tokens, given the original.

    Without `model` it uses the pipeline's paraphraser and prompt.
    """

    features = ("mean",)

    def __init__(self, checkpoints: Checkpoints, prompt: str | None = None, **source: Any):
        checkpoint = checkpoints.load(AutoModelForSeq2SeqLM, **source) if source else checkpoints.paraphraser
        default_prompt = "" if source else checkpoints.prompt
        self.decoder = PrefixDecoder(checkpoint, default_prompt if prompt is None else prompt, restrict=None)

    def score_after(self, prefix: Prefix, slot: Slot, options: Sequence[Candidate]) -> np.ndarray:
        codec = self.decoder.codec
        rest = [*codec.right(slot.right), self.decoder.end_token]
        rows = self.decoder.score(prefix, [codec.word(option.form) + rest for option in options])
        means = [(prefix.log_prob + float(row.sum())) / (len(prefix.ids) - 1 + len(row)) for row in rows]
        return np.array(means)[:, None]
