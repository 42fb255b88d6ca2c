"""What the pipelines share: inputs of any shape, batching, threads, worker processes, and saving without code."""

import inspect
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import CommitInfo, HfApi
from torch.utils.data import Dataset, IterableDataset
from transformers import Pipeline, PreTrainedModel, PreTrainedTokenizerBase

from ..batching import batches
from ..defaults import PARAPHRASER
from ..files.model_folders import staged_folder
from ..models.arithmetic import exact_arithmetic
from ..models.checkpoints import require_seq2seq
from ..models.downloads import ACCESS_OPTIONS, HUB_OPTIONS, load_tokenizer, select
from ..models.loading import SETTINGS_ATTRIBUTE, LazyCheckpoint, with_adapters_merged
from ..models.locking import exclusive
from ..text.checks import check_text
from .hub import pipeline_card, upload
from .recipes import Recipe, prepare_for_forks

SAVED_FORMAT = 1
# The setting that is true in the default paraphraser, and in pipelines saved from it.
SHIPPED_ADAPTER = "shipped_adapter"


def saved_settings(model: PreTrainedModel | LazyCheckpoint) -> dict[str, Any]:
    """The settings that a pipeline saved in the model's config, if any did."""
    settings = getattr(model.config, SETTINGS_ATTRIBUTE, None) or {"format": SAVED_FORMAT}
    if settings.get("format") != SAVED_FORMAT:
        raise ValueError(
            f"{model.name_or_path} was saved in pipeline format {settings.get('format')!r}, "
            f"and this paralsw reads format {SAVED_FORMAT}: upgrade paralsw."
        )
    return settings


class ParaphraserPipeline(Pipeline):
    """The base of our pipelines. `preprocess` and `postprocess` see one input, and `_forward` sees a list of them.

    Use `checkpoint` to ask about the paraphraser: reading `model` or `tokenizer` downloads and loads it.
    """

    _load_tokenizer = False  # `pipeline()` would look for it beside an adapter, which may leave it to its base
    _load_processor = _load_image_processor = _load_video_processor = _load_feature_extractor = False
    _input_fields: tuple[str, ...] = ("protect",)  # the options that an input dict can set for itself
    default_model: tuple[str, str | None] = PARAPHRASER
    default_batch_size = 1
    _arguments: tuple[tuple[Any, ...], dict[str, Any]]

    def __init_subclass__(cls, **kwargs: Any):
        """A task's constructor and public methods hold the lock, so that a new one cannot forget it."""
        super().__init_subclass__(**kwargs)
        for name, member in list(vars(cls).items()):
            if inspect.isfunction(member) and (name == "__init__" or not name.startswith("_")):
                setattr(cls, name, exclusive(member))

    def __new__(cls, model: Any, *args: Any, **kwargs: Any) -> "ParaphraserPipeline":
        prepare_for_forks()
        self = super().__new__(cls)
        self._arguments = args, {name: value for name, value in kwargs.items() if name not in ("token", "hub_kwargs")}
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return self.recipe.reduce()

    def __init__(
        self,
        model: PreTrainedModel | LazyCheckpoint,
        tokenizer: PreTrainedTokenizerBase | str | None = None,
        hub_kwargs: Mapping[str, Any] | None = None,
        **kwargs: Any,
    ):
        """`hub_kwargs` goes with a model object, as `pipeline()` then drops `token`, `revision` and `model_kwargs`."""
        self.checkpoint = model if isinstance(model, LazyCheckpoint) else LazyCheckpoint.from_model(model)
        require_seq2seq(self.checkpoint)
        given = {name: kwargs.pop(name) for name in HUB_OPTIONS if name in kwargs} | dict(hub_kwargs or {})
        self.checkpoint.options = self.checkpoint.options | given
        if isinstance(tokenizer, str):
            tokenizer = load_tokenizer(tokenizer, **select(self.checkpoint.options, *ACCESS_OPTIONS))
        if tokenizer is not None:
            self.checkpoint.tokenizer = tokenizer
        super().__init__(self.checkpoint, **kwargs)
        del self.model, self.tokenizer  # the properties below take over
        self._batch_size = self._batch_size_for(None)
        self.recipe = Recipe(type(self), self.checkpoint, *self._arguments)
        if "protect" in kwargs:  # it may have been an iterator, which is used up now
            self.recipe.kwargs["protect"] = self._preprocess_params["protect"]

    @cached_property
    def model(self) -> PreTrainedModel:
        return self.checkpoint.load().model

    @cached_property
    def tokenizer(self) -> PreTrainedTokenizerBase:
        return self.checkpoint.tokenizer

    @property
    def dtype(self) -> torch.dtype:
        return self.checkpoint.dtype

    def __repr__(self) -> str:
        return f"{type(self).__name__}(model={self.checkpoint.name_or_path!r}, device={self.device.type!r})"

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

    def __call__(self, inputs: Any, **options: Any) -> Any:
        """One input gives one result, a list, tuple or DataFrame a list, and a generator or dataset an iterator."""
        if hasattr(inputs, "itertuples"):  # a DataFrame iterates over its column names, and has NaN for a gap
            inputs = inputs.convert_dtypes().astype(object).where(inputs.notna(), None).to_dict("records")
        items = inputs
        if isinstance(inputs, Dataset) and not isinstance(inputs, IterableDataset):
            items = (inputs[index] for index in range(len(inputs)))  # type: ignore[arg-type]
        single = isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable)
        # The base class streams a generator, but takes a tuple or a dataset's column for one input.
        rows = (self._fields(item, {}, self._input_fields) for item in ([items] if single else items))
        results = iter(super().__call__(rows, **options))
        return next(results) if single else list(results) if isinstance(inputs, list | tuple) else results

    def get_iterator(self, inputs: Iterable[Any], num_workers: int, batch_size: int, *options: Any) -> Iterator[Any]:
        """Run the inputs in batches. The base class would pad tensors, but ours are made inside each model's part."""
        # The lock is free between batches, so an iterator that is left unfinished stops no other thread.
        size = self._batch_size_for(batch_size)
        return (result for batch in batches(inputs, size) for result in self._run_batch(batch, size, *options))

    def arithmetic(self) -> AbstractContextManager:
        """The block within which the models run."""
        return exact_arithmetic(self.device)

    def forward(self, model_inputs: Any, **options: Any) -> Any:
        with self.arithmetic():
            return super().forward(model_inputs, **options)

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

        The inherited method would overwrite a branch's card. `options` are those of `huggingface_hub.upload_folder`.
        """
        api = HfApi(token=token)
        repo_id = api.create_repo(repo_id, private=private, exist_ok=True).repo_id
        with tempfile.TemporaryDirectory() as name:
            self.save_pretrained(name)
            return upload(Path(name), repo_id, token, pipeline_card(repo_id, self.task, self.checkpoint), **options)

    def _save_settings(self, folder: Path) -> dict[str, Any]:
        """Write any files of the task's own into `folder`, and return its settings."""
        raise NotImplementedError
