"""What the pipelines share: inputs of any shape, batching, threads, worker processes, and saving without code."""

import inspect
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import CommitInfo, HfApi
from torch.utils.data import Dataset, IterableDataset
from transformers import Pipeline, PreTrainedModel, PreTrainedTokenizerBase

from ..batching import batches
from ..files.model_folders import staged_folder
from ..models.checkpoints import Checkpoint, require_seq2seq
from ..models.loading import (
    HUB_OPTIONS,
    SETTINGS_ATTRIBUTE,
    load_tokenizer,
    remember_hub_options,
    with_adapters_merged,
)
from ..models.locking import exclusive
from ..text.checks import check_text
from .hub import pipeline_card, running_call_options, upload
from .recipes import Recipe, prepare_for_forks

SAVED_FORMAT = 1
# The setting that is true in the default paraphraser, and in pipelines saved from it.
SHIPPED_ADAPTER = "shipped_adapter"
# `pipeline()` passes these on whatever the task.
_LOADING_OPTIONS = (*HUB_OPTIONS, "processor", "feature_extractor", "image_processor", "video_processor")


def saved_settings(model: PreTrainedModel) -> dict[str, Any]:
    settings = getattr(model.config, SETTINGS_ATTRIBUTE, None) or {"format": SAVED_FORMAT}
    if settings.get("format") != SAVED_FORMAT:
        raise ValueError(
            f"{model.name_or_path} was saved in pipeline format {settings.get('format')!r}, "
            f"and this paralsw reads format {SAVED_FORMAT}: upgrade paralsw."
        )
    return settings


