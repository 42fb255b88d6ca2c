"""Register the tasks with `transformers.pipeline`. A new task takes a module beside this one and a line here."""

from transformers.pipelines import PIPELINE_REGISTRY

from ..models.loading import LazyCheckpoint
from . import augmentation, base, editing, paraphrasing, substitution, watermarking

PIPELINES: dict[str, type[base.ParaphraserPipeline]] = {
    "lexical-substitution": substitution.LexicalSubstitutionPipeline,
    "substitute-ranking": substitution.SubstituteRankingPipeline,
    "edit-suggestion": editing.EditSuggestionPipeline,
    "text-watermarking": watermarking.TextWatermarkingPipeline,
    "watermark-extraction": watermarking.WatermarkExtractionPipeline,
    "paraphrase-search": paraphrasing.ParaphraseSearchPipeline,
    "text-augmentation": augmentation.TextAugmentationPipeline,
}


def register_tasks() -> None:
    for task, kind in PIPELINES.items():
        PIPELINE_REGISTRY.register_pipeline(task, kind, LazyCheckpoint, {"model": kind.default_model}, type="text")
