"""The `text-watermarking` and `watermark-extraction` tasks."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForMaskedLM, PreTrainedModel

from ..defaults import EXCHANGE_MODEL, GATE_MODEL
from ..editing import threshold_for
from ..editing.features import Reader
from ..editing.gate import Gate
from ..editing.swaps import shipped_swaps
from ..models.checkpoints import Checkpoint, Checkpoints
from ..models.loading import AutoParaphraser, access_options, hub_options, in_float32
from ..tracing import DEFAULT_COPIES
from ..tracing.candidates import Candidates
from ..tracing.marked_copies import sparing_sites
from ..tracing.plan import Plan
from ..tracing.planner import make_plan
from ..watermark import SCHEMES, exchange, keyed
from ..watermark.exchange.exchangeability import CONTEXT_MODEL, T5_PROMPT, ExchangeabilityTest
from ..watermark.exchange.scheme import ExchangeScheme
from ..watermark.key import require_key
from ..watermark.keyed.capacity import capacity
from ..watermark.keyed.draft import Draft
from ..watermark.keyed.embedding import embed
from ..watermark.keyed.table import frozen_table
from ..watermark.payload import Payload
from ..watermark.significance import check_alpha
from .base import SHIPPED_ADAPTER, ParaphraserPipeline, saved_settings
from .substitution import LexicalSubstitutionPipeline

_FORMATS = {"keyed": keyed.FORMAT, "exchange": exchange.FORMAT}
_PLAN_OPTIONS = ("protect", "strength", "edit_quotations", "alpha")
_KEYED_ONLY = ("key", "strength", "min_excerpt", "edit_quotations", "alpha")


class _WatermarkPipeline(ParaphraserPipeline):
    """A scheme's own models are loaded when it is first used."""

    default_batch_size = 16  # words that the exchange scheme tests in one pass
    _schemes: tuple[str, ...] = SCHEMES  # the first is the default
    _input_fields: tuple[str, ...] = ("protect",)

    def __init__(self, model: PreTrainedModel, scheme: str | None = None, **kwargs: Any):
        saved = saved_settings(model)
        if "scheme" in saved and saved.get("scheme_format") != _FORMATS.get(saved["scheme"]):
            raise ValueError(
                f"{model.name_or_path} was saved for {saved['scheme']} format {saved.get('scheme_format')}: "
                "upgrade paralsw."
            )
        usual = saved["scheme"] if saved.get("scheme") in self._schemes else self._schemes[0]
        self.scheme = self._check_scheme(scheme or usual)
        super().__init__(model, **kwargs)
        self.prompt = saved.get("prompt", T5_PROMPT if "t5" in model.config.model_type else "")

    def _check_scheme(self, scheme: str) -> str:
        if scheme not in SCHEMES:
            raise ValueError(f"Unknown scheme {scheme!r}; use one of {', '.join(SCHEMES)}.")
        if scheme not in self._schemes:
            raise ValueError("A keyed mark needs no model: read it with paralsw.detect(text, key=key).")
        return scheme

    @cached_property
    def test(self) -> ExchangeabilityTest:
        if saved_settings(self.model).get(SHIPPED_ADAPTER):  # format 1 is written and read with the untuned base
            (name, revision), access = EXCHANGE_MODEL, access_options(hub_options(self.model))
            model = AutoParaphraser.from_pretrained(name, revision=revision, dtype=torch.float32, **access)
            paraphraser, prompt = Checkpoint(model.to(self.model.device), self.tokenizer), T5_PROMPT
        else:
            paraphraser, prompt = Checkpoint(in_float32(self.model), self.tokenizer), self.prompt
        if paraphraser.model.device.type == "mps":  # it has no float64, which close calls need
            self.device = paraphraser.model.to("cpu").device
        context = Checkpoints(paraphraser, prompt).load(AutoModelForMaskedLM, *CONTEXT_MODEL)
        return ExchangeabilityTest(paraphraser, prompt, context)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        return self._split_options(options, ["scheme", *self._input_fields], ["progress"], [])

    def preprocess(self, item: Any, scheme: str | None = None, **options: Any) -> dict[str, Any]:
        fields = self._fields(item, options, self._input_fields)
        return {**fields, "scheme": self._check_scheme(scheme or self.scheme)}

    def _exchange(self, request: dict[str, Any], batch_size: int, progress: bool) -> ExchangeScheme:
        if given := [name for name in (*_KEYED_ONLY, "plan") if request.get(name) is not None]:
            raise ValueError(f"The exchange scheme takes no {given[0]}; that belongs to the keyed scheme.")
        protect = request.get("protect") or []
        phrases = [protect] if isinstance(protect, str) else list(protect)
        if not all(isinstance(phrase, str) for phrase in phrases):
            raise TypeError("The exchange scheme protects words and phrases, not spans: edits would shift those.")
        return ExchangeScheme(self.test, phrases, batch_size, progress)

    def _forward(
        self, requests: list[dict[str, Any]], batch_size: int, progress: bool = False
    ) -> list[dict[str, Any]]:
        return [self._run(request, batch_size, progress) for request in requests]

    def _run(self, request: dict[str, Any], batch_size: int, progress: bool) -> dict[str, Any]:
        raise NotImplementedError

    def postprocess(self, output: dict[str, Any]) -> dict[str, Any]:
        return output

    def _save_settings(self, folder: Path) -> dict[str, Any]:
        return {"prompt": self.prompt, "scheme": self.scheme, "scheme_format": _FORMATS[self.scheme]}


