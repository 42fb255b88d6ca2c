"""Write a mark in the sturdiest coding that fits, read it back, and say what it withstands."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...editing import STRENGTHS
from ...editing.changes import Change
from ...editing.review import Judge, remembering
from ...errors import TooShortError
from ...progress import Progress
from ...text.edits import apply_edits
from ..key import Key
from ..payload import Payload, would_erase
from . import DEFAULT_ALPHA, OTHER_WORDS
from .advice import too_short, words_needed
from .checks import ParityChecks, encode
from .detection import EXACT, VOTING, detect_in
from .draft import Draft
from .exact_embedding import MOST_CHANGES, ExactDraft
from .formats import FORMAT_2
from .salting import SwappableChecks
from .sites import Words
from .trials import Trials, is_exact_without_punctuation
from .voting_embedding import ExcerptTooShort, could_fit, enough_for_excerpts, voting_changes

# An earlier mark is looked for at the call's alpha, within these bounds: a false alarm refuses an unmarked text.
_EARLIER_ALPHAS = (DEFAULT_ALPHA, 1e-3)
# Where there is room, an exact mark can be found among so many times more text, or files.
_SPARE_FACTOR = 500


def embed(
    draft: Draft,
    key: Key,
    payload: Payload,
    judge: Judge,
    threshold: float,
    min_excerpt: int | None = None,
    alpha: float = DEFAULT_ALPHA,
    progress: Progress = False,
) -> dict[str, Any]:
    earlier_alpha = float(np.clip(alpha, *_EARLIER_ALPHAS))
    earlier = detect_in(draft.words, key, earlier_alpha)
    marks = [own for own in (earlier, *earlier.others) if own.detected and Payload(own.message, own.id) != payload]
    if marks:
        draft = draft.sparing([(own.start or 0, own.end or 0) for own in marks])
    marker = Marker(key, remembering(judge), min_excerpt, alpha, progress)
    result = marker.mark(draft, payload, threshold)
    if marks:
        later = result and detect_in(Words(result["text"]), key, earlier_alpha)
        if not later or not earlier.payloads <= later.payloads:
            raise ValueError(would_erase("another mark of this key"))
    if result is None and min_excerpt and replace(marker, min_excerpt=None).fits(draft, payload, threshold):
        message = "The text is too short for its excerpts to hold this mark. It would fit without min_excerpt."
        raise TooShortError(message, len(draft.words.normal), words_needed(encode(payload)[1]), ("no min_excerpt",))
    if result is None:
        raise too_short(draft, payload, threshold, marker.fits)
    return {**result, "withstands": marker.withstands(result, payload)}


@dataclass(frozen=True)
class Marker:
    key: Key
    judge: Judge
    min_excerpt: int | None = None
    alpha: float = DEFAULT_ALPHA
    progress: Progress = False
    # Advice tries many payloads and strengths on one text.
    _unjudged: dict[Draft, ExactDraft] = field(default_factory=dict, repr=False)

    def mark(self, draft: Draft, payload: Payload, threshold: float) -> dict[str, Any] | None:
        """None if the text is too short."""
        return self._voting(draft, payload, threshold) or self._exact(draft, payload, threshold)

    def fits(self, draft: Draft, payload: Payload, threshold: float) -> bool:
        try:
            return self.mark(draft, payload, threshold) is not None
        except ExcerptTooShort:
            return False

    def withstands(self, result: dict[str, Any], payload: Payload) -> dict[str, Any]:
        least = {"other_words": OTHER_WORDS, "no_punctuation": True, "changed_share": 0.0, "excerpt_words": None}
        if result["coding"] == EXACT:
            is_read = is_exact_without_punctuation(result["text"], self.key, payload, self.alpha)
            return {**least, "no_punctuation": is_read}
        words = Words(result["text"])
        trials = Trials(words, self.key, encode(payload), self.alpha)
        excerpts = (own for own in (trials.excerpt_words(), self.min_excerpt) if own and own < len(words.normal))
        return {**least, "changed_share": trials.changed_share(), "excerpt_words": min(excerpts, default=None)}

    def _voting(self, draft: Draft, payload: Payload, threshold: float) -> dict[str, Any] | None:
        checks, number = ParityChecks.of(draft.sites, FORMAT_2, self.key), encode(payload)
        if not could_fit(draft, checks, number, self.alpha):
            return None
        changes = voting_changes(draft, checks, number, self.judge, threshold, self.alpha, self.progress)
        swappable = SwappableChecks.of(checks, changes)
        if not swappable.is_read(*number, self.alpha):
            return None
        if self.min_excerpt is not None:
            fewest = enough_for_excerpts(draft, swappable, changes, number, self.min_excerpt, self.alpha)
            if result := self._result(draft, fewest, payload, VOTING):
                return result
        return self._result(draft, changes, payload, VOTING)

    def _exact(self, draft: Draft, payload: Payload, threshold: float) -> dict[str, Any] | None:
        if self.min_excerpt is not None and self.min_excerpt < len(draft.words.normal):
            return None
        value, size = encode(payload)
        if draft not in self._unjudged:
            self._unjudged[draft] = ExactDraft(draft.rules, draft.changes, self.key)
        if not self._unjudged[draft].passages(size, self.alpha):
            return None
        safe = draft.safe(draft.changes[: 3 * MOST_CHANGES], self.judge, threshold, self.progress)
        safest = max(threshold, STRENGTHS["light"])
        for least, spare in dict.fromkeys([(safest, _SPARE_FACTOR), (threshold, _SPARE_FACTOR), (threshold, 1)]):
            exact = ExactDraft(draft.rules, [change for change in safe if change.safety >= least], self.key)
            changes = exact.choose(value, size, self.alpha / spare, self.judge, least)
            if changes is not None and (result := self._result(draft, changes, payload, EXACT)):
                return result
        return None

    def _result(self, draft: Draft, changes: Sequence[Change], payload: Payload, coding: str) -> dict[str, Any] | None:
        edits = sorted((edit for change in changes for edit in change.edits), key=lambda edit: edit["start"])
        marked = Words(apply_edits(draft.text, edits))
        if coding == VOTING:
            trials = Trials(marked, self.key, encode(payload), self.alpha)
            if not (trials.is_read_without_punctuation() and trials.is_read_among_others()):
                return None
        found = detect_in(marked, self.key, self.alpha)
        for own in (found, *found.others):
            if own.detected and Payload(own.message, own.id) == payload:
                written = {"scheme": "keyed", "format": FORMAT_2.number, "coding": coding}
                return {"text": marked.text, "edits": edits, "p_value": own.p_value, **written}
        return None
