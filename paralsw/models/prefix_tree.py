"""Decode many outputs of one source at once, computing each shared prefix a single time.

A sentence has dozens of branches, each a few tokens long. `generate()` would give every branch a row with its own copy
of the source's and the prefix's cache. Here a source keeps one row, whose cache holds the tokens of all its branches,
and a position bias lets each token see only the tokens that lead to it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import torch
from transformers import DynamicCache, EncoderDecoderCache, PreTrainedModel

from .tokens import pad

Tokens = tuple[int, ...]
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
        self._encoded = model.get_encoder()(ids, mask).last_hidden_state
        self._source_mask = mask.bool()[:, None, None, :]
        self._cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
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
        filled = self._cache.get_seq_length()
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
        ids, real = pad(last, config.pad_token_id, self.model.device)
        states, bias = decoder.embed_tokens(ids), self._position_bias(new, filled, ids.shape[1])
        for block in decoder.block:
            states = block(
                states,
                attention_mask=bias,
                position_bias=torch.zeros_like(bias[:1, :1]),
                encoder_hidden_states=self._encoded,
                encoder_attention_mask=self._source_mask,
                cache=self._cache,
            )[0]
        states = decoder.final_layer_norm(states[real.bool()])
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
