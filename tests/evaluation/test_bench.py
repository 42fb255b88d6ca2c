import time
from dataclasses import replace
from functools import partial

import pytest
import torch
from transformers import pipeline

from evaluation.bench import systems
from evaluation.bench.__main__ import check_outputs, ratio_rows
from evaluation.bench.meter import ArithmeticMeter, Measurement
from evaluation.bench.plain_loop import PlainLoop
from paralsw.watermark.exchange.format_2.exchangeability import ExchangeabilityTest


def measured(words, seconds, output=None):
    return Measurement(words, seconds, 0, 1.5, output, 0, 0)


def test_the_plain_loop_finds_the_sites_that_the_scheme_finds(tiny, open_thresholds, passage):
    pipe, text = pipeline("text-watermarking", tiny("t5"), scheme="exchange"), passage[:300]
    plain = PlainLoop(pipe.checkpoint, pipe.prompt)
    for own in (plain, pipe.exchange.test_2.first_substitutes):
        own.thresholds = replace(own.thresholds, least_log_prob=-8.5, least_rejoining=-8.5)
    assert list(ExchangeabilityTest(plain).sites(text, [], 1)) == list(pipe.exchange.test_2.sites(text, [], 16)) != []


def test_different_outputs_are_not_compared():
    with pytest.raises(SystemExit, match="did not do the same work"):
        check_outputs({"exchange": measured(9, 1, "big"), "plain loop": measured(9, 9, "large")})


def test_ratios_compare_rates():
    found = {"BERT-NLW": measured(10, 5), "keyed": measured(1000, 10), "keyed, novel": measured(10_000, 125)}
    assert [row[1] for row in ratio_rows(found)] == ["50.0", "1.5", "12.5"]


def test_the_meter_counts_linear_layers():
    with ArithmeticMeter(time.perf_counter) as meter:
        torch.nn.Linear(3, 5)(torch.ones(7, 3))
    assert meter.operations == 2 * 7 * 3 * 5


def test_word_by_word_times_the_same_words_as_one_call(tiny, tiny_preset, monkeypatch):
    monkeypatch.setattr(systems, "pipeline", partial(pipeline, model=tiny("t5")))
    text, preset = "A big dog met a small cat.", tiny_preset("fast")
    assert systems.word_by_word(preset)(text) == systems.all_words(preset)(text) != []
