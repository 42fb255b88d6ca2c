"""The text on which the exchange scheme and BERT-NLW are compared, and the sites of each in it."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import accumulate, takewhile
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from paralsw.text.edits import Edit, apply_edits
from paralsw.text.quotations import quoted_spans
from paralsw.text.words import Span
from paralsw.watermark.exchange.format_2.exchangeability import ExchangeabilityTest
from paralsw.watermark.exchange.format_2.substitutes import Question
from paralsw.watermark.exchange.sites import Site, edits_for

from ..cache import Store
from ..corpora import load_corpus
from ..running import load_pipeline, parallel_map
from .bert_nlw import BertNlw
from .damage import split_sentences

_SENTENCES_AT_ONCE = 64
_baseline = cache(BertNlw)


class Sample(NamedTuple):
    corpus: str
    text: str
    sites: list[Site]
    baseline: dict[Span, list[Edit]]  # BERT-NLW's sites in the sentences that it has read


class NoExchangeabilityTest(ExchangeabilityTest):
    """A word's first substitute is its partner, whether or not it leads back."""

    def partners(self, questions: Sequence[Question]) -> list[str | None]:
        return self.first_substitutes(questions)


def unquoted_opening(corpus: str, words: int, data: Path) -> str:
    """The first paragraphs of the test part that quote nothing, so that both schemes may edit every word."""
    paragraphs = (own for own in load_corpus(corpus, "test", data).split("\n\n") if not any(quoted_spans(own)))
    taken: list[str] = []
    while sum(len(own.split()) for own in taken) < words:
        taken.append(next(paragraphs))
    return "\n\n".join(taken)


def _sentence_spans(text: str) -> Iterator[Span]:
    end = 0
    for sentence in split_sentences(text):
        start = text.index(sentence, end)
        yield start, (end := start + len(sentence))


def sampled_sentences(text: str, words: int) -> list[Span]:
    """Sentences drawn at random until they hold this many words. A smaller sample is the start of a larger one."""
    spans = list(_sentence_spans(text))
    Random(0).shuffle(spans)
    before = accumulate((len(text[start:end].split()) for start, end in spans), initial=0)
    return [span for span, _ in zip(spans, takewhile(lambda count: count < words, before), strict=False)]


def _stored(key: list[Any], compute: Callable[[], Any], cache_file: Path) -> Any:
    store = Store(cache_file)
    if store.get(key) is None:
        store.put(key, compute())
    return store.get(key)


@cache
def _exchange_test(tested: bool) -> ExchangeabilityTest:
    if tested:
        return load_pipeline("watermark-extraction").exchange.test_2
    return NoExchangeabilityTest(_exchange_test(True).first_substitutes)


def exchange_sites(text: str, cache_file: Path, tested: bool = True) -> list[Site]:
    key = ["exchange 2", tested, text]
    rows = _stored(key, lambda: list(_exchange_test(tested).sites(text, [], _SENTENCES_AT_ONCE)), cache_file)
    return [Site(*row) for row in rows]


def baseline_sites(sentence: str, cache_file: Path) -> list[Edit]:
    return _stored(["BERT-NLW", sentence], lambda: list(_baseline().sites(sentence)), cache_file)


def read_samples(corpora: Sequence[str], arguments: argparse.Namespace) -> list[Sample]:
    def run(find: Callable[..., Any], texts: list[str]) -> Iterator[Any]:
        return iter(
            list(parallel_map(partial(find, cache_file=arguments.cache), texts, arguments.jobs, find.__name__))
        )

    texts = {corpus: unquoted_opening(corpus, arguments.words, arguments.data) for corpus in corpora}
    sites = run(exchange_sites, list(texts.values()))
    samples = [Sample(corpus, text, next(sites), {}) for corpus, text in texts.items()]
    drawn = [(own, *span) for own in samples for span in sampled_sentences(own.text, arguments.baseline_words)]
    found = run(baseline_sites, [sample.text[start:end] for sample, start, end in drawn])
    for (sample, start, end), edits in zip(drawn, found, strict=True):
        sample.baseline[start, end] = [
            Edit(start=start + own["start"], end=start + own["end"], old=own["old"], new=own["new"]) for own in edits
        ]
    return samples


def bit_errors(text: str, tested: bool, cache_file: Path) -> tuple[int, int, int]:
    """The number of random bits written, of their pairs that reading does not find there, and of wrong bits."""
    sites = exchange_sites(text, cache_file, tested)
    bits = Random(text).choices("01", k=len(sites))
    marked = apply_edits(text, edits_for(sites, bits))
    read = exchange_sites(marked, cache_file, tested)

    def pairs(own: list[Site], of: str) -> set[tuple[int, frozenset[str]]]:
        return {(len(of[: site.end].split()), frozenset((site.word, site.partner))) for site in own}

    right = sum(site.bit == bit for site, bit in zip(read, bits, strict=False))
    return len(bits), len(pairs(sites, text) - pairs(read, marked)), len(bits) - right
