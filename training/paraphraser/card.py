"""Fill the model card with what a run really did."""

from pathlib import Path
from typing import Any

from huggingface_hub import ModelCard, ModelCardData
from transformers import TrainerState, TrainingArguments

import paralsw

from .arguments import Settings
from .corpus import Corpus

TEMPLATE = Path(__file__).parents[2] / "hub_cards" / "paraphraser.md"
SHOWN_SETTINGS = ("learning_rate", "warmup_steps", "weight_decay", "bf16", "fp16", "seed")


def _public_name(name: str) -> str:
    """A Hub id as it is, and of a path only the last part."""
    return Path(name).resolve().name if Path(name).exists() else name


def pairs_per_step(training: TrainingArguments) -> int:
    return training.train_batch_size * training.gradient_accumulation_steps * training.world_size


def model_card(settings: Settings, corpus: Corpus, state: TrainerState, model: Any, items: int) -> ModelCard:
    training, base = settings.training, settings.model.model
    metadata = ModelCardData(
        language="en",
        license=settings.run.license,
        library_name="transformers",
        tags=["paralsw", "lexical-substitution", "paraphrasing"],
        base_model=base if base and not Path(base).exists() else None,
        datasets=[name.partition(":")[0] for name in settings.data.data if not Path(name).exists()] or None,
    )
    return ModelCard.from_template(
        metadata,
        template_path=str(TEMPLATE),
        name=training.hub_model_id or _public_name(training.output_dir),
        base=base and _public_name(base),
        lora_rank=settings.model.lora_rank,
        merged=settings.model.merge,
        architecture=type(model).__name__,
        parameters=model.num_parameters(),
        sources=[(_public_name(name), counts) for name, counts in corpus.summary["counts"].items()],
        data=settings.data,
        pairs=len(corpus),
        held_out=len(corpus.validation),
        run=settings.run,
        prompt=model.config.paralsw["prompt"],
        free_prompt=settings.model.free_prompt,
        training={"steps": state.global_step, "pairs a step": pairs_per_step(training)}
        | {name: getattr(training, name) for name in SHOWN_SETTINGS},
        scores=[entry for entry in state.log_history if "eval_p_at_1" in entry],
        kept_step=(training.load_best_model_at_end and state.best_global_step) or state.global_step,
        items=items,
        version=paralsw.__version__,
    )
