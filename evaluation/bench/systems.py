"""What is timed. Each function loads a system, warms it up on other text, and returns its work on an input."""

import compileall
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from itertools import cycle
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer, pipeline

import paralsw
from paralsw.defaults import GATE_MODEL
from paralsw.models.tokens import similar_lengths
from paralsw.substitution.presets import Preset
from paralsw.watermark.exchange.format_2.exchangeability import ExchangeabilityTest
from paralsw.watermark.exchange.sites import edits_for

from ..watermark.damage import split_sentences
from .plain_loop import PlainLoop

Work = Callable[[Any], Any]
_WARM_UP = "The firm will begin a large project, although nearly everyone wants to buy something else."
_WARM_UP_TARGET = {"text": _WARM_UP, "start": 14, "end": 19}
_FILL_MASK_SCRIPT = """
import sys
from transformers import pipeline
print(pipeline("fill-mask", sys.argv[1], revision=sys.argv[2], top_k=10)(sys.argv[3]))
"""
_BITS = "0110"
_KEY, _ID = bytes(32), 42


def _warmed(work: Work, given: Any = _WARM_UP) -> Work:
    work(given)
    return work


def in_arithmetic(mode: Callable[[torch.device], AbstractContextManager], system: Callable[[], Work]) -> Work:
    """A baseline that multiplies as our pipelines do on this processor."""
    with mode(torch.device("cpu")):
        work = system()

    def run(given: Any) -> Any:
        with mode(torch.device("cpu")):
            return work(given)

    return run


def _masked(item: dict[str, Any]) -> str:
    return item["text"][: item["start"]] + "<mask>" + item["text"][item["end"] :]


def fill_mask() -> Work:
    """Ten words for a gap, from transformers' own pipeline on roberta-base."""
    pipe = pipeline("fill-mask", GATE_MODEL[0], revision=GATE_MODEL[1], top_k=10)
    return _warmed(lambda item: pipe(_masked(item)), _WARM_UP_TARGET)


def one_target(preset: Preset) -> Work:
    """A phrase makes sure that the paraphraser is warmed up too."""
    phrase = {"text": _WARM_UP, "target": "something else"}
    return _warmed(pipeline("lexical-substitution", preset=preset), [_WARM_UP_TARGET, phrase])


def _python(*arguments: str) -> str:
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}  # the Hub's delay is no part of a start
    return subprocess.run([sys.executable, *arguments], env=offline, check=True, capture_output=True, text=True).stdout


def cold_fill_mask() -> Work:
    """The shortest script for one gap."""
    pipeline("fill-mask", GATE_MODEL[0], revision=GATE_MODEL[1])  # downloads it
    return lambda item: _python("-c", _FILL_MASK_SCRIPT, *GATE_MODEL, _masked(item))


def cold_command() -> Work:
    compileall.compile_dir(Path(paralsw.__file__).parent, quiet=1)  # as an installer does
    command = ("-m", "paralsw", "substitute", "--preset", "fast")
    return lambda item: _python(*command, item["text"], "--target", item["text"][item["start"] : item["end"]])


def all_words(preset: Preset) -> Work:
    """Ten substitutes for every content word. The output is the targets' offsets."""
    pipe = pipeline("lexical-substitution", preset=preset)
    return _warmed(lambda text: [word["start"] for word in pipe(text)])


def word_by_word(preset: Preset) -> Work:
    """The same, with a call for each word and the model's own linear layers."""
    pipe = pipeline("lexical-substitution", preset=preset, pack_weights=False)

    def suggest(text: str) -> list[int]:
        places = [place for _, place in pipe.preprocess(text).targets]
        for place in places:
            pipe(text, start=place.start, end=place.end)
        return [place.start for place in places]

    return _warmed(suggest)


def editor() -> Work:
    return _warmed(pipeline("edit-suggestion"))


def augmentation() -> Work:
    """Four variants of each of a list of rows."""
    return _warmed(pipeline("text-augmentation"), "Please book a large table.")


def exchange() -> Work:
    """The edits for a bit in every site. A whole mark would keep the plain loop busy too long."""
    pipe = pipeline("text-watermarking", scheme="exchange")
    return _warmed(_writing(pipe.exchange.test_2, pipe.default_batch_size))


def plain_loop() -> Work:
    pipe = pipeline("text-watermarking", scheme="exchange")
    write = _writing(ExchangeabilityTest(PlainLoop(pipe.checkpoint, pipe.prompt)), 1)
    write("It was big.")
    return write


def _writing(test: ExchangeabilityTest, batch_size: int) -> Work:
    return lambda text: edits_for(test.sites(text, [], batch_size), cycle(_BITS))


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
    """roberta-base without its head, over sentences in batches of like length."""
    name, revision = GATE_MODEL
    model = AutoModel.from_pretrained(name, revision=revision, add_pooling_layer=False)
    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)

    @torch.inference_mode()
    def read(text: str) -> None:
        rows = tokenizer(split_sentences(text), truncation=True).input_ids
        for group in similar_lengths(list(map(len, rows)), max_padding=40):
            model(**tokenizer.pad({"input_ids": [rows[number] for number in group]}, return_tensors="pt"))

    return _warmed(read)
