"""Variants of a text in which some spans keep their words."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..text.edits import Edit, apply_edits, edits_between
from ..text.words import Span
from .lattice import Lattice, Node
from .options import AugmentationOptions
from .rules import Rule, RuleSource
from .sentences import Sentence
from .variants import choose_variants


class Variant(NamedTuple):
    text: str
    spans: list[Span]
    edits: list[Edit]


@dataclass
class Augmenter:
    """A source is asked only while those before it have given too few variants."""

    sources: Sequence[RuleSource]
    options: AugmentationOptions

    def __call__(self, text: str, sentences: Sequence[Sentence], spans: Sequence[Span]) -> list[Variant]:
        choices = [self._choose(sentence, spans) for sentence in sentences]
        random.Random(int(self.options.seed)).shuffle(choices)  # or only the first sentences would ever change
        ranks = range(self.options.count)
        # Every sentence's first choice comes before any second one.
        parts = [(lattice, nodes[rank]) for rank in ranks for lattice, nodes in choices if rank < len(nodes)]
        return [_join(text, spans, self._within_confidence(parts[rank:])) for rank in ranks if rank < len(parts)]

    def _within_confidence(self, parts: Sequence[tuple[Lattice, Node]]) -> list[tuple[Lattice, Node]]:
        """The first part, and as many for other sentences as leave the whole text sure enough."""
        taken, confidence = dict[Lattice, Node](), 1.0
        for lattice, node in parts:
            if lattice not in taken and confidence * lattice.confidence(node) >= self.options.confidence:
                taken[lattice] = node
                confidence *= lattice.confidence(node)
        return sorted(taken.items(), key=lambda part: part[0].sentence.offset)

    def _choose(self, sentence: Sentence, spans: Sequence[Span]) -> tuple[Lattice, list[Node]]:
        rules: list[Rule] = []
        for source in self.sources:
            rules += (rule for found in source(sentence) for rule in found)
            lattice = Lattice(sentence, rules, self.options.confidence)
            nodes = self._choose_in(lattice, spans)
            if len(nodes) == self.options.count:
                break
        return lattice, nodes

    def _choose_in(self, lattice: Lattice, spans: Sequence[Span]) -> list[Node]:
        # A row's variants do not depend on the rows around it.
        rng = random.Random(f"{self.options.seed} {lattice.sentence.text}")
        return choose_variants(
            lattice, self.options.count, rng, lambda node: all(_keeps(lattice, node, span) for span in spans)
        )


def _keeps(lattice: Lattice, node: Node, span: Span) -> bool:
    """Whether the sentence's part of the span is unchanged and, if the span runs on, still at the sentence's edge."""
    sentence = lattice.sentence
    start, end = span[0] - sentence.offset, span[1] - sentence.offset
    if end <= 0 or start >= len(sentence.text):
        return True
    old, text = sentence.text[max(0, start) : end], lattice.text(node)
    moved = lattice.moved(node, start) if start >= 0 else 0
    if moved is None or text[moved : moved + len(old)] != old:
        return False
    return end <= len(sentence.text) or moved + len(old) == len(text)


def _join(text: str, spans: Sequence[Span], parts: Sequence[tuple[Lattice, Node]]) -> Variant:
    edits, starts = [], [start for start, _ in spans]
    for lattice, node in parts:
        offset, old, new = lattice.sentence.offset, lattice.sentence.text, lattice.text(node)
        edits += edits_between(old, new, offset)
        for at, (start, _) in enumerate(spans):
            if start >= offset + len(old):
                starts[at] += len(new) - len(old)
            elif start >= offset:
                starts[at] += offset + (lattice.moved(node, start - offset) or 0) - start
    moved = [(new, new + end - start) for new, (start, end) in zip(starts, spans, strict=True)]
    return Variant(apply_edits(text, edits), moved, edits)
