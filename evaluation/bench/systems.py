"""What is timed. Each function loads a system, warms it up on other text, and returns its work on a text."""

from collections.abc import Callable
from itertools import cycle
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer, pipeline

import paralsw
from paralsw.defaults import GATE_MODEL
from paralsw.models.tokens import similar_lengths
from paralsw.substitution.presets import Preset
from paralsw.text.edits import apply_edits
from paralsw.watermark.exchange.format_2.exchangeability import ExchangeabilityTest
from paralsw.watermark.exchange.sites import edits_for

from ..watermark.damage import split_sentences
from .plain_loop import PlainLoop

Work = Callable[[str], Any]
_WARM_UP = "The firm will begin a large project, although nearly everyone wants to buy something else."
_BITS = "0110"
_KEY, _ID = bytes(32), 42


def _warmed(work: Work) -> Work:
    work(_WARM_UP)
    return work


def all_words(preset: Preset) -> Work:
    """Ten substitutes for every content word. The output is the targets' offsets."""
    pipe = pipeline("lexical-substitution", preset=preset)
    return _warmed(lambda text: [word["start"] for word in pipe(text)])


def word_by_word(preset: Preset) -> Work:
    """The same, with a call for each word."""
    pipe = pipeline("lexical-substitution", preset=preset)

    def suggest(text: str) -> list[int]:
        targets = [target for target, _ in pipe.preprocess(text).targets]
        for target in targets:
            pipe(text, start=target.start, end=target.end)
        return [target.start for target in targets]

    return _warmed(suggest)


def exchange() -> Work:
    """A bit in every site. A whole mark would keep the plain loop busy too long."""
    pipe = pipeline("text-watermarking", scheme="exchange")
    return _warmed(_writing(pipe.exchange.test_2, pipe.default_batch_size))


def plain_loop() -> Work:
    pipe = pipeline("text-watermarking", scheme="exchange")
    write = _writing(ExchangeabilityTest(PlainLoop(pipe.checkpoint, pipe.prompt)), 1)
    write("It was big.")
    return write


def _writing(test: ExchangeabilityTest, batch_size: int) -> Work:
    return lambda text: apply_edits(text, edits_for(test.sites(text, [], batch_size), cycle(_BITS)))


def keyed() -> Work:
    """Every safe site, in quotations too, and the id read back. The output is the number of edits."""
    pipe, key = pipeline("text-watermarking"), paralsw.Key(_KEY)
    pipe.capacity(_WARM_UP)

    def mark(text: str) -> int:
        marked = pipe(text, key=key, id=_ID, edit_quotations=True)
        if paralsw.detect(marked["text"], key=key).id != _ID:
            raise RuntimeError("The keyed mark did not read back.")
        return len(marked["edits"])

    return mark


def bert_nlw() -> Work:
    """The output is the number of sites."""
    from ..watermark.bert_nlw import BertNlw  # only this system should wait for nltk to start

    baseline = BertNlw()
    baseline.final_pair("It was a", "big", "error")
    return lambda text: sum(1 for sentence in split_sentences(text) for _ in baseline.sites(sentence))


def plain_pass() -> Work:
    """roberta-base without its head, over sentences in batches of like length. The output is their operations."""
    name, revision = GATE_MODEL
    model = AutoModel.from_pretrained(name, revision=revision, add_pooling_layer=False)
    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
    weights = sum(layer.weight.numel() for layer in model.modules() if isinstance(layer, torch.nn.Linear))

    @torch.inference_mode()
    def read(text: str) -> int:
        rows = tokenizer(split_sentences(text), truncation=True).input_ids
        for group in similar_lengths(list(map(len, rows)), max_padding=40):
            model(**tokenizer.pad({"input_ids": [rows[number] for number in group]}, return_tensors="pt"))
        return 2 * weights * sum(map(len, rows))

    return _warmed(read)
