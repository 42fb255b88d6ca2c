"""Say beforehand which payloads a text will hold. The exact coding holds most, so it decides."""

from random import Random
from typing import Any

from ...editing.review import Judge
from ...progress import Progress
from ..key import Key
from . import DEFAULT_ALPHA
from .checks import BLOCK_BITS, SIZES, message_bytes_in
from .draft import Draft
from .exact_embedding import ExactDraft

_MOST_JUDGED = 2000
_KEYS = 10
# Other keys may be less lucky, and judging the edits together takes some solutions away.
_MARGIN = 4


def capacity(
    draft: Draft, judge: Judge, threshold: float, alpha: float = DEFAULT_ALPHA, progress: Progress = False
) -> dict[str, Any]:
    """What fits for 95% of keys. The beginning of a long text stands for all of it."""
    judged = draft.changes[:_MOST_JUDGED]
    safe, chooser = draft.safe(judged, judge, threshold, progress), Random(0)
    drafts = [ExactDraft(draft.rules, safe, Key(chooser.randbytes(32))) for _ in range(_KEYS)]
    fitting = (size for size in SIZES[::-1] if all(exact.holds(size, alpha / _MARGIN) for exact in drafts))
    largest = next(fitting, None)
    places, usable = (len({change.span[0] for change in changes}) for changes in (draft.changes, safe))
    return {
        "words": len(draft.words.normal),
        "sites": places,
        "usable_sites": usable * len(draft.changes) // max(1, len(judged)),
        "presence": largest is not None,
        "id_bits": min(32, BLOCK_BITS * (largest or 0)),
        "message_bytes": message_bytes_in(largest or 0),
    }
