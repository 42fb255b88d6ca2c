"""A verdict on a leak."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from ..watermark.key import Key
from . import LEAD_ALPHA
from .accusation import bits_needed, chances, p_values
from .alignment import Alignment
from .codes import Code
from .versions import Sighting, Version, bits_of, most_changed, versions_to_test, without_the_original
from .words import Words

Verdict = Literal["named", "original", "other_document", "too_short", "no_match"]
# A leak is the original if it has no more substitutes than misreading explains, and a copy would rarely have so few.
_MISREAD_SHARE, _ORIGINAL_CHANCE = 0.005, 1e-3
# Two documents may share a stock phrase of fewer words than this. A leak that is shorter could be anything.
_STOCK_WORDS = 12
# A copy is contradicted by so many sites, and this share of those found. Fewer may be slips of a typist or a scanner.
_LEAST_CONTRADICTING, _CONTRADICTING_SHARE = 2, 0.1
_MOST_NAMES_LISTED = 8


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
    """What a leak shows about one plan's copies.

    Attributes:
        matches: The recipients who are named, the surest first.
        leads: Those with weaker evidence, at p <= 0.01. A lead is no proof, and changes neither `detected` nor
            `verdict`.
        contradicted: Those whose copy differs from the leak in so many places that it cannot be its only source.
        possible: The others, if they are neither named nor a lead.
        verdict: "named"; "original" for the unmarked document; "other_document"; "too_short" if the sites found hold
            fewer `bits` than the `bits_needed` to name anyone; or else "no_match".
        readings: The sites found in the leak. A site has several only where it is part of several named copies.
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
    leads: list[Match] = field(default_factory=list)
    contradicted: list[str] = field(default_factory=list)
    possible: list[str] = field(default_factory=list)

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def summary(self) -> list[str]:
        """The verdict in sentences."""
        leads = [
            f"A lead, not proof: {lead.recipient}. {len(lead.sites):,} of the {len(lead.readings):,} sites agree. "
            f"Chance points this strongly at some innocent recipient in at most 1 of {_odds(lead.p_value):,} cases."
            for lead in self.leads
        ]
        if self.verdict in ("original", "other_document"):
            return self._finding()
        return [*self._finding(), *leads, *self._contradictions()]

    def _finding(self) -> list[str]:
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
        if self.verdict == "other_document":
            return ["This is another document, or a summary or thorough rewrite: it shares no passage with this one."]
        if self.verdict == "too_short":
            sites = math.ceil(self.bits_needed * (read / self.bits if read else 1))
            need = f"naming one of {self.recipients:,} recipients takes about {sites:,}"
            return [f"Too short {'for proof' if self.leads else 'to tell'}. {found}; {need}."]
        causes = "It may be rewritten, merged from several copies, or the copy of someone who is not on record."
        return [f"None of the {self.recipients:,} recipients is named. {found}. {causes}"]

    def _contradictions(self) -> list[str]:
        if not self.contradicted:
            return []
        others = "other " * bool(self.matches or self.leads)
        if not self.possible:
            return [f"The leak contradicts every {others}recipient's copy: none of them can be its only source."]
        if len(self.possible) < len(self.contradicted):
            whose, rest = f"{len(self.contradicted):,} recipients", f" Not ruled out: {_listed(self.possible)}."
        else:
            whose, rest = _listed(self.contradicted), ""
        return [f"The leak contradicts the copy for {whose}: no such copy can be its only source.{rest}"]


def _odds(p_value: float) -> int:
    """One in so many, rounded down to two figures."""
    odds = str(int(1 / p_value))
    return int(odds[:2].ljust(len(odds), "0"))


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMES_LISTED
    return "; ".join(names[:_MOST_NAMES_LISTED]) + f"; and {more:,} more" * (more > 0)


def could_accuse(found: Alignment, recipients: int, alpha: float) -> bool:
    """Whether the leak has enough of a plan's sites to give a lead or a match. The key has no say in this."""
    return bits_of(most_changed(found.sightings)) >= bits_needed(recipients, max(alpha, LEAD_ALPHA))


def is_other_document(found: Alignment) -> bool:
    return found.shared_words < _STOCK_WORDS <= len(found.leak) - found.shared_words and not found.sightings


