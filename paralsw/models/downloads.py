"""Load checkpoints: say what a first run downloads, fail plainly without a network, and be quiet otherwise."""

import logging
import os
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlparse

from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError, HFValidationError

logger = logging.getLogger("paralsw.downloads")  # the name that docs/install.md gives

_WEIGHTS = ("model.safetensors", "pytorch_model.bin", "adapter_model.safetensors", "adapter_model.bin")
_TOKENIZERS = ("tokenizer.json", "spiece.model", "vocab.txt", "merges.txt")
_PAUSES = (0.5, 1.5)  # seconds before each further try: one dropped request is no proof that the network is down
_announced: set[tuple[str, str]] = set()
# The progress bars' hook belongs to the whole process.
_one_at_a_time = threading.RLock()


def from_pretrained(auto_class: Any, model: str, **options: Any) -> Any:
    """`auto_class.from_pretrained`, after `announce` and without the notices that ask nothing of the user."""
    announce(model, **options)
    options = without_network_if_cached(model, options)
    # An auto class first looks for an adapter, and does so with none of the options around it.
    where = {name: options[name] for name in ("cache_dir", "local_files_only", "subfolder") if options.get(name)}
    with _quiet():
        return auto_class.from_pretrained(model, **{"adapter_kwargs": where, **options})


def without_network_if_cached(model: str, options: dict[str, Any]) -> dict[str, Any]:
    """`options` for a loader. A commit never changes, so once it is cached the Hub has nothing to add."""
    revision = options.get("revision")
    commit = getattr(revision, "resolved", revision)
    if os.path.exists(model) or not re.fullmatch("[0-9a-f]{40}", commit or ""):
        return options
    place = (model, commit, options.get("subfolder") or "", str(options.get("cache_dir") or constants.HF_HUB_CACHE))
    # The tokenizer is downloaded last.
    whole = _is_cached(*place, _WEIGHTS) and _is_cached(*place, _TOKENIZERS)
    return {**options, "local_files_only": True} if whole else options


def announce(
    model: str,
    revision: str | None = None,
    subfolder: str = "",
    cache_dir: str | os.PathLike | None = None,
    token: str | bool | None = None,
    local_files_only: bool = False,
    **_others: Any,
) -> None:
    """If `model` has to be downloaded, log its size, or raise a ConnectionError if the Hub is out of reach."""
    cache, host = str(cache_dir or constants.HF_HUB_CACHE), urlparse(constants.ENDPOINT).netloc
    try:
        known = os.path.exists(model) or (model, cache) in _announced
        if known or _is_cached(model, revision, subfolder, cache, _WEIGHTS):
            return
    except HFValidationError:  # neither a folder nor a Hub id, which the loader will say
        return
    missing = f"The model {model} is not in the cache at {cache}"
    remedy = "Run this once with a connection, or copy that folder from a machine that has the model."
    if local_files_only or constants.is_offline_mode():
        raise ConnectionError(f"{missing}, and offline mode is on. {remedy}")
    try:
        size = _size(hf_hub_url(model, _WEIGHTS[0], subfolder=subfolder, revision=revision), token)
    except EntryNotFoundError:  # shards, or another format: the download's own bars give their sizes
        size = None
    except HfHubHTTPError:  # the Hub answered, and the loader will say what
        return
    except Exception as error:  # their classes belong to whichever HTTP client huggingface_hub uses
        raise ConnectionError(f"{missing}, and {host} cannot be reached ({error}). {remedy}") from None
    _announced.add((model, cache))
    amount = f" ({max(1, round(size / 1e6)):,} MB)" if size else ""
    logger.warning("Downloading %s%s from %s to %s. This happens once.", model, amount, host, cache)


def _size(url: str, token: str | bool | None) -> int | None:
    for pause in _PAUSES:
        try:
            return get_hf_file_metadata(url, token=token).size
        except (EntryNotFoundError, HfHubHTTPError):
            raise
        except Exception:
            time.sleep(pause)
    return get_hf_file_metadata(url, token=token).size


def _is_cached(model: str, revision: str | None, subfolder: str, cache: str, files: tuple[str, ...]) -> bool:
    folder = f"{subfolder}/" if subfolder else ""
    names = (f"{folder}{name}{ending}" for name in files for ending in ("", ".index.json"))
    commit = getattr(revision, "resolved", revision)
    return any(isinstance(try_to_load_from_cache(model, name, cache, commit), str) for name in names)


@contextmanager
def _quiet() -> Iterator[None]:
    from transformers.utils.logging import set_tqdm_hook  # late, so that a command can fail before it is imported

    def without_loading_bar(factory: Callable[..., Any], arguments: tuple, options: dict[str, Any]) -> Any:
        if options.get("desc") == "Loading weights":
            options = {**options, "disable": True}
        return previous(factory, arguments, options) if previous else factory(*arguments, **options)

    loader = logging.getLogger("transformers.modeling_utils")
    with _one_at_a_time:
        previous = set_tqdm_hook(without_loading_bar)
        loader.addFilter(_matters)
        try:
            yield
        finally:
            loader.removeFilter(_matters)
            set_tqdm_hook(previous)


def _matters(record: logging.LogRecord) -> bool:
    """Flan-T5 has an output layer of its own, and most checkpoints have a head that we leave unused."""
    message = record.getMessage()
    if "LOAD REPORT" in message:
        return any(fault in message for fault in ("MISSING", "MISMATCH", "CONVERSION"))
    return not message.startswith("The tied weights mapping") or "different values" not in message
