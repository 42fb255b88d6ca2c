"""Run a Seq2Seq model once over a source and a forced prefix, and continue from there many times."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

import torch
from torch.nn.functional import pad as pad_tensor
from transformers import DynamicCache, EncoderDecoderCache, GenerationConfig, StoppingCriteria
from transformers.modeling_outputs import BaseModelOutput

from .attention import restrict_cross_attention
from .branching import PrefixBranchingLogitsProcessor
from .checkpoints import Checkpoint, require_seq2seq
from .tokens import pad, similar_lengths

KeysAndValues = list[tuple[torch.Tensor, torch.Tensor]]


@dataclass
class Prefix:
    """The model's state after the words before a target."""

    ids: list[int]  # from the decoder start token on
    visible: int  # source tokens up to the end of the target
    encoded: torch.Tensor  # (source tokens, width)
    self_attention: KeysAndValues  # each (1, heads, tokens, head width)
    cross_attention: KeysAndValues
    log_prob: float  # of the prefix itself
    next_log_probs: torch.Tensor  # (vocabulary,)


class PrefixDecoder:
    """A paraphraser with its prompt. `restrict` names the layers whose cross-attention is cut, or is None."""

    def __init__(self, checkpoint: Checkpoint, prompt: str, restrict: str | None):
        require_seq2seq(checkpoint.model)
        self.model = checkpoint.model
        self.source_codec, self.codec = checkpoint.codec, checkpoint.decoder_codec
        self.restrict = restrict
        self.identity = (id(self.model), prompt, restrict)
        self._prompt = prompt
        defaults = self.model.generation_config
        self.start_token = defaults.decoder_start_token_id
        if self.start_token is None:
            self.start_token = self.model.config.decoder_start_token_id
        self.end_token = checkpoint.tokenizer.eos_token_id
        self.pad_token = checkpoint.tokenizer.pad_token_id

    def _restricted(self, visible: list[int], prefixes: Sequence[list[int]]) -> AbstractContextManager[None]:
        if self.restrict is None:
            return nullcontext()
        return restrict_cross_attention(self.model, visible, [len(ids) - 1 for ids in prefixes], self.restrict)

    def prefill(self, sentences: Sequence[tuple[str, str, str]]) -> list[Prefix]:
        """Read each (left, word, right) and force the decoder through `left`."""
        codec = self.source_codec
        heads = [self.source_head(left) + codec.word(word) for left, word, _ in sentences]
        sources = [head + codec.right(s[2]) + codec.closing for head, s in zip(heads, sentences, strict=True)]
        prefixes = [self.forced_prefix(left) for left, _, _ in sentences]
        source_ids, source_mask = pad(sources, self.pad_token, self.model.device)
        prefix_ids, _ = pad(prefixes, self.pad_token, self.model.device)
        with self._restricted([len(head) for head in heads], prefixes):
            output = self.model(source_ids, source_mask, decoder_input_ids=prefix_ids, use_cache=True)
        states = []
        for row, (ids, source) in enumerate(zip(prefixes, sources, strict=True)):
            log_probs = _log_softmax(output.logits[row, : len(ids)])
            states.append(
                Prefix(
                    ids=ids,
                    visible=len(heads[row]),
                    encoded=output.encoder_last_hidden_state[row, : len(source)],
                    self_attention=_row_of(output.cache.self_attention_cache, row, len(ids)),
                    cross_attention=_row_of(output.cache.cross_attention_cache, row, len(source)),
                    log_prob=float(log_probs[range(len(ids) - 1), ids[1:]].sum()),
                    next_log_probs=log_probs[-1].to("cpu", copy=True),
                )
            )
        return states

    def source_head(self, left: str) -> list[int]:
        """The encoder's tokens before a target."""
        codec, left = self.source_codec, " " + left if left and self._prompt.endswith(" ") else left
        return codec.opening + codec.encode(self._prompt.rstrip()) + codec.left(left)

    def forced_prefix(self, left: str) -> list[int]:
        """The decoder's tokens before a target."""
        return [self.start_token, *self.codec.opening, *self.codec.left(left)]

    def score(self, prefix: Prefix, continuations: Sequence[Sequence[int]]) -> list[torch.Tensor]:
        """The log-probability of each token of each continuation."""
        scores = [prefix.next_log_probs[list(tokens[:1])] for tokens in continuations]
        longer = [index for index, tokens in enumerate(continuations) if len(tokens) > 1]
        for group in similar_lengths([len(continuations[index]) for index in longer], max_tokens=512):
            indices = [longer[member] for member in group]
            ids, _ = pad([continuations[index] for index in indices], self.pad_token, self.model.device)
            inputs = self._resume([prefix], len(indices), len(prefix.ids))
            logits = self.model(**inputs, decoder_input_ids=ids[:, :-1], use_cache=True).logits
            rest = _log_softmax(logits).gather(2, ids[:, 1:, None])[..., 0].cpu()
            for index, row in zip(indices, rest, strict=True):
                scores[index] = torch.cat([scores[index], row[: len(continuations[index]) - 1]])
        return scores

    def branch(
        self, prefixes: Sequence[Prefix], top_k: int, allowed: torch.Tensor, steps: int, stop: StoppingCriteria
    ) -> list[list[list[int]]]:
        """For each prefix, `top_k` greedy continuations of at most `steps` tokens with different first tokens."""
        ids = [prefix.ids for prefix in prefixes]
        # The prefix's own pass has ranked the first tokens, which saves a step.
        ranked = (prefix.next_log_probs.masked_fill(~allowed, -torch.inf).topk(top_k).indices for prefix in prefixes)
        forced = [[*own, token] for own, tokens in zip(ids, ranked, strict=True) for token in tokens.tolist()]
        shared = min(map(len, forced))
        starts = torch.tensor([row[:shared] for row in forced], device=self.model.device)
        # An end token forced at the length limit must not pass for the end of a word.
        spare = self.model.generation_config.forced_eos_token_id is not None
        settings = GenerationConfig(
            **_PLAIN_GREEDY,
            max_length=max(map(len, ids)) + max(steps, 2) + spare,
            decoder_start_token_id=self.start_token,
            eos_token_id=self.end_token,
            pad_token_id=self.pad_token,
        )
        with self._restricted([prefix.visible for prefix in prefixes], ids):
            sequences = self.model.generate(
                **self._resume(prefixes, top_k, shared - 1),
                decoder_input_ids=starts,
                # Without it, generate() takes all of `starts` for new tokens that follow the cached ones.
                decoder_attention_mask=torch.ones_like(starts),
                generation_config=settings,
                logits_processor=[PrefixBranchingLogitsProcessor([row[1:] for row in forced], top_k=1)],
                stopping_criteria=[stop],
            )
        rows = sequences.view(len(ids), top_k, -1)
        return [rows[index, :, len(row) : len(row) + steps].tolist() for index, row in enumerate(ids)]

    def _resume(self, prefixes: Sequence[Prefix], copies: int, length: int) -> dict[str, object]:
        """Model inputs for `copies` rows of each prefix, with its first `length` tokens in the cache."""
        source_length = max(len(prefix.encoded) for prefix in prefixes)

        def stack(tensors: Sequence[torch.Tensor], size: int) -> torch.Tensor:
            if len(tensors) == 1:  # a view: copying the source's keys for every row costs more than the pass
                return tensors[0][..., :size, :].expand(copies, *[-1] * (tensors[0].dim() - 1))
            padded = [pad_tensor(tensor, (0, 0, 0, size - tensor.shape[-2])) for tensor in tensors]
            return torch.cat(padded).repeat_interleave(copies, 0)

        def cache_of(states: Sequence[KeysAndValues], size: int) -> DynamicCache:
            cache = DynamicCache()
            for index, layer in enumerate(zip(*states, strict=True)):
                keys, values = (stack(tensors, size) for tensors in zip(*layer, strict=True))
                # update() would copy, so it only creates the layer.
                cache.update(keys[..., :0, :], values[..., :0, :], index)
                cache.layers[index].keys, cache.layers[index].values = keys, values
            return cache

        _, mask = pad([[0] * len(prefix.encoded) for prefix in prefixes], 0, self.model.device)
        return {
            "encoder_outputs": BaseModelOutput(stack([prefix.encoded[None] for prefix in prefixes], source_length)),
            "attention_mask": mask.repeat_interleave(copies, 0),
            "cache": EncoderDecoderCache(
                cache_of([prefix.self_attention for prefix in prefixes], length),
                cache_of([prefix.cross_attention for prefix in prefixes], source_length),
            ),
        }


# A checkpoint's own settings suit its first task (bart-large-cnn: four beams, at least 56 tokens).
_PLAIN_GREEDY = {
    "do_sample": False,
    "num_beams": 1,
    "num_return_sequences": 1,
    "min_length": 0,
    "no_repeat_ngram_size": 0,
    "encoder_no_repeat_ngram_size": 0,
    "repetition_penalty": 1.0,
    "length_penalty": 1.0,
    "early_stopping": False,
    "return_dict_in_generate": False,
    "use_cache": True,
}


def _row_of(cache: DynamicCache, row: int, length: int) -> KeysAndValues:
    return [(layer.keys[row, None, :, :length], layer.values[row, None, :, :length]) for layer in cache.layers]


def _log_softmax(logits: torch.Tensor) -> torch.Tensor:
    return logits.log_softmax(-1, dtype=torch.promote_types(logits.dtype, torch.float32))
