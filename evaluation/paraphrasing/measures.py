"""BLEU, TER, METEOR and BERTScore through their usual packages, and how far a paraphrase is from its source."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np
from huggingface_hub import snapshot_download
from nltk.translate.meteor_score import meteor_score
from rapidfuzz.distance import LCSseq
from sacrebleu.metrics import BLEU, TER
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from paralsw.search.similarity import LAYER
from paralsw.text.inflection import lemmas_of
from paralsw.text.lexicon import PARTS_OF_SPEECH, sense_counts, synset

from ..reporting import mean, resamples, with_interval

REFERENCE_COLUMNS = ["BLEU", "TER", "METEOR", "BERTScore"]
# The paper's model for BERTScore.
BERT = ("google-bert/bert-base-uncased", "86b5e0934494bd15c9632b12f734a8a67f723594")
# Corpus scores are recomputed from the text for every resample.
_CORPUS_RESAMPLES = 200
_tokenize = Tokenizer13a()


def words(text: str) -> list[str]:
    return re.findall(r"\w+(?:['’-]\w+)*", text.lower())


def words_changed(source: str, paraphrase: str) -> float:
    """The percentage of the source's words outside the longest common subsequence. Added words do not count."""
    own = words(source)
    return 100 * (1 - LCSseq.similarity(own, words(paraphrase)) / len(own))


def words_replaced(source: str, paraphrase: str) -> float:
    """The same, without the words that only moved."""
    own = sorted(words(source))
    return 100 * (1 - LCSseq.similarity(own, sorted(words(paraphrase))) / len(own))


class ShippedWordNet:
    """What METEOR asks of NLTK's WordNet 3.0, answered from the package's own copy, which needs no download."""

    def synsets(self, word: str) -> list[Any]:
        lemmas = [(lemma, pos) for pos in PARTS_OF_SPEECH for lemma in lemmas_of(word, pos)]
        names = [name for key in lemmas for number in sense_counts(*key) for name in synset(number).lemmas]
        return [
            SimpleNamespace(lemmas=lambda: [SimpleNamespace(name=name.replace(" ", "_").__str__) for name in names])
        ]


def meteor(output: str, references: Sequence[str]) -> float:
    tokens = [_tokenize(text).split() for text in (output, *references)]
    return 100 * meteor_score(tokens[1:], tokens[0], wordnet=ShippedWordNet())


def _corpus_cell(score: Callable[[Sequence[int]], float], size: int) -> str:
    resampled = [score(rows) for rows in resamples(size)[:_CORPUS_RESAMPLES]]
    return with_interval(score(range(size)), np.array(resampled))


def bleu_cell(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> str:
    metric = BLEU(lowercase=True, force=True)

    def score(rows: Sequence[int]) -> float:
        columns = list(zip(*(references[row] for row in rows), strict=True))
        return metric.corpus_score([outputs[row] for row in rows], columns).score

    return _corpus_cell(score, len(outputs))


def ter_cell(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> str:
    scores = [TER(normalized=True).sentence_score(*pair) for pair in zip(outputs, references, strict=True)]
    counts = np.array([[score.num_edits, score.ref_length] for score in scores])
    return _corpus_cell(lambda rows: 100 * counts[rows, 0].sum() / counts[rows, 1].sum(), len(outputs))


@cache
def _bert_scorer() -> Any:
    from bert_score import BERTScorer

    model, revision = BERT
    folder = snapshot_download(
        model, revision=revision, allow_patterns=["config.json", "model.safetensors", "*token*"]
    )
    return BERTScorer(model_type=folder, num_layers=LAYER, batch_size=8, use_fast_tokenizer=True)


def bert_scores(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> list[float]:
    # The package fails on an empty string.
    return _bert_scorer().score([output or "." for output in outputs], list(map(list, references)))[2].tolist()


def reference_cells(outputs: Sequence[str], references: Sequence[Sequence[str]], bert: Sequence[float]) -> list[str]:
    meteors = mean(map(meteor, outputs, references))
    return [bleu_cell(outputs, references), ter_cell(outputs, references), meteors, mean(100 * f for f in bert)]
