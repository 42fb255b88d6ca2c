"""Processor time until PTS has 95% of the gain over the source that a long run gets, on sentences of 20 words."""

import random
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from paralsw.search.cloud import Cloud, Score
from paralsw.search.criteria import DEFAULT_WEIGHTS, Criteria, Scorer
from paralsw.search.fluency import LogPerplexity
from paralsw.search.lattice import Lattice
from paralsw.search.options import SearchOptions
from paralsw.search.pts import Sampler, guided_sample, pts, uniform_sample
from paralsw.search.sentences import read_sentences

from ..reporting import print_table
from .corpora import paraphrase_sample
from .measures import words
from .setting import paraphrasing_arguments, warm_pipeline

WORDS, SHARE = 20, 0.95
# The sample, and whether candidates are scored one at a time.
VARIANTS = {
    "As shipped": (guided_sample, False),
    "One at a time": (guided_sample, True),
    "One at a time, blind sample": (uniform_sample, True),
}


class _Reached(Exception):
    pass


def _scorer(pipe: Any, source: str, one_at_a_time: bool) -> Score:
    """Even one at a time, BERTScore reads the source only once."""
    fluency = LogPerplexity(pipe.judges["fluency"])

    def from_scratch(texts: Sequence[str]) -> list[float]:
        fluency.forget()
        return fluency(texts)

    return Scorer(source, pipe.searcher.similarity(source), from_scratch if one_at_a_time else fluency)


def time_to_reach(
    target: float, lattice: Lattice, score: Score, sample: Sampler, one_at_a_time: bool, budget: int
) -> tuple[float, int, bool]:
    """Seconds, candidates scored, and whether the target was reached within the budget."""
    scores: list[float] = []

    def watched(texts: Sequence[str]) -> list[Criteria]:
        found: list[Criteria] = []
        for batch in [[text] for text in texts] if one_at_a_time else [list(texts)]:
            found += (criteria := score(batch))
            scores.extend(map(DEFAULT_WEIGHTS.score, criteria))
            if max(scores) >= target:
                raise _Reached
        return found

    start = time.process_time()
    with suppress(_Reached):
        pts(Cloud(lattice, watched, budget), random.Random(0), sample)
    return time.process_time() - start, len(scores) - 1, max(scores) >= target


def main() -> None:
    parser = paraphrasing_arguments(__doc__)
    parser.add_argument("--items", type=int, default=5)
    parser.add_argument("--long-run", type=int, default=150, help="evaluations")
    parser.add_argument("--confidence", type=float, default=SearchOptions.confidence)
    parser.add_argument("--rules", nargs="+", default=["default"])
    arguments = parser.parse_args()
    pipe = warm_pipeline("paraphrase-search", arguments.dtype, rules=arguments.rules)
    sources = (example.source for example in paraphrase_sample("MSRP", arguments.data, 2000))
    sentences = (s for source in sources for s in read_sentences(source) if len(words(s.text)) == WORDS)
    rows, results = [], list[Any]()
    while len(results) < arguments.items:
        sentence = next(sentences)
        lattice = Lattice(sentence, pipe.searcher.rules(sentence), arguments.confidence)
        pts(cloud := Cloud(lattice, _scorer(pipe, sentence.text, False), arguments.long_run), random.Random(1))
        start = DEFAULT_WEIGHTS.score(cloud.source.criteria)
        gain = max(map(DEFAULT_WEIGHTS.score, cloud.criteria.values())) - start
        if gain <= 0:  # nothing beats the source, so there is nothing to wait for
            continue
        target = start + SHARE * gain
        results.append(
            [
                time_to_reach(target, lattice, _scorer(pipe, sentence.text, alone), sample, alone, arguments.long_run)
                for sample, alone in VARIANTS.values()
            ]
        )
        cells = [f"{'' if reached else '>'}{seconds:.1f} ({count})" for seconds, count, reached in results[-1]]
        rows.append([len(results), len(lattice.rules), len(cloud.points), *cells])
    totals = np.array(results)[..., 0].sum(0)
    rows.append(["Times as long, in all", "", "", *(f"{total / totals[0]:.1f}" for total in totals)])
    print_table("Seconds (candidates scored)", ["Sentence", "Rules", "Long run", *VARIANTS], rows)


if __name__ == "__main__":
    main()
