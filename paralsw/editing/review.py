"""Ask the gate about changes in a text, each in its sentence and with its neighbours in place."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from ..batching import batches
from ..progress import Progress, track
from ..text.edits import edited_span
from ..text.windows import context_window
from ..text.words import plain_words
from .changes import Change, breaks_a_phrase, clash
from .readings import Question
from .rules import EditingRules

# The gate, or a stand-in for it: the probability that each change is safe.
Judge = Callable[[Sequence[Question]], Sequence[float]]
C = TypeVar("C", bound=Change)

CONTEXT_WORDS = 14  # what the gate sees on each side
_CONTEXT_CHARACTERS = 20 * CONTEXT_WORDS
_SENTENCES_PER_BATCH = 48


def remembering(judge: Judge) -> Judge:
    """The same judge, which is never asked a question twice."""
    verdicts: dict[Question, float] = {}

    def ask(questions: Sequence[Question]) -> list[float]:
        if new := [question for question in dict.fromkeys(questions) if question not in verdicts]:
            verdicts.update(zip(new, judge(new), strict=True))
        return [verdicts[question] for question in questions]

    return ask


def question(rules: EditingRules, change: Change, others: Iterable[Change] = ()) -> Question:
    """What the gate is shown: the change in its sentence, with the `others` made."""
    text, start, end = rules.text, change.edits[0]["start"], change.edits[-1]["end"]
    made = [edit for other in others for edit in other.edits]
    before = edited_span(text, max(0, start - _CONTEXT_CHARACTERS), start, made)
    after = edited_span(text, end, end + _CONTEXT_CHARACTERS, made)
    old, new = (" ".join(edited_span(text, start, end, edits).split()) for edits in ((), change.edits))
    left, right = context_window(before + old + after, len(before), len(before) + len(old), CONTEXT_WORDS)
    removed, added = change.swap.difference
    old_uses = min((rules.counts[word] for word in removed.split()), default=1)
    document = (rules.is_old, rules.uses(added), old_uses, breaks_a_phrase(rules, change))
    return Question(left, old, new, right, change.swap, *document, change.odds)


def safeties(rules: EditingRules, judge: Judge, asked: Iterable[tuple[Change, Iterable[Change]]]) -> Sequence[float]:
    """For each change, the probability that it is safe once the changes that are paired with it have been made."""
    return judge([question(rules, change, others) for change, others in asked])


def choose_safest(
    rules: EditingRules,
    judge: Judge,
    options: Sequence[Sequence[C]],
    threshold: float,
    together: bool = True,
    progress: Progress = False,
) -> list[C]:
    """The safest change at each place that has one above the threshold, with its `safety`.

    `options` has the rival changes of each place, in the text's order. `together` judges each with the others made.
    """
    options = [changes for changes in options if changes]
    sentences = list(_by_sentence(rules, options)) if together else [[changes] for changes in options]
    chosen = []
    for batch in batches(track(sentences, "Judging", progress), _SENTENCES_PER_BATCH):
        chosen += _choose_in(rules, judge, batch, threshold)
    return sorted(chosen, key=lambda change: change.start)


def _words_between(rules: EditingRules, earlier: Change, later: Change) -> int:
    return len(rules.numbers(earlier.end, later.start))


def _by_sentence(rules: EditingRules, options: Sequence[Sequence[C]]) -> Iterator[list[Sequence[C]]]:
    """Runs of places that the gate sees together."""
    run: list[Sequence[C]] = []
    for changes in options:
        left, _ = context_window(rules.text, changes[0].start, changes[0].end, CONTEXT_WORDS)
        if run and _words_between(rules, run[-1][0], changes[0]) >= len(plain_words(left)):
            yield run
            run = []
        run.append(changes)
    if run:
        yield run


def _choose_in(rules: EditingRules, judge: Judge, sentences: Sequence[list[Sequence[C]]], threshold: float) -> list[C]:
    """Every sentence's first place in one batch, then every second place, and so on."""
    made: list[list[C]] = [[] for _ in sentences]
    for turn in range(max(map(len, sentences))):
        due = ((at, change) for at, places in enumerate(sentences) if turn < len(places) for change in places[turn])
        asked = [(at, new) for at, new in due if not any(clash(rules, new, old) for old in made[at][-CONTEXT_WORDS:])]
        verdicts = safeties(rules, judge, ((change, made[at][-CONTEXT_WORDS:]) for at, change in asked))
        best: dict[int, C] = {}
        for (at, change), safety in zip(asked, verdicts, strict=True):
            if safety >= threshold and (at not in best or safety > best[at].safety):
                best[at] = replace(change, safety=safety)
        for at, change in best.items():
            made[at].append(change)
    # Only a sentence's last change has been judged with all the others in place. A change ignores itself among them.
    earlier = [
        (change, own[max(0, at - CONTEXT_WORDS) : at + 1 + CONTEXT_WORDS])
        for own in made
        for at, change in enumerate(own[:-1])
    ]
    confirmed = zip(earlier, safeties(rules, judge, earlier), strict=True)
    return [change for (change, _), safety in confirmed if safety >= threshold] + [own[-1] for own in made if own]
