"""Load a model or a tokenizer from a folder, the cache or the Hub.

The Hub's client downloads, retries and shows progress. Each function here says what it adds to that.
"""

import json
import logging
import os
import re
from pathlib import Path
from typing import Any

import transformers
from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
from transformers import AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase
from transformers.utils import cached_file

logger = logging.getLogger("paralsw.downloads")  # the name that docs/install.md gives

# They say how to reach any model, while `revision` and `subfolder` say where one model is.
ACCESS_OPTIONS = ("token", "cache_dir", "local_files_only", "proxies")
HUB_OPTIONS = (*ACCESS_OPTIONS, "revision", "subfolder")
_WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "adapter_model.safetensors")
_TOKENIZERS = ("tokenizer.json", "spiece.model", "vocab.txt", "merges.txt")


def load_model(auto_class: Any, name: str, **options: Any) -> PreTrainedModel:
    """Load a model, and refuse one that lacks weights. The library's long report on unused weights is left out."""
    if not os.path.exists(name) and not is_cached(name, options, _WEIGHTS):
        _announce(name, options)
    options = offline_if_cached(name, options)
    # An auto class first looks for an adapter, and does so with none of the options around it.
    options.setdefault("adapter_kwargs", select(options, "cache_dir", "local_files_only", "subfolder"))
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    try:
        model, report = auto_class.from_pretrained(name, output_loading_info=True, **options)
    finally:
        transformers.logging.set_verbosity(verbosity)
    if missing := report["missing_keys"]:
        raise ValueError(f"{name} does not fit {auto_class.__name__}: it has no weights for {min(missing)}.")
    return model


def load_tokenizer(name: str, **options: Any) -> PreTrainedTokenizerBase:
    return AutoTokenizer.from_pretrained(name, trust_remote_code=False, **offline_if_cached(name, options))


def read_json(name: str, file: str, options: dict[str, Any]) -> dict[str, Any]:
    """The content of one of a model's JSON files, which is empty if there is no such file."""
    try:
        path = cached_file(name, file, **offline_if_cached(name, options))
    except OSError:  # if the model itself is missing, its loader will say so
        return {}
    return json.loads(Path(path).read_bytes()) if path else {}


def select(options: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: options[name] for name in names if options.get(name) is not None}


def offline_if_cached(name: str, options: dict[str, Any]) -> dict[str, Any]:
    """A loader's options, with the network turned off if they name a commit that is in the cache.

    The loaders would still ask the Hub for lists of files, which stalls for minutes where the network drops requests.
    """
    pinned = not os.path.exists(name) and re.fullmatch("[0-9a-f]{40}", _commit(options) or "")
    whole = pinned and is_cached(name, options, _WEIGHTS) and is_cached(name, options, _TOKENIZERS)
    return {**options, "local_files_only": True} if whole else dict(options)


def _commit(options: dict[str, Any]) -> str | None:
    return getattr(options.get("revision"), "resolved", options.get("revision"))


def is_cached(name: str, options: dict[str, Any], files: tuple[str, ...]) -> bool:
    paths = (Path(options.get("subfolder") or "", file).as_posix() for file in files)
    found = (try_to_load_from_cache(name, path, options.get("cache_dir"), _commit(options)) for path in paths)
    return any(isinstance(path, str) for path in found)


def _announce(name: str, options: dict[str, Any]) -> None:
    """Say which model has to be downloaded. Neither the Hub's progress bars nor its offline error name it."""
    cache = options.get("cache_dir") or constants.HF_HUB_CACHE
    where = select(options, "revision", "subfolder", "cache_dir", "token", "local_files_only")
    try:
        size = hf_hub_download(name, _WEIGHTS[0], dry_run=True, **where).file_size
    except LocalEntryNotFoundError as error:
        raise ConnectionError(
            f"The model {name} is not in the cache at {cache}, and the Hub is out of reach or offline mode is on. "
            "Run this once with a connection, or copy that folder from a machine that has the model."
        ) from error
    except HfHubHTTPError:  # the weights have another name, or the loader will say what is wrong
        return
    logger.warning("Downloading %s (%s MB) to %s. This happens once.", name, f"{round(size / 1e6):,}", cache)
