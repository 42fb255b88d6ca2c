"""Load each checkpoint once, for all the parts that use it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any
from weakref import WeakValueDictionary

import torch
from transformers import AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase

from .downloads import from_pretrained, without_network_if_cached
from .loading import access_options, hub_options
from .tokens import TokenCodec


@dataclass(eq=False)
class Checkpoint:
    model: PreTrainedModel
    tokenizer: PreTrainedTokenizerBase

    @cached_property
    def codec(self) -> TokenCodec:
        return TokenCodec(self.tokenizer)

    @cached_property
    def decoder_codec(self) -> TokenCodec:
        return TokenCodec(self.tokenizer, decoder=True)


# Pipelines that are alive together share the checkpoints that name a revision.
_PINNED: WeakValueDictionary[tuple, Checkpoint] = WeakValueDictionary()


def require_seq2seq(model: PreTrainedModel) -> None:
    if not (getattr(model.config, "is_encoder_decoder", False) and model.can_generate()):
        raise ValueError(
            f"{model.name_or_path or 'The model'} is a {type(model).__name__}, not a Seq2Seq model: "
            "use a T5, BART or Marian-style checkpoint."
        )


class Checkpoints:
    """The pipeline's own paraphraser, and other checkpoints on its device and in its precision."""

    def __init__(self, paraphraser: Checkpoint, prompt: str):
        self.paraphraser = paraphraser
        self.prompt = prompt
        self.loaded: dict[tuple[str, str | None, str], Checkpoint] = {}

    def load(self, auto_class: Any, model: str, revision: str | None = None, subfolder: str = "") -> Checkpoint:
        key = (model, revision, subfolder)
        if key not in self.loaded:
            own = self.paraphraser.model
            shared_key = (*key, auto_class, own.dtype, own.device)
            self.loaded[key] = _PINNED.get(shared_key) or self._read(auto_class, *key)
            if revision is not None:
                _PINNED[shared_key] = self.loaded[key]
        return self.loaded[key]

    def _read(self, auto_class: Any, model: str, revision: str | None, subfolder: str) -> Checkpoint:
        own = self.paraphraser.model
        where = {**access_options(hub_options(own)), "revision": revision, "subfolder": subfolder}
        where = {**without_network_if_cached(model, where), "trust_remote_code": False}
        network, report = from_pretrained(auto_class, model, dtype=own.dtype, output_loading_info=True, **where)
        if report["missing_keys"]:
            missing = min(report["missing_keys"])
            raise ValueError(f"{model} does not fit {auto_class.__name__}: it has no weights for {missing}.")
        return Checkpoint(network.to(own.device).eval(), AutoTokenizer.from_pretrained(model, **where))


def mean_embeddings(checkpoint: Checkpoint, words: list[str]) -> torch.Tensor:
    """The mean input embedding of each word's tokens, shape (words, width)."""
    table = checkpoint.model.get_input_embeddings().weight
    pieces = [checkpoint.codec.word(word) for word in words]
    ids = torch.tensor([token for tokens in pieces for token in tokens], device=table.device)
    starts = torch.tensor([0, *accumulate(map(len, pieces[:-1]))], device=table.device)
    return torch.nn.functional.embedding_bag(ids, table.detach(), starts, mode="mean").float().cpu()


def embedding_cosines(checkpoint: Checkpoint, target: str, words: list[str]) -> torch.Tensor:
    vectors = mean_embeddings(checkpoint, [target, *words])
    return torch.cosine_similarity(vectors[:1], vectors[1:])


def prediction_head(checkpoint: Checkpoint) -> torch.nn.Module:
    """The layers that turn states into logits. Calling them apart saves projecting every position."""
    model = checkpoint.model
    heads = [module for module in model.children() if module is not model.base_model]
    if len(heads) != 1:
        raise ValueError(f"{model.name_or_path} cannot serve as the masked model; use a BERT or RoBERTa checkpoint.")
    return heads[0]
