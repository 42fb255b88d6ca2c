"""Choose, of the many ways to write a payload, one that the words which cannot change already agree with.

That saves up to half of the text. The gain belongs to the text as a whole, while every excerpt pays for the
search over salts, so a text with evidence to spare gets no salt.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from .checks import SALTS, ParityChecks, log_ratio
from .decoding import could_hold, p_value_of
from .draft import SiteChange

_EVIDENCE_TO_SPARE = 1e10
_SALTS_READ = 16
# Among more sites than this, no salt stands out.
_MOST_SITES = 4000


@dataclass(frozen=True)
class SwappableChecks:
    """A text's sites as they stand, and as they would with every safe swap made."""

    own: ParityChecks
    turned: ParityChecks

    @classmethod
    def of(cls, checks: ParityChecks, changes: Iterable[SiteChange]) -> "SwappableChecks":
        turned = replace(checks, signs=checks.signs.copy(), weights=checks.weights.copy())
        for change in changes:
            turned.signs[change.site] *= -1
            turned.weights[change.site] = change.form.weights
        return cls(checks, turned)

    def marked(self, value: int, size: int, salt: int = 0) -> ParityChecks:
        right = self.own.agreement(value, size, salt) > 0
        signs = np.where(right, self.own.signs, self.turned.signs)
        return replace(self.own, signs=signs, weights=np.where(right[:, None], self.own.weights, self.turned.weights))

    def p_value(self, value: int, size: int, salt: int = 0) -> float:
        return p_value_of(self.marked(value, size, salt), value, size)

    def is_read(self, value: int, size: int, alpha: float) -> bool:
        """Whether the payload is verified once every swap is made."""
        return p_value_of(self.turned, value, size) <= alpha

    def wants_salt(self, value: int, size: int, alpha: float) -> bool:
        return self.own.distinct <= _MOST_SITES and self.p_value(value, size) > alpha / _EVIDENCE_TO_SPARE

    def best_salt(self, value: int, size: int, alpha: float) -> int:
        if not self.wants_salt(value, size, alpha):
            return 0
        own, turned = (checks.window(0, len(checks)) for checks in (self.own, self.turned))
        swappable = np.where(own.signs == turned.signs, -1, 1)[:, None]
        gains = log_ratio(own.weights) - log_ratio(swappable * turned.weights)
        period = int(log_ratio(own.weights).sum(0).argmax())
        evidence = own.salt_scores(value, size, gains[:, period])
        # The salt with the most evidence over all sites stands damage best, but its tag has to pass too.
        least = min(alpha, self.p_value(value, size))
        # A detector looks for the further salts of presence in whole texts only, so they are the last resort.
        ranges = [evidence[:SALTS], *([evidence] if len(evidence) > SALTS else [])]
        leaders = (int(salt) for own in ranges for salt in _leaders(own))
        return next((salt for salt in leaders if self.p_value(value, size, salt) <= least), 0)

    def fits(self, value: int, size: int, alpha: float) -> bool:
        if not could_hold(self.own.distinct, size, alpha):
            return False
        plain = self.p_value(value, size) <= alpha
        return plain or self.p_value(value, size, self.best_salt(value, size, alpha)) <= alpha


def _leaders(evidence: np.ndarray) -> np.ndarray:
    best = np.argpartition(-evidence, _SALTS_READ)[:_SALTS_READ]
    return best[np.argsort(-evidence[best], kind="stable")]