class TextWatermarkingPipeline(_WatermarkPipeline):
    """Hides an `id`, a `message` or mere presence in a text. Gives the marked `text` and its `edits`.

    Args:
        scheme: "keyed" or "exchange". The options below, but for `protect`, are the keyed scheme's.
        key: A `paralsw.Key`.
        strength: "light", "normal" or "strong": more edits, of which more can be noticed.
        protect: Words, phrases and (start, end) spans that never change.
        min_excerpt: Make only the edits that let every run of this many words be read.
        edit_quotations: Also change words inside quotation marks, as fiction needs.
        alpha: The false-alarm rate at which the result has to be readable.
        plan: The `paralsw.Plan` that made this copy, or a list of plans. The words that trace it never change.

    Example:
        >>> mark = pipeline("text-watermarking")
        >>> marked = mark(text, key=paralsw.Key.load("owner.key"), id=42)["text"]
    """

    _input_fields = ("protect", "message", "id", *_KEYED_ONLY)

    def _sanitize_parameters(
        self, plan: Plan | list[Plan] | None = None, **options: Any
    ) -> tuple[dict[str, Any], ...]:
        """`plan` is no input field, since a table may well have a column of that name."""
        before, *rest = super()._sanitize_parameters(**options)
        return ({**before, "plan": plan} if plan else before), *rest

    @cached_property
    def gate(self) -> Gate:
        return Gate(Reader(Checkpoints(self.checkpoint, self.prompt).load(AutoModelForMaskedLM, *GATE_MODEL)))

    def _keyed_arguments(self, request: Mapping[str, Any]) -> dict[str, Any]:
        rules = (request.get("protect"), bool(request.get("edit_quotations")))
        alpha = request.get("alpha")
        return {
            "threshold": threshold_for(request.get("strength")),
            "alpha": keyed.DEFAULT_ALPHA if alpha is None else check_alpha(alpha),
            "draft": Draft(request["text"], frozen_table(), shipped_swaps(), *rules),
            "judge": lambda questions: self.gate(questions),  # a text that is too short loads no model
        }

    def _run(self, request: dict[str, Any], batch_size: int, progress: bool) -> dict[str, Any]:
        payload = Payload(request.get("message"), request.get("id"))
        if request["scheme"] == "exchange":
            return self._exchange(request, batch_size, progress).embed(request["text"], payload)
        key, excerpt = require_key(request.get("key")), request.get("min_excerpt")
        if excerpt is not None and (type(excerpt) is not int or excerpt < 1):
            raise ValueError(f"min_excerpt is a number of words, got {excerpt!r}.")
        options: dict[str, Any] = {"key": key, "payload": payload, "min_excerpt": excerpt, "progress": progress}
        return sparing_sites(request, lambda own: embed(**options, **self._keyed_arguments(own)))

    def capacity(
        self, text: str | Mapping[str, Any], batch_size: int | None = None, progress: bool = False, **options: Any
    ) -> dict[str, Any]:
        """What the text can hold, under the options that embedding would get. It needs no key."""
        request = self.preprocess(text, **{**self._preprocess_params, **self._sanitize_parameters(**options)[0]})
        if request["scheme"] == "exchange":
            return self._exchange(request, self._batch_size_for(batch_size), progress).capacity(request["text"])
        return sparing_sites(request, lambda own: capacity(progress=progress, **self._keyed_arguments(own)))

    @cached_property
    def substituter(self) -> LexicalSubstitutionPipeline:
        device = None if hasattr(self.model, "hf_device_map") else self.device  # a split model cannot be moved
        return LexicalSubstitutionPipeline(self.model, "fast", tokenizer=self.tokenizer, device=device)

    def plan(
        self,
        text: str | Mapping[str, Any],
        copies: int = DEFAULT_COPIES,
        excerpt: int | None = None,
        merged: int = 1,
        progress: bool = False,
        **options: Any,
    ) -> Plan:
        """Choose the words by which copies of the text will differ. It needs no key.

        Args:
            copies: The number of recipients.
            excerpt: The fewest words that should be traced. Without it, only most of the text has to be.
            merged: Trace a leak that was merged from this many copies: 1, 2 or 3.
            options: `protect`, `strength`, `edit_quotations` and `alpha`, as for embedding. With no `strength`, less
                sure words make up for what the usual one lacks, and their sites are marked `doubtful`.
        """
        self._split_options(options, _PLAN_OPTIONS)
        request = self._fields(text, {**self._preprocess_params, **options}, _PLAN_OPTIONS)
        alpha, rules = request.get("alpha"), (request.get("protect"), bool(request.get("edit_quotations")))
        return make_plan(
            Candidates(request["text"], lambda questions: self.gate(questions), *rules),
            request.get("strength"),
            lambda item: self.substituter(item),  # most plans never load it
            copies,
            excerpt,
            merged,
            keyed.DEFAULT_ALPHA if alpha is None else alpha,
            progress,
        )


class WatermarkExtractionPipeline(_WatermarkPipeline):
    """Reads an exchange mark: `detected`, its `message` or `id` (else None), and the `bits` that were read.

    A model or `protect` list that embedding had must be named again.

    Example:
        >>> pipeline("watermark-extraction")(marked)["message"]
    """

    _schemes = ("exchange",)

    def _run(self, request: dict[str, Any], batch_size: int, progress: bool) -> dict[str, Any]:
        return self._exchange(request, batch_size, progress).extract(request["text"])
