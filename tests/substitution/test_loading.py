import copy
import json
import pickle
import shutil

import pytest
import torch
import transformers
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, pipeline

from paralsw import restrict_cross_attention
from paralsw.cli import main
from paralsw.defaults import PARAPHRASER, PARAPHRASER_BASE
from paralsw.models import checkpoints
from paralsw.models.loading import adapter_base
from paralsw.models.tokens import TokenCodec
from paralsw.search.similarity import LAYER, AutoShallowEncoder
from paralsw.substitution.rewording import LosslessCodec
from paralsw.substitution.slots import Candidate, Slot
from paralsw.substitution.way_back import WayBack

LORA = {"r": 2, "target_modules": ["q", "v"], "init_lora_weights": False, "task_type": "SEQ_2_SEQ_LM"}
IDS = torch.tensor([[5, 6, 7, 2]])


@torch.no_grad()
def logits(model):
    return model(input_ids=IDS, decoder_input_ids=IDS).logits


@pytest.fixture
def base(tiny):
    return AutoModelForSeq2SeqLM.from_pretrained(tiny("t5"))


@pytest.fixture
def adapter(base, tmp_path):
    """A folder as PEFT writes it, and the model that it holds."""
    model = get_peft_model(copy.deepcopy(base), LoraConfig(**LORA)).eval()
    model.save_pretrained(tmp_path / "adapter")
    assert not torch.allclose(logits(model), logits(base), atol=1e-3)
    return str(tmp_path / "adapter"), model


def test_the_shipped_adapter_names_the_pinned_base():
    assert adapter_base(PARAPHRASER[0], {}) == (PARAPHRASER_BASE[0], {"revision": PARAPHRASER_BASE[1]})


@pytest.mark.parametrize("given", ["folder", "peft model", "load_adapter"])
def test_saving_keeps_an_adapter_and_the_settings(adapter, base, tiny, tmp_path, given):
    folder, model = adapter
    if given == "load_adapter":
        base.load_adapter(folder)
    source = {"model": {"folder": folder, "peft model": model, "load_adapter": base}[given]}
    source |= {} if given == "folder" else {"tokenizer": tiny("t5")}
    pipe = pipeline("lexical-substitution", **source, preset="paraphraser", prompt="Say: ")
    pipe.save_pretrained(tmp_path / "saved")
    again = pipeline("lexical-substitution", model=str(tmp_path / "saved"))
    assert again.checkpoints.prompt == "Say: " and again.preset == pipe.preset
    for own in (pipe.model, again.model):
        torch.testing.assert_close(logits(own), logits(model), atol=1e-4, rtol=0)


def test_the_command_line_takes_an_adapter(adapter, capsys):
    pipe = pipeline("lexical-substitution", model=adapter[0], preset="paraphraser")
    assert main(["substitute", "A big dog.", "--target", "big", "--model", adapter[0], "--preset", "paraphraser"]) == 0
    assert pipe("A big dog.", target="big")[0]["substitute"] in capsys.readouterr().out


def test_widening_keeps_an_adapter_and_changed_weights(adapter):
    folder, model = adapter
    rounded = pipeline("text-watermarking", model=folder, dtype=torch.bfloat16).checkpoint
    torch.testing.assert_close(logits(rounded.in_float32().model), logits(model), atol=1e-4, rtol=0)
    torch.testing.assert_close(logits(rounded.load().in_float32().model), logits(model), atol=1e-4, rtol=0)
    rounded.model.shared.weight.data[5] = 1
    assert rounded.in_float32().model.shared.weight[5].tolist() == [1] * rounded.config.d_model


@pytest.mark.parametrize("given", ["folder", "object", "another pipeline's"])
def test_hub_options_reach_the_other_models(base, tiny, tiny_preset, monkeypatch, given):
    seen, load = [], checkpoints.load_model
    monkeypatch.setattr(checkpoints, "load_model", lambda *args, **kw: seen.append(kw) or load(*args, **kw))
    options = {"model": tiny("t5"), "token": "hf_own", "local_files_only": True, "model_kwargs": {"cache_dir": "own"}}
    if given == "object":
        options = {"model": base, "local_files_only": True, "cache_dir": "own", "hub_kwargs": {"token": "hf_own"}}
    if given == "another pipeline's":
        options = {"model": pipeline("text-watermarking", **options).model}
    pipe = pipeline("lexical-substitution", preset=tiny_preset("fast"), **options)
    assert b"hf_own" not in pickle.dumps(pipe)
    assert [(kw["token"], kw["local_files_only"], kw["cache_dir"]) for kw in seen] == [("hf_own", True, "own")]


