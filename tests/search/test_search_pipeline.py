import json
import math
import re
import shutil
from pathlib import Path

import pytest
from transformers import pipeline

from paralsw.search import word_rules
from paralsw.search.criteria import NAMED_WEIGHTS, Criteria
from paralsw.text.edits import apply_edits
from tests.search.conftest import alike

TEXT = "The old shops sell large maps near the quiet road."


def candidates(search, text, **options):
    exploration = search.explore(text, confidence=0, evaluations=100, **options)
    return {
        text[: found.offset] + point.text + text[found.offset + len(found.source.text) :]
        for found in exploration.sentences
        for point in found.cloud
    }


@pytest.mark.parametrize("method", ["pts", "mcpg"])
def test_results(search, method):
    results = search(TEXT, method=method, top_k=3)
    assert [list(result) for result in results] == [["paraphrase", *Criteria._fields, "score", "edits"]] * 3
    assert all(apply_edits(TEXT, result["edits"]) == result["paraphrase"] for result in results)
    assert len({TEXT, *(result["paraphrase"] for result in results)}) == 4
    scores = [NAMED_WEIGHTS["balanced"].score(list(result.values())[1:5]) for result in results]
    assert [result["score"] for result in results] == scores == sorted(scores, reverse=True)


def test_the_balance_is_chosen_after_the_search(search, monkeypatch):
    exploration = search.explore(TEXT)
    expected = search(TEXT, weights=(0, 1, 0))
    monkeypatch.setattr(search, "searcher", None)
    faithful, different = (exploration.paraphrases(weights=weights) for weights in ((1, 0, 0), (0, 1, 0)))
    assert different == expected
    assert faithful[0]["similarity"] > different[0]["similarity"]
    front = [Criteria(*list(result.values())[1:5]) for result in exploration.paraphrases(None)]
    assert len(front) > 1 and not any(one.dominates(other) for one in front for other in front)


@pytest.mark.parametrize(
    ("text", "options", "shape", "example"),
    [
        (
            "The old router at 192.0.2.7 runs v3.10.2.",
            {},
            r"The \w+ \w+ at 192\.0\.2\.7 \w+ v3\.10\.2\.",
            "The ancient gateway at",
        ),
        ("  A quiet road\r\n\tunder  heavy snow \n\n", {}, r"  A \w+ \w+\r\n\tunder  \w+ \w+ \n\n", "street\r\n"),
        (
            "Big U.K. shops can't sell LARGE low-cost maps.",
            {},
            r"\w+ U\.K\. \w+ can't sell [A-Z]+ low-cost \w+\.",
            "VAST",
        ),
        ("It was a big error.", {}, r"It was (a big|an enormous) \w+\.", "an enormous"),
        (
            "## Quick start\n\n- Run `make test` and read the **short** [guide](docs/start.md).",
            {},
            r"## [A-Z]\w+ \w+\n\n- [A-Z]\w+ `make test` and read the \*\*\w+\*\* \[\w+\]\(docs/start\.md\)\.",
            "**brief**",
        ),
        ("Keep the label ꙮꙮ near the red [UNK] box.", {}, r"Keep the \w+ ꙮꙮ near the \w+ \[UNK\] \w+\.", "crate"),
        ("Huge waves hit the shore", {}, r"\w+ waves hit the \w+", "Giant waves hit the coast"),
        (
            "We found a black hole in a black box.",
            {"protect": ["black hole"]},
            r"We found a black hole in a \w+ \w+\.",
            "dark crate",
        ),
    ],
)
def test_only_words_change(search, text, options, shape, example):
    found = candidates(search, text, **options)
    assert all(re.fullmatch(shape, candidate) for candidate in found)
    assert any(example in candidate for candidate in found)


@pytest.mark.parametrize("text", ["Hm.", "zzq zzq", "", " \n", "4 5"])
@pytest.mark.parametrize("method", ["pts", "mcpg"])
def test_nothing_to_change_gives_an_empty_list(search, text, method):
    assert search(text, method=method, seconds=60) == []


def test_a_list_gives_what_single_calls_give(search):
    texts = ["A fast car.", "", "The slow train left the station late."]
    for batched, single in zip(search(texts, batch_size=2), map(search, texts), strict=True):
        assert batched == alike(single)
    assert [bool(results) for results in search(iter(texts))] == [True, False, True]