def trace_of(
    found: Alignment, key: Key, plan_id: str, names: Sequence[str], alpha: float, warnings: list[str], plans: int
) -> Trace:
    """The p-values allow for so many `plans` that are tested on this leak."""
    leak, whole, needed = found.leak, most_changed(found.sightings), bits_needed(len(names), alpha / plans)
    copies = _Copies(Code(key, plan_id, [sighting.site for sighting in whole]), whole, names)
    matches, rest = copies.accused(found, alpha, plans), without_the_original(whole)
    verdict: Verdict = "named" if matches else "original" if _is_original(whole, copies.code) else "no_match"
    named = {match.recipient for match in matches}
    leads = [] if verdict == "original" else copies.accused(found, LEAD_ALPHA, plans)
    leads = [lead for lead in leads if lead.recipient not in named]
    contradicted = copies.contradicted(whole if verdict == "original" else rest, found.sightings)
    accused = named | {lead.recipient for lead in leads}
    if verdict == "no_match" and bits_of(rest) < needed:
        if len(rest) < len(whole):
            warnings = [*warnings, f"The leak has {len(whole) - len(rest):,} more sites only as in the original."]
        verdict, whole = "other_document" if is_other_document(found) else "too_short", rest
    readings = list(dict.fromkeys(one for match in matches for one in match.readings)) or readings_of(leak, whole)
    read = {reading.site for reading in readings}
    return Trace(
        detected=bool(matches),
        matches=matches,
        verdict=verdict,
        recipients=len(names),
        sites=len(found.sites),
        bits=bits_of(sighting for sighting in whole if sighting.site.number in read),
        bits_needed=needed,
        readings=readings,
        warnings=warnings,
        leads=leads,
        contradicted=[
            name for name, is_out in zip(names, contradicted, strict=True) if is_out and name not in accused
        ],
        possible=[name for name, is_out in zip(names, contradicted, strict=True) if not (is_out or name in accused)],
    )


class _Copies:
    """Each recipient's wordings at the sites of `whole`, which `code` is for."""

    def __init__(self, code: Code, whole: Version, names: Sequence[str]):
        self.code, self._names = code, names
        self._column_of = {sighting.site.number: column for column, sighting in enumerate(whole)}
        self._choices = np.empty((len(names), len(whole)), np.uint8)
        for own, name in zip(self._choices, names if whole else [], strict=False):
            own[:] = code.choices(name)

    def accused(self, found: Alignment, alpha: float, plans: int) -> list[Match]:
        """Each recipient whom some version accuses at this rate, by the version that suits them best."""
        versions, matches = versions_to_test(found.versions, bits_needed(len(self._names), alpha / plans)), []
        for version in versions:
            numbers, tests = np.array([sighting.site.number for sighting in version]), len(versions) * plans
            columns, readings = [self._column_of[number] for number in numbers], readings_of(found.leak, version)
            agree = self._choices[:, columns] == np.array([one.wording_number for one in version], np.uint8)
            corrected = tests * p_values(agree, self.code.sizes[columns], alpha / tests)
            for row in np.flatnonzero(corrected <= alpha).tolist():
                matches.append(Match(self._names[row], float(corrected[row]), numbers[agree[row]].tolist(), readings))
        best: dict[str, Match] = {}
        for match in sorted(matches, key=lambda one: (one.p_value, len(one.readings) - 2 * len(one.sites))):
            best.setdefault(match.recipient, match)
        return list(best.values())

    def contradicted(self, version: Version, sightings: Sequence[Sighting]) -> list[bool]:
        """For each recipient, whether too many of the version's sites have their wording nowhere in the leak."""
        seen = defaultdict[int, int](int)  # a bit for each wording
        for sighting in sightings:
            seen[sighting.site.number] |= 1 << sighting.wording_number
        numbers = [sighting.site.number for sighting in version]
        choices = self._choices[:, [self._column_of[number] for number in numbers]]
        against = len(numbers) - (np.array([seen[number] for number in numbers], np.uint8) >> choices & 1).sum(1)
        return (against >= max(_LEAST_CONTRADICTING, _CONTRADICTING_SHARE * len(numbers))).tolist()


def _is_original(whole: Version, code: Code) -> bool:
    changed = sum(sighting.is_changed for sighting in whole)
    return changed <= 1 + _MISREAD_SHARE * len(whole) and chances(code.sizes)[len(whole) - changed] <= _ORIGINAL_CHANCE


def readings_of(leak: Words, sightings: Sequence[Sighting]) -> list[Reading]:
    return [Reading(one.site.number, one.wording, *leak.span(one.first, one.stop)) for one in sightings]
