"""The shortcuts give what the plain computation gives."""

import re

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from lemminflect import getAllInflections, getAllLemmas
from transformers import AutoConfig, AutoModelForMaskedLM, AutoTokenizer, pipeline
from wordfreq import top_n_list, zipf_frequency

from paralsw.models import encoder
from paralsw.models.checkpoints import Checkpoint
from paralsw.models.encoder import Segment, encode
from paralsw.models.tokens import TokenCodec
from paralsw.substitution import sentence_pass
from paralsw.substitution.rankers import FittedRanker, WeightedSum
from paralsw.substitution.sentence_pass import read_in_place, read_sentences
from paralsw.substitution.slots import Slot, SlotScorer
from paralsw.substitution.substituter import Shortcut, Stage, Substituter, Target
from paralsw.text.inflection import INFLECTED_TAGS, _listed, frequency
from paralsw.text.windows import shared_window
from paralsw.text.words import prose_words
from training.ranker_examples import Example
from training.ranker_fitting import fit_estimate


@pytest.fixture(scope="module", params=["roberta", "bert"])
def masked(request, tiny):
    folder = tiny(request.param)
    model = AutoModelForMaskedLM.from_pretrained(folder).requires_grad_(False)
    return Checkpoint(model, AutoTokenizer.from_pretrained(folder))


@pytest.fixture(scope="module")
def fast(tiny, tiny_preset):
    return pipeline("lexical-substitution", model=tiny("t5"), preset=tiny_preset("fast"))


def close(actual, expected):
    torch.testing.assert_close(actual, expected, atol=1e-4, rtol=0)


def plain_states(checkpoint, ids):
    return torch.cat(checkpoint.model(torch.tensor([ids]), output_hidden_states=True).hidden_states)


@pytest.mark.parametrize("depth", [1, None])
def test_packed_segments_match_the_models_own_pass(masked, monkeypatch, depth):
    monkeypatch.setattr(encoder, "_TOKENS_PER_PASS", 12)
    segments = [Segment([0, *range(50, 50 + length), 2], [length, 0]) for length in (1, 30, 4, 2, 9)]
    for segment, states in zip(segments, encode(masked.model, segments, depth), strict=True):
        close(states, plain_states(masked, segment.ids)[: (depth or 2) + 1, segment.wanted])
    assert encode(masked.model, []) == []


def test_another_architecture_is_refused():
    config = AutoConfig.for_model("albert", vocab_size=9, hidden_size=8, num_attention_heads=1, intermediate_size=8)
    with pytest.raises(ValueError, match="use a BERT or RoBERTa checkpoint"):
        encode(AutoModelForMaskedLM.from_config(config), [Segment([1], [0])])


def test_branches_leave_the_sentence_as_it_is(masked):
    slots = [Slot("The", "river", " was wide.", None), Slot("The river was", "wide", ".", None)]
    targets = read_sentences(masked, slots)
    plain = plain_states(masked, masked.tokenizer(" The river was wide.").input_ids)
    words = [[[70, 71]] * 99 + [masked.codec.word(slot.word)] for slot in slots]
    for target, states in zip(targets, read_in_place(masked, targets, words, 2), strict=True):
        close(target.mean, plain[:, target.tokens].mean(1))
        # The target itself, as a branch, sees just what it sees in the sentence.
        close(states[-1], target.mean)
        assert not torch.allclose(states[0], target.mean, atol=0.1)


def test_the_mask_cannot_see_its_own_word(masked):
    slots = [Slot("It was", word, " day.", None) for word in ("a", "the")]
    one, other = read_sentences(masked, slots)
    close(one.masked[1], other.masked[1])  # from the second layer on, the rest of the sentence tells it
    assert not torch.allclose(one.first[1], other.first[1], atol=0.1)


def test_a_sentence_is_read_once_for_all_its_words(fast, monkeypatch):
    sentences = []

    def counting(model, segments, depth=None):
        sentences.extend(segment for segment in segments if not segment.past)
        return encode(model, segments, depth)

    monkeypatch.setattr(sentence_pass, "encode", counting)
    assert len(fast('Old men said, "Bring a big (wooden) box--quickly."\nThe slow\ntrain left.')) > 8
    assert len(sentences) == 2


def test_one_target_gets_what_it_gets_among_all_words(fast):
    text = 'It was a "big" error. The old road' + ", and then a long and narrow bridge" * 10 + " led home."
    words = fast(text, top_k=3)[::4]
    assert len(words) > 5 and all(word["substitutes"] for word in words)
    for word in words:
        alone = fast(text, start=word["start"], end=word["end"], top_k=3)
        assert alone == [
            {**one, "sequence": one["sequence"], "score": pytest.approx(one["score"], abs=1e-4)}
            for one in word["substitutes"]
        ]


@pytest.mark.parametrize("name", ["default", "fast"])
@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_every_model_follows_dtype(tiny, tiny_preset, name, dtype):
    sub = pipeline("lexical-substitution", model=tiny("t5"), preset=tiny_preset(name), dtype=dtype)
    assert {checkpoint.model.dtype for checkpoint in sub.checkpoints.loaded.values()} == {dtype}
    assert 0 < sub("It was a big part of it.", target="part")[0]["score"] < 1


@given(st.lists(st.sampled_from(["big", "dog,", '"so', "(it)", "up--down", "*very*"]), min_size=1, max_size=70))
def test_a_shared_window_has_the_context_and_is_shared(chunks):
    text, windows = " ".join(chunks), set()
    for start, end in prose_words(text):
        left, right = shared_window(text, start, end, 3)
        for side, whole in ((left, text[:start]), (right, text[end:])):
            assert min(3, len(whole.replace("*", "").split())) <= len(side.split()) <= 43
        windows.add((left + text[start:end] + right).replace(" ", ""))
    assert len(windows) == (1 if len(chunks) <= 42 else 2)


