"""Make the swaps that the key asks for and the gate allows, and check the result."""

import bisect
from dataclasses import replace
from typing import Any

import numpy as np

from ...text.edits import apply_edits
from ..key import Key
from ..payload import Payload
from . import DEFAULT_ALPHA, FORMAT
from .checks import Checks, encode
from .decoding import p_value_of
from .detection import detect
from .draft import Change, Draft, Judge
from .salting import Leeway

# For advice alone: about what the default strength needs in ordinary prose.
_WORDS_FOR_PRESENCE, _WORDS_PER_BLOCK = 2300, 900
# An excerpt's edges lose a site or two, so each stretch is made to pass by this factor, and a little shorter.
_EXCERPT_MARGIN, _EXCERPT_SHARE = 30, 0.97
_SALTING_ROUNDS = 3


def words_needed(size: int) -> int:
    return _WORDS_FOR_PRESENCE + _WORDS_PER_BLOCK * size


def embed(
    draft: Draft,
    key: Key,
    payload: Payload,
    judge: Judge,
    threshold: float,
    min_excerpt: int | None = None,
    alpha: float = DEFAULT_ALPHA,
    progress: bool = False,
) -> dict[str, Any]:
    value, size = encode(payload)
    checks = Checks.of(draft.sites, key)
    # Where even every swap that the rules allow would not do, no model need run.
    possible = [options[0] for options in map(draft.options, range(len(checks))) if options]
    if not Leeway.of(checks, possible, draft.table).fits(value, size, alpha):
        raise ValueError(_too_short(draft, size))
    changes = _changes(draft, checks, (value, size), judge, threshold, alpha, progress)
    leeway = Leeway.of(checks, changes, draft.table)
    if min_excerpt is not None and p_value_of(leeway.turned, value, size) <= alpha:
        changes = _enough_for_excerpts(draft, leeway, changes, (value, size), min_excerpt, alpha)
    edits = [edit for change in changes for edit in change.edits]
    marked = apply_edits(draft.text, edits)
    found = detect(marked, key, alpha)
    if not found.detected or Payload(found.message, found.id) != payload:
        raise ValueError(_too_short(draft, size))
    return {"text": marked, "edits": edits, "p_value": found.p_value, "scheme": "keyed", "format": FORMAT}


def _changes(
    draft: Draft,
    checks: Checks,
    payload: tuple[int, int],
    judge: Judge,
    threshold: float,
    alpha: float,
    progress: bool,
) -> list[Change]:
    """Only the sites that disagree with the key are judged, unless the text is so short that it wants a salt."""
    right = checks.agreement(*payload) > 0
    plain = draft.choose(np.flatnonzero(~right).tolist(), judge, threshold, progress=progress)
    if not Leeway.of(checks, plain, draft.table).wants_salt(*payload, alpha):
        return plain
    safe = plain + draft.choose(np.flatnonzero(right).tolist(), judge, threshold, together=False, progress=progress)
    for _ in range(_SALTING_ROUNDS):
        salt = Leeway.of(checks, safe, draft.table).best_salt(*payload, alpha)
        if not salt:
            break
        agreement = checks.agreement(*payload, salt)
        wanted = sorted(change.site for change in safe if agreement[change.site] < 0)
        changes = draft.choose(wanted, judge, threshold)
        if p_value_of(Leeway.of(checks, changes, draft.table).turned, *payload) <= alpha:
            return changes
        # Swaps that were safe alone have failed beside each other.
        failed = set(wanted) - {change.site for change in changes}
        safe = [change for change in safe if change.site not in failed]
    return plain


def _enough_for_excerpts(
    draft: Draft, leeway: Leeway, changes: list[Change], payload: tuple[int, int], words: int, alpha: float
) -> list[Change]:
    """Slide a window along the text, and add its most useful changes until it can be read."""
    length = int(words * _EXCERPT_SHARE)
    firsts, stops = [site.first for site in draft.sites], [site.stop for site in draft.sites]
    starts = [0, *(first for first in firsts if first + length <= len(draft.words))]
    current, made = replace(leeway.own, signs=leeway.own.signs.copy(), weights=leeway.own.weights.copy()), []
    waiting, arriving = [], iter(changes)
    upcoming = next(arriving, None)

    def worth(change: Change) -> float:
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
                raise ValueError(
                    f"The {words:,} words from word {start + 1:,} on are too short to hold the mark. Raise "
                    f"min_excerpt (it can take {2 * words_needed(payload[1]):,} or more), or use a higher strength."
                )
            made.append(waiting.pop())
            site = made[-1].site
            current.signs[site], current.weights[site] = leeway.turned.signs[site], leeway.turned.weights[site]
    return sorted(made, key=lambda change: change.site)


def _too_short(draft: Draft, size: int) -> str:
    words, needed = len(draft.words), words_needed(size)
    advice = "more text, a higher strength, a smaller payload or leave to edit quotations"
    if words < needed:
        return f"The text is too short: it has {words:,} words, and this mark needs about {needed:,} words of prose."
    return (
        f"The text is too short for this mark: its {words:,} words have too few that can change safely. "
        f"About {needed:,} words of English prose usually do; here it takes {advice}."
    )
