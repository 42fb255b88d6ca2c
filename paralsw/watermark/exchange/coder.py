"""Embedding and extraction (Algorithms 1 and 2): of two exchangeable words, the alphabetically first means 0."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, takewhile
from typing import TYPE_CHECKING, Any

from ...batching import batches
from ...errors import TooShortError
from ...progress import Progress, track
from ...text.edits import Edit, apply_edits
from ..payload import Payload, would_erase
from . import FORMAT, frame
from .words import Place, count_words, find_places

if TYPE_CHECKING:  # it imports torch
    from .exchangeability import ExchangeabilityTest

# Only for the advice in an error, where the text in hand is too short to give a rate of its own.
_TYPICAL_WORDS_PER_BIT = 35
_SITES_FOR_A_RATE = 10


@dataclass(frozen=True)
class ExchangeSite:
    """A word that carries one bit, since it can be exchanged with one other."""

    place: Place
    words: Sequence[str]  # for 0 and for 1

    @property
    def end(self) -> int:
        return self.place.start + len(self.place.word)

    @property
    def bit(self) -> str:
        return str(self.words.index(self.place.word))


@dataclass
class ExchangeCoder:
    """Writes a payload's bits into the first sites of a text, and reads them back."""

    test: "ExchangeabilityTest"
    protect: Sequence[str] = ()
    batch_size: int = 16
    progress: Progress = False

    def sites(self, text: str, step: str | None = None) -> Iterator[ExchangeSite]:
        """The text's sites in order, found as they are asked for. Progress is reported under the name `step`."""
        places = find_places(text, self.protect)
        if step and self.progress:
            places = track(list(places), step, self.progress)
        for batch in batches(places, self.batch_size):
            for place, partner in zip(batch, self.test.partners(batch), strict=True):
                if partner is not None:
                    yield ExchangeSite(place, sorted([place.word, partner]))

    def capacity(self, text: str) -> dict[str, Any]:
        words, bits = count_words(text), sum(1 for _ in self.sites(text, "Counting"))
        return {
            "words": words,
            "bits": bits,
            "bits_per_word": bits / max(1, words),
            "message_bytes": frame.message_bytes_in(bits),
        }

    def embed(self, text: str, payload: Payload) -> dict[str, Any]:
        bits, found = frame.encode(payload), self.sites(text)
        sites = list(track(islice(found, len(bits)), "Embedding", self.progress, len(bits)))
        # Further sites are tested only while these spell out the start of a longer mark, which is rare by chance.
        earlier = frame.decode((site.bit for site in chain(sites, found)), text_only=True)
        if earlier not in (None, payload):
            raise ValueError(would_erase("another exchange mark"))
        if len(sites) < len(bits):
            raise _too_short(count_words(text), len(sites), len(bits))
        edits = self.write(text, sites, bits)
        return {
            "text": apply_edits(text, edits),
            "edits": edits,
            "bits": bits,
            "words_used": sites[-1].place.words_before + 1,
            "scheme": "exchange",
            "format": FORMAT,
        }

    def write(self, text: str, sites: Sequence[ExchangeSite], bits: str) -> list[Edit]:
        """The edits that put `bits` into the text's first sites.

        Exchangeability is symmetric, so the bits read back if every test sees what it saw, with the new word in place
        of the old. Checking that takes no model.
        """
        edits = [
            Edit(start=site.place.start, end=site.end, old=site.place.word, new=new)
            for site, bit in zip(sites, bits, strict=True)
            if (new := site.words[int(bit)]) != site.place.word
        ]
        written = {edit["start"]: edit["new"] for edit in edits}

        def tests(of: str) -> Iterator[Place]:
            last = sites[-1].place.words_before if sites else -1
            return takewhile(lambda place: place.words_before <= last, find_places(of, self.protect))

        expected = [replace(place, start=0, word=written.get(place.start, place.word)) for place in tests(text)]
        if [replace(place, start=0) for place in tests(apply_edits(text, edits))] != expected:
            raise RuntimeError("The marked text did not read back as the payload, so it was not kept.")
        return edits

    def extract(self, text: str) -> dict[str, Any]:
        read: list[str] = []

        def bits() -> Iterator[str]:
            for site in self.sites(text, "Reading"):
                read.append(site.bit)
                yield site.bit

        payload = frame.decode(bits())
        found = payload or Payload()
        return {"detected": payload is not None, "message": found.message, "id": found.id, "bits": "".join(read)}


def _too_short(words: int, bits_held: int, bits_needed: int) -> TooShortError:
    words_per_bit = words / bits_held if bits_held >= _SITES_FOR_A_RATE else _TYPICAL_WORDS_PER_BIT
    words_needed = int(round(bits_needed * words_per_bit, -2))
    message = (
        f"The text is too short: its {words:,} words hold {bits_held} bits, room for a "
        f"{frame.message_bytes_in(bits_held)}-byte message. This mark needs {bits_needed} bits, "
        f"or about {words_needed:,} words of prose."
    )
    return TooShortError(message, words, words_needed)
