"""Turn users' text into token ids, and tell which tokens are words."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedTokenizerBase

# Bounds the cost of a window that holds very long strings.
MAX_SIDE_TOKENS = 96


class TokenCodec:
    """Encodes the pieces of a sentence so that they can be joined in any combination.

    With `decoder=True` it uses the target-side vocabulary, which differs in Marian models.
    """

    def __init__(self, tokenizer: PreTrainedTokenizerBase, decoder: bool = False):
        self.tokenizer = tokenizer
        self._argument = "text_target" if decoder else "text"
        specials = sorted(tokenizer.all_special_tokens, key=len, reverse=True)
        self._specials = re.compile("|".join(re.escape(token) for token in specials if len(token) > 1) or "(?!)")
        self.word = lru_cache(maxsize=65536)(self._word)
        self._anchor = self.encode("a")
        wrapped = tokenizer(**{self._argument: "a"})["input_ids"]
        # The anchor itself may be the unknown token, so look for it rather than for special tokens.
        at = next(i for i in range(len(wrapped)) if wrapped[i : i + len(self._anchor)] == self._anchor)
        self.opening: list[int] = wrapped[:at]
        self.closing: list[int] = wrapped[at + len(self._anchor) :]

    def defuse(self, text: str) -> str:
        """Break up text that looks like a special token, so that it is read as text."""
        return self._specials.sub(lambda match: f"{match[0][0]} {match[0][1:]}", text)

    def encode(self, text: str) -> list[int]:
        backend = getattr(self.tokenizer, "backend_tokenizer", None)
        # For one word the wrapper takes far longer than the work. It is needed to undo an earlier call's settings.
        if backend is not None and backend.padding is None and backend.truncation is None:
            return backend.encode(self.defuse(text), add_special_tokens=False).ids
        return self.tokenizer(**{self._argument: self.defuse(text)}, add_special_tokens=False)["input_ids"]

    def left(self, text: str) -> list[int]:
        return self.encode(text)[-MAX_SIDE_TOKENS:]

    def right(self, text: str) -> list[int]:
        """The tokens of `text` where it follows a word."""
        return self.encode("a" + text)[len(self._anchor) :][:MAX_SIDE_TOKENS]

    def _word(self, word: str) -> list[int]:
        return self.right(" " + word) or [self.tokenizer.unk_token_id]

    def decode_after_word(self, ids: Sequence[int]) -> str:
        """The text of `ids` where they follow a word: it starts with a space if they start a new one."""
        return self.tokenizer.decode([*self._anchor, *ids], clean_up_tokenization_spaces=False)[self._anchor_length :]

    @cached_property
    def _anchor_length(self) -> int:
        return len(self.tokenizer.decode(self._anchor, clean_up_tokenization_spaces=False))

    @cached_property
    def word_starts(self) -> dict[int, str]:
        """The tokens that can begin a word, with their letters."""
        rows = [[*self._anchor, token] for token in range(len(self.tokenizer))]
        if backend := getattr(self.tokenizer, "backend_tokenizer", None):  # five times as quick as its wrapper
            texts = backend.decode_batch(rows, skip_special_tokens=False)
        else:
            texts = self.tokenizer.decode(rows, clean_up_tokenization_spaces=False)
        word, skipped = re.compile(" ([A-Za-z]+)"), self._anchor_length
        return {token: found[1] for token, text in enumerate(texts) if (found := word.fullmatch(text, skipped))}

    @cached_property
    def word_start_ids(self) -> torch.Tensor:
        return torch.tensor(list(self.word_starts), dtype=torch.long)


def pad(rows: Sequence[Sequence[int]], value: int, device: torch.device) -> tuple[torch.Tensor, torch.Tensor]:
    """Right-padded ids and their attention mask."""
    ids = pad_sequence([torch.tensor(row, dtype=torch.long) for row in rows], batch_first=True, padding_value=value)
    mask = torch.arange(ids.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
    return ids.to(device), mask.long().to(device)


def similar_lengths(lengths: Sequence[int], max_padding: int = 12, max_tokens: int = 2048) -> Iterator[list[int]]:
    """Group indices so that no group wastes more than `max_padding` tokens, about the fixed cost of a pass."""
    group: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        size = lengths[index] * (len(group) + 1)
        if group and (size > max_tokens or sum(lengths[index] - lengths[other] for other in group) > max_padding):
            yield group
            group = []
        group.append(index)
    if group:
        yield group