def test_a_pipeline_in_a_subfolder_finds_its_own_files(tiny, tiny_preset, tmp_path):
    pipe = pipeline("lexical-substitution", model=tiny("t5"), preset=tiny_preset("fast"))
    pipe.save_pretrained(tmp_path / "inner")
    again = pipeline("lexical-substitution", model=str(tmp_path), model_kwargs={"subfolder": "inner"})
    assert again("A big dog.", target="big") == pipe("A big dog.", target="big") != []


def test_a_model_that_is_split_over_devices_can_plan(base, tiny, monkeypatch):
    monkeypatch.setattr("paralsw.pipelines.planning.knows_both_manners", lambda _: True)
    monkeypatch.setattr("paralsw.pipelines.planning.ParaphraseSearchPipeline", lambda *_, device: {"device": device})
    base.hf_device_map = {"encoder": "cpu", "decoder": "cpu"}
    assert pipeline("text-watermarking", model=base, tokenizer=tiny("t5")).search == {"device": None}


def test_the_hook_restricts_umt5():
    sizes = {"vocab_size": 20, "d_model": 16, "d_kv": 4, "d_ff": 16, "num_layers": 1, "num_heads": 4}
    model = transformers.UMT5ForConditionalGeneration(transformers.UMT5Config(**sizes)).eval()
    whole = logits(model)
    with restrict_cross_attention(model, [4]):
        torch.testing.assert_close(logits(model), whole)
    with restrict_cross_attention(model, [1]):
        assert not torch.allclose(logits(model), whole)


def test_a_shortened_modernbert_can_be_saved(tmp_path):
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2, "num_hidden_layers": LAYER + 2}
    transformers.ModernBertForMaskedLM(transformers.ModernBertConfig(**sizes)).save_pretrained(tmp_path / "whole")
    AutoShallowEncoder.from_pretrained(str(tmp_path / "whole")).save_pretrained(tmp_path / "short")
    assert len(json.loads((tmp_path / "short" / "config.json").read_text())["layer_types"]) == LAYER


def test_the_way_back_is_the_models_own_probability_of_the_target(seq2seq):
    pipe = pipeline("lexical-substitution", model=seq2seq, preset="paraphraser", prompt="")
    options = [Candidate(form, form) for form in ("small", "extraordinarily wide")]
    [scores] = WayBack(pipe.checkpoints).score([Slot("It was a", "big", " house.", None)], [options])
    before, target = (
        pipe.tokenizer(text_target=text, return_tensors="pt").input_ids for text in ("It was a", "It was a big")
    )
    for option, row in zip(options, scores, strict=True):
        source = pipe.tokenizer(f"It was a {option.form} house.", return_tensors="pt")
        along = pipe.model(**source, labels=target).logits[0].log_softmax(-1).gather(1, target.T)
        assert row[0] == pytest.approx(along[before.shape[1] - 1 : -1].sum().item(), abs=1e-3)


@pytest.fixture(scope="module")
def lossless(tiny, tmp_path_factory):
    folder = shutil.copytree(tiny("t5"), tmp_path_factory.mktemp("sentinels") / "t5")
    tokenizer = AutoTokenizer.from_pretrained(folder, extra_special_tokens=[f"<extra_id_{n}>" for n in range(9)])
    return LosslessCodec(TokenCodec(tokenizer))


@pytest.mark.parametrize("text", ["the {name} was ꙮꙮ here", "日本 and m² and {a} or {b}", "nothing odd"])
def test_unknown_characters_make_the_round_trip(lossless, text):
    sentinels = lossless.sentinels(text)
    assert bool(sentinels) == (text != "nothing odd")
    assert lossless.decode(lossless.encode(text, sentinels), sentinels) == text


def test_a_shortcut_is_saved_whole_and_gives_way_to_the_paraphrasers_options(tiny, tiny_preset, tmp_path):
    preset, text = tiny_preset("default"), "A big dog met a small cat."
    preset["shortcut"] |= {"least_score": 0, "least_lead": 0}
    pipe = pipeline("lexical-substitution", tiny("t5"), preset=preset)
    assert pipe(text) == pipeline("lexical-substitution", tiny("t5"), preset=preset["shortcut"]["preset"])(text) != []
    pipe.save_pretrained(tmp_path)
    assert pipeline("lexical-substitution", str(tmp_path))(text) == pipe(text)
    saved = json.loads((tmp_path / "config.json").read_text())["paralsw"]["preset"]["shortcut"]["preset"]
    assert all((tmp_path / stage["ranker"]).is_file() for stage in saved["stages"]) and tiny("roberta") not in str(
        saved
    )
    assert pipeline("lexical-substitution", str(tmp_path), branches=3).substituter.shortcut is None


def test_a_ranker_names_the_parts_that_its_preset_lacks(tiny, tiny_preset):
    preset = tiny_preset("fast")
    del preset["parts"]["reworded"]
    with pytest.raises(ValueError, match="parts that the preset lacks: reworded"):
        pipeline("lexical-substitution", tiny("t5"), preset=preset)
