"""A swap at one place in a text, and where the vetted swaps apply."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from ..resources import DATA, read_lines
from ..text.edits import Edit
from ..text.words import plain_words
from .rules import EditingRules
from .swaps import ONLY_IF_USED, ONLY_MODERN, ONLY_OLD, Swap, shipped_swaps

# Expressions such as "big bang", inside which no word is swapped.
SET_PHRASES_FILE = DATA / "set-phrases.txt.gz"
# Words on each side within which a swap could make or break a phrase.
PHRASE_REACH = 8


@dataclass(frozen=True)
class Change:
    """`swap.source` stands from `start` to `end`. `edits` make the swap, and `safety` is the gate's verdict on it."""

    swap: Swap
    start: int
    end: int
    edits: tuple[Edit, ...]
    safety: float = 0.0


def change_for(rules: EditingRules, start: int, end: int, swap: Swap) -> Change | None:
    """The swap at this place, if the rules allow it exactly as the table has it.

    Marks and plans are read from the words, so the last edit is always the swap; one before it mends the article.
    """
    old = rules.text[start:end]
    period = {ONLY_OLD: rules.is_old, ONLY_MODERN: rules.is_modern}.get(swap.condition, True)
    if not period or (swap.condition == ONLY_IF_USED and not rules.uses(swap.target)):
        return None
    if ["a" if word == "an" else word for word in old.lower().split()] != swap.source.split():
        return None  # "it's" is not "its", and a phrase does not run across punctuation
    edits = rules.edits_for(start, end, swap.target)
    if (
        not edits
        or not start <= edits[-1]["start"] < edits[-1]["end"] <= end
        or (len(old) > 1 and edits[-1]["old"].isupper())
    ):
        return None
    written = old[: edits[-1]["start"] - start] + edits[-1]["new"] + old[edits[-1]["end"] - start :]
    return Change(swap, start, end, tuple(edits)) if plain_words(written) == swap.target.split() else None


def places(rules: EditingRules) -> Iterator[tuple[int, int, str]]:
    """The whole text as (start, end, wording). Each wording is the longest known phrase, or else a single word."""
    for first, stop in _cut(rules.words):
        yield rules.starts[first], rules.ends[stop - 1], " ".join(rules.words[first:stop])


def makes_a_phrase(rules: EditingRules, change: Change) -> bool:
    """Whether the new words would join their neighbours in a known phrase, which may be an idiom."""
    own, new = rules.numbers(change.start, change.end), change.swap.target.split()
    before = rules.words[max(0, own.start - PHRASE_REACH) : own.start]
    edges = {edge for span in _cut([*before, *new, *rules.words[own.stop : own.stop + PHRASE_REACH]]) for edge in span}
    return not edges >= {len(before), len(before) + len(new)}


def _cut(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    first = 0
    while first < len(words):
        phrases = _phrases().get(tuple(words[first : first + 2]), ())
        length = max((len(own) for own in phrases if words[first : first + len(own)] == own), default=1)
        yield first, first + length
        first += length


@cache
def _phrases() -> dict[tuple[str, ...], list[list[str]]]:
    """The set phrases and those of the swaps, by their first two words."""
    swapped = (form for own in shipped_swaps().values() for swap in own for form in swap[:2])
    phrases: dict[tuple[str, ...], list[list[str]]] = {}
    for words in map(str.split, {*read_lines(SET_PHRASES_FILE), *swapped}):
        phrases.setdefault(tuple(words[:2]), []).append(words)
    return phrases
