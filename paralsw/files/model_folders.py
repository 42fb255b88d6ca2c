"""Save a model over an earlier one, so that the folder never loads as a mixture of the two."""

import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .outputs import check_replaceable

# What transformers and peft load if they find it in a folder. A variant, such as model.fp16.safetensors, is loaded
# only on request.
_WEIGHTS = re.compile(
    r"(?:(?:pytorch_)?model|adapter_model)(?:\.(?P<variant>\w+))?(?:-\d{5}-of-\d{5})?\.(?:safetensors|bin)"
    r"(?:\.index(?:\.(?P<indexed_variant>\w+))?\.json)?"
)
_COMPANIONS = (
    "adapter_config.json",
    "added_tokens.json",
    "generation_config.json",
    "special_tokens_map.json",
    "tokenizer.json",
)


@contextmanager
def staged_folder(folder: Path) -> Iterator[Path]:
    """Give a place to save a model. Its files then move into `folder` whole, and config.json last.

    Files of an earlier model that would be loaded with the new ones, or in their place, are removed. Others stay.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".saving-") as name:
        staging = Path(name)
        yield staging
        saved = [path.relative_to(staging) for path in staging.rglob("*") if path.is_file()]
        stale = [old for part in {path.parent for path in saved} for old in _stale(folder / part, staging / part)]
        for path in [*(folder / path for path in saved), *stale]:
            if path.exists():
                check_replaceable(path)
        for path in saved:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            if path.name != "config.json":
                (staging / path).replace(folder / path)
        for path in stale:
            path.unlink()
        for path in saved:
            if path.name == "config.json":
                (staging / path).replace(folder / path)


def _stale(folder: Path, staging: Path) -> list[Path]:
    new = {path.name for path in staging.iterdir()}
    variants = set(map(_variant, new)) - {None}
    if not variants or not folder.is_dir() or _adapts(staging, folder):
        return []
    old = (path for path in folder.iterdir() if path.name not in new)
    return [path for path in old if _variant(path.name) in variants or path.name in _COMPANIONS]


def _variant(name: str) -> str | None:
    """None for a file that is not a model's weights or their index, and "" for the weights that load by default."""
    found = _WEIGHTS.fullmatch(name)
    return found and (found["variant"] or found["indexed_variant"] or "")


def _adapts(staging: Path, folder: Path) -> bool:
    """An adapter that is saved beside its own base model needs the old weights."""
    settings = staging / "adapter_config.json"
    base = json.loads(settings.read_bytes()).get("base_model_name_or_path") if settings.exists() else None
    return base is not None and Path(base).resolve() == folder.resolve()
