"""Read a keyed mark from the text and the key alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...text.checks import check_text
from ..key import Key, require_key
from ..payload import Payload
from ..significance import check_alpha
from . import DEFAULT_ALPHA, FORMAT
from .checks import decode, log_ratio
from .decoding import Finding
from .search import Search
from .sites import KeyedSite, find_sites
from .table import frozen_table

# What a 32-bit id takes, as a factor on the odds: its own values, and the search over payloads.
_LONG_ID_COST = 2**40


@dataclass(frozen=True)
class Detection:
    """A verdict. `p_value` is the chance of such evidence in a text that this key never marked.

    `id` and `message` are None unless the whole payload was verified. The evidence lies in `text[start:end]`.
    `too_short` means that no mark was found, but that one with a 32-bit id could well have been missed.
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
    format: int = FORMAT
    others: list["Detection"] = field(default_factory=list)


def detect(text: str, key: Key, alpha: float = DEFAULT_ALPHA) -> Detection:
    """Look for marks made with `key`, in the whole text and in its passages. `alpha` is the false-alarm rate.

    Example:
        >>> found = paralsw.detect(text, key=paralsw.Key.load("owner.key"))
        >>> found.detected, found.id
    """
    words, sites = find_sites(check_text(text), frozen_table())
    return detect_in_sites(sites, len(words), require_key(key), check_alpha(alpha), text)


def detect_in_sites(sites: Sequence[KeyedSite], words: int, key: Key, alpha: float, text: str = "") -> Detection:
    """The verdict on these sites. Of their `text` only the layout is looked at, for the messages of a thread."""
    search = Search.of(text, sites, key, alpha)
    distinct = search.checks.window(0, len(sites))

    def verdict(evidence: Finding, proof: Finding | None, among_others: bool) -> Detection:
        payload = (proof and decode(*proof.payload)) or Payload()
        first, stop = search.stretch(proof if proof and among_others else evidence, among_others)
        start, end = sites[first].start, sites[stop - 1].end
        return Detection(True, evidence.p_value, payload.id, payload.message, start, end, False, words, len(distinct))

    if not search.detected:
        too_short = expected_evidence(distinct.weights) < math.log(_LONG_ID_COST / alpha)
        return Detection(False, search.best.p_value, None, None, None, None, too_short, words, len(distinct))
    others = sorted((verdict(mark, mark, True) for mark in search.marks[1:]), key=lambda other: other.start or 0)
    return replace(verdict(search.best, search.proof, bool(others)), others=others)


def expected_evidence(weights: np.ndarray) -> float:
    """In nats, had these sites been marked."""
    ratios = log_ratio(np.stack([weights, -weights]))
    return float((np.exp(ratios) / 2 * ratios).sum((0, 1)).max())
