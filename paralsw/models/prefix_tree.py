"""Decode many outputs of one source at once, computing each shared prefix a single time.

A sentence has dozens of branches, each a few tokens long. `generate()` would give every branch a row with its own copy
of the source's and the prefix's cache. Here a source keeps one row, whose cache holds the tokens of all its branches,
and a position bias lets each token see only the tokens that lead to it. Rows differ widely in length, so they are
padded for attention only, and every weight matrix meets just the real tokens.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers import PreTrainedModel

from .tokens import pad

Tokens = tuple[int, ...]
# Keys and values, each of shape (rows, heads, tokens, width of a head).
_Memory = tuple[torch.Tensor, torch.Tensor]
_LIKELIEST = 6


@dataclass
class _Node:
    lineage: list[int]  # where its own tokens lie in the cache
    state: torch.Tensor
    log_total: float
    likeliest: list[tuple[int, float]]


def require_t5(model: PreTrainedModel) -> None:
    if model.config.model_type != "t5":
        raise ValueError(f"{model.name_or_path or 'The model'} cannot propose edits; use a T5 checkpoint.")


class PrefixTree:
    """A T5 model's next-token distributions after any prefixes, for a batch of sources. A row is a source's number."""

    def __init__(self, model: PreTrainedModel, sources: Sequence[Sequence[int]]):
        require_t5(model)
        self.model = model
        ids, mask = pad(sources, model.config.pad_token_id, model.device)
        real = mask.bool()
        encoded, self._source_mask = _encode(model.get_encoder(), ids, real), real[:, None, None, :]
        self._sources = [_memory(block.layer[1].EncDecAttention, encoded, real) for block in model.get_decoder().block]
        self._cache = [(keys[:, :, :0], values[:, :, :0]) for keys, values in self._sources]
        self._nodes: list[dict[Tokens, _Node]] = [{} for _ in sources]

    def likeliest(self, row: int, prefix: Tokens) -> list[tuple[int, float]]:
        """The likeliest tokens after a prefix that has been read, best first, with their log-probabilities."""
        return self._nodes[row][prefix].likeliest

    def log_probs(self, row: int, tokens: Tokens, first: int) -> list[float]:
        """The log-probability of each token from `first` on. `tokens[:-1]` must have been read."""
        nodes = [self._nodes[row][tokens[:at]] for at in range(first, len(tokens))]
        outputs = self.model.get_output_embeddings().weight[list(tokens[first:])]
        exact = (torch.stack([node.state for node in nodes]).float() * outputs.float()).sum(1)
        # Rounded as the logits in the total were, or a sure token would get a probability above 1 in bfloat16.
        logits = exact.to(outputs.dtype).tolist()
        return [logit - node.log_total for logit, node in zip(logits, nodes, strict=True)]

    def read(self, prefixes: Iterable[tuple[int, Tokens]]) -> None:
        """Run the decoder once, over those tokens of the (row, prefix) pairs that it has not met before."""
        filled = self._cache[0][0].shape[2]
        new: list[dict[Tokens, list[int]]] = [{} for _ in self._nodes]
        for row, prefix in prefixes:
            lineage: list[int] = []
            for part in (prefix[:length] for length in range(len(prefix) + 1)):
                known = self._nodes[row].get(part)
                lineage = known.lineage if known else new[row].setdefault(part, [*lineage, filled + len(new[row])])
        if not any(new):
            return
        states = self._decode(new, filled)
        logits = self.model.get_output_embeddings()(states).float()
        totals, best = logits.logsumexp(1), logits.topk(min(_LIKELIEST, logits.shape[1]))
        results = zip(states, totals.tolist(), best.indices.tolist(), best.values.tolist(), strict=True)
        for nodes, own in zip(self._nodes, new, strict=True):
            for prefix, lineage in own.items():
                state, total, tokens, values = next(results)
                likeliest = [(token, value - total) for token, value in zip(tokens, values, strict=True)]
                nodes[prefix] = _Node(lineage, state, total, likeliest)

    def _decode(self, new: list[dict[Tokens, list[int]]], filled: int) -> torch.Tensor:
        """The last state of each new prefix, shape (prefixes, width of the model)."""
        decoder, config = self.model.get_decoder(), self.model.config
        last = [[prefix[-1] if prefix else config.decoder_start_token_id for prefix in own] for own in new]
        ids, mask = pad(last, config.pad_token_id, self.model.device)
        real, bias = mask.bool(), self._position_bias(new, filled, ids.shape[1])
        states = decoder.embed_tokens(ids[real])
        for number, (own, cross, feed_forward) in enumerate(block.layer for block in decoder.block):
            normed, (keys, values) = own.layer_norm(states), self._cache[number]
            new_keys, new_values = _memory(own.SelfAttention, normed, real)
            self._cache[number] = torch.cat([keys, new_keys], 2), torch.cat([values, new_values], 2)
            states = states + _attend(own.SelfAttention, normed, real, self._cache[number], bias)
            normed = cross.layer_norm(states)
            states = states + _attend(cross.EncDecAttention, normed, real, self._sources[number], self._source_mask)
            states = feed_forward(states)
        states = decoder.final_layer_norm(states)
        return states * config.d_model**-0.5 if config.scale_decoder_outputs else states

    def _position_bias(self, new: list[dict[Tokens, list[int]]], filled: int, width: int) -> torch.Tensor:
        """T5's bias for the distance to each token of a lineage; the lowest number for all other tokens."""
        distances = torch.full((len(new), width, filled + width), -1)
        for row, own in enumerate(new):
            for column, lineage in enumerate(own.values()):
                distances[row, column, lineage] = torch.arange(len(lineage) - 1, -1, -1)
        attention = self.model.get_decoder().block[0].layer[0].SelfAttention
        by_distance = attention.compute_bias(int(distances.max()) + 1, 1)[0, :, :, 0]
        unseen = torch.full_like(by_distance[:, :1], torch.finfo(by_distance.dtype).min / 2)
        return torch.cat([by_distance, unseen], 1)[:, distances].transpose(0, 1)


def _encode(encoder: PreTrainedModel, ids: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
    """The last states of the `real` tokens, shape (tokens, width of the model)."""
    bias = encoder.block[0].layer[0].SelfAttention.compute_bias(ids.shape[1], ids.shape[1])
    bias = bias.where(real[:, None, None, :], torch.finfo(bias.dtype).min / 2)
    states = encoder.embed_tokens(ids[real])
    for own, feed_forward in (block.layer for block in encoder.block):
        normed, attention = own.layer_norm(states), own.SelfAttention
        states = feed_forward(states + _attend(attention, normed, real, _memory(attention, normed, real), bias))
    return encoder.final_layer_norm(states)


def _by_head(tokens: torch.Tensor, real: torch.Tensor, heads: int) -> torch.Tensor:
    rows = tokens.new_zeros(*real.shape, tokens.shape[1])
    rows[real] = tokens
    return rows.unflatten(2, (heads, -1)).transpose(1, 2)


def _memory(attention: Any, states: torch.Tensor, real: torch.Tensor) -> _Memory:
    return _by_head(attention.k(states), real, attention.n_heads), _by_head(
        attention.v(states), real, attention.n_heads
    )


def _attend(
    attention: Any, states: torch.Tensor, real: torch.Tensor, memory: _Memory, bias: torch.Tensor
) -> torch.Tensor:
    queries = _by_head(attention.q(states), real, attention.n_heads)
    mixed = scaled_dot_product_attention(queries, *memory, bias, scale=1.0)  # T5 does not scale its scores
    return attention.o(mixed.transpose(1, 2)[real].flatten(1))
