"""Load a preset and build its substituter. A preset is data: it names the parts, and says how to rank."""

import copy
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ..models.checkpoints import Checkpoints
from ..resources import DATA
from .consensus import Consensus
from .habits import Habits
from .in_place import Collocation, InPlace
from .learned_metric import LearnedMetric
from .masked import MaskedModel
from .paraphraser import PHRASE_TOKENS, BartScore, Paraphraser, Prediction
from .rankers import FittedRanker, Ranker, WeightedSum
from .sentence_pass import Likeness, SentenceModel
from .substituter import ARTICLE_CHANGES, Shortcut, Stage, Substituter
from .thesaurus import Thesaurus
from .way_back import WayBack

Preset = dict[str, Any]

PRESET_FOLDER = DATA / "presets"
PRESET_NAMES = ("default", "fast", "paper", "paraphraser", "thorough")
PART_TYPES: dict[str, Callable[..., Any]] = {
    "paraphraser": Paraphraser,
    "prediction": Prediction,
    "way_back": WayBack,
    "bartscore": BartScore,
    "learned_metric": LearnedMetric,
    "masked_model": MaskedModel,
    "sentence_model": SentenceModel,
    "likeness": Likeness,
    "in_place": InPlace,
    "collocation": Collocation,
    "thesaurus": Thesaurus,
    "habits": Habits,
    "consensus": Consensus,
}
# Pipeline options, with the types of part that each one sets.
PART_OPTIONS = {
    "phrases": ("paraphraser",),
    "branches": ("paraphraser",),
    "restrict": ("paraphraser", "prediction"),
    "look_ahead": ("prediction",),
    "bartscore_model": ("bartscore",),
    "similarity_model": ("learned_metric",),
}
# A screen sees only a phrase's first token and would drop it, and few branches find few phrases.
_PHRASES_KEPT, _PHRASE_BRANCHES = 12, 30


def load_preset(preset: str | Mapping[str, Any]) -> Preset:
    """A shipped preset by name, or a copy of the caller's own."""
    if isinstance(preset, Mapping):
        missing = {"context_words", "parts", "proposers", "stages"} - preset.keys()
        if missing:
            raise ValueError(f"The preset lacks {', '.join(sorted(missing))}.")
        return _with_shortcut_loaded(copy.deepcopy(dict(preset)))
    if preset not in PRESET_NAMES:
        raise ValueError(f"Unknown preset {preset!r}; use one of {', '.join(PRESET_NAMES)}.")
    if preset == "thorough":
        return without_estimates(load_preset("default"))
    return _with_shortcut_loaded(json.loads((PRESET_FOLDER / f"{preset}.json").read_text(encoding="utf-8")))


def _with_shortcut_loaded(preset: Preset) -> Preset:
    """So that a saved pipeline has its own copy. Estimates would save next to nothing here, and worsen the order."""
    if shortcut := preset.get("shortcut"):
        shortcut["preset"] = without_estimates(load_preset(shortcut["preset"]))
    return preset


def all_parts(preset: Preset) -> list[dict[str, Any]]:
    """The settings of each part, with those of the shortcut's."""
    shortcut = preset.get("shortcut")
    return [*preset["parts"].values(), *(all_parts(shortcut["preset"]) if shortcut else ())]


def without_estimates(preset: Preset) -> Preset:
    """The preset with every target's finalists scored in full."""
    own = {key: value for key, value in preset.items() if key != "shortcut"}
    return {**own, "stages": [stage for stage in preset["stages"] if "margin" not in stage]}


def set_option(preset: Preset, option: str, value: Any) -> None:
    """Apply one of `PART_OPTIONS` to the preset's parts, in place."""
    parts = [part for part in preset["parts"].values() if part["type"] in PART_OPTIONS[option]]
    if not parts:
        raise ValueError(f"The option {option} sets a {PART_OPTIONS[option][0]} part, and this preset has none.")
    preset.pop("shortcut", None)  # it would pass the part by
    if option == "phrases" and value:
        preset["stages"][0]["keep_phrases"] = _PHRASES_KEPT
        for part in parts:
            part["branches"] = max(part.get("branches", 0), _PHRASE_BRANCHES)
            part["phrase_tokens"] = PHRASE_TOKENS
    for part in parts:
        if option.endswith("_model"):  # the old revision and output scale belong to the old model
            for setting in part.keys() - {"type"}:
                del part[setting]
            part["model"] = str(value)
        else:
            part[option] = value


def build_parts(preset: Preset, checkpoints: Checkpoints) -> dict[str, Any]:
    parts = {}
    for name, settings in preset["parts"].items():
        if settings["type"] not in PART_TYPES:
            raise ValueError(f"Unknown part type {settings['type']!r}; use one of {', '.join(PART_TYPES)}.")
        options = {key: value for key, value in settings.items() if key != "type"}
        parts[name] = PART_TYPES[settings["type"]](checkpoints, **options)
    return parts


def build_substituter(preset: Preset, checkpoints: Checkpoints, find_file: Callable[[str], str | Path]) -> Substituter:
    """Load what a preset names. `find_file` gives the path of a ranker's weights from their name in the preset."""
    stages = []
    for stage in preset["stages"]:
        ranker: Ranker = (
            WeightedSum(stage["weights"]) if "weights" in stage else FittedRanker.load(find_file(stage["ranker"]))
        )
        needed = {feature.partition(".")[0] for feature in ranker.features if feature != ARTICLE_CHANGES}
        if missing := sorted(needed - preset["parts"].keys()):
            raise ValueError(f"A stage of the preset ranks by parts that the preset lacks: {', '.join(missing)}.")
        limits = {name: stage[name] for name in ("keep", "keep_phrases", "floors", "margin") if name in stage}
        stages.append(Stage(ranker, **limits))
    options = {name: preset[name] for name in ("context_words", "shared_windows", "targets_at_once") if name in preset}
    shortcut = None
    if settings := preset.get("shortcut"):
        quick = build_substituter(settings["preset"], checkpoints, find_file)
        shortcut = Shortcut(quick, settings["least_score"], settings["least_lead"])
    return Substituter(build_parts(preset, checkpoints), preset["proposers"], stages, shortcut=shortcut, **options)
