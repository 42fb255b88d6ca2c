"""What a plan withstands."""

import bisect
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from . import LEAD_ALPHA
from .accusation import bits_needed
from .coverage import excerpt_bits
from .sites import PlanSite

# Naming one of those who merged this many copies takes so many times the bits that one copy does.
MERGING_COST = {1: 1.0, 2: 200 / 30, 3: 400 / 30}
_MOST_EXCERPTS = 0.95
# Shares of words changed at random. Alignment is not measured beyond the last.
_DAMAGE = (0.05, 0.1, 0.15, 0.2, 0.25, 0.3)
_DAMAGE_RISK = 0.01
# A site is lost with its own word, and now and then with its neighbours or another word of its phrase.
_WORDS_AT_RISK = 1.3


@dataclass(frozen=True)
class Limits:
    """For naming one of `copies` recipients at `alpha`. Lengths are in words, and None if no length will do.

    `any_excerpt` and `most_excerpts` (95% of them) are for undamaged excerpts, and 95% of those of `lead_excerpt`
    words give at least a lead. A whole leak is still traced in 99% of cases with the share `damage` of its words
    changed at random, and in 95% when it is `merged` from so many copies. `edited` is the share of words that a copy
    changes on average. The `doubtful` sites include those that are `reworded`.
    """

    words: int
    sites: int
    doubtful: int
    bits: float
    bits_needed: float
    copies: int
    alpha: float
    edited: float
    any_excerpt: int | None
    most_excerpts: int | None
    damage: float
    merged: int
    lead_excerpt: int | None
    reworded: int
    spares: int

    def summary(self) -> list[str]:
        size = f"{self.sites:,} sites in {self.words:,} words"
        aim = f"one of {self.copies:,} recipients at p <= {self.alpha:g}"
        if self.any_excerpt is None:
            needed = math.ceil(self.bits_needed * (self.sites / self.bits if self.sites else 1))
            return [f"{size} are too few to name {aim}, which takes about {needed:,}."]
        damage = f"also with {self.damage:.0%} of its words changed" if self.damage else "if it is left as it is"
        merged = f"up to {self.merged} copies merged into one" if self.merged > 1 else "not copies that were merged"
        counts = {"less sure": self.doubtful - self.reworded, "reworded": self.reworded}
        flagged = " and ".join(f'{count:,} as "{flag}"' for flag, count in counts.items() if count)
        return [
            f"{size}. A copy changes about {self.edited:.1%} of the words. The plan names {aim} from:",
            f"- a whole leak, {damage};",
            f"- any excerpt of {self.any_excerpt:,} words, and 95% of those of {self.most_excerpts:,};",
            f"- {merged}.",
            f"95% of excerpts of {self.lead_excerpt:,} words give at least a lead, which is not proof.",
            *(
                [f"Sites that were taken for want of safer ones are flagged, {flagged}: read those with care."]
                if flagged
                else []
            ),
        ]


def limits_of(sites: Sequence[PlanSite], words: int, copies: int, alpha: float, spares: int = 0) -> Limits:
    bits, needed = np.array([site.bits for site in sites]), bits_needed(copies, alpha)
    placed = [(site.cores, site.bits) for site in sites]

    def shortest(share: float, needed: float = needed) -> int | None:
        def enough(length: int) -> bool:
            return bool((excerpt_bits(words, length, placed) >= needed).mean() >= share)

        return bisect.bisect_left(range(words), True, lo=1, key=enough) if bits.sum() >= needed else None

    edited = sum((stop - first) * (1 - 1 / len(site.wordings)) for site in sites for first, stop in site.cores)
    survived = (share for share in _DAMAGE if _risk(bits, needed, (1 - share) ** _WORDS_AT_RISK) <= _DAMAGE_RISK)
    return Limits(
        words=words,
        sites=len(sites),
        doubtful=sum(bool(site.flag) for site in sites),
        bits=float(bits.sum()),
        bits_needed=needed,
        copies=copies,
        alpha=alpha,
        edited=edited / max(1, words),
        any_excerpt=shortest(1),
        most_excerpts=shortest(_MOST_EXCERPTS),
        damage=max(survived, default=0.0),
        merged=max((count for count, cost in MERGING_COST.items() if bits.sum() >= cost * needed), default=0),
        lead_excerpt=shortest(_MOST_EXCERPTS, bits_needed(copies, max(alpha, LEAD_ALPHA))),
        reworded=sum(site.reworded for site in sites),
        spares=spares,
    )


def _risk(bits: np.ndarray, needed: float, survival: float) -> float:
    """Chernoff's bound on the chance that the sites which survive hold less than is `needed`."""
    rates = np.geomspace(0.01, 4, 40)
    logs = rates * needed + np.log(1 - survival + survival * np.exp(-np.outer(rates, bits))).sum(1)
    return math.exp(min(0.0, logs.min()))
