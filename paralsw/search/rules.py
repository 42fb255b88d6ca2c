"""A rule rewrites one span of a sentence. It may carry parts of the span along, in any order."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from ..text.fitting import Place, fit
from ..text.words import Span
from .sentences import Sentence

_CELL_OR_LINE = re.compile(r"\||<br|\n\s*[A-Z]")


@dataclass(frozen=True)
class Rule:
    """`parts` are new text and spans of the source. Other rules can apply inside those spans.

    `confidence` is a rough chance that the rule keeps meaning and grammar.
    """

    start: int
    end: int
    parts: tuple[str | Span, ...]
    confidence: float = 1.0

    @property
    def carried(self) -> list[Span]:
        return sorted(part for part in self.parts if not isinstance(part, str))

    @property
    def removed(self) -> list[Span]:
        edges = [self.start, *(edge for span in self.carried for edge in span), self.end]
        return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]

    def carries(self, other: "Rule") -> bool:
        return any(start <= other.start and other.end <= end for start, end in self.carried)

    def goes_with(self, other: "Rule") -> bool:
        apart = self.end <= other.start or other.end <= self.start
        return apart or ((self.start, self.end) != (other.start, other.end) and self._nests_with(other))

    def _nests_with(self, other: "Rule") -> bool:
        return self.carries(other) or other.carries(self)


class RuleSource(Protocol):
    def __call__(self, sentence: Sentence) -> Iterable[list[Rule]]:
        """The rules for a sentence, a few at a time, so that a budget of seconds can cut the work short."""


def replacement(sentence: Sentence, start: int, end: int, new: str, confidence: float) -> Rule:
    """A rule that writes the lower-case `new` as its place needs, taking in a "more" or a possessive ending."""
    pos = {"AJ": "ADJ", "AV": "ADV"}.get(" ".join(token.tag[:2] for token in sentence.tokens_in(start, end)))
    # The lattice mends the article, once it knows which word follows it.
    edits = [
        edit
        for edit in fit(Place(sentence.text, start, end, pos), sentence.rules.register.respell(new))[1]
        if edit["end"] > start
    ]
    return Rule(edits[0]["start"], edits[-1]["end"], ("".join(edit["new"] for edit in edits),), confidence)


def is_safe(rule: Rule, sentence: Sentence) -> bool:
    """Whether the rule leaves fixed words, contractions and line breaks alone, and its result suits the text."""
    if all(token.fixed or token.text == "," for token in sentence.tokens_in(rule.start, rule.end)):
        return False  # within a quotation, even a word added is wrong
    for start, end in rule.removed:
        if any(token.fixed for token in sentence.tokens_in(start, end)):
            return False
        if re.search(r"[^\S ]|  ", sentence.text[start:end]):
            return False
    is_moved = rule.carried != [part for part in rule.parts if not isinstance(part, str)]
    if is_moved and _CELL_OR_LINE.search(sentence.text, rule.start, rule.end):
        return False
    cuts = {rule.start, rule.end, *(edge for span in rule.carried for edge in span)}
    cuts -= {token.start for token in sentence.tokens if token.tag == "POS"}
    if any(cut and re.fullmatch(r"\w['’]\w|\w\w.?", sentence.text[cut - 1 : cut + 2]) for cut in cuts):
        return False
    new = "".join(part if isinstance(part, str) else sentence.text[slice(*part)] for part in rule.parts)
    return sentence.suits(rule.start, rule.end, new)
