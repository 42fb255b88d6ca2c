import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForSeq2SeqLM, pipeline

import paralsw
from paralsw.digests import file_digest
from paralsw.errors import TooShortError
from paralsw.pipelines import exchange_models
from paralsw.text.edits import apply_edits
from paralsw.watermark.exchange.format_1.exchangeability import Thresholds
from paralsw.watermark.exchange.format_1.words import find_places
from paralsw.watermark.exchange.format_2 import substitutes
from paralsw.watermark.exchange.format_2.exchangeability import ExchangeabilityTest
from paralsw.watermark.exchange.format_2.places import find_sentences
from paralsw.watermark.exchange.frame import FRAME_1
from paralsw.watermark.exchange.precision import DoublePrecision
from paralsw.watermark.exchange.sites import edits_for
from paralsw.watermark.payload import Payload
from paralsw.watermark.schemes import SCHEMES

VECTORS = Path(__file__).parents[1] / "vectors"


def vector(number):
    return json.loads((VECTORS / f"exchange-{number}.json").read_text(encoding="utf-8"))


def marked_in_format_1(pipe, text, id):
    return apply_edits(text, edits_for(pipe.exchange.test_1.sites(text, [], 16), FRAME_1.encode(Payload(id=id))))


@pytest.fixture
def tiny_pipeline(tiny, open_thresholds):
    def load(task="text-watermarking", model=None, **options):
        return pipeline(task, model or tiny("t5"), **{"scheme": "exchange", **options})

    return load


@pytest.mark.parametrize(("family", "payload"), [("t5", {"message": "é"}), ("bart", {"id": 7}), ("marian", {})])
def test_a_payload_reads_back(tiny_pipeline, tiny, passage, family, payload):
    text, seq2seq = passage.replace("\n", "\r\n") * 2, tiny(family)
    result = tiny_pipeline(model=seq2seq, scheme="exchange")(text, **payload)
    found = tiny_pipeline("watermark-extraction", seq2seq)(result["text"].replace("\r\n", "\n"))
    assert found == {"detected": True, "message": None, "id": None, "bits": result["bits"], "format": 2, **payload}
    assert result["edits"]
    assert paralsw.undo(result["text"], result["edits"]) == text


def test_unmarked_text_has_no_message(tiny_pipeline, passage):
    results = tiny_pipeline("watermark-extraction")([passage, "", "The plan was a big mistake. " * 50])
    assert [(result["detected"], result["message"]) for result in results] == [(False, None)] * 3


def test_capacity_is_exact(tiny_pipeline, passage):
    mark = tiny_pipeline()
    fits = mark.capacity(passage)["message_bytes"]
    assert len(mark(passage, message="x" * fits)["bits"]) == 33 + 8 * fits
    with pytest.raises(ValueError, match=f"room for a {fits}-byte message"):
        mark(passage, message="x" * (fits + 1))
    with pytest.raises(TooShortError, match=r"too short.* about 300 words") as caught:
        mark("It is 4 or 5.")
    assert 0 < caught.value.words <= 5 and caught.value.words_needed == 300


def test_progress_goes_to_a_callback(tiny_pipeline, passage):
    calls = []
    marked = tiny_pipeline()(passage * 2, id=7, progress=lambda *call: calls.append(call))
    assert calls == [("Embedding", done, len(marked["bits"])) for done in range(len(marked["bits"]))]


