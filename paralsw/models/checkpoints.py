"""Load each checkpoint once, for all the parts that use it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import torch
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from .downloads import ACCESS_OPTIONS, load_model, load_tokenizer, select
from .tokens import TokenCodec

if TYPE_CHECKING:
    from .loading import LazyCheckpoint


@dataclass(eq=False, repr=False)
class Checkpoint:
    """A model with its tokenizer."""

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
            f"{model.name_or_path or 'The model'} is a {model.config.model_type} model, not a Seq2Seq model: "
            "use a T5, BART or Marian-style checkpoint."
        )


class Checkpoints:
    """The pipeline's own paraphraser, and other checkpoints on its device and in its precision."""

    def __init__(self, own: "LazyCheckpoint", prompt: str):
        self._own = own
        self.prompt = prompt
        self.loaded: dict[tuple[str, str | None, str], Checkpoint] = {}

    @property
    def paraphraser(self) -> Checkpoint:
        return self._own.load()

    def load(self, auto_class: Any, model: str, revision: str | None = None, subfolder: str = "") -> Checkpoint:
        key, dtype, device = (model, revision, subfolder), self._own.dtype, self._own.device
        shared_key = (*key, auto_class, dtype, device)
        checkpoint = self.loaded.get(key) or _PINNED.get(shared_key)
        if checkpoint is None:
            where = {**select(self._own.options, *ACCESS_OPTIONS), "revision": revision, "subfolder": subfolder}
            network = load_model(auto_class, model, dtype=dtype, trust_remote_code=False, **where)
            checkpoint = Checkpoint(network.to(device).eval(), load_tokenizer(model, **where))
            if revision is not None:
                _PINNED[shared_key] = checkpoint
        return self.loaded.setdefault(key, checkpoint)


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
