"""Register the tasks with `transformers.pipeline`."""

import logging
import traceback
from typing import Any

from transformers.pipelines import PIPELINE_REGISTRY, pipeline

from ..defaults import DEFAULT_MODELS
from ..downloads import announce
from ..substitution.checkpoints import AutoParaphraser
from .paraphrasing import ParaphraseSearchPipeline
from .substitution import LexicalSubstitutionPipeline, SubstituteRankingPipeline
from .watermarking import TextWatermarkingPipeline, WatermarkExtractionPipeline

PIPELINES = {
    "lexical-substitution": LexicalSubstitutionPipeline,
    "substitute-ranking": SubstituteRankingPipeline,
    "text-watermarking": TextWatermarkingPipeline,
    "watermark-extraction": WatermarkExtractionPipeline,
    "paraphrase-search": ParaphraseSearchPipeline,
}


class _Default(dict):
    """A task's default model. `pipeline()` reads it only when the caller names none, and just before it goes online.

    No other code of ours runs that early, so this is where a first download is announced or found impossible.
    """

    def __getitem__(self, key: str) -> Any:
        model, revision = super().__getitem__(key)
        if (call := _pipeline_arguments()) is not None:
            logging.getLogger(pipeline.__module__).addFilter(_is_not_about_our_default)
            announce(model, **{**call, "revision": call.get("revision") or revision})
        return model, revision


def _pipeline_arguments() -> dict[str, Any] | None:
    """Where the running `pipeline()` call will look for a model. It hands a default none of its arguments."""
    for frame, _ in traceback.walk_stack(None):
        if frame.f_code is pipeline.__code__:
            given = frame.f_locals
            options = {**given["kwargs"], **(given["model_kwargs"] or {})}
            where = {name: options.get(name) for name in ("cache_dir", "local_files_only")}
            return {**where, "revision": given["revision"], "token": given["token"]}
    return None


def _is_not_about_our_default(record: logging.LogRecord) -> bool:
    """The advice to pin a model does not apply to defaults that are pinned to a commit."""
    message = record.getMessage()
    ours = any(revision in message for _, revision in DEFAULT_MODELS.values())
    return not (ours and message.startswith("No model was supplied"))


def register_tasks() -> None:
    for task, pipeline_class in PIPELINES.items():
        default = _Default(model=DEFAULT_MODELS[task])
        PIPELINE_REGISTRY.register_pipeline(task, pipeline_class, AutoParaphraser, default, type="text")
