"""Change a text's words without changing its meaning.

Importing this package registers its tasks with `transformers.pipeline`. It imports neither torch nor transformers:
its other names are loaded on first use.
"""

from importlib import import_module
from types import ModuleType
from typing import Any

from wrapt import register_post_import_hook

from .errors import TooShortError
from .text.edits import undo

__version__ = "0.1.0"

_LAZY_EXPORTS = {
    "Key": ".watermark.key",
    "Document": ".documents",
    "read_document": ".documents",
    "Detection": ".watermark.keyed.detection",
    "detect": ".watermark.keyed.detection",
    "Plan": ".tracing.plan",
    "write_copies": ".workflows.copies",
    "LexicalSubstitutionPipeline": ".pipelines.substitution",
    "SubstituteRankingPipeline": ".pipelines.substitution",
    "EditSuggestionPipeline": ".pipelines.editing",
    "TextWatermarkingPipeline": ".pipelines.watermarking",
    "WatermarkExtractionPipeline": ".pipelines.watermarking",
    "ParaphraseSearchPipeline": ".pipelines.paraphrasing",
    "TextAugmentationPipeline": ".pipelines.augmentation",
    "PrefixBranchingLogitsProcessor": ".models.branching",
    "restrict_cross_attention": ".models.attention",
}
__all__ = ["TooShortError", "undo", *_LAZY_EXPORTS]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> Any:
    if name not in _LAZY_EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY_EXPORTS[name], __name__), name)


def _register_tasks(_pipelines: ModuleType) -> None:
    from .pipelines.registry import register_tasks

    register_tasks()


register_post_import_hook(_register_tasks, "transformers.pipelines")
