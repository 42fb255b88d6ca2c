"""All the candidates that a sentence's rules can make. A node is a set of rules that go together."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import reduce
from operator import and_

from ..text.edits import apply_edits
from ..text.surface import article_edit
from ..text.words import Span
from .rules import Rule, is_safe
from .sentences import Sentence

Node = frozenset[int]
ROOT: Node = frozenset()

_FIRST_WORD = re.compile(r"[^\W_][\w'’./@-]*")


class Lattice:
    """`rules` keeps the safe ones, likeliest first. A node's confidences multiply to at least `least_confidence`."""

    def __init__(self, sentence: Sentence, rules: Iterable[Rule], least_confidence: float = 0.0):
        self.sentence = sentence
        self.least_confidence = least_confidence
        self._opening = next(token for token in sentence.tokens if token.text[0].isalnum())
        by_result: dict[str, Rule] = {}
        for rule in sorted(rules, key=lambda rule: -rule.confidence):
            if rule.confidence >= least_confidence and is_safe(rule, sentence):
                text = self._write([rule])[0]
                if text != sentence.text and self._keeps_case(rule, text):
                    by_result.setdefault(text, rule)
        self.rules = list(by_result.values())
        self._partners = [
            frozenset(index for index, other in enumerate(self.rules) if rule.goes_with(other)) for rule in self.rules
        ]

    def _keeps_case(self, rule: Rule, text: str) -> bool:
        source, opening = self.sentence.text, self._opening
        if self.sentence.capital == "unsure" and rule.start <= opening.start and not text.startswith(opening.text):
            return False
        phrases = [re.escape(source[start:end]) for start, end in self.sentence.protected]
        patterns = [re.compile(rf"(?<!\w){phrase}(?!\w)") for phrase in phrases]
        return all(len(pattern.findall(text)) >= len(pattern.findall(source)) for pattern in patterns)

    def moves(self, node: Node) -> list[int]:
        """The rules that can be added to `node`."""
        free = reduce(and_, (self._partners[index] for index in node), frozenset(range(len(self.rules))))
        confidence = self.confidence(node)
        return [index for index in sorted(free) if confidence * self.rules[index].confidence >= self.least_confidence]

    def confidence(self, node: Node) -> float:
        return math.prod(self.rules[index].confidence for index in sorted(node))

    def text(self, node: Node) -> str:
        return self._write([self.rules[index] for index in node])[0]

    def single_texts(self) -> list[str]:
        """What each rule makes by itself."""
        return [self._write([rule])[0] for rule in self.rules]

    def moved(self, node: Node, offset: int) -> int | None:
        """Where the source's character at `offset` stands in the node's text, if it is kept."""
        shifts = self._write([self.rules[index] for index in node])[1]
        return next((offset + shift for (start, end), shift in shifts.items() if start <= offset < end), None)

    def _write(self, rules: list[Rule]) -> tuple[str, dict[Span, int]]:
        """The text, and how far each span of the source that it keeps has moved."""
        source, opening = self.sentence.text, self._opening
        rules = sorted(rules, key=lambda rule: (rule.start, -rule.end))
        # The opening capital belongs to the position: it comes off before words move, and goes back on after.
        capitalised = opening.text[0].isupper() and not source.isupper()
        keeps_capital = self.sentence.capital != "position" or opening.text[1:].isupper() or source[0] in '"“'
        if capitalised and not keeps_capital:
            source = source[: opening.start] + opening.text[0].lower()[0] + source[opening.start + 1 :]
        text, shifts = "", {}
        for part in self._parts(0, len(source), rules):
            piece = part if isinstance(part, str) else source[slice(*part)]
            word = _FIRST_WORD.match(piece)
            # The sound of a number or an acronym cannot be read from its letters.
            if word and (word[0].islower() or len(word[0]) > 4) and word[0][0].isalpha():
                article = article_edit(text, len(text), word[0], word[0])
                text = apply_edits(text, [article] if article else [])
            if not isinstance(part, str):
                shifts[part] = len(text) - part[0]
            text += piece
        first = _FIRST_WORD.search(text)
        if capitalised and first and re.fullmatch(r"[a-z][a-z'’-]*\.?", first[0]):
            text = text[: first.start()] + first[0][0].upper() + text[first.start() + 1 :]
        return text, shifts

    def _parts(self, start: int, end: int, rules: list[Rule]) -> Iterator[str | Span]:
        for index, rule in enumerate(rules):
            if start <= rule.start and rule.end <= end:
                yield start, rule.start
                opens = rule.start == self._opening.start
                for part in rule.parts:
                    if isinstance(part, str):
                        is_ordinary = part[1:].islower() and not re.match(r"I\b", part)
                        yield part[0].lower() + part[1:] if opens and is_ordinary else part
                    else:
                        yield from self._parts(*part, rules[index + 1 :])
                start = rule.end
        yield start, end
