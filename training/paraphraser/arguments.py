"""A run's settings: a YAML file, with flags on the command line taking precedence."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
import yaml
from transformers import HfArgumentParser, Seq2SeqTrainingArguments


def _option(default: Any, text: str) -> Any:
    return field(default=default, metadata={"help": text})


@dataclass
class DataArguments:
    data: list[str] = _option(None, "ParaBank 2 (zip or TSV), files of pairs, or Hub sets as NAME or NAME:CONFIG")
    columns: list[str] | None = _option(None, "the source and target columns, if their names are not the usual ones")
    min_score: float | None = _option(None, "drop rows that have a lower score")
    max_words: int = _option(100, "drop pairs that have a longer sentence")
    both_directions: bool = _option(True, "also train on each pair reversed")
    validation_pairs: int = _option(1000, "pairs to hold out, from about a twentieth of the sentences at most")

    def __post_init__(self) -> None:
        if not self.data:
            raise ValueError("Name the training pairs with --data.")
        if isinstance(self.data, str):
            self.data = [self.data]
        if self.columns is not None and len(self.columns) != 2:
            raise ValueError(f"--columns needs the source column and the target column, got {self.columns}.")
        if self.validation_pairs < 1:
            raise ValueError(f"--validation_pairs must be at least 1, got {self.validation_pairs}.")


@dataclass
class ModelArguments:
    model: str | None = _option(None, "the Seq2Seq checkpoint to fine-tune; without it a Transformer starts afresh")
    revision: str | None = _option(None, "its branch, tag or commit")
    lora_rank: int = _option(0, "train LoRA adapters of this rank, not the whole model")
    merge: bool = _option(True, "merge the adapters into the model at the end, rather than save them alone")
    dropout: float | None = _option(None, "default: the checkpoint's own, or 0.1")
    layers: int = _option(8, "of a fresh encoder, and of its decoder")
    width: int = _option(1024, "of a fresh model; its feed-forward layers are four times as wide")
    heads: int = _option(16, "of a fresh model")
    vocabulary_size: int = _option(32000, "the most SentencePiece pieces that a fresh model gets")
    vocabulary_pairs: int = _option(100_000, "the most pairs that they are learned from")
    prompt: str | None = _option(None, "the text before each source; default: as in the pipeline")
    free_prompt: str | None = _option(None, "the same for pairs whose `manner` is free; default: the prompt")

    def __post_init__(self) -> None:
        if self.lora_rank and self.model is None:
            raise ValueError("LoRA needs a checkpoint to adapt: name one with --model.")


@dataclass
class RunArguments:
    group_by_length: bool = _option(True, "put pairs of like length into one batch")
    benchmarks: str | None = _option(None, "the folder that holds ls07/: take P@1 on its trial items")
    validation_items: int = _option(300, "the most items for P@1")
    branches: int = _option(5, "first tokens that generate() continues")
    look_ahead: int = _option(2, "source words scored after a substitute")
    restrict: str = field(default="last", metadata={"choices": ["last", "all", "none"], "help": "the attention hook"})
    quickest_precision: bool = _option(False, "use bfloat16 if the GPU or CPU has instructions for it")
    license: str | None = _option(None, "the Hub's id of the model's licence, for its card")


@dataclass
class Settings:
    data: DataArguments
    model: ModelArguments
    run: RunArguments
    training: Seq2SeqTrainingArguments


# P@1 chooses the checkpoint that is kept.
_TRAINING_DEFAULTS = {
    "eval_strategy": "steps",
    "load_best_model_at_end": True,
    "metric_for_best_model": "p_at_1",
    "save_total_limit": 2,
    "ddp_find_unused_parameters": False,
}


def parse_settings(argv: Sequence[str] | None = None) -> Settings:
    argv = list(sys.argv[1:] if argv is None else argv)
    classes = (DataArguments, ModelArguments, RunArguments, Seq2SeqTrainingArguments)
    parser = HfArgumentParser(classes, usage="%(prog)s CONFIG.yaml [--setting value ...]")
    if not argv or argv[0].startswith("-"):
        parser.parse_known_args(argv)  # answers --help
        raise ValueError("The first argument must be a config file, such as training/configs/tiny.yaml.")
    config = _read_config(Path(argv[0]))
    known = {name for settings in classes for name in settings.__dataclass_fields__}
    if unknown := config.keys() - known:
        raise ValueError(f"{argv[0]} has an unknown setting: {min(map(str, unknown))}.")
    parser.set_defaults(**{**_TRAINING_DEFAULTS, **config})
    if parser.parse_known_args(argv[1:])[0].quickest_precision:  # accelerate fixes the precision on construction
        parser.set_defaults(bf16=_has_bfloat16())
    settings = Settings(*parser.parse_args_into_dataclasses(argv[1:], look_for_args_file=False))
    settings.training.dataloader_pin_memory &= settings.training.device.type != "cpu"
    if settings.training.hub_token:
        raise ValueError("A hub_token would be saved in every checkpoint: run `hf auth login`, or set HF_TOKEN.")
    return settings


def _has_bfloat16() -> bool:
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))


def _read_config(path: Path) -> dict[str, Any]:
    try:
        config = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(config, dict):
        raise ValueError(f"{path} must hold `setting: value` lines.")
    return config
