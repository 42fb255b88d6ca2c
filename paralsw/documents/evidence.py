"""Which words of a text speak for a keyed mark, for a report to highlight."""

import numpy as np

from ..batching import batches
from ..watermark.key import Key
from ..watermark.keyed.checks import SALTS, Checks, encode
from ..watermark.keyed.sites import find_sites
from ..watermark.keyed.table import frozen_table
from ..watermark.payload import Payload
from .report import Highlight

_SALTS_PER_BATCH = 64


def keyed_evidence(text: str, key: Key, payload: Payload, start: int, end: int) -> list[Highlight]:
    """Each site, as for or against the mark that was found in `text[start:end]`. A repeated context counts once."""
    _, sites = find_sites(text, frozen_table())
    checks = Checks.of(sites, key)
    within = [number for number, site in enumerate(sites) if start <= site.start < end]
    salt = _best_salt(checks.window(within[0], within[-1] + 1), *encode(payload))
    votes = zip(sites, checks.agreement(*encode(payload), salt), checks.earlier, strict=True)
    return [
        Highlight(site.start, site.end, "for" if vote > 0 else "against")
        for site, vote, earlier in votes
        if earlier < 0
    ]


def _best_salt(checks: Checks, value: int, size: int) -> int:
    weights = checks.weights.sum(axis=1)
    scores = [checks.agreements(value, size, salts) @ weights for salts in batches(range(SALTS), _SALTS_PER_BATCH)]
    return int(np.concatenate(scores).argmax())
