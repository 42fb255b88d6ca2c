"""Load a pipeline's paraphraser, whole or as an adapter on a base, and remember where it came from."""

import copy
import json
import sys
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import torch
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase
from transformers.utils import cached_file

from .downloads import from_pretrained, without_network_if_cached

# They say how to reach any model, while `revision` and `subfolder` say where one model is.
ACCESS_OPTIONS = ("token", "cache_dir", "local_files_only", "proxies")
HUB_OPTIONS = (*ACCESS_OPTIONS, "revision", "subfolder")
# Our settings travel in the model's config.json, under this attribute.
SETTINGS_ATTRIBUTE = "paralsw"

_HUB_OPTIONS: WeakKeyDictionary[PreTrainedModel, dict[str, Any]] = WeakKeyDictionary()
_TOKENIZER_HOMES: WeakKeyDictionary[PreTrainedModel, tuple[str, dict[str, Any]]] = WeakKeyDictionary()


def hub_options(model: PreTrainedModel) -> dict[str, Any]:
    """The arguments that reach the files beside `model`."""
    return _HUB_OPTIONS.get(model, {})


def access_options(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in ACCESS_OPTIONS if name in options}


def remember_hub_options(model: PreTrainedModel, options: dict[str, Any]) -> None:
    """Add to what is known: `pipeline()` does not tell a pipeline how it reached the model."""
    _HUB_OPTIONS[model] = {name: options[name] for name in HUB_OPTIONS if options.get(name)} | hub_options(model)


def _read_json(name: str, file: str, where: dict[str, Any]) -> dict[str, Any] | None:
    try:
        path = cached_file(name, file, **without_network_if_cached(name, where))
    except OSError:  # if the model itself is missing, its loader will say so
        return None
    return json.loads(Path(path).read_bytes()) if path else None


def adapter_base(name: str, **where: Any) -> tuple[str, str | None] | None:
    """The base model and its revision, if `name` holds a PEFT adapter."""
    adapter = _read_json(name, "adapter_config.json", where)
    return (adapter["base_model_name_or_path"], adapter.get("revision")) if adapter else None


class AutoParaphraser(AutoModelForSeq2SeqLM):
    """Loads a Seq2Seq checkpoint. An adapter is merged into its base, so it runs as fast and is saved with it."""

    @classmethod
    def from_pretrained(cls, name: str, **options: Any) -> PreTrainedModel:
        where = {option: options[option] for option in HUB_OPTIONS if options.get(option)}
        if base := adapter_base(name, **where):
            model = _load_adapted(name, where, *base, options)
        else:
            model = from_pretrained(AutoModelForSeq2SeqLM, name, **options)
        remember_hub_options(model, where)
        _TOKENIZER_HOMES[model] = (name, where)
        if base and not _read_json(name, "tokenizer_config.json", where):
            _TOKENIZER_HOMES[model] = (base[0], {**access_options(where), "revision": base[1]})
        return model


def _load_adapted(
    name: str, where: dict[str, Any], base: str, revision: str | None, options: dict[str, Any]
) -> PreTrainedModel:
    from peft import PeftModel  # slow to import

    options = {option: value for option, value in options.items() if option not in ("config", "subfolder")}
    model = from_pretrained(AutoModelForSeq2SeqLM, base, **options | {"revision": revision})
    # Flan-T5's config claims an output layer that it does not share, and PEFT would warn of that.
    model.config.tie_word_embeddings = model.get_output_embeddings().weight is model.get_input_embeddings().weight
    model = PeftModel.from_pretrained(model, name, **without_network_if_cached(name, where)).merge_and_unload()
    model.name_or_path = name
    if settings := (_read_json(name, "config.json", where) or {}).get(SETTINGS_ATTRIBUTE):
        setattr(model.config, SETTINGS_ATTRIBUTE, settings)
    return model.requires_grad_()


def check_checkpoint(name: str, revision: str | None) -> None:
    """Say in one line why `name` cannot be a paraphraser. `pipeline()` would answer with several tracebacks."""
    name, revision = adapter_base(name, revision=revision) or (name, revision)
    try:
        where = without_network_if_cached(name, {"revision": revision})
        config = AutoConfig.from_pretrained(name, trust_remote_code=False, **where)
    except (OSError, ValueError) as error:
        reason = str(error).strip().splitlines()[0]
        raise OSError(f"Cannot load the model {name!r} from a folder, the cache or the Hub: {reason}") from error
    if not config.is_encoder_decoder:
        raise ValueError(f"{name} is a {config.model_type} model, not a Seq2Seq one: use a T5, BART or Marian model.")


def load_tokenizer(model: PreTrainedModel, name: str | None = None) -> PreTrainedTokenizerBase:
    """The tokenizer `name`, or else the one that came with the model. An adapter may leave it to its base."""
    if name is None and model not in _TOKENIZER_HOMES:
        raise ValueError("Pass a tokenizer along with the model.")
    name, where = _TOKENIZER_HOMES[model] if name is None else (name, access_options(hub_options(model)))
    return AutoTokenizer.from_pretrained(name, trust_remote_code=False, **without_network_if_cached(name, where))


def with_adapters_merged(model: Any) -> PreTrainedModel:
    """A caller's PEFT model as a plain one. Theirs stays as it is."""
    if "peft" not in sys.modules:
        return model
    from peft import PeftModel
    from peft.tuners.tuners_utils import BaseTunerLayer

    if isinstance(model, PeftModel):
        return copy.deepcopy(model).merge_and_unload()
    if not any(isinstance(module, BaseTunerLayer) for module in model.modules()):
        return model
    adapted = copy.deepcopy(model)
    for name, layer in list(adapted.named_modules()):
        if isinstance(layer, BaseTunerLayer):
            layer.merge()
            adapted.set_submodule(name, layer.get_base_layer())
    return type(model).from_pretrained(None, config=adapted.config, state_dict=adapted.state_dict(), dtype=model.dtype)


def in_float32(model: PreTrainedModel) -> PreTrainedModel:
    """Rounded weights cannot be widened again, so they are read anew, unless the caller has changed them since."""
    if model.dtype == torch.float32:
        return model
    if model.name_or_path:
        stored = AutoParaphraser.from_pretrained(model.name_or_path, dtype=model.dtype, **hub_options(model))
        own, theirs = model.state_dict(), stored.state_dict()
        if own.keys() == theirs.keys() and all(torch.equal(own[name].cpu(), theirs[name]) for name in own):
            widened = AutoParaphraser.from_pretrained(model.name_or_path, dtype=torch.float32, **hub_options(model))
            return widened.to(model.device)
    return copy.deepcopy(model).float()
