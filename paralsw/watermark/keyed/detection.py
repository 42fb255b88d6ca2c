"""Read a keyed mark from the text and the key alone, in every format and coding."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ...text.checks import check_text
from ..key import Key, require_key
from ..payload import Payload
from ..significance import check_alpha
from . import DEFAULT_ALPHA
from .checks import decode, log_ratio
from .decoding import Finding
from .exact import find_exact
from .formats import FORMAT_2, FORMATS
from .search import Search
from .sites import KeyedSite, Words

VOTING, EXACT = "voting", "exact"
# What a 32-bit id takes, as a factor on the odds: its own values, and the search over payloads.
_LONG_ID_COST = 2**40


@dataclass(frozen=True)
class Detection:
    """A verdict. `p_value` is the chance of such evidence in a text that this key never marked.

    `id` and `message` are None unless the whole payload was verified. The evidence lies in `text[start:end]`.
    `too_short` means that no mark was found, but that an edited one with a 32-bit id could well have been missed.
    `others` are the text's further marks by this key, each with a verified payload of its own and no `others`.
    """

    detected: bool
    p_value: float
    id: int | None
    message: str | None
    start: int | None
    end: int | None
    too_short: bool
    words: int
    sites: int
    format: int = FORMAT_2.number
    others: list["Detection"] = field(default_factory=list)
    coding: str | None = None

    @property
    def payloads(self) -> set[Payload]:
        return {Payload(own.message, own.id) for own in (self, *self.others) if own.detected}


def detect(text: str, key: Key, alpha: float = DEFAULT_ALPHA) -> Detection:
    """Look for marks made with `key`, in the whole text and in its passages. `alpha` is the false-alarm rate.

    Example:
        >>> found = paralsw.detect(text, key=paralsw.Key.load("owner.key"))
        >>> found.detected, found.id
    """
    return detect_in(Words(check_text(text)), require_key(key), check_alpha(alpha))


def detect_in(words: Words, key: Key, alpha: float) -> Detection:
    """Each search's p-values are already divided by its share of the false alarms, so the least of them holds."""
    searches = {own: Search.of(words, own, key, alpha) for own in FORMATS}
    exact, least = find_exact(words.text, key, alpha)
    distinct = searches[FORMAT_2].checks.window(0, len(searches[FORMAT_2].checks))
    blank = Detection(True, 1.0, None, None, None, None, False, len(words.normal), len(distinct))
    verified, unverified = list[Detection](), list[Detection]()
    for own, search in searches.items():
        voted = replace(blank, format=own.number, coding=VOTING, sites=search.checks.distinct)
        (verified if search.proof else unverified).extend(_voting_marks(search, words.sites(own), voted))
    for mark in exact:
        first, last = (words.spans[bisect_right(words.spans, (at, math.inf)) - 1] for at in (mark.start, mark.end - 1))
        found = replace(blank, p_value=mark.p_value, start=first[0], end=last[1], coding=EXACT)
        verified.append(replace(found, id=mark.payload.id, message=mark.payload.message))
    if not (marks := verified or unverified[:1]):
        too_short = expected_evidence(distinct.weights) < math.log(_LONG_ID_COST / alpha)
        p_value = min(least, *(search.best.p_value for search in searches.values()))
        return replace(blank, detected=False, p_value=p_value, too_short=too_short)
    by_payload: dict[tuple[int | None, str | None], Detection] = {}
    for found in marks:
        by_payload.setdefault((found.id, found.message), found)
    best, *others = by_payload.values()
    return replace(best, others=sorted(others, key=lambda other: other.start or 0))


def _voting_marks(search: Search, sites: list[KeyedSite], blank: Detection) -> Iterator[Detection]:
    def verdict(evidence: Finding, proof: Finding | None, among_others: bool) -> Detection:
        payload = (proof and decode(*proof.payload)) or Payload()
        first, stop = search.stretch(proof if proof and among_others else evidence, among_others)
        found = replace(blank, p_value=evidence.p_value, start=sites[first].start, end=sites[stop - 1].end)
        return replace(found, id=payload.id, message=payload.message)

    if search.detected:
        yield verdict(search.best, search.proof, len(search.marks) > 1)
        yield from (verdict(mark, mark, True) for mark in search.marks[1:])


def expected_evidence(weights: np.ndarray) -> float:
    """In nats, had these sites been marked."""
    ratios = log_ratio(np.stack([weights, -weights]))
    return float((np.exp(ratios) / 2 * ratios).sum((0, 1)).max())
