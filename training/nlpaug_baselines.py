"""nlpaug's WordNet and masked-model augmenters at their default rates, behind the interface of our pipeline.

nlpaug gives no spans. So the words of a row's spans are its `stopwords`, which it leaves alone, and the spans are
found again in its output, whatever it did to case, accents and spacing. If one is not found, `spans` is None.
"""

import random
import re
import unicodedata
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch

Row = dict[str, Any]
Augment = Callable[..., list[list[Row]]]

MASKED_MODEL = "distilbert/distilbert-base-uncased"
NLTK_PACKAGES = {"wordnet": "corpora", "averaged_perceptron_tagger_eng": "taggers"}
TOKEN = re.compile(r"[^\W_]+|\S")


def words(text: str) -> list[str]:
    """A text's tokens without case and accents, which an uncased model loses."""
    decomposed = (unicodedata.normalize("NFD", token.lower()) for token in TOKEN.findall(text))
    return ["".join(letter for letter in token if not unicodedata.combining(letter)) for token in decomposed]


def find_spans(row: Row, text: str) -> list[Row] | None:
    """The row's spans in a variant of its text, in their order."""
    old, new, tokens = words(row["text"]), words(text), list(TOKEN.finditer(text))
    found, position = [], 0
    for span in sorted(row["spans"], key=lambda span: span["start"]):
        phrase, was = words(row["text"][span["start"] : span["end"]]), len(words(row["text"][: span["start"]]))
        before, after = ([at for at in range(len(own)) if own[at : at + len(phrase)] == phrase] for own in (old, new))
        # Of a phrase that occurs several times, take the same occurrence. If their number changed, take the nearest.
        if was in before and len(before) == len(after):
            after = [after[before.index(was)]]
        if not (distances := [(abs(at - was), at) for at in after if at >= position]):
            return None
        first = min(distances)[1]
        position = first + len(phrase)
        found.append({**span, "start": tokens[first].start(), "end": tokens[position - 1].end()})
    return found


def _with_spans(build: Callable[..., Any], tokenize: Callable[[str], list[str]]) -> Augment:
    """`build` is called for each row, since stopwords belong to the augmenter. nlpaug keeps its models loaded."""

    def variants(row: Row, count: int) -> list[Row]:
        random.seed(seed := zlib.crc32(row["text"].encode()))
        torch.default_generator.manual_seed(seed)
        kept = [token for span in row["spans"] for token in tokenize(row["text"][span["start"] : span["end"]])]
        # A list goes through the masked model as one batch, which is faster than `n=count`.
        texts = build(stopwords=kept).augment([row["text"]] * count)
        return [{"text": text, "spans": find_spans(row, text)} for text in texts]

    return lambda rows, count: [variants(row, count) for row in rows]


def synonym_augmenter() -> Augment:
    import nltk
    from nlpaug.augmenter.word import SynonymAug

    # Left to itself, nlpaug downloads the tagger in a format that NLTK no longer reads.
    for name, folder in NLTK_PACKAGES.items():
        if not _nltk_has([f"{folder}/{name}/", f"{folder}/{name}.zip"]) and not nltk.download(name, quiet=True):
            raise SystemExit(f"NLTK could not download {name}: set NLTK_DATA to a folder that has {folder}/{name}.")
    return _with_spans(SynonymAug, SynonymAug().tokenizer)


def _nltk_has(resources: Sequence[str]) -> bool:
    import nltk

    for resource in resources:
        try:
            return bool(nltk.data.find(resource))
        except LookupError:
            continue
    return False


def contextual_augmenter(dtype: torch.dtype) -> Augment:
    from nlpaug.augmenter.word import ContextualWordEmbsAug
    from nlpaug.model.lang_models import Bert

    # nlpaug 1.1.11 calls a private method that the tokenizers of transformers 5 lack.
    Bert.token2id = lambda self, token: self.tokenizer.convert_tokens_to_ids(token)
    build = partial(ContextualWordEmbsAug, MASKED_MODEL, action="substitute")
    masked = build().model
    masked.get_model().to(dtype)
    # The stopwords are word pieces: nlpaug writes [UNK] for a stopword that is not in the model's vocabulary.
    return _with_spans(build, masked.get_tokenizer().tokenize)
