"""What an edit is good for: making a text easier to read, or relieving a repeated word."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..text.inflection import frequency
from ..text.words import plain_words
from .word_index import is_noticed, stem

if TYPE_CHECKING:  # the command line lists the goals at every start, and the rules are slow to import
    from .changes import Change
    from .rules import EditingRules

# A word's cost to a reader: so much for being there, for each letter, and for each step of rarity on the Zipf scale.
_WORD_COST, _LETTER_COST, _RARITY_COST = 0.35, 0.08, 0.6
_FAMILIAR_FREQUENCY = 5.2
# About what "help" saves over "assist". A contraction saves less.
_LEAST_SAVING = 0.5
# Readers notice a repeat within this many words.
_REPEAT_REACH = 50


def reading_effort(wording: str) -> float:
    """How hard a word or phrase is to read. Short and common words cost least."""
    return sum(
        _WORD_COST + _LETTER_COST * len(word) + _RARITY_COST * max(0.0, _FAMILIAR_FREQUENCY - frequency(word))
        for word in plain_words(wording)
    )


def any_edit(rules: "EditingRules", change: "Change") -> float:
    return 1.0


def _plainness(rules: "EditingRules", change: "Change") -> float:
    removed, added = change.swap.difference
    saving = reading_effort(removed) - reading_effort(added)
    # An optional "that" shows where a clause starts, so dropping it helps no reader.
    return saving if saving >= _LEAST_SAVING and removed != "that" else 0.0


def _variety(rules: "EditingRules", change: "Change") -> float:
    """The nearer the earlier uses of the old word, the more. A new word that is itself a repeat gives nothing."""
    own = rules.numbers(*change.span)
    removed, added = ({stem(word) for word in side.split() if is_noticed(word)} for side in change.swap.difference)
    earlier = [stem(word) for word in reversed(rules.words[max(0, own.start - _REPEAT_REACH) : own.start])]
    if added.intersection([*earlier, *map(stem, rules.words[own.stop : own.stop + _REPEAT_REACH])]):
        return 0.0
    return sum(1 - at / _REPEAT_REACH for at, word in enumerate(earlier) if word in removed)


# How much a change does for each goal. One that does nothing is not offered.
Goal = Callable[["EditingRules", "Change"], float]
GOALS: dict[str, Goal] = {"any": any_edit, "plain": _plainness, "variety": _variety}


def goal_named(name: str | None) -> Goal:
    name = "any" if name is None else name
    if not isinstance(name, str) or name not in GOALS:
        raise ValueError(f"Unknown goal {name!r}; use one of {', '.join(GOALS)}.")
    return GOALS[name]
