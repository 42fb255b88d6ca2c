"""Rule sources, criteria and a search method, put together for one sentence."""

import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..models.checkpoints import Checkpoint
from .cloud import Cloud, Point, pareto_front
from .criteria import Measure, Scorer, collapse, read_weights
from .fluency import LogPerplexity
from .lattice import Lattice
from .mcpg import mcpg
from .options import SearchOptions
from .pts import pts
from .rules import Rule, RuleSource
from .sentences import Sentence

# Of a budget of seconds.
_RULES_SHARE = 0.6


@dataclass(frozen=True)
class SentenceSearch:
    """Every candidate that was scored for the sentence at `offset` of a text."""

    offset: int
    source: Point
    cloud: list[Point]

    @property
    def front(self) -> list[Point]:
        return pareto_front(self.cloud)


class Searcher:
    """Keeps the last sentence's rules and scores, so that another method or budget pays only for what is new."""

    def __init__(
        self, sources: Sequence[RuleSource], similarity: Callable[[str], Measure], language_model: Checkpoint
    ):
        self.sources, self.similarity, self.language_model = list(sources), similarity, language_model
        self._rules: dict[Sentence, list[Rule]] = {}
        self._scorers: dict[str, Scorer] = {}

    def rules(self, sentence: Sentence, deadline: float = math.inf) -> list[Rule]:
        if sentence not in self._rules:
            rules: list[Rule] = []
            for found in (found for source in self.sources for found in source(sentence)):
                rules += found
                if time.monotonic() > deadline:
                    return rules
            self._rules = {sentence: rules}
        return self._rules[sentence]

    def scorer(self, source: str, batch_size: int) -> Scorer:
        if source not in self._scorers:
            similarity, fluency = self.similarity(collapse(source)), LogPerplexity(self.language_model)
            self._scorers = {source: Scorer(source, similarity, fluency)}
        self._scorers[source].batch_size = batch_size
        return self._scorers[source]

    def __call__(self, sentence: Sentence, options: SearchOptions, batch_size: int) -> SentenceSearch | None:
        """None where no rule applies."""
        start, seconds = time.monotonic(), options.seconds or math.inf
        lattice = Lattice(sentence, self.rules(sentence, start + _RULES_SHARE * seconds), options.confidence)
        if not lattice.rules:
            return None
        cloud = Cloud(lattice, self.scorer(sentence.text, batch_size), options.most_evaluations, start + seconds)
        rng = random.Random(int(options.seed))
        if options.method == "pts":
            pts(cloud, rng)
        else:
            mcpg(cloud, rng, read_weights(options.weights))
        return SentenceSearch(sentence.offset, cloud.source, cloud.points)
