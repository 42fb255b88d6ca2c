"""The pipelines' contract, on tiny random models."""

import json
import shutil
from pathlib import Path

import pandas
import pytest
from datasets import Dataset
from transformers import pipeline
from transformers.pipelines.pt_utils import KeyDataset
from wordfreq import zipf_frequency

import paralsw
from paralsw.models.tokens import TokenCodec
from paralsw.pipelines.registry import PIPELINES

TEXTS = ["A fast car.", "", "The slow train left the station late."]
VECTORS = Path(__file__).parents[1] / "vectors"


def same(results):
    return json.loads(json.dumps(results), parse_float=lambda digits: pytest.approx(float(digits), abs=1e-3))


@pytest.fixture(scope="module", params=["default", "fast", "paper"])
def sub(request, tiny, tiny_preset):
    return pipeline("lexical-substitution", model=tiny("t5"), preset=tiny_preset(request.param))


def test_every_family_of_paraphraser_gives_whole_words(seq2seq, tiny_preset):
    sub = pipeline("lexical-substitution", model=seq2seq, preset=tiny_preset("paper"), branches=100, phrases=True)
    if sub.model.config.model_type == "marian":  # its random weights would never end a word
        sub.model.final_logits_bias[0, TokenCodec(sub.tokenizer, decoder=True).word_start_ids] += 10
    results = sub("The idea was not new.", target="idea")
    assert len(results) > 1
    assert results == sorted(results, key=lambda result: -result["score"])
    assert {result["sequence"] for result in results} == {f"The {r['substitute']} was not new." for r in results}
    words = [word for result in results for word in result["substitute"].split()]
    assert all(word.isalpha() and zipf_frequency(word, "en") > 1 for word in words)


def test_a_batch_gives_the_same_as_single_calls(sub):
    singles = [sub(text) for text in TEXTS]
    assert [[word["word"] for word in words] for words in singles[:2]] == [["fast", "car"], []]
    assert any(word["substitutes"] for word in singles[0])
    assert sub(TEXTS, batch_size=4) == same(singles)
    assert sub(tuple(TEXTS)) == list(sub(iter(TEXTS))) == singles
    assert list(sub(KeyDataset(Dataset.from_dict({"text": TEXTS}), "text"))) == singles
    assert list(sub(Dataset.from_dict({"text": TEXTS, "label": [0, 1, 0]}))) == singles
    assert sub([]) == []


def test_a_row_that_looks_like_a_chat_message_is_read_by_its_text(sub):
    assert sub([{"text": "A fast car.", "role": "user", "content": "Hello."}]) == [sub("A fast car.")]


def test_no_inputs_give_an_empty_iterator(sub):
    assert next(sub(iter([])), None) is None


@pytest.mark.parametrize("kind", PIPELINES.values())
def test_help_on_a_call_names_its_options_and_results(kind):
    assert all(word in kind.__call__.__doc__ for word in (*kind._input_fields, "batch_size", "progress", "Returns:"))


def test_the_package_lists_its_public_names():
    assert {"TooShortError", "Key", *(kind.__name__ for kind in PIPELINES.values())} < set(paralsw.__all__)
    assert {name for name in dir(paralsw) if getattr(paralsw, name)} == {*paralsw.__all__, "__version__"}


def test_a_data_frame_gives_a_result_for_each_row(sub):
    frame = pandas.DataFrame({"text": ["A big dog.", "A fast car."], "target": ["big", None], "label": [0, 1]})
    assert sub(frame) == [sub("A big dog.", target="big"), sub("A fast car.")]
    assert all(sub(frame))


def test_a_list_of_protected_lists_is_shown_the_dict_form(sub):
    with pytest.raises(TypeError, match='"protect": '):
        sub(["Two roads.", "One region."], protect=[["roads"], ["region"]])


def test_a_whole_page_repeats_the_text_only_for_those_who_read_a_sequence(sub):
    page = "A fast car." + " 1" * 3000
    results = [result for word in sub(page, top_k=2) for result in word["substitutes"]]
    assert results and len(json.dumps(results)) < len(page)
    for result in results:
        assert "sequence" in result and result.get("sequence") == result["sequence"] != page
        assert paralsw.undo(result["sequence"], result["edits"]) == page


def test_another_language_is_named_as_the_cause(sub):
    french = "Le gouvernement a annoncé une réforme importante pour les écoles."
    for options in ({"target": "importante"}, {}):
        with pytest.raises(ValueError, match="not English"):
            sub(french, **options)
    assert [word["word"] for word in sub(f"This is the fast car that we have.\n\n{french}")] == ["fast", "car"]


