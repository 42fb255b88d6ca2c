"""Load a pipeline's paraphraser when it is first run, whether it is a whole model or an adapter on a base."""

import copy
import sys
from functools import cached_property
from typing import Any, Self
from weakref import WeakKeyDictionary

import torch
from transformers import AutoConfig, AutoModelForSeq2SeqLM, PreTrainedConfig, PreTrainedModel, PreTrainedTokenizerBase

from .checkpoints import Checkpoint
from .downloads import ACCESS_OPTIONS, HUB_OPTIONS, load_model, load_tokenizer, offline_if_cached, read_json, select

# Our settings travel in the model's config.json, under this attribute.
SETTINGS_ATTRIBUTE = "paralsw"

# A model that one pipeline loaded and another is given keeps the way to the files beside it.
_HUB_OPTIONS: WeakKeyDictionary[PreTrainedModel, dict[str, Any]] = WeakKeyDictionary()


class LazyCheckpoint(Checkpoint):
    """A Seq2Seq checkpoint whose weights are downloaded and read when `model` is first used.

    `pipeline()` loads a model before it knows a task's options, and many of those never run the paraphraser. So it
    gets this in place of a model, with as much of a model's interface as it uses.
    """

    def __init__(self, name: str, config: PreTrainedConfig, dtype: torch.dtype, options: dict[str, Any]):
        self.name_or_path, self.config, self.options = name, config, options
        self._dtype, self._device = dtype, torch.device("cpu")

    @classmethod
    def from_pretrained(cls, name: str, **options: Any) -> Self:
        """Read only the config of a folder or Hub model. `options` are those of a model's own `from_pretrained`."""
        hub = select(options, *HUB_OPTIONS)
        base = None if read_json(name, "config.json", hub) else adapter_base(name, hub)
        home, where = base or (name, hub)
        config = AutoConfig.from_pretrained(home, trust_remote_code=False, **offline_if_cached(home, where))
        asked = (options.pop("dtype", None), options.pop("torch_dtype", None), config.dtype, torch.float32)
        dtype = next(dtype for dtype in asked if dtype not in (None, "auto"))
        self = cls(name, config, getattr(torch, dtype) if isinstance(dtype, str) else dtype, options)
        if options.get("device_map") is not None:  # only loading tells where the weights go
            self.load()
        return self

    @classmethod
    def from_model(cls, model: PreTrainedModel) -> Self:
        self = cls(model.name_or_path, model.config, model.dtype, _HUB_OPTIONS.get(model, {}))
        self.model = model.eval()
        return self

    @property
    def hub_options(self) -> dict[str, Any]:
        """The arguments that reach the files beside the model."""
        return select(self.options, *HUB_OPTIONS)

    @property
    def is_loaded(self) -> bool:
        return "model" in vars(self)

    @property
    def dtype(self) -> torch.dtype:
        return self.model.dtype if self.is_loaded else self._dtype

    @property
    def device(self) -> torch.device:
        return self.model.device if self.is_loaded else self._device

    @property
    def hf_device_map(self) -> dict[str, Any] | None:
        return getattr(self.model, "hf_device_map", None) if self.is_loaded else None

    def can_generate(self) -> bool:
        return not self.is_loaded or self.model.can_generate()

    def to(self, device: torch.device | str) -> Self:
        self._device = torch.device(device)
        if self.is_loaded:
            self.model.to(device)
        return self

    def load(self) -> Self:
        _ = self.model, self.tokenizer
        return self

    @cached_property
    @torch.inference_mode(False)
    def model(self) -> PreTrainedModel:  # type: ignore[override]
        name, hub = self.name_or_path, self.hub_options
        base = adapter_base(name, hub)
        home, where = base or (name, hub)
        options = {option: value for option, value in self.options.items() if option not in HUB_OPTIONS}
        model = load_model(AutoModelForSeq2SeqLM, home, dtype=self._dtype, **options, **where)
        if base:
            model = _with_adapter(model, name, hub)
            if settings := getattr(self.config, SETTINGS_ATTRIBUTE, None):
                setattr(model.config, SETTINGS_ATTRIBUTE, settings)
        self.config, _HUB_OPTIONS[model] = model.config, hub
        return model if options.get("device_map") is not None else model.to(self._device)

    @cached_property
    def tokenizer(self) -> PreTrainedTokenizerBase:  # type: ignore[override]
        name, where = self.name_or_path, self.hub_options
        if not name:
            raise ValueError("Pass a tokenizer along with the model.")
        if not read_json(name, "tokenizer_config.json", where):  # an adapter may leave it to its base
            name, where = adapter_base(name, where) or (name, where)
        return load_tokenizer(name, **where)

    def in_float32(self) -> Self:
        """The checkpoint in full precision. Rounded weights are read anew, unless the caller has changed them."""
        if self.dtype == torch.float32:
            return self
        if self.is_loaded and not self._is_as_stored():
            wide = self.from_model(copy.deepcopy(self.model).float())
        else:
            wide = self.from_pretrained(self.name_or_path, dtype=torch.float32, **self.hub_options).to(self.device)
        wide.tokenizer, wide.options = self.tokenizer, self.hub_options
        return wide

    def _is_as_stored(self) -> bool:
        if not self.name_or_path:
            return False
        own = self.model.state_dict()
        stored = self.from_pretrained(self.name_or_path, dtype=self.dtype, **self.hub_options).model.state_dict()
        return own.keys() == stored.keys() and all(torch.equal(own[name].cpu(), stored[name]) for name in own)

    def __getstate__(self) -> dict[str, Any]:
        """What a worker process is sent: neither the caches, which every call changes, nor the access token."""
        state = {name: value for name, value in vars(self).items() if not name.endswith("codec")}
        return {**state, "options": {name: value for name, value in self.options.items() if name != "token"}}


def adapter_base(name: str, where: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
    """The base model and the options that reach it, if `name` holds a PEFT adapter."""
    if not (adapter := read_json(name, "adapter_config.json", where)):
        return None
    return adapter["base_model_name_or_path"], {**select(where, *ACCESS_OPTIONS), "revision": adapter.get("revision")}


def _with_adapter(base: PreTrainedModel, name: str, where: dict[str, Any]) -> PreTrainedModel:
    """Merge an adapter into its base, so that it runs as fast and is saved with it."""
    from peft import PeftModel  # slow to import

    # Flan-T5's config claims an output layer that it does not share, and PEFT would warn of that.
    base.config.tie_word_embeddings = base.get_output_embeddings().weight is base.get_input_embeddings().weight
    model = PeftModel.from_pretrained(base, name, **offline_if_cached(name, where)).merge_and_unload()
    model.name_or_path = name
    return model.requires_grad_()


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
