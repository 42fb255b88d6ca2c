"""Which words of a text speak for a keyed mark, for a report to highlight."""

from ..watermark.key import Key
from ..watermark.keyed.checks import Checks, encode
from ..watermark.keyed.sites import find_sites
from ..watermark.keyed.table import frozen_table
from ..watermark.payload import Payload
from .report import Highlight


def keyed_evidence(text: str, key: Key, payload: Payload) -> list[Highlight]:
    """Each site, as for or against a mark with this payload. A repeated context counts once."""
    _, sites = find_sites(text, frozen_table())
    checks = Checks.of(sites, key)
    votes = zip(sites, checks.agreement(*encode(payload)), checks.earlier, strict=True)
    return [
        Highlight(site.start, site.end, "for" if vote > 0 else "against")
        for site, vote, earlier in votes
        if earlier < 0
    ]
