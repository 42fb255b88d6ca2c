"""The chance that a rewording of a sentence keeps its meaning and reads naturally, by logistic regression.

Entailment alone passes nearly anything that mentions the same things. So the check also weighs how readily the
paraphraser writes the rewording and finds the way back, how fluent it is, and which words went and came.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from ..editing.gate import probability
from ..resources import DATA, read_lines
from .evidence import EvidenceReader
from .features import features
from .lattice import Lattice
from .rules import Rule, RuleSource
from .sentences import Sentence

FAITHFULNESS_FILE = DATA / "faithfulness.tsv.gz"


@cache
def shipped_weights(with_entailment: bool) -> dict[str, float]:
    rows = (line.split("\t") for line in read_lines(FAITHFULNESS_FILE))
    return {name: float(full if with_entailment else without) for name, full, without in rows}


class Faithfulness:
    def __init__(self, read: EvidenceReader):
        self.read = read

    def __call__(self, source: str, rewordings: Sequence[str]) -> list[float]:
        return [
            probability(features(source, text, evidence), shipped_weights(bool(evidence.entailment)))
            for text, evidence in zip(rewordings, self.read(source, rewordings), strict=True)
        ]

    def judged(self, source: RuleSource) -> RuleSource:
        """The source with this check's verdict on each rule as its confidence."""

        def rules(sentence: Sentence) -> Iterator[list[Rule]]:
            lattice = Lattice(sentence, (rule for found in source(sentence) for rule in found))
            chances = self(sentence.text, lattice.single_texts())
            yield [replace(rule, confidence=chance) for rule, chance in zip(lattice.rules, chances, strict=True)]

        return rules
