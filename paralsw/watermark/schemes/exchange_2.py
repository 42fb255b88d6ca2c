"""Format 2 of the exchange scheme: Para-NLW, with the shipped paraphraser and no table of substitutes."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from ...errors import TooShortError
from ...progress import Progress, track
from ...text.edits import apply_edits
from ..exchange.chunks import count_words
from ..exchange.format_2.places import Place, find_sentences
from ..exchange.frame import FRAME_2
from ..exchange.sites import Site, edits_for
from ..payload import Payload, would_erase
from .base import ModelLoader, Request, Scheme
from .exchange_1 import Exchange1, ExchangeFormat, batch_size, protected_phrases

# Only for the advice in an error, where the text in hand is too short to give a rate of its own.
_TYPICAL_WORDS_PER_BIT, _SITES_FOR_A_RATE = 9, 10


class Exchange2(ExchangeFormat, Scheme):
    format, frame = 2, FRAME_2
    protects_spans = False

    def sites(
        self, request: Request, models: ModelLoader, progress: Progress = False, step: str = "Reading"
    ) -> Iterator[Site]:
        text, phrases = request["text"], protected_phrases(request)
        return models.exchange.test_2.sites(text, phrases, batch_size(request, models), progress, step)

    def check_payload(self, payload: Payload) -> None:
        self.frame.encode(payload)

    def capacity(self, request: Request, models: ModelLoader) -> dict[str, Any]:
        words = count_words(request["text"])
        bits = sum(1 for _ in self.sites(request, models, request["progress"], "Counting"))
        return {
            "words": words,
            "bits": bits,
            "bits_per_word": bits / max(1, words),
            "message_bytes": self.frame.message_bytes_in(bits),
        }

    def embed(self, request: Request, payload: Payload, models: ModelLoader) -> dict[str, Any]:
        text, bits, found = request["text"], self.frame.encode(payload), self.sites(request, models)
        sites = list(track(islice(found, len(bits)), "Embedding", request["progress"], len(bits)))
        # Further sites are tested only while these spell out the start of a longer mark, which is rare by chance.
        earlier = self.frame.decode((site.bit for site in chain(sites, found)), text_only=True)
        if earlier is None and len(sites) == len(bits):
            earlier = Exchange1.frame.decode((site.bit for site in Exchange1().sites(request, models)), text_only=True)
        if earlier not in (None, payload):
            raise ValueError(would_erase("another exchange mark"))
        if len(sites) < len(bits):
            raise self._too_short(count_words(text), len(sites), len(bits))
        edits = edits_for(sites, bits)
        marked = apply_edits(text, edits)
        if _tests(marked, request, {}) != _tests(text, request, {edit["start"]: edit["new"] for edit in edits}):
            raise RuntimeError("The marked text did not read back as the payload, so it was not kept.")
        used = count_words(text[: sites[-1].end])
        return {"text": marked, "edits": edits, "bits": bits, "words_used": used, "scheme": self.name, "format": 2}

    def read(self, request: Request, models: ModelLoader) -> dict[str, Any]:
        found = self.extract(request, models)
        if not found["detected"] and (earlier := Exchange1().extract(request, models))["detected"]:
            return earlier
        return found

    def describe_capacity(self, capacity: Mapping[str, Any]) -> str:
        return "{words:,} words hold {bits:,} bits: room for a {message_bytes}-byte message.".format(**capacity)

    def describe_marking(self, marked: Mapping[str, Any]) -> str:
        counts = f"{len(marked['bits'])} bits, {len(marked['edits'])} words changed"
        return f"{counts} among the first {marked['words_used']:,}."

    def _too_short(self, words: int, bits_held: int, bits_needed: int) -> TooShortError:
        words_per_bit = words / bits_held if bits_held >= _SITES_FOR_A_RATE else _TYPICAL_WORDS_PER_BIT
        words_needed = 50 * math.ceil(bits_needed * words_per_bit / 50)
        message = (
            f"The text is too short: its {words:,} words hold {bits_held} bits, room for a "
            f"{self.frame.message_bytes_in(bits_held)}-byte message. This mark needs {bits_needed} bits, "
            f"or about {words_needed:,} words of prose. Code, quotations and indented lines hold none."
        )
        return TooShortError(message, words, words_needed)


def _tests(text: str, request: Request, written: Mapping[int, str]) -> list[list[Place]]:
    """What is tested, with the `written` words in place.

    Exchangeability is symmetric, so the bits read back if that is the same after marking. Checking it takes no model.
    """
    return [
        [replace(place, start=0, word=written.get(place.start, place.word)) for place in sentence.places]
        for sentence in find_sentences(text, protected_phrases(request))
    ]
