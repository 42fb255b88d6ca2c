"""Read a keyed mark from the text and the key alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ...text.checks import check_text
from ..key import Key, require_key
from ..payload import Payload
from ..significance import check_alpha
from . import DEFAULT_ALPHA, FORMAT
from .checks import SIZES, Checks, decode, log_ratio
from .decoding import Finding, best_of, in_passages, in_whole_text
from .sites import Site, find_sites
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
    """Look for a mark made with `key`, in the whole text and in its passages. `alpha` is the false-alarm rate.

    Example:
        >>> found = paralsw.detect(text, key=paralsw.Key.load("owner.key"))
        >>> found.detected, found.id
    """
    words, sites = find_sites(check_text(text), frozen_table())
    return judge(sites, len(words), require_key(key), check_alpha(alpha))


def judge(sites: Sequence[Site], words: int, key: Key, alpha: float) -> Detection:
    checks = Checks.of(sites, key)
    findings: list[Finding] = []
    for search in [*(in_whole_text(checks, size) for size in SIZES), in_passages(checks)]:
        findings += search
        if payload := _verified(findings, alpha):
            break
    leaders = filter(None, (best_of(findings, payload_only) for payload_only in (True, False)))
    p_value, best = min(((finding.p_value, finding) for finding in leaders), key=lambda pair: pair[0])
    detected = p_value <= alpha
    first, last = _marked_stretch(checks, best) if detected else (0, 0)
    distinct = checks.window(0, len(checks))
    return Detection(
        detected=detected,
        p_value=p_value,
        id=payload.id if payload else None,
        message=payload.message if payload else None,
        start=sites[first].start if detected else None,
        end=sites[last].end if detected else None,
        too_short=not detected and expected_evidence(distinct.weights) < math.log(_LONG_ID_COST / alpha),
        words=words,
        sites=len(distinct),
    )


def _verified(findings: list[Finding], alpha: float) -> Payload | None:
    best = best_of(findings, payload_only=True)
    return decode(best.value, best.size) if best and best.p_value <= alpha else None


def expected_evidence(weights: np.ndarray) -> float:
    """In nats, had these sites been marked."""
    ratios = log_ratio(np.stack([weights, -weights]))
    return float((np.exp(ratios) / 2 * ratios).sum((0, 1)).max())


def _marked_stretch(checks: Checks, finding: Finding) -> tuple[int, int]:
    """The first and last site of the run that has the most evidence."""
    signed = checks.agreement(finding.value, finding.size, finding.salt) * checks.weights[:, finding.period]
    totals = np.append(0, log_ratio(signed).cumsum())
    stop = max(1, int((totals - np.minimum.accumulate(totals)).argmax()))
    return int(totals[:stop].argmin()), stop - 1
