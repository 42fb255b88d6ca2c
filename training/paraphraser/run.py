"""One training run, from its settings to the finished model."""

import json
import os
import shutil
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import HfApi
from peft import get_peft_model_state_dict, set_peft_model_state_dict
from peft.helpers import disable_input_dtype_casting
from transformers import DataCollatorForSeq2Seq, PreTrainedModel, set_seed
from transformers.trainer import TRAINER_STATE_NAME

from paralsw.files.model_folders import staged_folder
from paralsw.files.outputs import write_atomically
from paralsw.models.loading import SETTINGS_ATTRIBUTE
from paralsw.pipelines.base import SAVED_FORMAT
from paralsw.pipelines.hub import upload
from paralsw.pipelines.substitution import default_prompt
from paralsw.substitution.presets import load_preset, set_option

from .arguments import Settings
from .card import SHOWN_SETTINGS, model_card, pairs_per_step
from .corpus import Corpus, data_recipe, prepare_corpus
from .examples import EpochOrder, PairEncoder
from .models import load_model, load_tokenizer, with_lora
from .validation import SubstitutionTrainer, validation_items

WORK_FOLDER = "_corpus"


def train(settings: Settings) -> None:
    """Run it, or go on from the last whole checkpoint in the output folder."""
    training, output = settings.training, Path(settings.training.output_dir)
    _check_processes(training)
    # The Trainer would push its whole folder, pickles included, with a card of its own.
    push, training.push_to_hub = training.push_to_hub, False
    repository = training.hub_model_id or output.resolve().name
    if push and training.process_index == 0:  # a missing login is reported now, not after the training
        repository = HfApi().create_repo(repository, private=training.hub_private_repo, exist_ok=True).repo_id
        training.hub_model_id = repository
    with training.main_process_first(local=training.save_on_each_node, desc="preparing the pairs"):
        checkpoint = training.resume_from_checkpoint or _last_checkpoint(output)
        data = data_recipe(settings.data)
        if training.should_save:
            _claim_folder(settings, data, output, resuming=checkpoint is not None)
        corpus = prepare_corpus(settings.data, output / WORK_FOLDER, data)
        tokenizer = load_tokenizer(settings.model, corpus)
    if training.process_index == 0:
        _report(corpus, checkpoint)
    trainer = _build_trainer(settings, corpus, tokenizer)
    # Autocast would only round an adapter's widened input back again.
    with disable_input_dtype_casting(trainer.model, active=training.bf16):
        trainer.train(resume_from_checkpoint=checkpoint)
    if trainer.is_world_process_zero():
        _finish(settings, corpus, trainer, repository if push else None)


def _check_processes(training: Any) -> None:
    launched = int(os.environ.get("WORLD_SIZE", 1))
    if launched != training.world_size:
        raise ValueError(
            f"{launched} processes were started, but each would train alone: without GPUs, add --use_cpu."
        )


def _last_checkpoint(output: Path) -> str | None:
    """The Trainer writes its state last, so a checkpoint that lacks it was cut short."""
    whole = [path.parent for path in output.glob(f"checkpoint-*/{TRAINER_STATE_NAME}") if path.stat().st_size]
    return str(max(whole, key=lambda path: int(path.name.rpartition("-")[2]))) if whole else None


def _claim_folder(settings: Settings, data: dict[str, Any], output: Path, resuming: bool) -> None:
    """Refuse to overwrite a model, or to continue one with other settings: its card would then be false."""
    record = output / WORK_FOLDER / "run.json"
    recipe = {**data, **asdict(settings.model), **asdict(settings.run), "license": None}
    recipe |= {name: getattr(settings.training, name) for name in SHOWN_SETTINGS}
    recipe["per_device_train_batch_size"] = pairs_per_step(settings.training)
    earlier = json.loads(record.read_bytes()) if record.exists() else None
    if earlier is not None and earlier.items() <= recipe.items():
        return
    if earlier is None and any((output / name).exists() for name in ("config.json", "README.md")):
        raise ValueError(f"{output} already holds a model or a README: choose another --output_dir.")
    if earlier is not None and (resuming or (output / "config.json").exists()):
        changed = next(name for name in earlier if earlier[name] != recipe.get(name))
        raise ValueError(f"{output} holds a run with another --{changed}: choose another --output_dir.")
    shutil.rmtree(record.parent, ignore_errors=True)
    record.parent.mkdir(parents=True)
    write_atomically(record, json.dumps(recipe).encode())


