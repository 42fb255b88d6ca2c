"""The `text-watermarking` and `watermark-extraction` tasks."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from transformers import PreTrainedModel

from ..models.loading import LazyCheckpoint
from ..progress import Progress
from ..tracing.marked_copies import sparing_sites
from ..tracing.plan import Plan
from ..watermark.exchange.format_1.exchangeability import T5_PROMPT
from ..watermark.payload import Payload
from ..watermark.schemes import DEFAULT_SCHEME, SCHEME_OPTIONS, SCHEMES, Request, Scheme, newest, read_mark
from .base import ParaphraserPipeline, saved_settings
from .exchange_models import ExchangeModels
from .planning import PlanningPipeline


class _WatermarkPipeline(ParaphraserPipeline):
    """Runs a scheme from `watermark.schemes`, and lends it models, each of which is loaded on first use."""

    default_batch_size = 16  # sentences that the exchange scheme tests together

    def __init__(self, model: PreTrainedModel | LazyCheckpoint, scheme: str | None = None, **kwargs: Any):
        saved = saved_settings(model)
        self._saved_scheme = SCHEMES.get((saved.get("scheme", ""), saved.get("scheme_format", 0)))
        if "scheme" in saved and self._saved_scheme is None:
            raise ValueError(
                f"{model.name_or_path} was saved for {saved['scheme']} format {saved.get('scheme_format')}: "
                "upgrade paralsw."
            )
        self.scheme = self.scheme_named(scheme or self._default_scheme()).name
        super().__init__(model, **kwargs)
        self.prompt = saved.get("prompt", T5_PROMPT if "t5" in model.config.model_type else "")

    def _default_scheme(self) -> str:
        return self._saved_scheme.name if self._saved_scheme else DEFAULT_SCHEME

    def scheme_named(self, name: str) -> Scheme:
        """The scheme in the format that this pipeline writes, whatever format it was saved with."""
        return newest(name)

    @cached_property
    def exchange(self) -> ExchangeModels:
        return ExchangeModels(self.checkpoint, self.prompt)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        return self._split_options(options, ["scheme", *self._input_fields], ["progress"], [])

    def preprocess(self, item: Any, scheme: str | None = None, **options: Any) -> dict[str, Any]:
        fields = self._fields(item, options, self._input_fields)
        chosen = self.scheme_named(scheme or self.scheme)
        for option in SCHEME_OPTIONS:
            if option not in chosen.options and fields.get(option) is not None:
                raise ValueError(f"The {chosen.name} scheme takes no {option}.")
        return {**fields, "scheme": chosen}

    def _forward(self, requests: list[Request], batch_size: int, progress: Progress = False) -> list[dict[str, Any]]:
        return [self._run({**request, "batch_size": batch_size, "progress": progress}) for request in requests]

    def _run(self, request: Request) -> dict[str, Any]:
        raise NotImplementedError

    def postprocess(self, output: dict[str, Any]) -> dict[str, Any]:
        return output

    def _save_settings(self, folder: Path) -> dict[str, Any]:
        scheme = {"scheme": self.scheme, "scheme_format": self.scheme_named(self.scheme).format}
        return {"prompt": self.prompt, **scheme, **self.exchange.settings()}


class TextWatermarkingPipeline(_WatermarkPipeline, PlanningPipeline):
    """Hides an id, a message or mere presence in a text, by changing a few of its words."""

    _input_fields = ("protect", "message", "id", *(option for option in SCHEME_OPTIONS if option != "plan"))

    def __call__(self, inputs: Any, **options: Any) -> Any:
        """Mark a text. A text with too few words that can change raises `paralsw.TooShortError`.

        Args:
            inputs: A text, a dict with `text` and its own options, or an iterable of these.
            id, message: The whole number or the short string to hide. With neither, the mark only shows presence.
            protect: Words, phrases and (start, end) spans that never change.
            batch_size, progress: The number of sentences in a pass, and whether to show a progress bar.
            scheme: "keyed" or "exchange". The options below are the keyed scheme's.
            key: A `paralsw.Key`.
            strength: "light", "normal" or "strong": more edits, of which more can be noticed.
            min_excerpt: Make only the edits that let every run of this many words be read.
            refuse: Edits from an earlier result for this text. The mark is made again without them.
            edit_quotations: Also change words inside quotation marks, as fiction needs.
            alpha: The false-alarm rate at which the result has to be readable.
            plan: The `paralsw.Plan` that made this copy, or a list of plans. The words that trace it never change.

        Returns:
            For each input, a dict with the marked `text`, its `edits`, the `scheme` and its `format`. A keyed
            mark also has its `p_value`, and says what it `withstands`.

        Example:
            >>> marked = pipeline("text-watermarking")(text, key=paralsw.Key.load("owner.key"), id=42)["text"]
        """
        return super().__call__(inputs, **options)

    def _sanitize_parameters(
        self, plan: Plan | list[Plan] | None = None, **options: Any
    ) -> tuple[dict[str, Any], ...]:
        """`plan` is no input field, since a table may well have a column of that name."""
        before, *rest = super()._sanitize_parameters(**options)
        return ({**before, "plan": plan} if plan else before), *rest

    def _run(self, request: Request) -> dict[str, Any]:
        payload = Payload(request.get("message"), request.get("id"))
        return sparing_sites(request, lambda own: request["scheme"].embed(own, payload, self))

    def capacity(
        self, text: str | Mapping[str, Any], batch_size: int | None = None, progress: Progress = False, **options: Any
    ) -> dict[str, Any]:
        """What the text can hold, under the options that embedding would get. It needs no key."""
        request = self.preprocess(text, **{**self._preprocess_params, **self._sanitize_parameters(**options)[0]})
        request |= {"batch_size": self._batch_size_for(batch_size), "progress": progress}
        with self.arithmetic():
            return sparing_sites(request, lambda own: request["scheme"].capacity(own, self))


class WatermarkExtractionPipeline(_WatermarkPipeline):
    """Reads a mark of the exchange scheme. A keyed mark needs no model, and is read by `paralsw.detect`."""

    def __call__(self, inputs: Any, **options: Any) -> Any:
        """Read the mark in a text, in a dict with `text`, or in each of an iterable of these.

        The model and `protect` must be those that marking had. `batch_size` and `progress` are as in marking.

        Returns:
            For each input, a dict with `detected`, the `message` or `id` (else None), the `bits` that were read and
            their `format`. Every format is tried, the newest first.

        Example:
            >>> pipeline("watermark-extraction")(marked)["message"]
        """
        return super().__call__(inputs, **options)

    def _default_scheme(self) -> str:
        return next(own.name for own in (self._saved_scheme, *SCHEMES.values()) if own and own.reads_with_model)

    def scheme_named(self, name: str) -> Scheme:
        scheme = super().scheme_named(name)
        if not scheme.reads_with_model:
            raise ValueError(f"A {name} mark needs no model: read it with paralsw.detect(text, key=key).")
        return scheme

    def _run(self, request: Request) -> dict[str, Any]:
        return read_mark(request["scheme"].name, request, self)