def test_a_paragraph_goes_sentence_by_sentence(search):
    parts = ["The road is quiet.", "Hm.", "The box is big."]
    first, _, last = (results and results[0]["paraphrase"] for results in search(parts))
    assert search("{}  {}\r\n{}\n".format(*parts))[0]["paraphrase"] == f"{first}  Hm.\r\n{last}\n"


def test_budgets(search):
    assert len(search.explore(TEXT, evaluations=4).sentences[0].cloud) == 4
    unlimited = search.explore(TEXT, seconds=600, confidence=0)
    assert len(unlimited.sentences[0].cloud) == 2**6 - 1
    assert unlimited.options.most_evaluations == math.inf


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("the river is wide and " * 400 + "calm", {}, "the limit is 800"),
        ("It rains. " * 3000, {}, "the limit is 20,000"),
        (TEXT, {"method": "beam"}, "Unknown method"),
        (TEXT, {"top_k": 0}, "top_k must be"),
        (TEXT, {"seconds": 0}, "seconds must be"),
        (TEXT, {"evaluations": 1.5}, "evaluations must be"),
        (TEXT, {"confidence": 2}, "confidence must be"),
        (TEXT, {"budget": 3}, "Unknown option"),
        (None, {}, "must be a string"),
    ],
    ids=range(9),
)
def test_bad_input(search, text, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        search(text, **options)


def test_bad_settings(make_search, tiny, tiny_preset):
    with pytest.raises(FileNotFoundError, match="No rule file ppdb"):
        make_search(rules="ppdb")
    with pytest.raises(ValueError, match="no label 'entailment'"):
        make_search(entailment_model=tiny("bleurt"))
    with pytest.raises(ValueError, match="probabilities"):
        make_search(rules="substituter", preset=tiny_preset("paraphraser"))


def test_sources_combine_and_survive_saving(make_search, tiny_preset, rule_file, tmp_path, monkeypatch):
    monkeypatch.setattr(word_rules, "log_odds", lambda *_: 9.0)
    own = shutil.copy(rule_file, tmp_path)
    pipe = make_search(rules=["default", "paraphraser", own], preset=tiny_preset("fast"), method="mcpg", seed=3)
    text = "The shops fell in 1911."
    found = candidates(pipe, text)
    assert {"In 1911, the stores fell.", "The stores fell in 1911."} <= found
    assert any("shops" not in candidate and "stores" not in candidate for candidate in found)
    pipe.save_pretrained(tmp_path / "saved")
    Path(own).unlink()
    restored = pipeline("paraphrase-search", model=str(tmp_path / "saved"))
    assert restored(text) == alike(pipe(text)) != []
    assert restored.explore(text).options == pipe.explore(text).options


def test_saved_format_1(make_search, tmp_path):
    vectors = Path(__file__).parents[1] / "vectors"
    frozen = json.loads((vectors / "search-pipeline-1.json").read_text())
    pipe = make_search(rules=["patterns", vectors / "rules-1.sqlite"], entailment_model=False, weights=[3, 1, 0.1])
    pipe.save_pretrained(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    assert config["paralsw"] == frozen
    assert pipeline("paraphrase-search", model=str(tmp_path))("It is big.")
    config["paralsw"]["search"]["format"] = 2
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(ValueError, match="search format 2"):
        pipeline("paraphrase-search", model=str(tmp_path))


@pytest.mark.real_models
def test_the_defaults(real):
    pipe = real("paraphrase-search")
    texts = ["The firm did not buy 30 shops in Leeds.", "How do I get {name} a new card?"]
    statements, questions = pipe(texts, top_k=2)
    assert len(statements) > 1 < len(questions)
    assert all(re.search(r"\bnot\b.* 30 .*Leeds\.$", result["paraphrase"]) for result in statements)
    assert all(re.search(r"\{name\}.*\?$", result["paraphrase"]) for result in questions)
    assert statements[0]["similarity"] > 0.6 and 3 < statements[0]["fluency"] < 7
    drafts = ["Send the form to your manager before you go.", "Send your manager to the form.", "Send the form."]
    good, *bad = pipe.faithfulness("Send the form to your manager before you leave.", drafts)
    assert good > 0.7 and max(bad) < 0.5
    assert pipe.finalists.entailment.both_ways("A man is riding a bike.", "A man is riding a horse.") < 0.5
    assert pipe(["Hm.", "zzq zzq"]) == [[], []]
