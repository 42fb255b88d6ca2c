"""The text on which the exchange scheme and BERT-NLW are compared, and BERT-NLW's sites in it."""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate, takewhile
from pathlib import Path
from random import Random

from paralsw.text.edits import Edit
from paralsw.text.quotations import quoted_spans
from paralsw.text.words import Span

from ..cache import Store
from ..corpora import load_corpus
from .bert_nlw import BertNlw
from .damage import split_sentences

_baseline = cache(BertNlw)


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


def baseline_sites(sentence: str, cache_file: Path) -> list[Edit]:
    store, key = Store(cache_file), ["BERT-NLW", sentence]
    if (sites := store.get(key)) is None:
        store.put(key, sites := list(_baseline().sites(sentence)))
    return sites
