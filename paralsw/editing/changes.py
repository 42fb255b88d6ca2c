"""A swap at one place in a text, and where the vetted swaps apply."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

from ..resources import DATA, read_lines
from ..text.edits import Edit, edited_span, shared_ends
from ..text.words import Span, plain_words
from .rules import EditingRules
from .swaps import ONLY_IF_USED, ONLY_MODERN, ONLY_OLD, Swap, shipped_swaps
from .word_index import is_noticed, stem

# Expressions such as "big bang", inside which no word is swapped.
SET_PHRASES_FILE = DATA / "set-phrases.txt.gz"
# Words on each side within which a swap could make or break a phrase.
PHRASE_REACH = 8
# A vetted swap has at most this many words, and at most this many unchanged ones on either side.
LONGEST_SOURCE, _FRAME = 6, 3
_USUALLY_SAFE = 2


class Odds(NamedTuple):
    """The paraphraser's log-probabilities of the two wordings, and of the source's next tokens after each."""

    old: float
    new: float
    after_old: float
    after_new: float

    @property
    def log_ratio(self) -> float:
        return self.new + self.after_new - self.old - self.after_old


@dataclass(frozen=True)
class Change:
    """`swap.source` stands from `start` to `end`. `edits` make the swap, and `safety` is the gate's verdict on it.

    It has `odds` if the paraphraser has read it.
    """

    swap: Swap
    start: int
    end: int
    edits: tuple[Edit, ...]
    safety: float = 0.0
    odds: Odds | None = None

    @property
    def span(self) -> Span:
        """From the start of the first edit to the end of the last."""
        return self.edits[0]["start"], self.edits[-1]["end"]


def bring_the_same_word(one: Change, other: Change) -> bool:
    """A reader hears "quickly" and "quicker" as one word."""
    first, second = (
        {stem(word.removesuffix("ly")) for word in change.swap.difference[1].split() if is_noticed(word)}
        for change in (one, other)
    )
    return bool(first & second)


def clash(rules: EditingRules, one: Change, other: Change) -> bool:
    """Whether two changes may not both be made.

    Side by side they could make a phrase, and neither may alter the unchanged words that the other was vetted with.
    """
    (_, end), (start, _) = sorted((one.span, other.span))
    if start <= end or not rules.numbers(end, start):
        return True
    if any(a.start < b.span[1] and b.span[0] < a.end for a, b in ((one, other), (other, one))):
        return True
    return rules.numbers(*other.span).start in rules.sentence_around(rules.numbers(*one.span)) and bring_the_same_word(
        one, other
    )


def listed_swaps(
    rules: EditingRules, swaps: Mapping[str, Sequence[Swap]], numbers: range
) -> Iterator[tuple[range, Swap]]:
    """Each swap whose source stands among these words, with the numbers of its own."""
    for first in numbers:
        for stop in range(first + 1, min(first + LONGEST_SOURCE, numbers.stop) + 1):
            for swap in swaps.get(" ".join(rules.words[first:stop]), ()):
                yield range(first, stop), swap


def vetted_wordings(rules: EditingRules, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    """Every (start, end, new wording) that is graded as usually safe, in a stretch of the text."""
    for own, swap in listed_swaps(rules, shipped_swaps(), rules.numbers(start, end)):
        if max(swap.grade, swap.workplace_grade) >= _USUALLY_SAFE:
            yield rules.starts[own[0]], rules.ends[own[-1]], swap.target


def graded_change(rules: EditingRules, edits: Sequence[Edit]) -> Change | None:
    """The change that the edits make, graded as the longest vetted swap that makes it, if that suits the text."""
    start, end = edits[0]["start"], edits[-1]["end"]
    own, words = rules.numbers(start, end), rules.words
    new = plain_words(edited_span(rules.text, rules.starts[own[0]], rules.ends[own[-1]], edits))
    head, tail = shared_ends(words[own.start : own.stop], new)
    first, stop, added = own.start + head, own.stop - tail, new[head : len(new) - tail]
    change = Change(Swap(" ".join(words[own.start : own.stop]), " ".join(new)), start, end, tuple(edits))
    frames = product(range(max(0, first - _FRAME), first + 1), range(stop, min(len(words), stop + _FRAME) + 1))
    for low, high in sorted(frames, key=lambda frame: frame[1] - frame[0]):
        target = " ".join([*words[low:first], *added, *words[stop:high]])
        for swap in shipped_swaps().get(" ".join(words[low:high]), ()):
            if swap.target == target:
                grades = (swap.grade or change.swap.grade, swap.workplace_grade or change.swap.workplace_grade)
                swap = swap._replace(grade=grades[0], workplace_grade=grades[1])
                change = Change(swap, rules.starts[low], rules.ends[high - 1], change.edits)
    return change if meets_condition(rules, change.swap) else None


def meets_condition(rules: EditingRules, swap: Swap) -> bool:
    if swap.condition == ONLY_IF_USED:
        return rules.uses(swap.target)
    return {ONLY_OLD: rules.is_old, ONLY_MODERN: rules.is_modern}.get(swap.condition, True)


def makes_a_phrase(rules: EditingRules, change: Change) -> bool:
    """Whether the new words would join their neighbours in a known phrase, which may be an idiom."""
    own, new = rules.numbers(change.start, change.end), change.swap.target.split()
    before = rules.words[max(0, own.start - PHRASE_REACH) : own.start]
    edges = {edge for span in _cut([*before, *new, *rules.words[own.stop : own.stop + PHRASE_REACH]]) for edge in span}
    return not edges >= {len(before), len(before) + len(new)}


def breaks_a_phrase(rules: EditingRules, change: Change) -> bool:
    """Whether the old words are only a part of a known phrase."""
    own = rules.numbers(change.start, change.end)
    first = max(0, own.start - PHRASE_REACH)
    edges = {first + edge for span in _cut(rules.words[first : own.stop + PHRASE_REACH]) for edge in span}
    return not edges >= {own.start, own.stop}


def _cut(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    first = 0
    while first < len(words):
        phrases = _phrases().get(tuple(words[first : first + 2]), ())
        length = max((len(own) for own in phrases if words[first : first + len(own)] == own), default=1)
        yield first, first + length
        first += length


@cache
def _phrases() -> dict[tuple[str, ...], list[list[str]]]:
    """The set phrases, by their first two words."""
    phrases: dict[tuple[str, ...], list[list[str]]] = {}
    for words in map(str.split, read_lines(SET_PHRASES_FILE)):
        phrases.setdefault(tuple(words[:2]), []).append(words)
    return phrases