def test_an_earlier_call_of_the_tokenizer_changes_no_ids(tiny):
    tokenizer = AutoTokenizer.from_pretrained(tiny("roberta"))
    codec, text = TokenCodec(tokenizer), "The river was wide."
    expected = tokenizer(text, add_special_tokens=False).input_ids
    assert codec.encode(text) == expected
    for options in ({"truncation": True, "max_length": 3}, {"padding": "max_length", "max_length": 40}):
        tokenizer(text, **options)
        assert codec.encode(text) == expected


def test_frequencies_are_wordfreqs_own():
    words = [*top_n_list("en", 200_000)[::97], "The", "zzqx", "take off", "café"]
    assert [frequency(word) for word in words] == [zipf_frequency(word, "en") for word in words]


def test_lemmas_and_forms_are_lemminflects_own():
    for word in [*top_n_list("en", 30_000)[::23], "be", "were", "can", "lay", "data", "better", "zzqx"]:
        for pos, tags in INFLECTED_TAGS.items():
            assert _listed("lemmas", word, pos) == list(getAllLemmas(word).get(pos, ()))
            forms = getAllInflections(word, pos)
            assert [_listed("forms", word, tag) for tag in tags] == [list(forms.get(tag, ())) for tag in tags]


@pytest.mark.parametrize("family", ["roberta", "bert", "t5", "marian"])
def test_word_starts_are_those_of_single_decodings(tiny, family):
    codec = TokenCodec(AutoTokenizer.from_pretrained(tiny(family)))
    texts = {token: codec.decode_after_word([token]) for token in range(len(codec.tokenizer))}
    words = {token: text[1:] for token, text in texts.items() if re.fullmatch(" [A-Za-z]+", text)}
    assert codec.word_starts == words != {}


class Marks(SlotScorer):
    features = ("mark",)

    def __init__(self, **marks):
        self.marks, self.asked = marks, []

    def propose(self, slots):
        return [list(self.marks) for _ in slots]

    def score_slot(self, slot, options):
        self.asked += [option.form for option in options]
        return np.array([[self.marks[option.form]] for option in options])


@pytest.mark.parametrize(
    ("margin", "candidates", "asked", "expected"),
    [
        (0.5, None, [], {"large": 9, "huge": 8, "great": 5}),
        (1, None, ["large", "huge"], {"huge": 7, "great": 5, "large": 4}),
        (0.5, ("great", "large"), ["great", "large"], {"great": 6, "large": 4}),
    ],
)
def test_only_close_rivals_and_the_callers_own_words_are_scored_in_full(margin, candidates, asked, expected):
    parts = {"quick": Marks(great=5, large=9, huge=8), "full": Marks(great=6, large=4, huge=7)}
    stages = [Stage(WeightedSum({"quick.mark": 1}), margin=margin), Stage(WeightedSum({"full.mark": 1}))]
    (ranking,) = Substituter(parts, ["quick"], stages, 9)([Target("The big dog.", 4, 7, "ADJ", candidates)])
    assert [(candidate.form, score) for candidate, score in ranking] == list(expected.items())
    assert parts["full"].asked == asked


@pytest.mark.parametrize(
    ("quick", "target", "best"),
    [
        ({"large": 9, "huge": 7}, Target("The big dog.", 4, 7, "ADJ"), "large"),
        ({"large": 9, "huge": 8}, Target("The big dog.", 4, 7, "ADJ"), "great"),
        ({"large": 4, "huge": 1}, Target("The big dog.", 4, 7, "ADJ"), "great"),
        ({"large": 9}, Target("The big dog.", 4, 7, "ADJ"), "great"),
        ({"large": 9, "huge": 7}, Target("The very\nbig dog.", 4, 12, "ADJ"), "great"),
        ({"large": 9, "great": 7}, Target("The big dog.", 4, 7, "ADJ", ("large", "great")), "great"),
    ],
    ids=["sure", "close", "low", "lone", "phrase", "given"],
)
def test_the_shortcut_answers_only_where_it_is_sure(quick, target, best):
    def substituter(marks, **options):
        return Substituter({"own": marks}, ["own"], [Stage(WeightedSum({"own.mark": 1}))], 9, **options)

    full, other = Marks(great=6, large=4), Target("A tall dog.", 2, 6, "ADJ", ("large",))
    rankings = substituter(full, shortcut=Shortcut(substituter(Marks(**quick)), 5, 2))([other, target, other])
    assert [ranking[0][0].form for ranking in rankings] == ["large", best, "large"]
    assert ("great" in full.asked) == (best == "great")


def test_an_estimate_matches_its_ranker_where_the_costly_feature_follows_from_the_others():
    torch.manual_seed(0)
    ranker = FittedRanker(["a.one", "costly.two", "a.three"], members=2, width=8).eval()
    for values in (*ranker.parameters(), ranker.mean):
        torch.nn.init.normal_(values, std=0.5)
    ranker.visible[0, 0, 2] = 0
    known = torch.rand(100_000, 2).numpy() * 2
    values = np.insert(known, 1, known @ [1, -1] + 0.5, axis=1)
    estimate = fit_estimate(ranker, [Example({}, [], list(ranker.features), values)], ["costly"])
    assert estimate.features == ["a.one", "a.three"]
    assert estimate.raw(known[:50]) == pytest.approx(ranker.raw(values[:50]), abs=0.01)
