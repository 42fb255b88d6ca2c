from collections import Counter

import numpy as np
import pytest

from evaluation.cache import Store
from evaluation.corpora import intent_rows
from training import few_shot
from training.few_shot import difference_cell, draws, extended, from_tags, output_cells, span_f1, to_tags
from training.nlpaug_baselines import find_spans


def span(start, end, label="slot"):
    return {"start": start, "end": end, "label": label}


ROW = {"text": "Add Beyoncé to my R&B list", "spans": [span(4, 11, "artist"), span(15, 17), span(18, 21)]}


def test_tags_give_back_their_spans():
    assert to_tags(ROW) == ["O", "B-artist", "O", "B-slot", "B-slot", "I-slot", "I-slot", "O"]
    assert from_tags(ROW["text"], to_tags(ROW)) == ROW["spans"]


def test_a_stray_inside_tag_begins_a_span():
    assert from_tags("a b c d", ["I-x", "I-y", "O", "I-y"]) == [span(0, 1, "x"), span(2, 3, "y"), span(6, 7, "y")]


def test_f1_counts_exact_spans_over_all_rows():
    gold = [[span(0, 3), span(4, 7)], [span(0, 3), span(8, 9)]]
    assert span_f1(gold, gold) == 100
    assert span_f1([[span(0, 3), span(4, 6)], [span(0, 3, "other")]], gold) == pytest.approx(200 / 7)
    assert span_f1([[], []], gold) == 0


def test_spans_are_found_despite_case_accents_and_spacing():
    text = "tack on beyonce to my r & b listing"
    assert [text[one["start"] : one["end"]] for one in find_spans(ROW, text)] == ["beyonce", "my", "r & b"]
    assert find_spans(ROW, "add beyonce to myself r & b list") is None


def test_a_repeated_phrase_keeps_its_occurrence():
    row = {"text": "rate 5 of 5", "spans": [span(10, 11)]}
    assert find_spans(row, "put a value 5 of 5") == [span(17, 18)]
    assert find_spans(row, "5 5 of 5") == [span(7, 8)]


def test_copies_stand_in_for_missing_variants_and_for_those_without_spans():
    row = {"text": "a", "label": "x", "spans": []}
    outputs = {"a": {"variants": [{"text": "b", "spans": None}, {"text": "c", "spans": []}]}}
    assert [one["text"] for one in extended([row], outputs, 4)] == list("abcaa")
    assert [one["text"] for one in extended([row], outputs, 4, tagged=True)] == list("acaaa")
    assert extended([row], {}, 0) == [row]


def test_seeds_draw_from_one_pool_without_the_excluded():
    rows = [{"text": f"{label}  {number}", "label": label} for label in "xy" for number in range(20)]
    sets = draws(rows, {f"x {number}" for number in range(10)}, pool=7)
    assert all(Counter(row["label"] for row in own) == {"x": 5, "y": 5} for own in sets)
    numbers = {int(row["text"][1:]) for own in sets for row in own if row["label"] == "x"}
    assert 5 < len(numbers) <= 7 and min(numbers) >= 10


def test_a_second_run_reads_variants_and_timings_from_the_store(tmp_path, monkeypatch):
    def augment(rows, count):
        return [[{"text": text, "spans": None} for text in (row["text"].upper(), "new", "New")] for row in rows]

    store = Store(tmp_path / "store.sqlite")
    monkeypatch.setattr(few_shot, "load_augmenter", lambda *_: augment)
    first = few_shot.stored_outputs("ours", "float32", [ROW, ROW], store)
    monkeypatch.setattr(few_shot, "load_augmenter", None)
    assert few_shot.stored_outputs("ours", "float32", [ROW], store) == first
    assert output_cells({text: {**own, "seconds": 0.5} for text, own in first.items()}) == ["1.00", "3", "2.00"]


def test_the_interval_is_students():
    assert difference_cell(np.arange(5.0)) == "+2.0 ±2.0"


def test_an_unknown_split_is_refused(tmp_path):
    with pytest.raises(ValueError, match="no 'dev' split"):
        intent_rows("snips", "dev", tmp_path)
