import threading

import pytest
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, StoppingCriteria

from paralsw import PrefixBranchingLogitsProcessor, restrict_cross_attention
from paralsw.models.checkpoints import Checkpoint
from paralsw.models.decoder import PrefixDecoder
from paralsw.substitution.alignment import aligned_phrase, first_word

SOURCES = ["It was a small ferry that left the harbour.", "The idea was not new."]
PREFIXES = ["It was a", "The"]
SENTENCES = [("It was a", "small", " ferry that left the harbour."), ("", "The", " idea was not new.")]
GREEDY = {"num_beams": 1, "min_length": 0, "no_repeat_ngram_size": 0, "forced_eos_token_id": None}


def load(folder, attention="eager"):
    return AutoModelForSeq2SeqLM.from_pretrained(folder, attn_implementation=attention), AutoTokenizer.from_pretrained(
        folder
    )


def has_hooks(model):
    return any(module._forward_pre_hooks for module in model.modules())


class Never(StoppingCriteria):
    def __call__(self, input_ids, scores, **kwargs):
        return torch.zeros(len(input_ids), dtype=torch.bool)


@torch.no_grad()
def test_branches_are_the_top_k_of_a_plain_forward_pass_and_finish_greedily(seq2seq):
    model, tokenizer = load(seq2seq)
    prefixes = [tokenizer(prefix, add_special_tokens=False).input_ids for prefix in PREFIXES]
    inputs = tokenizer([source for source in SOURCES for _ in range(7)], padding=True, return_tensors="pt")
    processor = PrefixBranchingLogitsProcessor(prefixes, top_k=7)
    output = model.generate(**inputs, logits_processor=[processor], max_length=12, **GREEDY)
    for source, prefix, rows in zip(SOURCES, prefixes, output.split(7), strict=True):
        branch = len(prefix) + 1
        alone = tokenizer([source] * 7, return_tensors="pt")
        logits = model(**alone, decoder_input_ids=rows[:, : branch + 1]).logits
        assert rows[:, 1:branch].tolist() == [prefix] * 7
        assert rows[:, branch].tolist() == logits[0, branch - 1].topk(7).indices.tolist()
        assert rows[:, branch + 1].tolist() == logits[:, branch].argmax(-1).tolist()


def test_the_processor_says_how_to_repeat_inputs():
    with pytest.raises(ValueError, match="repeat each input"):
        PrefixBranchingLogitsProcessor([[5]], top_k=3)(torch.zeros(1, 1), torch.zeros(1, 9))


@pytest.mark.parametrize("layers", ["last", "all"])
@torch.no_grad()
def test_the_hook_gives_zero_attention_to_the_words_after_the_target(seq2seq, layers):
    model, tokenizer = load(seq2seq)
    inputs = tokenizer(SOURCES, padding=True, return_tensors="pt")
    with restrict_cross_attention(model, [4, 2], steps=[3, 1], layers=layers):
        first, last = model(
            **inputs, decoder_input_ids=inputs.input_ids[:, :5], output_attentions=True
        ).cross_attentions
    for row, (visible, step) in enumerate([(4, 3), (2, 1)]):
        assert last[row, :, step, visible:].sum() == 0
        assert last[row, :, step + 1, visible:].sum() > 0
        assert (first[row, :, step, visible:].sum() == 0) == (layers == "all")
    assert last[1, :, :, inputs.attention_mask[1] == 0].sum() == 0
    assert not has_hooks(model)


def test_the_hook_finds_its_step_inside_generate(seq2seq):
    model, tokenizer = load(seq2seq)
    inputs = tokenizer(SOURCES[:1], return_tensors="pt")
    with restrict_cross_attention(model, [3], steps=[2]):
        output = model.generate(**inputs, max_length=5, output_attentions=True, return_dict_in_generate=True, **GREEDY)
    assert [bool(layers[-1][..., 3:].sum() == 0) for layers in output.cross_attentions] == [False, False, True, False]


@torch.no_grad()
def test_the_hook_is_the_same_under_sdpa_and_spares_other_threads(seq2seq):
    (eager, tokenizer), (sdpa, _) = load(seq2seq), load(seq2seq, "sdpa")
    inputs = tokenizer(SOURCES, padding=True, return_tensors="pt")
    inputs["decoder_input_ids"] = inputs.input_ids[:, :4]
    free, elsewhere = sdpa(**inputs).logits, []
    with restrict_cross_attention(eager, [4, 2]), restrict_cross_attention(sdpa, [4, 2]):
        torch.testing.assert_close(eager(**inputs).logits, sdpa(**inputs).logits, atol=1e-3, rtol=0)
        assert not torch.allclose(sdpa(**inputs).logits, free, atol=1e-3)
        thread = threading.Thread(target=lambda: elsewhere.append(sdpa(**inputs).logits))
        thread.start()
        thread.join()
    torch.testing.assert_close(elsewhere[0].detach(), free, atol=1e-4, rtol=0)


def test_the_hook_is_removed_on_error(seq2seq):
    model, _ = load(seq2seq)
    with pytest.raises(KeyError), restrict_cross_attention(model, [1], layers="all"):
        assert has_hooks(model)
        raise KeyError
    assert not has_hooks(model)


@torch.no_grad()
def test_scores_from_the_shared_prefix_equal_a_plain_pass(seq2seq):
    model, tokenizer = load(seq2seq, "sdpa")
    decoder = PrefixDecoder(Checkpoint(model, tokenizer), "", restrict=None)
    continuations = [[40], [41, 42, 43, 44], [45, 46]]
    prefix, _ = decoder.prefill(SENTENCES)
    for tokens, scores in zip(continuations, decoder.score(prefix, continuations), strict=True):
        ids = torch.tensor([prefix.ids + tokens])
        logits = model(**tokenizer(SOURCES[0], return_tensors="pt"), decoder_input_ids=ids[:, :-1]).logits
        expected = logits.log_softmax(-1)[0].gather(1, ids[0, 1:, None])[:, 0]
        torch.testing.assert_close(scores, expected[-len(tokens) :], atol=1e-3, rtol=0)
        assert prefix.log_prob == pytest.approx(float(expected[: -len(tokens)].sum()), abs=1e-3)


@torch.no_grad()
def test_branching_a_batch_equals_branching_one_by_one(seq2seq):
    decoder = PrefixDecoder(Checkpoint(*load(seq2seq, "sdpa")), "", restrict="last")
    prefixes = decoder.prefill(SENTENCES)
    allowed = torch.arange(len(prefixes[0].next_log_probs)) > 10
    together = decoder.branch(prefixes, 5, allowed, 4, Never())
    for sentence, prefix, rows in zip(SENTENCES, prefixes, together, strict=True):
        (alone,) = decoder.branch(decoder.prefill([sentence]), 5, allowed, 4, Never())
        assert rows == alone
        assert [row[0] for row in rows] == (prefix.next_log_probs[11:].topk(5).indices + 11).tolist()


def test_a_word_is_read_only_once_it_is_whole():
    assert first_word(" minus", finished=False) is None
    assert first_word(" well-", finished=False) is None
    assert first_word(" minuscule gap", finished=False) == "minuscule"
    assert first_word(" well-known", finished=True) == "well-known"


def test_a_phrase_ends_where_the_paraphrase_rejoins_the_source():
    assert aligned_phrase(" held out her hand for another dial", " for another dial.", False) == "held out her hand"
    assert aligned_phrase(" held out her hand for", " for another dial.", False) is None
    assert aligned_phrase(" sea front.", "", True) == "sea front"
    assert aligned_phrase(" went, sadly, for another", " for another dial.", True) is None
