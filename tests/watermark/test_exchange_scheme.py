import json
from pathlib import Path

import pytest
import torch
from transformers import pipeline

import paralsw
from paralsw.errors import TooShortError
from paralsw.watermark.exchange.exchangeability import ExchangeabilityTest, Thresholds
from paralsw.watermark.exchange.precision import DoublePrecision
from paralsw.watermark.exchange.words import find_places
from paralsw.watermark.schemes import SCHEMES, Exchange1

VECTOR = Path(__file__).parents[1] / "vectors" / "exchange-1.json"


@pytest.fixture
def tiny_pipeline(tiny, open_thresholds):
    def load(task="text-watermarking", model=None, **options):
        return pipeline(task, model or tiny("t5"), **{"scheme": "exchange", **options})

    return load


@pytest.mark.parametrize("payload", [{"message": "é"}, {"id": 7}, {}])
def test_a_payload_reads_back(tiny_pipeline, seq2seq, passage, payload):
    text = passage.replace("\n", "\r\n") * 2
    result = tiny_pipeline(model=seq2seq, scheme="exchange")(text, **payload)
    found = tiny_pipeline("watermark-extraction", seq2seq)(result["text"].replace("\r\n", "\n"))
    assert found == {"detected": True, "message": None, "id": None, "bits": result["bits"], **payload}
    assert result["edits"]
    assert paralsw.undo(result["text"], result["edits"]) == text


def test_unmarked_text_has_no_message(tiny_pipeline, passage):
    results = tiny_pipeline("watermark-extraction")([passage, "", "The plan was a big mistake. " * 200])
    assert [(result["detected"], result["message"]) for result in results] == [(False, None)] * 3


def test_capacity_is_exact(tiny_pipeline, passage):
    mark = tiny_pipeline()
    fits = mark.capacity(passage * 2)["message_bytes"]
    assert len(mark(passage * 2, message="x" * fits)["bits"]) == 28 + 8 * fits
    with pytest.raises(ValueError, match=f"room for a {fits}-byte message"):
        mark(passage * 2, message="x" * (fits + 1))
    with pytest.raises(TooShortError, match=r"too short.* about 1,000 words") as caught:
        mark("It is 4 or 5.")
    assert 0 < caught.value.words <= 5 and caught.value.words_needed == 1000


def test_progress_goes_to_a_callback(tiny_pipeline, passage):
    calls = []
    marked = tiny_pipeline()(passage * 2, id=7, progress=lambda *call: calls.append(call))
    assert calls == [("Embedding", done, len(marked["bits"])) for done in range(len(marked["bits"]))]


def test_a_new_format_is_written_while_the_old_one_is_still_read_and_saved(
    tiny_pipeline, passage, tmp_path, monkeypatch
):
    class Exchange2(Exchange1):
        format = 2

        def embed(self, request, payload, models):
            return {"text": "Marked anew.", "format": 2}

        def read(self, request, models):
            return {"detected": request["text"] == "Marked anew.", "id": 2}

    tiny_pipeline().save_pretrained(tmp_path)
    monkeypatch.setitem(SCHEMES, ("exchange", 2), Exchange2())
    old, new = (tiny_pipeline(model=model)(passage * 2, id=1) for model in (tmp_path, None))
    assert (old["format"], new["format"]) == (1, 2)
    assert [found["id"] for found in tiny_pipeline("watermark-extraction")([old["text"], new["text"]])] == [1, 2]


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
    monkeypatch.setattr(ExchangeabilityTest, "partners", lambda self, places: ["zzz"] * len(places))
    with pytest.raises(RuntimeError, match="did not read back"):
        tiny_pipeline()(passage * 2, message="Ada")


def test_close_calls_are_settled_in_double_precision(tiny_pipeline, passage):
    test, places = tiny_pipeline().test, list(find_places(passage))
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


@pytest.mark.real_models
@pytest.mark.parametrize(("batch_size", "threads"), [(1, 2), (23, 1)])
def test_frozen_text_decodes_whatever_the_batch_size_and_threads(real, batch_size, threads):
    vector, before = json.loads(VECTOR.read_text(encoding="utf-8")), torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        found = real("watermark-extraction")(vector["text"], batch_size=batch_size)
    finally:
        torch.set_num_threads(before)
    assert (found["message"], found["bits"]) == (vector["message"], vector["bits"])


@pytest.mark.real_models
def test_embedding_gives_the_frozen_text(real):
    vector = json.loads(VECTOR.read_text(encoding="utf-8"))
    original = paralsw.undo(vector["text"], vector["edits"])
    assert real("text-watermarking", scheme="exchange")(original, message=vector["message"])["text"] == vector["text"]
