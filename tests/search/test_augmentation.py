import json
import random

import pytest
from datasets import ClassLabel, Dataset, Features, List, Value
from hypothesis import given
from hypothesis import strategies as st

from paralsw.search.augmenter import Augmenter
from paralsw.search.draft_rules import align
from paralsw.search.options import AugmentationOptions
from paralsw.search.pattern_rules import pattern_rules
from paralsw.search.sentences import read_sentences
from paralsw.search.variants import wording
from paralsw.text.edits import apply_edits
from paralsw.text.labels import LabelledText, TaggedTokens, variant_row

TEXT = "book a table in oslo for two"
SPANS = [{"start": 16, "end": 20, "label": "city"}, {"start": 25, "end": 28, "label": "size"}]


def variants(text, drafts, spans=(), **options):
    def written(sentence):
        return [*pattern_rules(sentence), list(filter(None, (align(sentence, draft) for draft in drafts)))]

    augmenter = Augmenter([written], AugmentationOptions(**{"confidence": 0.5, **options}))
    return augmenter(text, read_sentences(text, list(spans)), spans)


def test_spans_move_with_their_words_and_a_draft_that_breaks_one_is_dropped():
    drafts = ["reserve a table for two in oslo", "book a table in bergen for two", "book a table in oslo"]
    [variant] = variants(TEXT, drafts, [(16, 20), (25, 28)])
    assert (variant.text, variant.spans) == (drafts[0], [(27, 31), (20, 23)])
    assert apply_edits(TEXT, variant.edits) == variant.text


def test_courtesies_case_and_contractions_make_no_variant():
    assert wording("Please, I'd like a TABLE!") == wording("i would like a table") != wording("i would like a seat")
    assert variants(TEXT, [f"please {TEXT}", f"{TEXT}, thanks"]) == []


@pytest.mark.parametrize("recase", [str.lower, str.upper, str.capitalize])
def test_a_variant_keeps_the_casing(recase):
    [variant] = variants(recase("send the form today"), ["Today, submit the form"], count=1)
    assert variant.text == recase("today, submit the form")


def test_the_confidence_holds_for_a_whole_text():
    text = "We left in 1911. We came in 1920."
    first, second = "In 1911, we left. We came in 1920.", "We left in 1911. In 1920, we came."
    assert {one.text for one in variants(text, [], confidence=0.93)} == {first, second}
    assert variants(text, [], confidence=0.9)[0].text == "In 1911, we left. In 1920, we came."


def test_a_new_first_person_is_typed_as_the_writer_would():
    [variant] = variants("My card won't work.", ["The card I'm using won't work"])
    assert variant.text == "The card I'm using won't work."
    assert variants("my card won't work", ["The card I'm using won't work"])[0].text == "the card i'm using won't work"


def test_a_name_is_never_cut():
    assert variants("Send the form to John Smith today.", ["Send John the form to Smith today."]) == []


def test_untouched_tokens_stay_whole_and_neighbouring_entities_apart():
    tokens = ["We", "paid", "$", "1,000", "for", "oslo", "today", "in", "1911", "."]
    labelled = TaggedTokens.from_row({"tokens": tokens, "tags": [*"OOOOO", "I-city", "I-date", *"OOO"]}, None)
    [variant] = variants(labelled.text, ["We spent $1,000 for oslo today in 1911"], labelled.spans, count=1)
    found = labelled.variant(*variant)
    assert "1,000" in found["tokens"] and [span["label"] for span in found["spans"]] == ["city", "date"]


WORDS = ["In", "1911", "the", "mill", "closed", "if", "we", "left", "oslo", "cats", "and", "dogs", "é", ",", "."]


@given(st.lists(st.sampled_from(WORDS), min_size=2, max_size=14), st.integers(0, 999))
def test_any_span_keeps_its_words_in_every_variant(words, seed):
    rng, text = random.Random(seed), " ".join(words)
    spans = [tuple(sorted(rng.sample(range(len(text) + 1), 2))) for _ in range(2)]
    for variant in variants(text, [" ".join(rng.sample(words, len(words))) for _ in range(6)], spans):
        assert [variant.text[slice(*span)] for span in variant.spans] == [text[slice(*span)] for span in spans]
        assert apply_edits(text, variant.edits) == variant.text != text


def test_tags_stay_with_their_tokens_and_stale_columns_are_emptied():
    row = {"tokens": ["We", "left", "New", "York", "in", "1911", "."], "ner_tags": [0, 0, 1, 2, 0, 0, 0], "id": 7}
    row["pos_tags"] = list("abcdefg")
    labelled = TaggedTokens.from_row(row, ["O", "B-LOC", "I-LOC"])
    [variant] = variants(labelled.text, [], labelled.spans)
    tokens = ["In", "1911", ",", "we", "left", "New", "York", "."]
    expected = {"tokens": tokens, "ner_tags": [0, 0, 0, 0, 0, 1, 2, 0], "id": 7, "pos_tags": None}
    assert variant_row(row, labelled.variant(*variant)) == expected


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"tokens": ["a", "b"], "tags": ["O"]}, "2 tokens and 1 tags"),
        ({"tokens": ["a", "b", "."], "tags": [3, 0, 3]}, "give tag_names"),
        ({"tokens": ["a"]}, "beside a list of tags"),
    ],
)
def test_bad_tags_are_named(row, message):
    with pytest.raises(ValueError, match=message):
        TaggedTokens.from_row(row, None)


@pytest.mark.parametrize("spans", [[{"start": 1}], [(3, 99)], "0-4", {"start": 0, "end": 4}])
def test_bad_spans_are_refused(spans):
    with pytest.raises(ValueError, match="span|offsets"):
        LabelledText.of(TEXT, spans)


@pytest.mark.real_models
def test_the_defaults_map_spans_and_named_tags(real, tmp_path):
    augment, mapping = real("text-augmentation", count=3), {"batched": True, "new_fingerprint": "once"}
    rows = Dataset.from_list([{"text": "", "slots": [], "id": 1}, {"text": TEXT, "slots": SPANS, "id": 2}])
    found = rows.map(augment.expand, fn_kwargs={"spans_column": "slots"}, **mapping).to_list()
    assert len({wording(TEXT), *(wording(one["text"]) for one in found)}) == 4
    for one in found:
        labelled = [(one["text"][span["start"] : span["end"]], span["label"]) for span in one["slots"]]
        assert labelled == [("oslo", "city"), ("two", "size")] and one["text"].islower() and one["id"] == 2
    features = Features(tokens=List(Value("string")), ner_tags=List(ClassLabel(names=["B-city", "O"])))
    tagged = Dataset.from_list([{"tokens": ["find", "oslo"], "ner_tags": [1, 0]}], features)
    found = tagged.map(augment.expand, **mapping).to_list()
    assert found and all(one["ner_tags"] == [int(token != "oslo") for token in one["tokens"]] for one in found)
    augment.save_pretrained(tmp_path)
    assert json.loads((tmp_path / "config.json").read_text())["paralsw"]["augmentation"] == {"count": 3}
