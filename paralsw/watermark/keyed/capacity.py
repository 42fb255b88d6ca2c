"""Say beforehand which payloads a text will hold, by trying both codings with a few random keys."""

from functools import cache
from random import Random
from typing import Any

from ...editing.review import Judge
from ...progress import Progress
from ..key import Key
from . import DEFAULT_ALPHA
from .checks import BLOCK_BITS, SIZES, ParityChecks, message_bytes_in
from .draft import Draft
from .exact_embedding import ExactDraft
from .formats import FORMAT_2
from .salting import SwappableChecks

_MOST_JUDGED = 2000
_KEYS = 10
# Other keys may be less lucky, and judging the edits together takes some solutions away.
_MARGIN = 4
# A voting mark has to be read among other text too.
_VOTING_MARGIN = 1e6


def capacity(
    draft: Draft, judge: Judge, threshold: float, alpha: float = DEFAULT_ALPHA, progress: Progress = False
) -> dict[str, Any]:
    """What fits for 95% of keys. The beginning of a long text stands for all of it."""
    judged = draft.changes[:_MOST_JUDGED]
    safe, chooser = draft.safe(judged, judge, threshold, progress), Random(0)
    keys, edits = [Key(chooser.randbytes(32)) for _ in range(_KEYS)], {change.span for change in safe}
    turning = [own[-1] for own in draft.turning([own for own in draft.changes if own.span in edits]).values()]
    exact = cache(lambda key: ExactDraft(draft.rules, safe, key))
    voting = cache(lambda key: SwappableChecks.of(ParityChecks.of(draft.sites, FORMAT_2, key), turning))

    def fits(size: int, key: Key) -> bool:
        return exact(key).holds(size, alpha / _MARGIN) or voting(key).fits(0, size, alpha / _VOTING_MARGIN)

    largest = next((size for size in SIZES[::-1] if all(fits(size, key) for key in keys)), None)
    places, usable = (len({change.span[0] for change in changes}) for changes in (draft.changes, safe))
    return {
        "words": len(draft.words.normal),
        "sites": places,
        "usable_sites": usable * len(draft.changes) // max(1, len(judged)),
        "presence": largest is not None,
        "id_bits": min(32, BLOCK_BITS * (largest or 0)),
        "message_bytes": message_bytes_in(largest or 0),
    }
