"""The chance that a rewording of a sentence keeps its meaning and reads naturally, by logistic regression.

Entailment alone passes nearly anything that mentions the same things. So the check also weighs how readily the
paraphraser writes the rewording and finds the way back, how fluent it is, and which words went and came.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from ..editing.gate import probability, read_weights
from ..resources import DATA
from .evidence import EvidenceReader
from .features import features
from .lattice import Lattice
from .rules import Rule, RuleSource
from .sentences import Sentence

FAITHFULNESS_FILE = DATA / "faithfulness.tsv.gz"
# A set of weights for each kind of evidence: only the words, also the two language models, also entailment.
EVIDENCE = ("words", "models", "entailment")
# The words alone rule out a fifth of all rewordings here, of which the models would pass hardly any.
HOPELESS = 0.35


@cache
def shipped_weights() -> dict[str, dict[str, float]]:
    return read_weights(FAITHFULNESS_FILE, EVIDENCE)


class Faithfulness:
    """Keeps its verdicts on the last source's rewordings, since many come again as finalists."""

    def __init__(self, read: EvidenceReader):
        self.read = read
        self._verdicts: dict[str, dict[str, float]] = {}

    def __call__(self, source: str, rewordings: Sequence[str]) -> list[float]:
        weights, known = shipped_weights(), self._verdicts.get(source, {})
        new = {t: probability(features(source, t, None), weights["words"]) for t in rewordings if t not in known}
        hopeful = [text for text, chance in new.items() if chance >= HOPELESS]
        for text, evidence in zip(hopeful, self.read(source, hopeful), strict=True):
            kind = "entailment" if evidence.entailment else "models"
            new[text] = probability(features(source, text, evidence), weights[kind])
        self._verdicts = {source: known | new}
        return [self._verdicts[source][text] for text in rewordings]

    def judged(self, source: RuleSource) -> RuleSource:
        """The source with this check's verdict on each rule as its confidence."""

        def rules(sentence: Sentence) -> Iterator[list[Rule]]:
            lattice = Lattice(sentence, (rule for found in source(sentence) for rule in found))
            chances = self(sentence.text, lattice.single_texts())
            yield [replace(rule, confidence=chance) for rule, chance in zip(lattice.rules, chances, strict=True)]

        return rules
