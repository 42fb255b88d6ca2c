"""The `text-watermarking` and `watermark-extraction` tasks."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForMaskedLM, PreTrainedModel

from ..substitution.checkpoints import AutoParaphraser, Checkpoints, hub_options, require_seq2seq
from ..watermark.exchange import FORMAT
from ..watermark.exchange.exchangeability import CONTEXT_MODEL, T5_PROMPT, ExchangeabilityTest
from ..watermark.exchange.frame import Payload
from ..watermark.exchange.scheme import ExchangeScheme
from .base import ParaphraserPipeline, saved_settings

SCHEMES = ("exchange",)
MAX_CHARACTERS = 20_000_000


class _ExchangePipeline(ParaphraserPipeline):
    default_batch_size = 16  # words tested in one pass
    _payload_fields: tuple[str, ...] = ()

    def __init__(self, model: PreTrainedModel, scheme: str | None = None, **kwargs: Any):
        require_seq2seq(model)
        saved = saved_settings(model)
        _check_scheme(scheme or saved.get("scheme", "exchange"))
        if saved.get("scheme_format", FORMAT) != FORMAT:
            raise ValueError(
                f"{model.name_or_path} was saved for exchange format {saved['scheme_format']}: upgrade paralsw."
            )
        super().__init__(_in_float32(model), **kwargs)
        if self.model.device.type == "mps":  # it has no float64, which close calls need
            self.device = self.model.to("cpu").device
        self.prompt = saved.get("prompt", T5_PROMPT if "t5" in model.config.model_type else "")
        context = Checkpoints(self.checkpoint, self.prompt).load(AutoModelForMaskedLM, *CONTEXT_MODEL)
        self.test = ExchangeabilityTest(self.checkpoint, self.prompt, context)

    def _sanitize_parameters(self, scheme: str = "exchange", **options: Any) -> tuple[dict[str, Any], ...]:
        _check_scheme(scheme)
        return self._split_options(options, ["protect", *self._payload_fields], ["progress"], [])

    def preprocess(self, item: Any, **options: Any) -> dict[str, Any]:
        fields = self._fields(item, options, ["protect", *self._payload_fields])
        if len(fields["text"]) > MAX_CHARACTERS:
            raise ValueError(f"The text has {len(fields['text']):,} characters; the limit is {MAX_CHARACTERS:,}.")
        protect = fields.get("protect") or []
        phrases = [protect] if isinstance(protect, str) else list(protect)
        if not all(isinstance(phrase, str) for phrase in phrases):
            raise TypeError("The exchange scheme protects words and phrases, not spans: edits would shift those.")
        return {**fields, "protect": phrases}

    def _forward(
        self, requests: list[dict[str, Any]], batch_size: int, progress: bool = False
    ) -> list[dict[str, Any]]:
        return [self._run(ExchangeScheme(self.test, r["protect"], batch_size, progress), r) for r in requests]

    def _run(self, scheme: ExchangeScheme, request: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError

    def postprocess(self, output: dict[str, Any]) -> dict[str, Any]:
        return output

    def _save_settings(self, folder: Path) -> dict[str, Any]:
        return {"prompt": self.prompt, "scheme": "exchange", "scheme_format": FORMAT}


class TextWatermarkingPipeline(_ExchangePipeline):
    """Hides a message or an id in a text. Gives the marked `text` and the `edits`, with offsets into the input.

    A model or `protect` list of the caller's own must be named again to extract.

    Example:
        >>> mark = pipeline("text-watermarking", scheme="exchange")
        >>> marked = mark(text, message="Jo")["text"]
    """

    _payload_fields = ("message", "id")

    def _run(self, scheme: ExchangeScheme, request: dict[str, Any]) -> dict[str, Any]:
        return scheme.embed(request["text"], Payload(request.get("message"), request.get("id")))

    def capacity(
        self,
        text: str | Mapping[str, Any],
        protect: str | Iterable[str] | None = None,
        batch_size: int | None = None,
        progress: bool = False,
    ) -> dict[str, Any]:
        """What fits, exactly: `words`, `bits`, `bits_per_word` and the longest message in `message_bytes`."""
        request = self.preprocess(text, protect=protect or self._preprocess_params.get("protect"))
        scheme = ExchangeScheme(self.test, request["protect"], self._batch_size_for(batch_size), progress)
        return scheme.capacity(request["text"])


class WatermarkExtractionPipeline(_ExchangePipeline):
    """Reads a mark: `detected`, its `message` or `id` (else None), and the `bits` that were read.

    Example:
        >>> pipeline("watermark-extraction")(marked)["message"]
    """

    def _run(self, scheme: ExchangeScheme, request: dict[str, Any]) -> dict[str, Any]:
        return scheme.extract(request["text"])


def _check_scheme(scheme: str) -> None:
    if scheme not in SCHEMES:
        raise ValueError(f"Unknown scheme {scheme!r}; use one of {', '.join(SCHEMES)}.")


def _in_float32(model: PreTrainedModel) -> PreTrainedModel:
    """The scheme's precision. Rounded weights cannot be widened again, so they are read anew."""
    if model.dtype == torch.float32:
        return model
    if not model.name_or_path:
        raise ValueError(f"The exchange scheme needs a float32 model, and this one is {model.dtype}.")
    return AutoParaphraser.from_pretrained(model.name_or_path, dtype=torch.float32, **hub_options(model))
