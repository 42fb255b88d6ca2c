"""The swaps from which marks are made, and their gate. Neither needs the paraphraser. `training/keyed/` makes both."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from ..resources import DATA
from .changes import LONGEST_SOURCE, Change, listed_swaps, meets_condition
from .features import Features, context_features
from .gate import probability, read_weights, shipped_weights
from .readings import Question
from .review import Judge
from .rules import EditingRules
from .swaps import Swap, read_swaps
from .word_index import is_noticed, usual_pos

MARKING_SWAPS_FILE, MARKING_GATE_FILE = DATA / "marking-swaps.tsv.gz", DATA / "marking-gate.tsv.gz"
MARKING_EVIDENCE = ("screen", "read")
# A reading seldom raises the screen's odds of a change by more than this factor.
_GREATEST_GAIN = 2.5
_SHORT_LINE = 6
_LAST, _FIRST = r"([A-Za-z]+)\Z", r"\A ([A-Za-z]+)"


@cache
def marking_swaps() -> dict[str, list[Swap]]:
    return read_swaps(MARKING_SWAPS_FILE)


@cache
def _weights() -> dict[str, dict[str, float]]:
    return read_weights(MARKING_GATE_FILE, MARKING_EVIDENCE)


def allowed_changes(
    rules: EditingRules, swaps: Mapping[str, Sequence[Swap]], touching: range | None = None
) -> Iterator[list[Change]]:
    """Each edit that the swaps offer and the rules allow, as the changes that make it, from the shortest swap on.

    With `touching`, only the swaps whose source has one of the words with these numbers.
    """
    first, stop = (0, len(rules.words)) if touching is None else (touching.start, touching.stop)
    near = range(max(0, first - LONGEST_SOURCE + 1), min(len(rules.words), stop + LONGEST_SOURCE - 1))
    found: dict[tuple[tuple[int, int, str], ...], list[Change]] = {}
    for own, swap in listed_swaps(rules, swaps, near):
        if own.stop <= first or own.start >= stop or any(rules.gap_before(at) != " " for at in own[1:]):
            continue
        start, end = rules.starts[own[0]], rules.ends[own[-1]]
        if meets_condition(rules, swap) and (edits := rules.edits_for(start, end, swap.target)):
            made = tuple((edit["start"], edit["end"], edit["new"]) for edit in edits)
            found.setdefault(made, []).append(Change(swap, start, end, tuple(edits)))
    return (sorted(found[made], key=lambda change: len(change.swap.source)) for made in sorted(found))


def best_graded(changes: Sequence[Change]) -> Change:
    """Of the changes that make one edit, that whose swap says most for it."""
    return max(changes, key=lambda own: (own.swap.workplace_grade or own.swap.grade, len(own.swap.source)))


def _log_odds(chance: float) -> float:
    return math.log((chance + 1e-9) / (1 - chance + 1e-9))


def _kind(word: str) -> str:
    return word if not word or not is_noticed(word) else usual_pos(word) or "other"


def screen_features(question: Question) -> Features:
    """What the swap and its neighbours show. The editor's gate has learnt from other labels, so it has a say."""
    values, swap = context_features(question), question.swap
    (removed, added), framed = swap.difference, swap[:2] != swap.difference
    before, after = (
        _kind("".join(re.findall(*own)).lower()) for own in ((_LAST, question.left), (_FIRST, question.right))
    )
    return {
        **values,
        "editor": _log_odds(probability(values, shipped_weights()["table"])),
        f"framed_{swap.workplace_grade}": framed,
        f"{removed}>{added} framed": framed,
        f"{swap.source}>{swap.target} in full": framed,
        f"{before} _ {removed}": 1,
        f"{removed} _ {after}": 1,
        f"{usual_pos(removed)} _ {after}": 1,
        "capital": question.old[:1].isupper(),
        "short_line": len(f"{question.left} {question.right}".split()) < _SHORT_LINE,
    }


def screened(question: Question) -> float:
    """The probability that a change is safe, before any model has read it."""
    return probability(screen_features(question), _weights()["screen"])


def least_screen(threshold: float) -> float:
    return threshold / (threshold + _GREATEST_GAIN * (1 - threshold))


def reading_features(question: Question, screen: float, verdict: float) -> Features:
    """What the masked model's reading adds is the difference between the gate's verdicts with it and without."""
    unread = probability(context_features(question), shipped_weights()["table"])
    return {"intercept": 1, "screen": _log_odds(screen), "reading": _log_odds(verdict) - _log_odds(unread)}


def marking_judge(gate: Judge, threshold: float) -> Judge:
    """The screen and the `gate` together. A change with no chance of the threshold gets 0, and costs no model."""

    def judge(questions: Sequence[Question]) -> list[float]:
        screens = {question: screened(question) for question in questions}
        hopeful = [question for question, screen in screens.items() if screen >= least_screen(threshold)]
        verdicts = {
            question: probability(reading_features(question, screens[question], verdict), _weights()["read"])
            for question, verdict in zip(hopeful, gate(hopeful) if hopeful else (), strict=True)
            if verdict
        }
        return [verdicts.get(question, 0.0) for question in questions]

    return judge