def _report(corpus: Corpus, checkpoint: str | None) -> None:
    lines = [
        f"{name}: {counts.get('rows', 0):,} rows, {counts.get('malformed', 0):,} malformed, "
        f"{counts.get('filtered', 0):,} filtered out."
        for name, counts in corpus.summary["counts"].items()
    ]
    lines += [f"Skipped {problem}." for problem in corpus.summary["problems"]]
    lines.append(f"{len(corpus):,} pairs to train on, and {len(corpus.validation):,} held out.")
    print("\n".join([*lines, *([f"Resuming from {checkpoint}."] if checkpoint else [])]), file=sys.stderr)


def _attach_decoding(model: PreTrainedModel, settings: Settings) -> dict[str, str]:
    """Put the prompts and the decoding settings into the model's config, and return each manner's prompt."""
    preset, run = load_preset("paraphraser"), settings.run
    set_option(preset, "branches", run.branches)
    set_option(preset, "look_ahead", run.look_ahead)
    set_option(preset, "restrict", None if run.restrict == "none" else run.restrict)
    prompt = default_prompt(model) if settings.model.prompt is None else settings.model.prompt
    free_prompt = prompt if settings.model.free_prompt is None else settings.model.free_prompt
    saved = {"format": SAVED_FORMAT, "prompt": prompt, "free_prompt": free_prompt, "preset": preset}
    setattr(model.config, SETTINGS_ATTRIBUTE, saved)
    return {"close": prompt, "free": free_prompt}


def _build_trainer(settings: Settings, corpus: Corpus, tokenizer: Any) -> SubstitutionTrainer:
    training = settings.training
    set_seed(training.seed)
    options: dict[str, Any] = {}
    if settings.model.lora_rank and training.bf16:  # frozen weights need not be rounded again at every step
        options["dtype"] = torch.bfloat16
    if training.device.type == "cpu":  # on sentences, the fused kernel's backward pass is several times slower
        options["attn_implementation"] = "eager"
    model = load_model(settings.model, tokenizer, **options)
    encode = PairEncoder(tokenizer, _attach_decoding(model, settings))
    training.train_sampling_strategy = "sequential"
    pairs = EpochOrder(
        corpus.pairs,
        encode,
        settings.run.group_by_length,
        batch_size=training.train_batch_size * training.world_size,
        seed=training.seed if training.data_seed is None else training.data_seed,
    )
    return SubstitutionTrainer(
        items=validation_items(settings.run, corpus.validation),
        model=with_lora(model, settings.model) if settings.model.lora_rank else model,
        args=training,
        train_dataset=pairs,
        eval_dataset=[encode(pair) for pair in corpus.validation],
        data_collator=DataCollatorForSeq2Seq(tokenizer, model),
        processing_class=tokenizer,
        callbacks=[pairs],
    )


def _adapted_in_float32(settings: Settings, trainer: SubstitutionTrainer) -> Any:
    """The trained adapters on a base that training has not rounded."""
    base = load_model(settings.model, trainer.processing_class)
    _attach_decoding(base, settings)
    model = with_lora(base, settings.model)
    set_peft_model_state_dict(model, get_peft_model_state_dict(trainer.model))
    return model.merge_and_unload() if settings.model.merge else model


def _finish(settings: Settings, corpus: Corpus, trainer: SubstitutionTrainer, repository: str | None) -> None:
    output = Path(settings.training.output_dir)
    model = _adapted_in_float32(settings, trainer) if settings.model.lora_rank else trainer.model
    model.config.use_cache = True  # the Trainer turns it off
    with staged_folder(output) as staging:
        model.save_pretrained(staging)
        model.config.save_pretrained(staging)  # PEFT writes none, and it holds our settings
        trainer.processing_class.save_pretrained(staging)
        model_card(settings, corpus, trainer.state, model, len(trainer.items)).save(staging / "README.md")
        files = [path.name for path in staging.iterdir()]
    print(f"Saved the model in {output}.", file=sys.stderr)
    if repository is not None:
        commit = upload(output, repository, revision=settings.training.hub_revision, allow_patterns=files)
        print(f"Pushed it to {repository}, revision {commit.oid}.", file=sys.stderr)
