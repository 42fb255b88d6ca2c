import gc
import os
import re
from functools import cache, partial
from pathlib import Path

import pytest
from hypothesis import settings
from transformers import AutoTokenizer, pipeline

from paralsw import Key
from paralsw.substitution.presets import all_parts, load_preset
from paralsw.watermark.exchange.format_1 import exchangeability
from paralsw.watermark.exchange.format_2 import substitutes, words
from tests.tiny_models import PASSAGE, build_checkpoint

# The libraries' millions of objects would be searched for cycles again and again.
gc.freeze()
gc.set_threshold(50_000)

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data_dir():
    folder = Path(os.environ.get("PARALSW_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("set PARALSW_DATA to the folder that holds the benchmarks")
    return folder


@pytest.fixture(scope="session")
def key():
    return Key(bytes(range(32)))


@pytest.fixture(scope="session")
def passage():
    return PASSAGE


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a tiny random checkpoint: t5, bart, marian, roberta, bert or bleurt."""
    return cache(lambda family: str(build_checkpoint(family, tmp_path_factory.mktemp(family))))


@pytest.fixture(scope="session", params=["t5", "bart", "marian"])
def seq2seq(request, tiny):
    return tiny(request.param)


@pytest.fixture(scope="session")
def tiny_preset(tiny):
    """A shipped preset with tiny checkpoints in place of its own."""

    def make(name):
        preset = load_preset(name)
        for part in all_parts(preset):
            if "model" in part:
                part.update(model=tiny("bleurt" if part["type"] == "learned_metric" else "roberta"), revision=None)
        return preset

    return make


@pytest.fixture(scope="session")
def real():
    """A pipeline on the default checkpoints. All of them share one paraphraser."""
    first = pipeline("lexical-substitution", preset="paper")
    return cache(lambda task, **options: pipeline(task, model=first.model, tokenizer=first.tokenizer, **options))


@pytest.fixture
def open_thresholds(tiny, monkeypatch):
    """The exchange scheme for random models, which would pass almost no word at the real thresholds.

    The passage's longer words are listed in twos that alone may replace each other, so most of them are exchangeable.
    """
    monkeypatch.setattr(exchangeability, "CONTEXT_MODEL", (tiny("roberta"), None))
    monkeypatch.setattr(exchangeability, "Thresholds", partial(exchangeability.Thresholds, 1000, -20, 6))
    monkeypatch.setattr(substitutes, "Thresholds", partial(substitutes.Thresholds, -99, 1, -99, -99))
    tokenizer = AutoTokenizer.from_pretrained(tiny("t5"))
    whole = [word for word in sorted(set(re.findall("[a-z]{4,}", PASSAGE))) if len(tokenizer.tokenize(word)) == 1]
    listed = [word for word in whole if word in words.word_list()]
    lines = [f"{word}\ta\t{number % (len(listed) // 2)}\t\t" for number, word in enumerate(listed)]
    monkeypatch.setattr(words, "pinned_lines", lambda *_: lines)
    words.word_list.cache_clear()
    yield
    words.word_list.cache_clear()
