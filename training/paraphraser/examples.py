"""Token ids for the Trainer, in an order that depends on the seed, the epoch and the position alone."""

import random
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import datasets
import torch
from torch.utils.data import Dataset
from transformers import PreTrainedTokenizerBase, TrainerCallback

from paralsw.batching import batches
from paralsw.models.tokens import TokenCodec
from paralsw.substitution.rewording import LosslessCodec

from .corpus import Pair

MAX_TOKENS = 256
_BATCHES_SORTED_TOGETHER = 50


class PairEncoder:
    """`prompts` has the text that goes before a source, for each manner."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase, prompts: Mapping[str, str]):
        self.tokenizer, self.prompts = tokenizer, prompts

    def __reduce__(self) -> tuple[Any, ...]:
        """A spawned data worker makes its own codecs, whose caches cannot be sent to it."""
        return PairEncoder, (self.tokenizer, self.prompts)

    @cached_property
    def _codecs(self) -> list[LosslessCodec]:
        return [LosslessCodec(TokenCodec(self.tokenizer, decoder)) for decoder in (False, True)]

    def __call__(self, pair: Pair) -> dict[str, list[int]]:
        reader, writer = self._codecs
        sentinels = reader.sentinels(pair["source"])
        ids = reader.encode(self.prompts[pair["manner"]] + pair["source"], sentinels)[:MAX_TOKENS]
        labels = writer.encode(pair["target"], sentinels)[:MAX_TOKENS]
        return {"input_ids": ids, "attention_mask": [1] * len(ids), "labels": labels}


class EpochOrder(Dataset, TrainerCallback):
    """Shuffled pairs in a new order for each epoch, to be read in sequence, one window at a time.

    The Trainer's own samplers keep a list of all rows, which grows with the corpus. This is a callback too, so that it
    learns of each new epoch. `batch_size` counts the pairs of all processes.
    """

    def __init__(self, pairs: datasets.Dataset, encode: PairEncoder, group: bool, batch_size: int, seed: int):
        self.pairs, self.encode, self.group, self.batch_size, self.seed = pairs, encode, group, batch_size, seed
        self.epoch = torch.zeros((), dtype=torch.long).share_memory_()  # persistent data workers see it change
        self._window: tuple[tuple[int, int] | None, list[Pair]] = (None, [])

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.epoch.fill_(int(state.epoch or 0))

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, position: int) -> dict[str, list[int]]:
        return self.encode(self.pair_at(position))

    def pair_at(self, position: int) -> Pair:
        size, epoch = self.batch_size * _BATCHES_SORTED_TOGETHER, int(self.epoch)
        number, offset = divmod(position, size)
        if self._window[0] != (epoch, number):
            whole = len(self) // size
            order = [*random.Random(f"{self.seed} {epoch}").sample(range(whole), whole), whole]
            rows = range(order[number] * size, min(len(self), (order[number] + 1) * size))
            shuffler = random.Random(f"{self.seed} {epoch} {number}")
            self._window = ((epoch, number), self._arranged(self.pairs.select(rows).to_list(), shuffler))
        return self._window[1][offset]

    def _arranged(self, pairs: list[Pair], shuffler: random.Random) -> list[Pair]:
        shuffler.shuffle(pairs)
        if not self.group:
            return pairs
        whole = len(pairs) - len(pairs) % self.batch_size
        groups = list(batches(sorted(pairs[:whole], key=self._tokens), self.batch_size))
        shuffler.shuffle(groups)
        return [pair for group in groups for pair in group] + pairs[whole:]

    def _tokens(self, pair: Pair) -> int:
        return max(map(len, self.encode(pair).values()))
