"""Register the tasks with `transformers.pipeline`."""

import logging
from typing import Any

from transformers.pipelines import PIPELINE_REGISTRY, pipeline

from ..defaults import DEFAULT_MODELS, downloaded_for
from ..models.downloads import announce
from ..models.loading import AutoParaphraser, access_options
from .hub import running_call_options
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
        if (call := running_call_options()) is not None:
            logging.getLogger(pipeline.__module__).addFilter(_is_not_about_our_default)
            needed, commit = downloaded_for(model, call.get("revision") or revision)
            announce(needed, commit, **access_options(call))
        return model, revision


def _is_not_about_our_default(record: logging.LogRecord) -> bool:
    """The advice to pin a model does not apply to defaults that are pinned to a commit."""
    message = record.getMessage()
    ours = any((revision or model) in message for model, revision in DEFAULT_MODELS.values())
    return not (ours and message.startswith("No model was supplied"))


def register_tasks() -> None:
    for task, pipeline_class in PIPELINES.items():
        default = _Default(model=DEFAULT_MODELS[task])
        PIPELINE_REGISTRY.register_pipeline(task, pipeline_class, AutoParaphraser, default, type="text")
