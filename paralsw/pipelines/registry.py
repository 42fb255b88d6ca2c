"""Register the tasks with `transformers.pipeline`."""

from transformers.pipelines import PIPELINE_REGISTRY

from ..defaults import DEFAULT_MODELS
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


def register_tasks() -> None:
    for task, pipeline_class in PIPELINES.items():
        PIPELINE_REGISTRY.register_pipeline(
            task, pipeline_class, pt_model=AutoParaphraser, default={"model": DEFAULT_MODELS[task]}, type="text"
        )
