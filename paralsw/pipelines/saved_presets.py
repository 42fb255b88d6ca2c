"""Keep a preset, its rankers and its local checkpoints with a saved pipeline."""

import copy
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from transformers.utils import cached_file

from ..models.checkpoints import Checkpoints
from ..models.loading import LazyCheckpoint
from ..substitution.presets import PRESET_FOLDER, Preset, all_parts, build_substituter, load_preset
from ..substitution.rankers import FittedRanker
from ..substitution.substituter import Substituter
from .base import SHIPPED_ADAPTER, saved_settings


def beside(model: LazyCheckpoint, subfolder: str) -> dict[str, Any]:
    """Where a checkpoint is that was saved with `model`."""
    options = model.hub_options
    place = str(PurePosixPath(options.get("subfolder", ""), subfolder))
    return {"model": model.name_or_path, "revision": options.get("revision"), "subfolder": place}


def open_preset(
    model: LazyCheckpoint, preset: str | Mapping[str, Any] | None
) -> tuple[Preset, Callable[[Preset, Checkpoints], Substituter]]:
    """The caller's preset, else the one saved with the model, else the default; and how to build it."""
    saved = saved_settings(model).get("preset")
    if preset is not None or saved is None:
        shipped = load_preset("default" if preset is None else preset)
        if not isinstance(preset, Mapping) and not saved_settings(model).get(SHIPPED_ADAPTER):
            shipped.pop("shortcut", None)  # whoever brings a paraphraser wants it asked
        return shipped, partial(build_substituter, find_file=PRESET_FOLDER.joinpath)
    home, options = model.name_or_path, model.hub_options
    restored = load_preset(saved)
    for part in all_parts(restored):
        if "subfolder" in part and "model" not in part:
            part.update(beside(model, part["subfolder"]))
    return restored, partial(build_substituter, find_file=partial(cached_file, home, **options))


def save_preset(preset: Preset, substituter: Substituter, checkpoints: Checkpoints, folder: Path) -> Preset:
    """Write what the Hub cannot supply into `folder`, and return the preset that refers to it."""
    preset = copy.deepcopy(preset)
    _save_rankers(preset, substituter, folder, "ranker")
    subfolders: dict[tuple[str, str | None, str], str] = {}
    for part in all_parts(preset):
        if "subfolder" in part or ("model" in part and Path(part["model"]).is_dir()):
            key = (part.pop("model"), part.pop("revision", None), part.get("subfolder", ""))
            part["subfolder"] = subfolders.setdefault(key, f"{part['type']}-{len(subfolders) + 1}")
    for key, name in subfolders.items():
        checkpoints.loaded[key].model.save_pretrained(folder / name)
        checkpoints.loaded[key].tokenizer.save_pretrained(folder / name)
    return preset


def _save_rankers(preset: Preset, substituter: Substituter, folder: Path, name: str) -> None:
    for number, (settings, stage) in enumerate(zip(preset["stages"], substituter.stages, strict=True), 1):
        if isinstance(stage.ranker, FittedRanker):
            settings["ranker"] = f"{name}-{number}.safetensors"
            (folder / settings["ranker"]).write_bytes(stage.ranker.to_bytes())
    if substituter.shortcut:
        _save_rankers(preset["shortcut"]["preset"], substituter.shortcut.substituter, folder, f"shortcut-{name}")
