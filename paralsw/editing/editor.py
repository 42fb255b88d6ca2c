"""Find every place in a text that can safely be worded otherwise, with its wordings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from ..batching import batches
from ..progress import Progress, track
from ..text.edits import edited_span
from ..text.words import Span
from .branches import Brancher
from .changes import Change, bring_the_same_word
from .gate import Gate, screen
from .goals import Goal, any_edit
from .proposals import Passage, passages, propose
from .review import question, safeties
from .rules import EditingRules

# With the original, a place has up to four wordings.
MOST_ALTERNATIVES = 3
_SENTENCES_PER_BATCH = 48
# Few changes that the screen puts this far below the threshold reach it once the masked model has read them.
_SCREEN_MARGIN = 0.13
# A goal's list has at most one place in this many words, so that a writer can go through it.
_WORDS_FOR_A_PLACE, _SHORTEST_LIST = 50, 5


@dataclass
class Place:
    """Rival changes to one stretch of text, the safest first."""

    changes: list[Change]
    benefit: float = 1.0  # what the first does for the goal

    @property
    def span(self) -> Span:
        return min(change.span[0] for change in self.changes), max(change.span[1] for change in self.changes)

    def wording(self, text: str, change: Change) -> str:
        """What stands in the whole span once one of its changes is made."""
        return edited_span(text, *self.span, change.edits)


class Editor:
    """The paraphraser and the vetted swaps propose, the rules filter, and the gate judges."""

    def __init__(self, brancher: Brancher, gate: Gate):
        self.brancher, self.gate = brancher, gate

    def places(
        self,
        rules: EditingRules,
        threshold: float,
        goal: Goal = any_edit,
        progress: Progress = False,
        sentences: Sequence[Span] | None = None,
    ) -> list[Place]:
        """The places in the text's order. No two overlap or touch, so any wording of each may go with the others."""
        places: list[Place] = []
        for changes in self._rivals(
            rules, threshold, goal, track(list(passages(rules, sentences)), "Editing", progress)
        ):
            place = Place(changes, goal(rules, changes[0]))
            # The parts of a long sentence are edited separately, so two places may meet where it was cut.
            if not places or not _meet(rules, places[-1].span, place.span):
                places.append(place)
        if goal is any_edit:
            return places
        places.sort(key=lambda place: -place.benefit)
        return sorted(places[: max(_SHORTEST_LIST, len(rules.words) // _WORDS_FOR_A_PLACE)], key=lambda own: own.span)

    def _rivals(
        self, rules: EditingRules, threshold: float, goal: Goal, parts: Iterable[Passage]
    ) -> Iterator[list[Change]]:
        for sentences in batches(parts, _SENTENCES_PER_BATCH):
            promising = [
                [c for c in changes if goal(rules, c) and screen(question(rules, c)) >= threshold - _SCREEN_MARGIN]
                for changes in propose(rules, self.brancher, sentences)
            ]
            alone = self._safe(rules, [[(change, []) for change in changes] for changes in promising], threshold)
            grouped = [group_into_places(rules, changes) for changes in alone]
            asked = [
                [(change, [other.changes[0] for other in own if other is not place]) for change in place.changes]
                for own in grouped
                for place in own
            ]
            # A place that is alone in its sentence has been judged already.
            together = iter(self._safe(rules, [pairs for pairs in asked if pairs[0][1]], threshold))
            judged = (next(together) if pairs[0][1] else [change for change, _ in pairs] for pairs in asked)
            yield from filter(None, judged)

    def _safe(
        self, rules: EditingRules, groups: Sequence[Sequence[tuple[Change, list[Change]]]], threshold: float
    ) -> list[list[Change]]:
        """Of each group of (change, others in place), those that pass, safest first, with their worst verdict yet."""
        verdicts = iter(safeties(rules, self.gate, (pair for group in groups for pair in group)))
        judged = [[replace(c, safety=min(next(verdicts), c.safety or 1.0)) for c, _ in group] for group in groups]
        return [sorted((c for c in own if c.safety >= threshold), key=lambda c: -c.safety) for own in judged]


def group_into_places(rules: EditingRules, changes: Iterable[Change]) -> list[Place]:
    """Gather a sentence's changes, which come safest first, into places that have a word between them."""
    places: list[Place] = []
    for change in changes:
        start, end = change.span
        near = [place for place in places if _words_apart(rules, place.span, change.span) == 0]
        if any(bring_the_same_word(change, other) for p in places if p not in near for other in p.changes):
            continue
        if not near:
            places.append(Place([change]))
        elif len(near) == 1 and len(near[0].changes) < MOST_ALTERNATIVES:
            first, last = near[0].changes[0].span
            if start < last and first < end and not any(_read_alike(rules, change, c) for c in near[0].changes):
                near[0].changes.append(change)
    return sorted(places, key=lambda place: place.span)


def _words_apart(rules: EditingRules, one: Span, other: Span) -> int:
    return len(rules.numbers(min(one[1], other[1]), max(one[0], other[0])))


def _meet(rules: EditingRules, earlier: Span, later: Span) -> bool:
    """Whether two spans overlap, or stand side by side in one sentence."""
    if later[0] <= earlier[1]:
        return True
    sentence = rules.sentence_around(rules.numbers(*earlier))
    return not _words_apart(rules, earlier, later) and rules.numbers(*later).start in sentence


def _read_alike(rules: EditingRules, one: Change, other: Change) -> bool:
    """Whether both give the same text, as when a dropped word takes one neighbour along or the other."""
    start, end = min(one.span[0], other.span[0]), max(one.span[1], other.span[1])
    return edited_span(rules.text, start, end, one.edits) == edited_span(rules.text, start, end, other.edits)
