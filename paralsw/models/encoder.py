"""Run a BERT or RoBERTa encoder over many short segments at once, doing only the arithmetic that is needed.

The model's own `forward` pads its rows, runs every layer at every position, and keeps no keys or values. Here the
segments are laid end to end, so each weight matrix meets all their tokens in one product, and only attention is done
segment by segment. A segment can also attend to a sentence that an earlier pass has read.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers import PreTrainedModel

_MODEL_TYPES = ("bert", "roberta", "xlm-roberta", "camembert")
# A CPU multiplies at nearly its full rate from about 500 rows on, and far more rows would leave its cache.
_TOKENS_PER_PASS = 1200
# Each layer's keys and values, of shape (heads, tokens, width of a head).
Memory = list[tuple[torch.Tensor, torch.Tensor]]


@dataclass
class Segment:
    """Tokens that attend to each other and to `past`, of which only the `wanted` ones are read out."""

    ids: Sequence[int]
    wanted: Sequence[int]
    positions: Sequence[int] | None = None  # by default from 0 on
    allowed: torch.Tensor | None = None  # who sees whom, shape (tokens, past tokens + tokens); by default all
    past: Memory = field(default_factory=list)
    memory: Memory | None = None  # a list to be filled with the segment's own keys and values


def require_encoder(model: PreTrainedModel) -> None:
    if model.config.model_type not in _MODEL_TYPES:
        raise ValueError(f"{model.name_or_path} cannot serve as the masked model; use a BERT or RoBERTa checkpoint.")


def encode(model: PreTrainedModel, segments: Sequence[Segment], depth: int | None = None) -> list[torch.Tensor]:
    """For each segment, the states of its wanted tokens before and after each of the first `depth` layers.

    The shape is (depth + 1, wanted tokens, width of the model).
    """
    require_encoder(model)
    return [states for some in _passes(segments) for states in _encode(model.base_model, some, depth)]


def _passes(segments: Sequence[Segment]) -> Iterator[list[Segment]]:
    """Runs of about equal size, so that the last is not a small and slow one."""
    total = sum(len(segment.ids) for segment in segments)
    count = -(-total // _TOKENS_PER_PASS)
    passes: list[list[Segment]] = [[] for _ in range(count)]
    for segment, end in zip(segments, accumulate(len(segment.ids) for segment in segments), strict=True):
        passes[(end - 1) * count // total].append(segment)
    return filter(None, passes)


def _encode(base: PreTrainedModel, segments: list[Segment], depth: int | None) -> Sequence[torch.Tensor]:
    def joined(values: Iterator[int]) -> torch.Tensor:
        return torch.tensor(list(values), dtype=torch.long, device=base.device)

    sizes, wanted_sizes = [len(s.ids) for s in segments], [len(s.wanted) for s in segments]
    ids = joined(token for segment in segments for token in segment.ids)
    positions = joined(at for segment in segments for at in segment.positions or range(len(segment.ids)))
    wanted = joined(start + at for s, start in zip(segments, accumulate([0, *sizes]), strict=False) for at in s.wanted)
    masks = [None if segment.allowed is None else segment.allowed.to(base.device) for segment in segments]
    # RoBERTa counts positions from just after its padding index.
    positions += getattr(base.embeddings, "padding_idx", -1) + 1
    states = base.embeddings(input_ids=ids[None], position_ids=positions[None], token_type_ids=0 * ids[None])[0]

    def by_head(rows: torch.Tensor, sizes: list[int]) -> Sequence[torch.Tensor]:
        return rows.unflatten(1, (base.config.num_attention_heads, -1)).transpose(0, 1).split(sizes, 1)

    layers, kept = base.encoder.layer[:depth], []
    for number, layer in enumerate(layers):
        kept.append(states[wanted])
        attention = layer.attention.self
        keys, values = by_head(attention.key(states), sizes), by_head(attention.value(states), sizes)
        if number == len(layers) - 1:  # nothing will attend to what this layer makes of the other tokens
            states, sizes = kept[-1], wanted_sizes
            masks = [mask if mask is None else mask[list(s.wanted)] for s, mask in zip(segments, masks, strict=True)]
        queries = by_head(attention.query(states), sizes)
        mixed = [_attend(number, *own) for own in zip(segments, queries, keys, values, masks, strict=True)]
        states = layer.attention.output(torch.cat(mixed).flatten(1), states)
        states = layer.output(layer.intermediate(states), states)
    return torch.stack([*kept, states], 0).split(wanted_sizes, 1)


def _attend(
    layer: int,
    segment: Segment,
    queries: torch.Tensor,
    keys: torch.Tensor,
    values: torch.Tensor,
    mask: torch.Tensor | None,
) -> torch.Tensor:
    if segment.memory is not None:
        segment.memory.append((keys, values))
    if segment.past:
        keys, values = (torch.cat(pair, 1) for pair in zip(segment.past[layer], (keys, values), strict=True))
    return scaled_dot_product_attention(queries[None], keys[None], values[None], mask)[0].transpose(0, 1)
