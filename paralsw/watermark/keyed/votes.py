"""Which sites agree with a known payload. This is for showing a mark: `detect` gives the verdict."""

from dataclasses import dataclass

import numpy as np

from ...batching import batches
from ..key import Key
from ..payload import Payload
from .checks import SALTS, Checks, encode
from .sites import Site, find_sites
from .table import frozen_table

_SALTS_AT_ONCE = 128


@dataclass(frozen=True)
class Mark:
    """A payload as one text writes it."""

    payload: Payload
    salt: int

    @classmethod
    def found_in(cls, text: str, key: Key, payload: Payload) -> "Mark":
        """`text` has to bear `payload`: in any other, some salt agrees well by chance."""
        _, sites = find_sites(text, frozen_table())
        checks = Checks.of(sites, key).window(0, len(sites))
        weights, encoded = checks.weights.sum(1), encode(payload)
        scores = [checks.agreements(*encoded, salts) @ weights for salts in batches(range(SALTS), _SALTS_AT_ONCE)]
        return cls(payload, int(np.concatenate(scores).argmax()))

    def votes(self, text: str, key: Key) -> list[tuple[Site, bool]]:
        """Each site of `text`, and whether it agrees. A repeated context counts once."""
        _, sites = find_sites(text, frozen_table())
        checks = Checks.of(sites, key)
        votes = zip(sites, checks.agreement(*encode(self.payload), self.salt), checks.earlier, strict=True)
        return [(site, bool(vote > 0)) for site, vote, earlier in votes if earlier < 0]
