"""Choose the changes that turn sites to the side that the key asks for."""

import bisect
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...editing.review import Judge
from ...progress import Progress
from .checks import ParityChecks
from .decoding import p_value_of
from .draft import Draft, SiteChange
from .salting import SwappableChecks

# An excerpt's edges lose a site or two, so each stretch is made to pass by this factor, and a little shorter.
_EXCERPT_MARGIN, _EXCERPT_SHARE = 30, 0.97
_SALTING_ROUNDS = 3


class ExcerptTooShort(ValueError):
    """The text has room for the mark, but some of its excerpts do not."""


def could_fit(draft: Draft, checks: ParityChecks, payload: tuple[int, int], alpha: float) -> bool:
    """Whether every change that the rules allow would do. If not, no model need run."""

    def turning(numbers: Iterable[int]) -> SwappableChecks:
        return SwappableChecks.of(checks, [own[0] for own in map(draft.options, numbers) if own])

    # The sites that agree with the key matter only to a salt.
    wrong = np.flatnonzero(checks.agreement(*payload) < 0).tolist()
    return turning(wrong).p_value(*payload) <= alpha or turning(range(len(checks))).fits(*payload, alpha)


def voting_changes(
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
    if not SwappableChecks.of(checks, plain).wants_salt(*payload, alpha):
        return plain
    safe = plain + draft.choose(np.flatnonzero(right).tolist(), judge, threshold, together=False, progress=progress)
    for _ in range(_SALTING_ROUNDS):
        salt = SwappableChecks.of(checks, safe).best_salt(*payload, alpha)
        if not salt:
            break
        agreement = checks.agreement(*payload, salt)
        wanted = sorted(change.site for change in safe if agreement[change.site] < 0)
        changes = draft.choose(wanted, judge, threshold)
        if SwappableChecks.of(checks, changes).is_read(*payload, alpha):
            return changes
        # Swaps that were safe alone have failed beside each other.
        failed = set(wanted) - {change.site for change in changes}
        safe = [change for change in safe if change.site not in failed]
    return plain


def enough_for_excerpts(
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
    starts = [0, *(first for first in firsts if first + length <= len(draft.words.normal))]
    current, made = replace(swappable.own, signs=swappable.own.signs.copy(), weights=swappable.own.weights.copy()), []
    waiting, arriving = [], iter(changes)
    upcoming = next(arriving, None)

    def worth(change: SiteChange) -> float:
        weights = draft.sites[change.site].form.weights + change.form.weights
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
                raise ExcerptTooShort(
                    f"The {words:,} words from word {start + 1:,} on are too short to hold the mark. Raise "
                    "min_excerpt, or leave it out."
                )
            made.append(waiting.pop())
            site = made[-1].site
            current.signs[site], current.weights[site] = swappable.turned.signs[site], swappable.turned.weights[site]
    return sorted(made, key=lambda change: change.site)
