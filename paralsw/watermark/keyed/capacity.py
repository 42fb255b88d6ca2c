"""Say beforehand which payloads a text will hold, by marking its sites with many random keys."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...editing.review import Judge
from ...progress import Progress
from ..key import Key
from . import DEFAULT_ALPHA
from .checks import BLOCK_BITS, SIZES, ParityChecks, message_bytes_in, tagger
from .draft import Draft
from .salting import SwappableChecks

_MOST_JUDGED = 800
_TRIALS, _FAILURES_ALLOWED = 40, 2


def capacity(
    draft: Draft, judge: Judge, threshold: float, alpha: float = DEFAULT_ALPHA, progress: Progress = False
) -> dict[str, Any]:
    """What fits for 95% of keys. In a long text, an even sample of the sites stands for all of them."""
    distinct = list({site.context: number for number, site in reversed(list(enumerate(draft.sites)))}.values())
    sample = sorted(distinct)[:: max(1, -(-len(distinct) // _MOST_JUDGED))]
    changes = {change.site: change for change in draft.choose(sample, judge, threshold, False, progress)}
    rows = np.resize(np.array(sample, dtype=int), len(distinct))
    swappable = np.array([row in changes for row in rows], dtype=bool)
    forms = [draft.sites[row].form for row in rows]
    targets = [
        draft.table.forms[changes[row].swap.target] if row in changes else f
        for row, f in zip(rows, forms, strict=True)
    ]
    weights = [np.array([form.weights for form in side], np.int64).reshape(-1, 2) for side in (forms, targets)]
    largest = None
    for size in SIZES:
        if not _usually_fits(size, swappable, *weights, alpha=alpha):
            break
        largest = size
    return {
        "words": len(draft.words),
        "sites": len(distinct),
        "usable_sites": int(swappable.sum()),
        "presence": largest is not None,
        "id_bits": min(32, BLOCK_BITS * (largest or 0)),
        "message_bytes": message_bytes_in(largest or 0),
    }


def _usually_fits(size: int, swappable: np.ndarray, own: np.ndarray, swapped: np.ndarray, *, alpha: float) -> bool:
    random, count, failures = np.random.default_rng(size), len(swappable), 0
    tag_of = tagger(Key(random.bytes(32)))
    for _ in range(_TRIALS):
        masks, slots = random.integers(2**64, size=(2, count), dtype=np.uint64)
        checks = ParityChecks(tag_of, masks, slots, random.choice([-1, 1], count), own, np.full(count, -1))
        turned = replace(checks, signs=np.where(swappable, -1, 1) * checks.signs, weights=swapped)
        failures += not SwappableChecks(checks, turned).fits(0, size, alpha)
        if failures > _FAILURES_ALLOWED:
            return False
    return True
