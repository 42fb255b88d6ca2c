"""What proposers and scorers work on, and what they must provide."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

import numpy as np

from ..text.tagging import Analysis

T = TypeVar("T")


@dataclass
class Slot:
    """A word to be replaced, with the context that models see.

    `left` has no trailing space; `right` has a leading one if the text does.
    """

    left: str
    word: str
    right: str
    analysis: Analysis
    # The first proposer's words, best first. They show which sense and form the context calls for.
    peers: Sequence[str] = ()
    # What the text has in place of `left`, where this slot tries the other of a/an.
    written_left: str | None = None
    # Model passes that several parts need, kept for as long as the slot lives.
    memo: dict[Hashable, Any] = field(default_factory=dict, repr=False, compare=False)

    def sentence(self, word: str) -> str:
        return f"{self.left} {word}{self.right}".lstrip()


@dataclass(frozen=True)
class Candidate:
    """A substitute as it is written in the slot, with its lower-case lemma, and the caller's wording if any."""

    form: str
    lemma: str
    given: str | None = None
    pos: str | None = field(default=None, compare=False)


class Proposer(Protocol):
    def propose(self, slots: Sequence[Slot]) -> list[list[str]]:
        """Words or phrases for each slot, likeliest first, in any inflection."""


class Scorer(Protocol):
    features: tuple[str, ...]

    def score(self, slots: Sequence[Slot], candidates: Sequence[Sequence[Candidate]]) -> list[np.ndarray]:
        """For each slot, an array of shape (candidates, features). A row does not depend on the other candidates."""


class SlotScorer(ABC):
    """A base for the scorers that gain nothing from seeing several slots at once."""

    def score(self, slots: Sequence[Slot], candidates: Sequence[Sequence[Candidate]]) -> list[np.ndarray]:
        return list(map(self.score_slot, slots, candidates))

    @abstractmethod
    def score_slot(self, slot: Slot, options: Sequence[Candidate]) -> np.ndarray:
        """An array of shape (candidates, features)."""


def forms_with_target(slot: Slot, options: Sequence[Candidate]) -> list[str]:
    """The target and then each candidate, for scorers that compare the two."""
    return [slot.word, *(option.form for option in options)]


def cached_in_slots(slots: Sequence[Slot], key: Hashable, compute: Callable[[list[Slot]], Sequence[T]]) -> list[T]:
    """Each slot's value for `key`, computed in one batch for the slots that lack it."""
    missing = [slot for slot in slots if key not in slot.memo]
    if missing:
        for slot, value in zip(missing, compute(missing), strict=True):
            slot.memo[key] = value
    return [slot.memo[key] for slot in slots]
