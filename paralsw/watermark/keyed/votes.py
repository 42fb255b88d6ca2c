"""Which sites agree with a known payload. This is for showing a mark: `detect` gives the verdict."""

from dataclasses import dataclass

from ..key import Key
from ..payload import Payload
from .checks import ParityChecks, encode
from .formats import KeyedFormat
from .sites import KeyedSite, Words


@dataclass(frozen=True)
class Mark:
    """A payload as one text writes it."""

    format: KeyedFormat
    payload: Payload
    salt: int

    @classmethod
    def found_in(cls, text: str, format: KeyedFormat, key: Key, payload: Payload) -> "Mark":
        """`text` has to bear `payload`: in any other, some salt agrees well by chance."""
        sites = Words(text).sites(format)
        checks = ParityChecks.of(sites, format, key).window(0, len(sites))
        return cls(format, payload, int(checks.salt_scores(*encode(payload), checks.weights.sum(1)).argmax()))

    def votes(self, text: str, key: Key) -> list[tuple[KeyedSite, bool]]:
        """Each site of `text`, and whether it agrees. A repeated context counts once."""
        sites = Words(text).sites(self.format)
        checks = ParityChecks.of(sites, self.format, key)
        votes = zip(sites, checks.agreement(*encode(self.payload), self.salt), checks.earlier, strict=True)
        return [(site, bool(vote > 0)) for site, vote, earlier in votes if earlier < 0]
