"""Token ids for the Trainer, in an order that depends on the seed, the epoch and the position alone."""

import math
import random
from typing import Any

from torch.utils.data import Dataset
from transformers import PreTrainedTokenizerBase, TrainerCallback

from paralsw.batching import batches
from paralsw.substitution.tokens import TokenCodec

from .corpus import Corpus, Pair

MAX_TOKENS = 256
_BATCHES_SORTED_TOGETHER = 50


class PairEncoder:
    def __init__(self, tokenizer: PreTrainedTokenizerBase, prompt: str):
        self.tokenizer, self.prompt = tokenizer, prompt
        self.defuse = TokenCodec(tokenizer).defuse

    def __call__(self, pair: Pair) -> dict[str, list[int]]:
        source, target = map(self.defuse, pair)
        encoded = self.tokenizer(self.prompt + source, text_target=target, truncation=True, max_length=MAX_TOKENS)
        return {name: encoded[name] for name in ("input_ids", "attention_mask", "labels")}


class ShuffledPairs(Dataset, TrainerCallback):
    """To be read in sequence. The Trainer's own samplers keep a list of all rows, which grows with the corpus.

    It is a callback too, so that it learns of each new epoch. `batch_size` counts the pairs of all processes.
    """

    def __init__(
        self, corpus: Corpus, encode: PairEncoder, both_directions: bool, group: bool, batch_size: int, seed: int
    ):
        self.corpus, self.encode, self.group, self.batch_size, self.seed = corpus, encode, group, batch_size, seed
        self.size = len(corpus) * (2 if both_directions else 1)
        self.epoch = 0
        self._window: tuple[tuple[int, int] | None, list[Pair]] = (None, [])

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.epoch = int(state.epoch or 0)

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, position: int) -> dict[str, list[int]]:
        return self.encode(self.pair_at(position))

    def pair_at(self, position: int) -> Pair:
        window_size = self.batch_size * _BATCHES_SORTED_TOGETHER
        number, offset = divmod(position, window_size)
        if self._window[0] != (self.epoch, number):
            positions = range(number * window_size, min(self.size, (number + 1) * window_size))
            self._window = ((self.epoch, number), self._read_window(positions))
        return self._window[1][offset]

    def _read_window(self, positions: range) -> list[Pair]:
        stride, shift = self._permutation()
        turns, rows = zip(
            *(divmod((at * stride + shift) % self.size, len(self.corpus)) for at in positions), strict=True
        )
        pairs = [(b, a) if turn else (a, b) for turn, (a, b) in zip(turns, self.corpus.read(list(rows)), strict=True)]
        shuffler = random.Random(f"{self.seed} {self.epoch} {positions.start}")
        shuffler.shuffle(pairs)
        if not self.group:
            return pairs
        whole = len(pairs) - len(pairs) % self.batch_size
        groups = list(batches(sorted(pairs[:whole], key=lambda pair: max(map(len, pair))), self.batch_size))
        shuffler.shuffle(groups)
        return [pair for group in groups for pair in group] + pairs[whole:]

    def _permutation(self) -> tuple[int, int]:
        """A stride that shares no factor with the size visits every pair once, all over the corpus."""
        chooser = random.Random(f"{self.seed} {self.epoch}")
        stride = int(self.size * chooser.uniform(0.25, 0.75))
        while math.gcd(stride, self.size) != 1:
            stride += 1
        return stride, chooser.randrange(self.size)
