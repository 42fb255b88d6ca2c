"""Embedding and extraction (Algorithms 1 and 2): of two exchangeable words, the alphabetically first means 0."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, islice, takewhile
from typing import Any

from tqdm.auto import tqdm

from ...batching import batches
from ...text.edits import Edit, apply_edits
from ..payload import Payload, would_erase
from . import FORMAT, frame
from .exchangeability import ExchangeabilityTest
from .words import Place, count_words, find_places

# Only for the advice in an error, where the text in hand is too short to give a rate of its own.
_TYPICAL_WORDS_PER_BIT = 35
_SITES_FOR_A_RATE = 10


@dataclass(frozen=True)
class Site:
    place: Place
    words: Sequence[str]  # for 0 and for 1

    @property
    def bit(self) -> str:
        return str(self.words.index(self.place.word))


@dataclass
class ExchangeScheme:
    test: ExchangeabilityTest
    protect: Sequence[str] = ()
    batch_size: int = 16
    progress: bool = False

    def sites(self, text: str, label: str = "", needed: int | None = None) -> Generator[Site, None, None]:
        """The text's sites in order, found as they are asked for. Progress counts bits if `needed` is known."""
        total, unit = (count_words(text), "word") if needed is None else (needed, "bit")
        with tqdm(total=total, desc=label, unit=unit, leave=False, disable=not self.progress) as bar:
            for places in batches(find_places(text, self.protect), self.batch_size):
                for place, partner in zip(places, self.test.partners(places), strict=True):
                    bar.update(place.words_before - bar.n if needed is None else partner is not None)
                    if partner is not None:
                        yield Site(place, sorted([place.word, partner]))

    def capacity(self, text: str) -> dict[str, Any]:
        words, bits = count_words(text), sum(1 for _ in self.sites(text, "Counting"))
        return {
            "words": words,
            "bits": bits,
            "bits_per_word": bits / max(1, words),
            "message_bytes": frame.message_bytes_in(bits),
        }

    def embed(self, text: str, payload: Payload) -> dict[str, Any]:
        bits = frame.encode(payload)
        with closing(self.sites(text, "Embedding", len(bits))) as found:
            sites = list(islice(found, len(bits)))
            # Further sites are tested only while these spell out the start of a longer mark, which is rare by chance.
            earlier = frame.decode((site.bit for site in chain(sites, found)), text_only=True)
        if earlier not in (None, payload):
            raise ValueError(would_erase("another exchange mark"))
        if len(sites) < len(bits):
            raise ValueError(_too_short(count_words(text), len(sites), len(bits)))
        edits = self.write(text, sites, bits)
        return {
            "text": apply_edits(text, edits),
            "edits": edits,
            "bits": bits,
            "words_used": sites[-1].place.words_before + 1,
            "scheme": "exchange",
            "format": FORMAT,
        }

    def write(self, text: str, sites: Sequence[Site], bits: str) -> list[Edit]:
        """The edits that put `bits` into the text's first sites.

        Exchangeability is symmetric, so the bits read back if every test sees what it saw, with the new word in place
        of the old. Checking that takes no model.
        """
        edits = [
            Edit(start=site.place.start, end=site.place.start + len(site.place.word), old=site.place.word, new=new)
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

        def bits_of(sites: Iterator[Site]) -> Iterator[str]:
            for site in sites:
                read.append(site.bit)
                yield site.bit

        with closing(self.sites(text, "Reading")) as sites:
            payload = frame.decode(bits_of(sites))
        found = payload or Payload()
        return {"detected": payload is not None, "message": found.message, "id": found.id, "bits": "".join(read)}


def _too_short(words: int, held: int, needed: int) -> str:
    words_per_bit = words / held if held >= _SITES_FOR_A_RATE else _TYPICAL_WORDS_PER_BIT
    return (
        f"The text is too short: its {words:,} words hold {held} bits, room for a "
        f"{frame.message_bytes_in(held)}-byte message. This mark needs {needed} bits, "
        f"or about {round(needed * words_per_bit, -2):,.0f} words of prose."
    )