class ParaphraserPipeline(Pipeline):
    """`preprocess` and `postprocess` see one input; `_forward` sees a list of them.

    The inherited batching pads tensors, and our inputs only become tensors inside each model's own part.
    """

    _load_tokenizer = False  # `pipeline()` would look for it beside an adapter, which may leave it to its base
    _load_processor = _load_image_processor = _load_video_processor = _load_feature_extractor = False
    default_batch_size = 1
    recipe: Recipe

    def __init_subclass__(cls, **kwargs: Any):
        """A task's constructor and public methods hold the lock, so that a new one cannot forget it."""
        super().__init_subclass__(**kwargs)
        for name, member in list(vars(cls).items()):
            if inspect.isfunction(member) and (name == "__init__" or not name.startswith("_")):
                setattr(cls, name, exclusive(member))

    def __new__(cls, model: PreTrainedModel, *args: Any, **kwargs: Any) -> "ParaphraserPipeline":
        prepare_for_forks()
        self = super().__new__(cls)
        self.recipe = Recipe(cls, model, args, {name: value for name, value in kwargs.items() if name != "token"})
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return self.recipe.reduce()

    def __init__(self, model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase | str | None = None, **kwargs: Any):
        require_seq2seq(model)
        remember_hub_options(model, (running_call_options() or {}) | kwargs)
        if tokenizer is None or isinstance(tokenizer, str):
            tokenizer = load_tokenizer(model, tokenizer)
        self.recipe.kwargs["tokenizer"] = tokenizer
        options = {name: value for name, value in kwargs.items() if name not in _LOADING_OPTIONS}
        super().__init__(model.eval(), tokenizer, **options)
        self.checkpoint = Checkpoint(self.model, self.tokenizer)
        if "protect" in options:  # it may have been an iterator, which is used up now
            self.recipe.kwargs["protect"] = self._preprocess_params["protect"]

    def _split_options(self, options: dict[str, Any], *groups: Sequence[str]) -> tuple[dict[str, Any], ...]:
        known = [name for group in groups for name in group]
        if unknown := options.keys() - set(known):
            raise TypeError(f"Unknown option {min(unknown)!r} for {self.task}; it takes {', '.join(known)}.")
        if isinstance(options.get("protect"), Iterator):  # every input needs it
            options = {**options, "protect": list(options["protect"])}
        return tuple({name: options[name] for name in group if name in options} for group in groups)

    def _fields(self, item: Any, options: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
        """One input's text and options. Its own values for `names` win over the call's; other keys are ignored."""
        if not isinstance(item, Mapping):
            return {**options, "text": check_text(item)}
        if "text" not in item:
            raise ValueError(f"An input dict needs the key 'text'; this one has {', '.join(map(repr, item))}.")
        own = {name: item[name] for name in names if item.get(name) is not None}
        return {**options, **own, "text": check_text(item["text"])}

    def _batch_size_for(self, asked: int | None) -> int:
        size = next(size for size in (asked, self._batch_size, self.default_batch_size) if size is not None)
        if size < 1:
            raise ValueError(f"batch_size must be at least 1, got {size}.")
        return size

    def __call__(
        self, inputs: Any, *, batch_size: int | None = None, num_workers: int | None = None, **kwargs: Any
    ) -> Any:
        """One input gives one result, a list, tuple or DataFrame a list, and a generator or dataset an iterator."""
        size = self._batch_size_for(batch_size)
        defaults = (self._preprocess_params, self._forward_params, self._postprocess_params)
        options = [{**old, **new} for old, new in zip(defaults, self._sanitize_parameters(**kwargs), strict=True)]
        if hasattr(inputs, "itertuples"):  # a DataFrame iterates over its column names, and has NaN for a gap
            inputs = inputs.convert_dtypes().astype(object).where(inputs.notna(), None).to_dict("records")
        if isinstance(inputs, Dataset) and not isinstance(inputs, IterableDataset):
            return self._stream((inputs[index] for index in range(len(inputs))), size, *options)  # type: ignore[arg-type]
        if isinstance(inputs, str | bytes | Mapping) or not isinstance(inputs, Iterable):
            return next(self._stream([inputs], size, *options))
        results = self._stream(inputs, size, *options)
        return list(results) if isinstance(inputs, list | tuple) else results

    def _stream(self, inputs: Iterable[Any], size: int, *options: dict[str, Any]) -> Iterator[Any]:
        # The lock is free between batches, so an iterator that is left unfinished stops no other thread.
        for batch in batches(inputs, size):
            yield from self._run_batch(batch, size, *options)

    @exclusive
    def _run_batch(self, batch: list[Any], size: int, *options: dict[str, Any]) -> list[Any]:
        before, during, after = options
        prepared = [self.preprocess(item, **before) for item in batch]
        return [self.postprocess(output, **after) for output in self.forward(prepared, batch_size=size, **during)]

    @exclusive
    def save_pretrained(self, save_directory: str | os.PathLike, **kwargs: Any) -> None:
        """Save the model, its tokenizer and our settings. The inherited method would add code to be trusted."""
        folder = Path(save_directory)
        if folder.is_file():
            raise NotADirectoryError(f"Cannot save the pipeline to {folder}: it is a file.")
        with staged_folder(folder) as staging:
            previous = saved_settings(self.model)
            setattr(self.model.config, SETTINGS_ATTRIBUTE, {**previous, **self._save_settings(staging)})
            try:
                with_adapters_merged(self.model).save_pretrained(staging, **kwargs)
            finally:
                setattr(self.model.config, SETTINGS_ATTRIBUTE, previous)
            self.tokenizer.save_pretrained(staging)

    def push_to_hub(
        self, repo_id: str, *, private: bool | None = None, token: str | bool | None = None, **options: Any
    ) -> CommitInfo:
        """Upload what `save_pretrained` writes, and a card if the branch has none.

        `options` are those of `huggingface_hub.upload_folder`, such as `revision` and `commit_message`.
        """
        api = HfApi(token=token)
        repo_id = api.create_repo(repo_id, private=private, exist_ok=True).repo_id
        with tempfile.TemporaryDirectory() as name:
            self.save_pretrained(name)
            return upload(Path(name), repo_id, token, pipeline_card(repo_id, self.task, self.model), **options)

    def _save_settings(self, folder: Path) -> dict[str, Any]:
        """Write any files of the task's own into `folder`, and return its settings."""
        raise NotImplementedError
