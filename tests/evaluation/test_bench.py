from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import count

import pytest
import torch
from transformers import pipeline

from evaluation.bench import meter, systems
from evaluation.bench.__main__ import check_outputs, ratio_rows
from evaluation.bench.meter import ArithmeticMeter, Measurement, Run
from evaluation.bench.plain_loop import PlainLoop
from paralsw.watermark.exchange.format_2.exchangeability import ExchangeabilityTest


def measured(words, seconds, output=None, cpu_seconds=None):
    return Measurement(words, seconds, output=output, cpu_seconds=cpu_seconds or seconds)


def test_the_plain_loop_finds_the_sites_that_the_scheme_finds(tiny, open_thresholds, passage):
    pipe, text = pipeline("text-watermarking", tiny("t5"), scheme="exchange"), passage[:300]
    plain = PlainLoop(pipe.checkpoint, pipe.prompt)
    for own in (plain, pipe.exchange.test_2.first_substitutes):
        own.thresholds = replace(own.thresholds, least_log_prob=-8.5, least_rejoining=-8.5)
    assert list(ExchangeabilityTest(plain).sites(text, [], 1)) == list(pipe.exchange.test_2.sites(text, [], 16)) != []


def test_different_outputs_are_not_compared():
    with pytest.raises(SystemExit, match="did not do the same work"):
        check_outputs({"exchange": measured(9, 1, "big"), "plain loop": measured(9, 9, "large")})


def test_a_text_without_work_is_not_timed():
    with pytest.raises(SystemExit, match="found nothing to change"):
        check_outputs({"exchange": measured(9, 1, []), "plain loop": measured(9, 1, [])})


def test_ratios_compare_rates():
    found = {"BERT-NLW": measured(10, 5), "keyed": measured(1000, 10, cpu_seconds=20), "fast": measured(1, 1)}
    assert [row[1:] for row in ratio_rows(found)] == [["50.00", "25.00"]]


def test_the_meter_counts_arithmetic_only():
    with ArithmeticMeter(count().__next__) as counted:
        torch.nn.Linear(3, 5)(torch.ones(7, 3)).sort()
    assert counted.seconds == 1


def test_systems_take_turns_and_their_words_add_up(monkeypatch):
    monkeypatch.setattr(meter, "ProcessPoolExecutor", lambda *_: ThreadPoolExecutor(1))
    monkeypatch.setattr(meter, "_load", lambda system: None)
    given = []
    monkeypatch.setattr(meter, "_work", given.append, raising=False)
    found = meter.measure({"one": Run(None, ["a b", {"text": "c"}]), "other": Run(None, [["d e", "f g"]])})
    assert given == ["a b", ["d e", "f g"], {"text": "c"}]
    assert (found["one"].words, found["other"].words) == (3, 4)


def test_word_by_word_times_the_same_words_as_one_call(tiny, tiny_preset, monkeypatch):
    monkeypatch.setattr(systems, "pipeline", partial(pipeline, model=tiny("t5")))
    text, preset = "A big dog met a small cat." + " 1" * 250 + ". She turned the offer down.", tiny_preset("fast")
    assert systems.word_by_word(preset)(text) == systems.all_words(preset)(text) != []
