"""Make the swaps that the key asks for and the gate allows, and check the result."""

import bisect
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...editing.review import Judge, remembering
from ...progress import Progress
from ...text.edits import apply_edits
from ..key import Key
from ..payload import Payload, would_erase
from . import DEFAULT_ALPHA, FORMAT
from .advice import too_short, words_needed
from .checks import ParityChecks, encode
from .decoding import p_value_of
from .draft import Draft, SiteChange
from .salting import SwappableChecks
from .search import Search
from .sites import find_sites

# An excerpt's edges lose a site or two, so each stretch is made to pass by this factor, and a little shorter.
_EXCERPT_MARGIN, _EXCERPT_SHARE = 30, 0.97
_SALTING_ROUNDS = 3
# An earlier mark is looked for at the call's alpha, within these bounds: a false alarm refuses an unmarked text.
_EARLIER_ALPHAS = (DEFAULT_ALPHA, 1e-3)


class _Refusal(ValueError):
    """The text has room for the mark, but something else stands in its way."""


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
    earlier = Search.of(draft.text, draft.sites, key, float(np.clip(alpha, *_EARLIER_ALPHAS)))
    marker = _Marker(earlier, key, remembering(judge), min_excerpt, alpha, progress)
    try:
        result = marker.mark(draft, payload, threshold)
    except _Refusal as refusal:
        raise ValueError(*refusal.args) from None
    if result is None:
        raise too_short(draft, payload, threshold, alpha, marker.fits)
    return result


@dataclass(frozen=True)
class _Marker:
    """Marks one text. `earlier` is the search of that text as it was given."""

    earlier: Search
    key: Key
    judge: Judge
    min_excerpt: int | None
    alpha: float
    progress: Progress

    def mark(self, draft: Draft, payload: Payload, threshold: float) -> dict[str, Any] | None:
        """None if the text is too short."""
        checks, alpha, number = self.earlier.checks, self.alpha, encode(payload)
        # Where even every swap that the rules allow would not do, or would cost an earlier mark, no model need run.
        possible = [options[0] for options in map(draft.options, range(len(checks))) if options]
        most = SwappableChecks.of(checks, possible, draft.table)
        if any(mark.payload != number for mark in self.earlier.marks):
            self._check_survivors(Search(most.marked(*number), self.earlier.versions, self.earlier.alpha), number)
        if not most.fits(*number, alpha):
            return self._result(draft, [], number) if self.earlier.detected and self.min_excerpt is None else None
        changes = _changes(draft, checks, number, self.judge, threshold, alpha, self.progress)
        swappable = SwappableChecks.of(checks, changes, draft.table)
        if self.min_excerpt is not None and p_value_of(swappable.turned, *number) <= alpha:
            changes = _enough_for_excerpts(draft, swappable, changes, number, self.min_excerpt, alpha)
        return self._result(draft, changes, number)

    def fits(self, draft: Draft, payload: Payload, threshold: float) -> bool:
        try:
            return self.mark(draft, payload, threshold) is not None
        except _Refusal:
            return False

    def _result(self, draft: Draft, changes: list[SiteChange], number: tuple[int, int]) -> dict[str, Any] | None:
        edits = [edit for change in changes for edit in change.edits]
        marked = apply_edits(draft.text, edits)
        found = Search.of(marked, find_sites(marked, draft.table)[1], self.key, self.alpha)
        if not found.proof:
            return None
        own = (
            found.best
            if found.proof.payload == number
            else next((m for m in found.marks if m.payload == number), None)
        )
        if own is None:
            return None
        if self.earlier.detected:
            self._check_survivors(Search(found.checks, found.versions, self.earlier.alpha), number)
        return {"text": marked, "edits": edits, "p_value": own.p_value, "scheme": "keyed", "format": FORMAT}

    def _check_survivors(self, later: Search, number: tuple[int, int]) -> None:
        surviving = {number, *(mark.payload for mark in later.marks)}
        if any(mark.payload not in surviving for mark in self.earlier.marks):
            raise _Refusal(would_erase("another mark of this key"))


def _changes(
    draft: Draft,
    checks: ParityChecks,
    payload: tuple[int, int],
    judge: Judge,
    threshold: float,
    alpha: float,
    progress: Progress,
) -> list[SiteChange]:
    """Only the sites that disagree with the key are judged, unless the text is so short that it wants a salt."""
    right = checks.agreement(*payload) > 0
    plain = draft.choose(np.flatnonzero(~right).tolist(), judge, threshold, progress=progress)
    if not SwappableChecks.of(checks, plain, draft.table).wants_salt(*payload, alpha):
        return plain
    safe = plain + draft.choose(np.flatnonzero(right).tolist(), judge, threshold, together=False, progress=progress)
    for _ in range(_SALTING_ROUNDS):
        salt = SwappableChecks.of(checks, safe, draft.table).best_salt(*payload, alpha)
        if not salt:
            break
        agreement = checks.agreement(*payload, salt)
        wanted = sorted(change.site for change in safe if agreement[change.site] < 0)
        changes = draft.choose(wanted, judge, threshold)
        if p_value_of(SwappableChecks.of(checks, changes, draft.table).turned, *payload) <= alpha:
            return changes
        # Swaps that were safe alone have failed beside each other.
        failed = set(wanted) - {change.site for change in changes}
        safe = [change for change in safe if change.site not in failed]
    return plain


def _enough_for_excerpts(
    draft: Draft,
    swappable: SwappableChecks,
    changes: list[SiteChange],
    payload: tuple[int, int],
    words: int,
    alpha: float,
) -> list[SiteChange]:
    """Slide a window along the text, and add its most useful changes until it can be read."""
    length = int(words * _EXCERPT_SHARE)
    firsts, stops = [site.first for site in draft.sites], [site.stop for site in draft.sites]
    starts = [0, *(first for first in firsts if first + length <= len(draft.words))]
    current, made = replace(swappable.own, signs=swappable.own.signs.copy(), weights=swappable.own.weights.copy()), []
    waiting, arriving = [], iter(changes)
    upcoming = next(arriving, None)

    def worth(change: SiteChange) -> float:
        weights = draft.sites[change.site].form.weights + draft.table.forms[change.swap.target].weights
        return sum(weights) / (1.05 - change.safety)

    for start in starts:
        first, stop = bisect.bisect_right(firsts, start), bisect.bisect_left(stops, start + length)
        while upcoming is not None and upcoming.site < stop:
            waiting.append(upcoming)
            upcoming = next(arriving, None)
        waiting = sorted((change for change in waiting if change.site >= first), key=worth)
        while (p_value := p_value_of(current.window(first, stop), *payload)) > alpha / _EXCERPT_MARGIN:
            if not waiting:
                if p_value <= alpha:
                    break
                raise _Refusal(
                    f"The {words:,} words from word {start + 1:,} on are too short to hold the mark. Raise "
                    f"min_excerpt (it can take {2 * words_needed(payload[1]):,} or more), or leave it out."
                )
            made.append(waiting.pop())
            site = made[-1].site
            current.signs[site], current.weights[site] = swappable.turned.signs[site], swappable.turned.weights[site]
    return sorted(made, key=lambda change: change.site)
