"""A verdict on a leak."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from ..watermark.key import Key
from .accusation import bits_needed, chances, p_values
from .alignment import Sighting
from .codes import Code
from .versions import Version, bits_of, most_changed, versions_to_test, without_the_original
from .words import Words

Verdict = Literal["named", "original", "too_short", "no_match"]
# A leak is the original if it has no more substitutes than misreading explains, and a copy would rarely have so few.
_MISREAD_SHARE, _ORIGINAL_CHANCE = 0.005, 1e-3


@dataclass(frozen=True)
class Reading:
    """The leak has this site's `wording` at `leak[start:end]`."""

    site: int
    wording: str
    start: int
    end: int


@dataclass(frozen=True)
class Match:
    """`p_value` is the chance that any innocent recipient does as well.

    `readings` are the part of the leak that names this recipient. Of those, `sites` have this recipient's wording.
    """

    recipient: str
    p_value: float
    sites: list[int]
    readings: list[Reading] = field(compare=False, repr=False)

    @property
    def agreeing(self) -> list[Reading]:
        sites = set(self.sites)
        return [reading for reading in self.readings if reading.site in sites]

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]


@dataclass(frozen=True)
class Trace:
    """`matches` are the recipients who are named, the surest first. `readings` are the sites found in the leak;
    a site has several only where it is part of several named copies.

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
        read = len({reading.site for reading in self.readings})
        found = f"The leak has {read:,} of the plan's {self.sites:,} sites"
        if self.matches:
            lines = [
                f"{match.recipient}: p = {match.p_value:.1g}; "
                f"{len(match.sites):,} of the {len(match.readings):,} sites agree."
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


def trace_of(
    leak: Words,
    sightings: Sequence[Sighting],
    key: Key,
    plan_id: str,
    sites: int,
    names: Sequence[str],
    alpha: float,
    warnings: list[str],
) -> Trace:
    needed, whole = bits_needed(len(names), alpha), most_changed(sightings)
    code = Code(key, plan_id, [sighting.site for sighting in whole])
    matches = _matches(leak, whole, versions_to_test(sightings, needed), code, names, alpha)
    verdict: Verdict = "named" if matches else "original" if _is_original(whole, code) else "no_match"
    if verdict == "no_match" and bits_of(rest := without_the_original(whole)) < needed:
        if len(rest) < len(whole):
            warnings = [*warnings, f"The leak has {len(whole) - len(rest):,} more sites only as in the original."]
        verdict, whole = "too_short", rest
    readings = list(dict.fromkeys(one for match in matches for one in match.readings)) or readings_of(leak, whole)
    read = {reading.site for reading in readings}
    return Trace(
        detected=bool(matches),
        matches=matches,
        verdict=verdict,
        recipients=len(names),
        sites=sites,
        bits=bits_of(sighting for sighting in whole if sighting.site.number in read),
        bits_needed=needed,
        readings=readings,
        warnings=warnings,
    )


def _matches(
    leak: Words, whole: Version, versions: list[Version], code: Code, names: Sequence[str], alpha: float
) -> list[Match]:
    """Each recipient whom some version names, by the version that suits them best. `code` is for `whole`."""
    column_of = {sighting.site.number: column for column, sighting in enumerate(whole)}
    choices = np.empty((len(names), len(whole)), np.uint8)
    for own, name in zip(choices, names, strict=True):
        own[:] = code.choices(name)
    matches = []
    for version in versions:
        numbers, readings = np.array([sighting.site.number for sighting in version]), readings_of(leak, version)
        columns = [column_of[sighting.site.number] for sighting in version]
        agree = choices[:, columns] == np.array([one.site.wordings.index(one.wording) for one in version], np.uint8)
        found = len(versions) * p_values(agree, code.sizes[columns], alpha / len(versions))
        for row in np.flatnonzero(found <= alpha).tolist():
            matches.append(Match(names[row], float(found[row]), numbers[agree[row]].tolist(), readings))
    best: dict[str, Match] = {}
    for match in sorted(matches, key=lambda one: (one.p_value, len(one.readings) - 2 * len(one.sites))):
        best.setdefault(match.recipient, match)
    return list(best.values())


def _is_original(whole: Version, code: Code) -> bool:
    changed = sum(sighting.is_changed for sighting in whole)
    return changed <= 1 + _MISREAD_SHARE * len(whole) and chances(code.sizes)[len(whole) - changed] <= _ORIGINAL_CHANCE


def readings_of(leak: Words, sightings: Sequence[Sighting]) -> list[Reading]:
    return [Reading(one.site.number, one.wording, *leak.span(one.first, one.stop)) for one in sightings]