def test_a_generator_is_read_lazily(sub):
    def texts():
        yield ""
        raise AssertionError("read too far")

    assert next(sub(texts())) == []


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        ("A big dog.", {"target": "cat"}, "does not occur"),
        ({"text": "A big dog.", "start": 2, "end": 40}, {}, "Bad offsets"),
        ({"sentence": "A big dog."}, {}, "needs the key 'text'"),
        ("A big dog.", {"target": "big", "pos": "THING"}, "Unknown part of speech"),
        ("A big dog.", {"top_k": 0}, "top_k"),
        ("A big dog.", {"taget": "big"}, "Unknown option 'taget'"),
        (None, {}, "must be a string"),
        ("A big \udcff dog.", {}, "not valid Unicode"),
        ("A big dog." + " " * 200_000, {}, "limit without a target"),
    ],
    ids=lambda value: str(value)[:20].encode("ascii", "replace").decode(),
)
def test_bad_input_gives_one_line(sub, inputs, options, message):
    with pytest.raises((ValueError, TypeError), match=message) as error:
        sub(inputs, **options)
    assert "\n" not in str(error.value)


def test_bad_settings_are_refused(tiny):
    with pytest.raises(ValueError, match="not a Seq2Seq model"):
        pipeline("lexical-substitution", model=tiny("roberta"))
    with pytest.raises(ValueError, match="Unknown preset 'best'"):
        pipeline("lexical-substitution", model=tiny("t5"), preset="best")
    with pytest.raises(ValueError, match="this preset has none"):
        pipeline("lexical-substitution", model=tiny("t5"), preset="fast", phrases=True)


def test_enormous_strings_beside_the_target_are_cut(sub):
    def scores(length):
        results = sub("x" * length + " big " + "ꙮ." * length, target="big")
        return {result["substitute"]: result["score"] for result in results}

    assert scores(50_000) == scores(5_000) != {}


@pytest.mark.parametrize("name", ["default", "fast", "paper"])
def test_ranking_keeps_every_candidate_and_scores_each_on_its_own(tiny, tiny_preset, name):
    rank = pipeline("substitute-ranking", model=tiny("t5"), preset=tiny_preset(name))
    words = ["choose", "elect", "zzq", "drop", *(f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxyz")]
    results = {r["candidate"]: r for r in rank("She picked a card.", target="picked", candidates=words)}
    assert results.keys() == set(words)
    assert results["choose"]["sequence"] == "She chose a card."
    assert rank("She picked a card.", target="picked", candidates=["choose"]) == same([results["choose"]])
    assert rank("She picked a card.", target="picked", candidates=[]) == []
    with pytest.raises(ValueError, match="needs candidates"):
        rank("She picked a card.", target="picked")


def test_a_saved_pipeline_stands_alone(tiny, tiny_preset, tmp_path):
    preset = tiny_preset("default")
    own = shutil.copytree(tiny("roberta"), tmp_path / "masked")
    for part in preset["parts"].values():
        if "model" in part:
            part["model"] = str(own)
    sub = pipeline("lexical-substitution", model=tiny("bart"), preset=preset, prompt="Say: ", look_ahead=3)
    expected = sub("She is a bright student.", target="bright")
    sub.save_pretrained(tmp_path / "first")
    shutil.rmtree(own)
    pipeline("lexical-substitution", model=tmp_path / "first").save_pretrained(tmp_path / "second")
    shutil.rmtree(tmp_path / "first")
    assert expected
    assert (
        pipeline("lexical-substitution", model=tmp_path / "second")("She is a bright student.", target="bright")
        == expected
    )
    assert not [path for path in (tmp_path / "second").rglob("*") if path.suffix in (".py", ".bin", ".pkl")]
    assert str(tmp_path) not in (tmp_path / "second" / "config.json").read_text()


def saved_with(folder, tmp_path, settings):
    copy = shutil.copytree(folder, tmp_path / "saved")
    config = json.loads((copy / "config.json").read_text())
    (copy / "config.json").write_text(json.dumps({**config, "paralsw": settings}))
    return copy


def test_a_pipeline_saved_in_format_1_opens(tiny, tmp_path):
    vector = json.loads((VECTORS / "pipeline-1.json").read_text())
    folder = saved_with(tiny("t5"), tmp_path, vector["settings"])
    shutil.copy(VECTORS / "ranker-1.safetensors", folder)
    sub = pipeline("lexical-substitution", model=folder)
    assert sub.checkpoints.prompt == "Reword: "
    results = [{name: result[name] for name in vector["output"][0]} for result in sub(vector["input"], top_k=3)]
    assert results == same(vector["output"])


def test_a_later_format_is_refused(tiny, tmp_path):
    with pytest.raises(ValueError, match="upgrade paralsw"):
        pipeline("lexical-substitution", model=saved_with(tiny("t5"), tmp_path, {"format": 2}))