def test_a_pipeline_saved_for_format_1_reads_its_marks_and_embeds_in_format_2(tiny_pipeline, passage, tmp_path):
    mark = tiny_pipeline()
    old = marked_in_format_1(mark, passage * 2, 1)
    mark.save_pretrained(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    assert config["paralsw"]["scheme_format"] == 2
    config["paralsw"]["scheme_format"] = 1
    (tmp_path / "config.json").write_text(json.dumps(config))
    mark, read = (pipeline(task, tmp_path) for task in ("text-watermarking", "watermark-extraction"))
    new = read(mark(passage, id=2)["text"])
    assert "test_1" not in vars(read.exchange)
    assert [(found["id"], found["format"]) for found in (read(old), new)] == [(1, 1), (2, 2)]
    assert len(SCHEMES["exchange", 1].evidence({"text": old}, {"bits": "0" * 36}, read)) == 36
    with pytest.raises(ValueError, match="already holds"):
        mark(old, id=2)


@pytest.mark.parametrize(("first", "second"), [({"id": 7}, {"message": "Al"}), ({"message": "Alma"}, {})])
def test_a_mark_is_not_written_over(tiny_pipeline, passage, first, second):
    mark = tiny_pipeline()
    marked = mark(passage * 2, **first)["text"]
    with pytest.raises(ValueError, match="already holds.*original.*undo"):
        mark(marked, **second)
    assert not mark(marked, **first)["edits"]


def test_protected_words_stay(tiny_pipeline, passage):
    mark = tiny_pipeline()
    protect = [edit["old"] for edit in mark(passage * 2, id=1)["edits"][:3]]
    result = mark(passage * 2, id=1, protect=protect)
    assert {edit[side] for edit in result["edits"] for side in ("old", "new")}.isdisjoint(protect)
    assert tiny_pipeline("watermark-extraction")(result["text"], protect=protect)["id"] == 1


def test_embedding_refuses_a_mark_that_does_not_read_back(tiny_pipeline, passage, monkeypatch):
    monkeypatch.setattr(ExchangeabilityTest, "partners", lambda self, asked: [f"z{own.word}" for own in asked])
    with pytest.raises(RuntimeError, match="did not read back"):
        tiny_pipeline()(passage * 2, message="Ada")


def test_close_calls_are_settled_in_double_precision(tiny_pipeline, passage, monkeypatch):
    first, seen = tiny_pipeline().exchange.test_2.first_substitutes, []
    places = [place for own in find_sentences(passage) for place in own.places]
    questions = [substitutes.Question("It was", place.word, place) for place in places[:9]]
    at, substitute = next((at, word) for at, word in enumerate(first(questions)) if word)
    with monkeypatch.context() as patch, torch.no_grad(), DoublePrecision():
        patch.setattr(first, "choose", lambda _, log_probs: seen.append(float(log_probs[first.tokens[substitute]])))
        first(questions[at : at + 1])
    for shift, expected in ((-1e-10, substitute), (1e-10, None)):  # float32 cannot tell these two thresholds apart
        first.thresholds = replace(first.thresholds, least_log_prob=seen[0] + shift)
        assert first(questions[at : at + 1])[0] == first(questions)[at] == expected


def test_close_calls_of_format_1_are_settled_in_double_precision(tiny_pipeline, passage):
    test, places = tiny_pipeline().exchange.test_1, list(find_places(passage))
    place = next(place for place, partner in zip(places, test.partners(places), strict=True) if partner)
    (partner,) = test.partners([place])
    with torch.no_grad(), DoublePrecision():
        (fits,) = test._fits([place])
    assert fits.dtype == torch.float64
    least = min(float(fits[test.context.codec.word(word)[0]]) for word in (place.word, partner))
    # float32 cannot tell these two thresholds apart.
    for shift, passes in ((-1e-10, True), (1e-10, False)):
        test.thresholds = Thresholds(top_k=1000, least_fit=least + shift, widest_gap=6)
        assert (test.partners([place])[0] == partner) is passes
        assert (test.partners([*places[:5], place])[-1] == partner) is passes


def test_saving_and_half_precision_change_no_bit(tiny_pipeline, passage, tmp_path):
    mark = tiny_pipeline()
    marked = mark(passage * 2, id=99)["text"]
    mark.save_pretrained(tmp_path)
    assert tiny_pipeline("watermark-extraction", tmp_path, dtype="bfloat16")(marked)["id"] == 99


def test_an_unknown_scheme_is_refused(tiny_pipeline):
    with pytest.raises(ValueError, match="Unknown scheme 'secret'"):
        tiny_pipeline(scheme="secret")


@pytest.fixture
def shipped(tiny, tmp_path, monkeypatch):
    """A tiny adapter in place of the shipped one, and pinned as that is."""
    folder, base = tmp_path / "adapter", AutoModelForSeq2SeqLM.from_pretrained(tiny("t5"))
    monkeypatch.setattr(exchange_models, "_BASE_FINGERPRINT", exchange_models.fingerprint(base))
    get_peft_model(base, LoraConfig(target_modules=["q"], init_lora_weights=False)).save_pretrained(folder)
    base.config.paralsw = {"format": 1, "prompt": "close: ", "shipped_adapter": True}
    base.config.save_pretrained(folder)
    digest = file_digest(folder / "adapter_model.safetensors")
    pins = {"ADAPTER": folder, "ADAPTER_SHA256": digest, "BASE": (tiny("t5"), None), "_ADAPTER_SETTINGS": {}}
    for name, value in pins.items():
        monkeypatch.setattr(exchange_models, name, value)
    return folder


def test_default_models_stand_for_the_pinned_ones_and_others_for_themselves(tiny_pipeline, tiny, shipped, tmp_path):
    def run(pipe):
        models = pipe.exchange.test_1.decoder.model, pipe.exchange.test_2.first_substitutes.model
        return tuple(map(exchange_models.fingerprint, models))

    default = tiny_pipeline(model=shipped)
    base, adapted = pinned = run(default)
    assert base == exchange_models._BASE_FINGERPRINT != adapted
    default.save_pretrained(tmp_path / "full")
    tiny_pipeline(model=shipped, dtype="bfloat16").save_pretrained(tmp_path / "rounded")
    saved = tiny_pipeline(model=tmp_path / "full")
    assert (
        run(saved) == run(tiny_pipeline(model=tmp_path / "rounded", dtype="float32")) == run(tiny_pipeline()) == pinned
    )
    assert saved.exchange.test_2.first_substitutes.model is saved.model
    own = tiny_pipeline()
    own.model.shared.weight.data += 1
    assert run(own) == (exchange_models.fingerprint(own.model),) * 2


def test_another_adapter_is_refused(tmp_path, monkeypatch):
    exchange_models.check_adapter()
    monkeypatch.setattr(exchange_models, "ADAPTER", shutil.copytree(exchange_models.ADAPTER, tmp_path / "copy"))
    with (tmp_path / "copy" / "adapter_model.safetensors").open("ab") as file:
        file.write(b" ")
    with pytest.raises(OSError, match="not the adapter that exchange marks are read with"):
        pipeline("watermark-extraction", model=tmp_path / "copy")("It was big.")


@pytest.mark.real_models
def test_a_frozen_mark_of_format_1_is_read(real):
    frozen = vector(1)
    found = SCHEMES["exchange", 1].extract({"text": frozen["text"], "batch_size": 23}, real("watermark-extraction"))
    assert (found["message"], found["bits"]) == (frozen["message"], frozen["bits"])


@pytest.mark.real_models
def test_a_frozen_mark_of_format_2_is_read(real):
    frozen = vector(2)
    found = real("watermark-extraction")(frozen["text"])
    assert (found["id"], found["bits"], found["format"]) == (frozen["id"], frozen["bits"], 2)


@pytest.mark.real_models
def test_the_original_has_the_frozen_sites_whatever_the_batch_size_and_threads(real):
    frozen, before = vector(2), torch.get_num_threads()
    sites = real("watermark-extraction").exchange.test_2.sites(paralsw.undo(frozen["text"], frozen["edits"]), [], 1)
    torch.set_num_threads(before % 2 + 1)
    try:
        assert [list(next(sites)) for _ in range(4)] == frozen["sites"][:4]
    finally:
        torch.set_num_threads(before)
