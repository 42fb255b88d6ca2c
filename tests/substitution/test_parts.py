import numpy as np
import pytest
import torch
from transformers import AutoModelForMaskedLM, AutoModelForSequenceClassification, AutoTokenizer, pipeline

from paralsw.models.checkpoints import Checkpoint
from paralsw.models.gaps import Gap, read_branches
from paralsw.models.tokens import TokenCodec
from paralsw.substitution.candidates import usable_candidates
from paralsw.substitution.safeguards import changes_a_fact
from paralsw.substitution.slots import Candidate, Slot
from paralsw.text.tagging import analyse


def slot_of(sentence):
    return Slot(*sentence.split("|"), analyse(*sentence.split("|")))


def test_proposals_become_pasteable_candidates():
    proposals = ["choose", "Chose", "chosen", "picks", "picked", "pick out", "selec", "banana", "</s>", "7", "opt for"]
    assert usable_candidates(slot_of("She|picked| a card."), proposals) == [
        Candidate("chose", "choose"),
        Candidate("opted for", "opt for"),
    ]


def test_respellings_slurs_and_a_doubled_preposition_are_refused():
    assert usable_candidates(slot_of("A bright|colour|."), ["color", "hue"]) == [Candidate("hue", "hue")]
    assert usable_candidates(slot_of("He is a|fool|."), ["retard", "asshole", "idiot"]) == [
        Candidate("idiot", "idiot")
    ]
    assert usable_candidates(slot_of("She|rejected| it."), ["turn down", "refuse"]) == [Candidate("refused", "refuse")]
    assert usable_candidates(slot_of("They|discover| things."), ["found"]) == [Candidate("find", "find")]
    assert usable_candidates(slot_of("It|depends| on us."), ["rely on", "rely"]) == [Candidate("relies", "rely")]


@pytest.mark.parametrize(
    "pair",
    [
        "north south NOUN",
        "husband wife NOUN",
        "monday tuesday NOUN",
        "week month NOUN",
        "horse cow NOUN",
        "wine beer NOUN",
    ]
    + [
        "hot cold ADJ",
        "huge tiny ADJ",
        "happy unhappy ADJ",
        "red blue ADJ",
        "buy sell VERB",
        "increase reduce VERB",
        "like hate VERB",
        "before after X",
        "quickly slowly ADV",
    ],
)
def test_opposites_and_rival_facts_are_refused(pair):
    assert changes_a_fact(*pair.split())


@pytest.mark.parametrize("pair", ["husband spouse NOUN", "autumn fall NOUN", "horse animal NOUN", "big huge ADJ"])
def test_synonyms_and_broader_words_are_not(pair):
    assert not changes_a_fact(*pair.split())


def test_text_that_looks_like_a_special_token_is_text(seq2seq):
    tokenizer = AutoTokenizer.from_pretrained(seq2seq)
    assert {tokenizer.eos_token_id, tokenizer.pad_token_id}.isdisjoint(TokenCodec(tokenizer).encode("a </s> b<pad>"))


@pytest.mark.parametrize("family", ["roberta", "bert"])
@torch.no_grad()
def test_branches_stand_in_the_gap_and_do_not_see_each_other(tiny, family):
    checkpoint = Checkpoint(
        AutoModelForMaskedLM.from_pretrained(tiny(family)), AutoTokenizer.from_pretrained(tiny(family))
    )
    gaps = [Gap([50, 51], 1, [52], branches) for branches in ([[70]], [[60, 61]] * 99 + [[70]])]
    (_, (alone,)), (_, filled) = read_branches(checkpoint, gaps)
    torch.testing.assert_close(filled[-1], alone, atol=1e-4, rtol=0)
    plain = checkpoint.model(torch.tensor([[0, 50, 51, 70, 52, 2]]), output_hidden_states=True).hidden_states
    # Up to the first layer the sentence has not yet reacted to the word, so the shortcut is exact.
    torch.testing.assert_close(alone[1, 0], plain[1][0, 3], atol=1e-4, rtol=0)


@torch.no_grad()
def test_bleurt_by_name_enters_the_papers_weighted_sum(tiny):
    ranker = pipeline(
        "substitute-ranking", tiny("t5"), preset="paper", similarity_model=tiny("bleurt"), bartscore_model=tiny("bart")
    )
    (result,) = ranker("The idea was new.", target="idea", candidates=["plan"])
    pair = AutoTokenizer.from_pretrained(tiny("bleurt"))("The idea was new.", "The plan was new.", return_tensors="pt")
    bleurt = AutoModelForSequenceClassification.from_pretrained(tiny("bleurt"))(**pair).logits.item()
    bart = ranker.checkpoints.loaded[tiny("bart"), None, ""]
    labels = bart.tokenizer("The plan was new.", return_tensors="pt").input_ids
    bartscore = -bart.model(**bart.tokenizer("The idea was new.", return_tensors="pt"), labels=labels).loss.item()
    (values,) = ranker.substituter.parts["prediction"].score(
        [slot_of("The|idea| was new.")], [[Candidate("plan", "plan")]]
    )
    assert result["score"] == pytest.approx(0.02 * np.sum(values[0, :2]) + bartscore + bleurt, abs=1e-3)


def test_a_checkpoint_without_the_right_head_is_refused(tiny):
    with pytest.raises(ValueError, match="has no weights for"):
        pipeline("substitute-ranking", tiny("t5"), preset="paper", similarity_model=tiny("roberta"))
