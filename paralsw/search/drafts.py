"""Let the paraphraser rewrite whole sentences many times over, keeping what has to stay."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby, islice
from typing import NamedTuple

import torch
from transformers import LogitsProcessor

from ..editing.facts import is_fact
from ..editing.word_index import is_noticed
from ..models.checkpoints import Checkpoint
from ..models.constraints import ByRows, KeepPhrases, SpreadRows
from ..models.prefix_tree import Tokens
from ..models.tokens import similar_lengths
from ..substitution.rewording import LosslessCodec, reword
from .criteria import collapse
from .sentences import Sentence


class _Run(NamedTuple):
    """Rows that write alike. `novelty` is the log-probability that a noticeable word loses if the source lacks it."""

    manner: str
    rows: int
    spread: float
    novelty: float


# The second run mostly changes the order, and leaves the words to other rules.
_RUNS = (_Run("free", 8, 1.5, 0.0), _Run("free", 9, 1.5, 3.0), _Run("close", 5, 3.0, 0.0))
# The paraphraser loses its way in longer sentences.
_MOST_TOKENS = 80
# A pass over a hundred rows takes little longer than one over a single row.
_MOST_PADDING, _TOKENS_PER_BATCH = 12, 100
# A draft that is longer than this has begun to ramble.
_GROWTH, _SPARE_TOKENS = 1.2, 6
# Digits, and all marks but the comma, the hyphen and the apostrophe.
_NOT_WORDING = re.compile(r"[\d!-&(-+./:-@\[-`{-~]")


def as_read(text: str, source: str) -> str:
    """The source, or a candidate for it, as the paraphraser reads it."""
    text = collapse(text).replace("’", "'")
    return text.lower() if source.isupper() else text


class Drafter:
    """`prompts` has the paraphraser's prompt for each manner, "close" and "free"."""

    def __init__(self, checkpoint: Checkpoint, prompts: Mapping[str, str]):
        self.checkpoint, self.prompts, self.codec = checkpoint, prompts, checkpoint.decoder_codec
        self._lossless, self._end = LosslessCodec(self.codec), checkpoint.tokenizer.eos_token_id

    def __call__(self, sentences: Sequence[Sentence]) -> list[list[str]]:
        """Each sentence's distinct drafts."""
        drafts: list[list[str]] = [[] for _ in sentences]
        lengths = [len(self._encode(sentence.text, sentence)) for sentence in sentences]
        for group in similar_lengths(lengths, _MOST_PADDING, _TOKENS_PER_BATCH):
            short = [at for at in group if lengths[at] <= _MOST_TOKENS]
            for at, own in zip(short, self._write([sentences[at] for at in short]) if short else [], strict=True):
                drafts[at] = own
        return drafts

    def _write(self, sentences: Sequence[Sentence]) -> Iterator[list[str]]:
        keepers = list(map(self._keeper, sentences))
        runs: list[tuple[int, list[LogitsProcessor]]] = []
        prompted = []
        for sentence, keeper in zip(sentences, keepers, strict=True):
            is_new = self._usual_limits == 1
            for cased in (sentence.text, sentence.text.lower(), sentence.text.title()):
                is_new[list(self._encode(cased, sentence))] = False
            for run in _RUNS:
                runs.append((run.rows, [keeper, SpreadRows(run.spread, run.novelty * is_new)]))
                prompted += [self.prompts[run.manner] + as_read(sentence.text, sentence.text)] * run.rows
        written = iter(reword(self.checkpoint, "", prompted, processors=[ByRows(runs, self._end)]))
        for sentence, keeper in zip(sentences, keepers, strict=True):
            own = dict.fromkeys(draft for row in islice(written, len(prompted) // len(sentences)) for draft in row)
            yield [draft for draft in own if len(self._encode(draft, sentence)) < keeper.longest]

    def _encode(self, words: str, sentence: Sentence) -> Tokens:
        sentinels = self._lossless.sentinels(as_read(sentence.text, sentence.text))
        tokens = self._lossless.encode(as_read(words, sentence.text), sentinels)
        return tuple(tokens[len(self.codec.opening) : len(tokens) - len(self.codec.closing)])

    def _keeper(self, sentence: Sentence) -> KeepPhrases:
        source, limits = self._encode(sentence.text, sentence), self._usual_limits.clone()
        if not sentence.rules.register.uses_contractions:
            limits[self.codec.right("'")] = 0
        for token, count in Counter(source).items():
            limits[token] = max(count, float(limits[token]))
        # A negation or a modal verb may move to the opening, or away from it, and "n't" may be spelt out.
        for word in filter(
            is_fact, (token.word.replace("n't", "not") for token in sentence.tokens if not token.fixed)
        ):
            limits[[*self.codec.word(word), *self.codec.word(word.capitalize())]] = math.inf
        phrases = [self._encode(phrase, sentence) for phrase in _kept_phrases(sentence)]
        longest = round(_GROWTH * len(source)) + _SPARE_TOKENS
        return KeepPhrases(source, list(filter(None, phrases)), limits, longest, self._end)

    @cached_property
    def _usual_limits(self) -> torch.Tensor:
        """No number, negation or mark may be brought in, and no word that a reader notices may come twice."""
        tokenizer = self.checkpoint.tokenizer
        limits = torch.full([self.checkpoint.model.get_output_embeddings().out_features], math.inf)
        special = set(tokenizer.all_special_ids)
        for token, piece in enumerate(tokenizer.convert_ids_to_tokens(range(min(len(tokenizer), len(limits))))):
            word = self.codec.word_starts.get(token, "").lower()
            if (is_fact(word) and word != "can") or (_NOT_WORDING.search(piece or "") and token not in special):
                limits[token] = 0
            elif len(word) > 3 and is_noticed(word):
                limits[token] = 1
        limits[[token for mark in ".?" for token in self.codec.right(mark)]] = math.inf
        return limits


def _kept_phrases(sentence: Sentence) -> Iterator[str]:
    """Each run of fixed words that starts after a space, and so has the same tokens wherever it stands."""
    text = sentence.text
    words = (token for token in sentence.tokens if token.text[0].isalnum() or not token.fixed)
    for fixed, group in groupby(words, lambda token: token.fixed):
        run = list(group)
        if fixed and not text[: run[0].start][-1:].strip():
            yield text[run[0].start : run[-1].end]
