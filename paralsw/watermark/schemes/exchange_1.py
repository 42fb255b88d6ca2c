"""Format 1 of the exchange scheme: the paper's watermark. It has no key, and is read with a model."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from ..exchange import FORMAT, frame
from ..exchange.coder import ExchangeCoder
from ..payload import Payload
from .base import Evidence, ModelLoader, Request, Scheme


class Exchange1(Scheme):
    name, format = "exchange", FORMAT
    protects_spans, reads_with_model = False, True

    def check_payload(self, payload: Payload) -> None:
        frame.encode(payload)

    def capacity(self, request: Request, models: ModelLoader) -> dict[str, Any]:
        return _coder(request, models).capacity(request["text"])

    def embed(self, request: Request, payload: Payload, models: ModelLoader) -> dict[str, Any]:
        return _coder(request, models).embed(request["text"], payload)

    def read(self, request: Request, models: ModelLoader) -> dict[str, Any]:
        return _coder(request, models).extract(request["text"])

    def evidence(self, request: Request, found: Mapping[str, Any], models: ModelLoader) -> list[Evidence]:
        sites = islice(_coder(request, models).sites(request["text"]), len(found["bits"]))
        return [Evidence(site.place.start, site.end, note=f"bit {site.bit}") for site in sites]

    def describe_capacity(self, capacity: Mapping[str, Any]) -> str:
        return "{words:,} words hold {bits:,} bits: room for a {message_bytes}-byte message.".format(**capacity)

    def describe_marking(self, marked: Mapping[str, Any]) -> str:
        counts = f"{len(marked['bits'])} bits, {len(marked['edits'])} words changed"
        return f"{counts} among the first {marked['words_used']:,}."


def _coder(request: Request, models: ModelLoader) -> ExchangeCoder:
    protect = request.get("protect") or []
    phrases = [protect] if isinstance(protect, str) else list(protect)
    if not all(isinstance(phrase, str) for phrase in phrases):
        raise TypeError("The exchange scheme protects words and phrases, not spans: edits would shift those.")
    settings = {name: request[name] for name in ("batch_size", "progress") if name in request}
    return ExchangeCoder(models.test, phrases, **settings)
