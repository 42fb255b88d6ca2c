"""A verdict on a leak."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from .accusation import bits_needed, chances, p_values
from .alignment import Reading
from .codes import Code
from .sites import Site

Verdict = Literal["named", "original", "too_short", "no_match"]
# A leak is the original if this share of its sites is unchanged, and a copy would do as well only this rarely.
_ORIGINAL_SHARE, _ORIGINAL_CHANCE = 0.9, 1e-3


@dataclass(frozen=True)
class Match:
    """`p_value` is the chance that any innocent recipient does as well. `sites` have this recipient's wording."""

    recipient: str
    p_value: float
    sites: list[int]

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]


@dataclass(frozen=True)
class Trace:
    """`matches` are the recipients who are named, the surest first. `readings` are the sites found in the leak.

    `verdict` is "named"; "original" for the unmarked document; "too_short" if the sites found hold fewer `bits` than
    the `bits_needed` to name anyone; or else "no_match".
    """

    detected: bool
    matches: list[Match]
    verdict: Verdict
    recipients: int
    sites: int
    bits: float
    bits_needed: float
    readings: list[Reading]
    warnings: list[str]

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def summary(self) -> list[str]:
        """The verdict in sentences."""
        read = len(self.readings)
        found = f"The leak has {read:,} of the plan's {self.sites:,} sites"
        if self.matches:
            lines = [
                f"{match.recipient}: p = {match.p_value:.1g}; {len(match.sites):,} of the {read:,} sites agree."
                for match in self.matches
            ]
            merged = ["The leak draws on more than one copy."] if len(lines) > 1 else []
            return [f"{found}. Named, of {self.recipients:,} recipients:", *lines, *merged]
        if self.verdict == "original":
            return [f"This is the unmarked original, not a recipient's copy. {found}, with the original's wording."]
        if not read:
            return [f"Too short to tell, or another document. {found}."]
        if self.verdict == "too_short":
            need = f"naming one of {self.recipients:,} recipients takes {math.ceil(self.bits_needed)}"
            return [f"Too short to tell. {found}, which hold {math.floor(self.bits)} bits; {need}."]
        causes = "It may be rewritten, merged from several copies, or the copy of someone who is not on record."
        return [f"None of the {self.recipients:,} recipients is named. {found}. {causes}"]


def name_recipients(
    code: Code, read: Sequence[Site], readings: Sequence[Reading], names: Sequence[str], alpha: float
) -> tuple[list[Match], Verdict]:
    """`code` is for the sites that were `read`, which have one reading each."""
    seen = np.array([site.wordings.index(r.wording) for site, r in zip(read, readings, strict=True)], np.uint8)
    agree = np.empty((len(names), len(read)), bool)
    for row, name in zip(agree, names, strict=True):
        row[:] = code.choices(name) == seen
    found = p_values(agree, code.sizes, alpha)
    named = sorted(np.flatnonzero(found <= alpha).tolist(), key=lambda row: (found[row], -agree[row].sum()))
    numbers = np.array([site.number for site in read], np.int64)
    matches = [Match(names[row], float(found[row]), numbers[agree[row]].tolist()) for row in named]
    if matches:
        return matches, "named"
    unchanged = int((seen == 0).sum())
    if unchanged >= _ORIGINAL_SHARE * len(read) and chances(code.sizes)[unchanged] <= _ORIGINAL_CHANCE:
        return [], "original"
    return [], "too_short" if sum(site.bits for site in read) < bits_needed(len(names), alpha) else "no_match"
