"""Words that carry a bit (equation 6): of two exchangeable words, the alphabetically first means 0."""

from collections.abc import Iterable
from typing import NamedTuple

from ...text.edits import Edit


class Site(NamedTuple):
    start: int
    word: str
    partner: str

    @property
    def end(self) -> int:
        return self.start + len(self.word)

    @property
    def bit(self) -> str:
        return "0" if self.word < self.partner else "1"

    @property
    def edit(self) -> Edit:
        """The edit that turns the bit."""
        return Edit(start=self.start, end=self.end, old=self.word, new=self.partner)


def edits_for(sites: Iterable[Site], bits: Iterable[str]) -> list[Edit]:
    """The edits that put the bits into the first of the sites."""
    return [site.edit for bit, site in zip(bits, sites, strict=False) if site.bit != bit]
