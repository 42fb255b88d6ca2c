import random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from paralsw.editing.branches import Brancher, Rewrite, rewrite_between
from paralsw.models.loading import LazyCheckpoint
from paralsw.models.prefix_tree import PrefixTree


@pytest.fixture(scope="module")
def t5(tiny):
    return LazyCheckpoint.from_pretrained(tiny("t5"))


def plain_log_probs(model, source, output):
    logits = model(torch.tensor([source]), labels=torch.tensor([output])).logits[0]
    return logits.log_softmax(-1)[range(len(output)), output].tolist()


@torch.inference_mode()
def test_the_tree_agrees_with_a_plain_pass_over_each_output(t5):
    chooser = random.Random(0)
    sources = [[chooser.randrange(5, 200) for _ in range(length)] for length in (4, 11, 7)]
    tree, outputs = PrefixTree(t5.model, sources), [(row, ()) for row in range(3)]
    for _ in range(4):
        stems = [(row, output[: chooser.randint(0, len(output))]) for row, output in chooser.choices(outputs, k=5)]
        grown = [(row, (*stem, *chooser.sample(range(5, 200), chooser.randint(1, 9)))) for row, stem in stems]
        tree.read((row, output[:-1]) for row, output in grown)
        outputs += grown
    for row, output in outputs[3:]:
        expected = plain_log_probs(t5.model, sources[row], list(output))
        assert tree.log_probs(row, output, 0) == pytest.approx(expected, abs=1e-3)


@torch.inference_mode()
def test_odds_are_those_of_the_whole_sentences(t5):
    sentence, rewrite = "The old man came down the road.", Rewrite(12, 21, "left")
    (reading,) = Brancher(t5, "close: ").read([sentence], [[rewrite]], propose=False)
    source, old, new = t5.tokenizer([f"close: {sentence}", sentence, rewrite.applied_to(sentence)]).input_ids
    head, tail = len(t5.codec.encode("The old man")), len(t5.codec.right(" the road.")) + 1
    for tokens, found in ((old, reading[rewrite].old), (new, reading[rewrite].new)):
        assert found == pytest.approx(sum(plain_log_probs(t5.model, source, tokens)[head:-tail]), abs=1e-3)


@torch.inference_mode()
def test_in_bfloat16_a_token_has_one_probability(tiny):
    tree = PrefixTree(LazyCheckpoint.from_pretrained(tiny("t5"), dtype=torch.bfloat16).model, [[5, 6, 7]])
    tree.read([(0, ())])
    for token, log_prob in tree.likeliest(0, ()):
        assert tree.log_probs(0, (token,), 0) == pytest.approx([log_prob], abs=1e-5)


def test_another_family_is_refused_by_name(tiny):
    with pytest.raises(ValueError, match="use a T5 checkpoint"):
        Brancher(LazyCheckpoint.from_pretrained(tiny("bart")), "")


@pytest.mark.parametrize(
    "edited, expected",
    [
        ("We said that it does not aid us, in truth.", ("help", "aid")),
        ("We said that it doesn't help us, in truth.", ("does not", "doesn't")),
        ("We said it does not help us, in truth.", ("said that", "said")),
        ("We said that it does not help us, all in truth.", ("in", "all in")),
        ("We said that it does not help us in truth.", None),
        ("They said that it does not help us, in fact.", None),
        ("We said that it does not help us, in truth.", None),
    ],
)
def test_a_rewrite_is_one_change_of_whole_words(edited, expected):
    sentence = "We said that it does not help us, in truth."
    found = rewrite_between(sentence, edited)
    assert (found and (sentence[found.start : found.end], found.new)) == expected


SENTENCES = st.lists(st.sampled_from(["a", "big", "dog", "don't", ",", "7", "(x)"]), max_size=6).map(" ".join)


@given(SENTENCES, SENTENCES)
def test_a_rewrite_gives_the_edited_sentence(sentence, edited):
    found = rewrite_between(sentence, edited)
    assert found is None or (found.applied_to(sentence) == edited and found.start < found.end)
