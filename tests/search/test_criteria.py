import bert_score
import pytest
import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

from paralsw.search import fluency, similarity
from paralsw.search.criteria import Scorer, distance, read_weights
from paralsw.search.fluency import LogPerplexity
from paralsw.search.similarity import AutoShallowEncoder, BertScore

SOURCE = "The old road runs along the river."
TEXTS = [SOURCE, "The old road runs", "The old street runs along the stream.", "A", "The old street goes by <s> it."]


def plain_loss(checkpoint, text):
    ids = torch.tensor([[checkpoint.tokenizer.bos_token_id, *checkpoint.codec.encode(text)]])
    return checkpoint.model(ids, labels=ids).loss.item()


@pytest.mark.parametrize("most_nodes", [0, 1000])
def test_fluency_is_the_models_own_loss_whatever_came_before(search, monkeypatch, most_nodes):
    monkeypatch.setattr(fluency, "_MOST_NODES", most_nodes)
    checkpoint = search.judges["fluency"]
    expected = pytest.approx([plain_loss(checkpoint, text) for text in TEXTS], abs=1e-4)
    assert LogPerplexity(checkpoint)(TEXTS) == expected
    measure = LogPerplexity(checkpoint)
    assert [measure([text])[0] for text in reversed(TEXTS)][::-1] == expected


def test_a_shared_start_is_not_run_again(search):
    checkpoint, lengths = search.judges["fluency"], []
    measure = LogPerplexity(checkpoint)
    measure([SOURCE])
    with checkpoint.model.get_input_embeddings().register_forward_hook(
        lambda _, ids, __: lengths.append(ids[0].numel())
    ):
        measure([SOURCE.replace("river", "stream")])
    assert lengths == [len(checkpoint.codec.word("stream"))]


def test_bertscore_agrees_with_the_authors_package(search, tiny, tmp_path, monkeypatch):
    search.judges["similarity"].model.save_pretrained(tmp_path / "bert")
    AutoTokenizer.from_pretrained(tiny("bert"), cls_token="<s>", sep_token="</s>").save_pretrained(tmp_path / "bert")
    monkeypatch.chdir(tmp_path)  # the package takes any path with "t5" in it for a T5 model
    expected = bert_score.score(TEXTS[:4], [SOURCE] * 4, "bert", num_layers=2, use_fast_tokenizer=True)
    assert BertScore(search.judges["similarity"], SOURCE)(TEXTS[:4]) == pytest.approx(expected[2].tolist(), abs=1e-5)


def test_the_encoder_stops_at_the_scoring_layer(tiny, monkeypatch):
    monkeypatch.setattr(similarity, "LAYER", 1)
    ids = torch.tensor([[0, 9, 17, 2]])
    whole = AutoModelForMaskedLM.from_pretrained(tiny("bert")).base_model(ids, output_hidden_states=True)
    assert torch.equal(AutoShallowEncoder.from_pretrained(tiny("bert")).base_model(ids)[0], whole.hidden_states[1])


def test_each_text_is_scored_once_in_batches():
    seen = []
    scorer = Scorer("ab", lambda batch: seen.append(batch) or [1.0] * len(batch), lambda batch: [2.0] * len(batch), 2)
    scorer(["a b", "a\n b", "c", "d"])
    assert scorer(["d", "ad"])[1] == (1.0, 0.5, 2.0, 1.0)
    assert seen == [["a b", "c"], ["d"], ["ad"]]
    assert distance("kitten", "sitting") == pytest.approx(3 / 7)


@pytest.mark.parametrize("value", ["bold", "1,2", (1, -1, 0), (0, 0, 0), "1,nan,1", None])
def test_bad_weights_are_refused(value):
    with pytest.raises(ValueError, match="weights must be"):
        read_weights(value)
