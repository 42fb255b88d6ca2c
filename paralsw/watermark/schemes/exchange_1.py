"""Format 1 of the exchange scheme, which is only read, and what the later format shares with it."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from itertools import islice
from typing import Any

from ...progress import Progress
from ..exchange.format_1.words import find_places
from ..exchange.frame import FRAME_1, Frame
from ..exchange.sites import Site
from ..payload import Payload
from .base import Evidence, Format, ModelLoader, Request


class ExchangeFormat(Format):
    """The paper's watermark. It has no key, and is read with a model."""

    name, reads_with_model = "exchange", True
    frame: Frame

    @abstractmethod
    def sites(self, request: Request, models: ModelLoader, progress: Progress = False) -> Iterator[Site]:
        """The text's sites in order. They cost model time, so they are found as they are asked for."""

    def extract(self, request: Request, models: ModelLoader) -> dict[str, Any]:
        """Look for a mark in this format alone."""
        read: list[str] = []

        def bits() -> Iterator[str]:
            for site in self.sites(request, models, request.get("progress", False)):
                read.append(site.bit)
                yield site.bit

        payload = self.frame.decode(bits())
        found = {"detected": payload is not None, **asdict(payload or Payload())}
        return {**found, "bits": "".join(read), "format": self.format}

    def evidence(self, request: Request, found: Mapping[str, Any], models: ModelLoader) -> list[Evidence]:
        sites = islice(self.sites(request, models), len(found["bits"]))
        return [Evidence(site.start, site.end, note=f"bit {site.bit}") for site in sites]


class Exchange1(ExchangeFormat):
    format, frame = 1, FRAME_1

    def sites(self, request: Request, models: ModelLoader, progress: Progress = False) -> Iterator[Site]:
        text, phrases = request["text"], protected_phrases(request)
        # A text that is too short for any mark loads no model.
        if any(islice(find_places(text, phrases), self.frame.fewest_bits - 1, None)):
            yield from models.exchange.test_1.sites(text, phrases, batch_size(request, models), progress)


def protected_phrases(request: Request) -> list[str]:
    protect = request.get("protect") or []
    phrases = [protect] if isinstance(protect, str) else list(protect)
    if not all(isinstance(phrase, str) for phrase in phrases):
        raise TypeError("The exchange scheme protects words and phrases, not spans: edits would shift those.")
    return phrases


def batch_size(request: Request, models: ModelLoader) -> int:
    return request.get("batch_size") or models.default_batch_size
