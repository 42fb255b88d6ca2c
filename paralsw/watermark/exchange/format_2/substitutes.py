"""FirstSub of equation 5: the paraphraser's best other word after a forced prefix (sections 3.2 and 3.3)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from transformers import GenerationConfig, LogitsProcessor

from ....models.attention import restrict_cross_attention
from ....models.branching import PrefixBranchingLogitsProcessor
from ....models.checkpoints import Checkpoint
from ....models.tokens import pad
from ..precision import DoublePrecision
from .places import Place
from .words import word_list

PREFIX_TOKENS, RIGHT_TOKENS = 8, 4
# Batch size, threads and hardware move a float32 log-probability by about 1e-4 at most.
CLOSE_CALL = 1e-3
# A checkpoint's own settings suit its first task (bart-large-cnn: four beams, at least 56 tokens).
_PLAIN_GREEDY = {
    **dict.fromkeys(["num_beams", "num_return_sequences"], 1),
    **dict.fromkeys(["repetition_penalty", "length_penalty"], 1.0),
    **dict.fromkeys(["min_length", "no_repeat_ngram_size", "encoder_no_repeat_ngram_size"], 0),
    **dict.fromkeys(["do_sample", "early_stopping", "return_dict_in_generate"], False),
    "use_cache": True,
}


@dataclass(frozen=True)
class Thresholds:
    least_log_prob: float = -6.5  # of a substitute
    similarity_weight: float = 20  # a score is the log-probability, plus this many times the embeddings' cosine
    least_score: float = 1
    least_rejoining: float = -3  # the log-probability that the sentence goes on as it did


class Question(NamedTuple):
    """Asks for the first substitute of `word`, were it to stand at the place after the words in `left`."""

    left: str
    word: str
    place: Place


@dataclass
class _Search:
    question: Question
    substitute: str | None = None
    margin: float = math.inf  # the narrowest by which any comparison was decided

    def at_least(self, value: float, bound: float) -> bool:
        self.margin = min(self.margin, abs(value - bound))
        return value >= bound


class FirstSubstitutes:
    """A paraphraser with its prompt. It deals only in the listed words that are one token to it."""

    def __init__(self, paraphraser: Checkpoint, prompt: str):
        self.model, self.tokenizer = paraphraser.model, paraphraser.tokenizer
        self.reader, self.writer = paraphraser.codec, paraphraser.decoder_codec
        self.thresholds = Thresholds()
        self._opening = self.reader.opening + self.reader.encode(prompt.rstrip())
        spelt = ((word, self.writer.word(word)) for word in word_list())
        self.tokens = {word: ids[0] for word, ids in spelt if len(ids) == 1 and ids[0] != self.tokenizer.unk_token_id}
        self.words, self._ids = list(self.tokens), torch.tensor(list(self.tokens.values()), dtype=torch.long)
        vectors = self.model.get_decoder().embed_tokens.weight.detach().cpu()[self._ids].double()
        self._vectors = dict(zip(self.words, torch.nn.functional.normalize(vectors - vectors.mean(0)), strict=True))

    def prefix(self, left: str) -> list[int]:
        """The tokens that the decoder is forced through."""
        return self.writer.opening + self.writer.encode(left)[-PREFIX_TOKENS:]

    @torch.inference_mode()
    def __call__(self, questions: Sequence[Question]) -> list[str | None]:
        """The first substitute for each question, if it has one. Their prefixes must be of one length."""
        substitutes = []
        for search in self._generate(questions) if questions else []:
            if search.margin < CLOSE_CALL:
                with DoublePrecision():
                    (search,) = self._generate([search.question])
            substitutes.append(search.substitute)
        return substitutes

    def _generate(self, questions: Sequence[Question]) -> list[_Search]:
        model, reader, searches = self.model, self.reader, list(map(_Search, questions))
        heads = [self._opening + reader.encode(own.left)[-PREFIX_TOKENS:] + reader.word(own.word) for own in questions]
        tails = [reader.right(own.place.right)[:RIGHT_TOKENS] + reader.closing for own in questions]
        sources = pad(list(map(list.__add__, heads, tails)), self.tokenizer.pad_token_id, model.device)
        prefixes, start = [self.prefix(own.left) for own in questions], model.generation_config.decoder_start_token_id
        start = model.config.decoder_start_token_id if start is None else start
        length = 1 + len(prefixes[0])
        settings = GenerationConfig(
            **_PLAIN_GREEDY,
            # The substitute and the token after it, and a spare step where a checkpoint would force its end token.
            max_length=length + 2 + (model.generation_config.forced_eos_token_id is not None),
            decoder_start_token_id=start,
            pad_token_id=self.tokenizer.pad_token_id,
        )
        with restrict_cross_attention(model, list(map(len, heads)), [length - 1] * len(heads), layers="last"):
            model.generate(
                sources[0],
                attention_mask=sources[1],
                # Given here, the prefix is read in one pass and not token by token.
                decoder_input_ids=torch.tensor([[start, *prefix] for prefix in prefixes], device=model.device),
                generation_config=settings,
                logits_processor=[_Ranking(self, searches, length), PrefixBranchingLogitsProcessor(prefixes, top_k=1)],
            )
        return searches

    def choose(self, search: _Search, log_probs: torch.Tensor) -> None:
        """Rank the likely words that the place admits, by probability and by likeness to the word."""
        (_, word, place), bounds, own = search.question, self.thresholds, log_probs[self._ids]
        likely = (own > bounds.least_log_prob - CLOSE_CALL).nonzero()[:, 0].tolist()
        ranked = [(bounds.least_score, "", math.inf)]
        for other, log_prob in ((self.words[number], float(own[number])) for number in likely):
            if place.admits(word, other):
                ranked.append((log_prob + bounds.similarity_weight * self.similarity(word, other), other, log_prob))
        passing = (own for own in sorted(ranked, reverse=True) if search.at_least(own[2], bounds.least_log_prob))
        score, best, _ = next(passing)
        if runner_up := next(passing, None):
            search.at_least(score, runner_up[0])
        search.substitute = best or None

    def similarity(self, word: str, other: str) -> float:
        return float(self._vectors[word] @ self._vectors[other])

    def check_rejoining(self, search: _Search, log_probs: torch.Tensor) -> None:
        following = self.writer.right(search.question.place.right) if search.substitute else []
        if following and not search.at_least(float(log_probs[following[0]]), self.thresholds.least_rejoining):
            search.substitute = None


class _Ranking(LogitsProcessor):
    """Puts each row's first substitute on top, and strikes it if the paraphraser would then leave the sentence."""

    def __init__(self, owner: FirstSubstitutes, searches: Sequence[_Search], prefix_length: int):
        self.owner, self.searches, self.prefix_length = owner, searches, prefix_length

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        step, ranked = input_ids.shape[1] - self.prefix_length, torch.zeros_like(scores)
        for row, (search, log_probs) in enumerate(
            zip(self.searches, scores.cpu().double().log_softmax(-1), strict=True)
        ):
            if step == 0:
                self.owner.choose(search, log_probs)
                ranked[row, self.owner.tokens[search.substitute or search.question.word]] = 1
            elif step == 1:
                self.owner.check_rejoining(search, log_probs)
        return ranked
