import numpy as np
import pytest
from transformers import AutoModelForMaskedLM

from evaluation.paraphrasing.auc import auc
from evaluation.paraphrasing.cgmh import cgmh
from evaluation.paraphrasing.corpora import Example, paraphrase_sample, read_examples
from evaluation.paraphrasing.measures import bleu_cell, meteor, ter_cell, words_changed, words_replaced
from paralsw.search.criteria import DEFAULT_WEIGHTS
from paralsw.search.sentences import read_sentences


def test_opusparcus(tmp_path):
    path = tmp_path / "en-test.txt"
    path.write_bytes(b"\xef\xbb\xbfen-N1\tSit down .\tTake a seat .\t3.5\r\nen-N2\tSit .\tRun .\t1.0\r\n")
    assert read_examples("Opusparcus", path) == [
        Example("Sit down .", ["Take a seat ."], True),
        Example("Sit .", ["Run ."], False),
    ]
    with pytest.raises(ValueError, match="columns of QQP"):
        read_examples("QQP", path)


def test_tuning_and_reporting_halves_are_apart(data_dir):
    reported, tuned = ({tuple(e.references) for e in paraphrase_sample("MSCOCO", data_dir, 9999, t)} for t in (0, 1))
    assert len(reported) == 2500 and reported.isdisjoint(tuned)


def test_known_values():
    assert auc(np.array([1.0, 2, 2, 3]), np.array([False, False, True, True])) == 87.5
    assert words_changed("The mill closed in 1911.", "In 1911, the plant closed.") == 60
    assert words_replaced("The mill closed in 1911.", "In 1911, the plant closed.") == pytest.approx(20)
    assert bleu_cell(["a b c d e"], [["A b c d e"]]) == "100.0 ±0.0"
    assert ter_cell(["a b c x"], [["a b c d"]]) == "25.0 ±0.0"
    assert meteor("the car stops", ["the auto stops"]) > meteor("the cow stops", ["the auto stops"])


def test_cgmh_keeps_its_budget_and_the_fixed_words(search, tiny):
    (sentence,) = read_sentences("The old mill in Leeds has 4 wheels.")
    masked = search.checkpoints.load(AutoModelForMaskedLM, tiny("roberta"))
    points = cgmh(sentence, masked, search.searcher.scorer(sentence.text, 8), DEFAULT_WEIGHTS, 30)
    assert len(points) == 30 and all("Leeds" in point.text and " 4" in point.text for point in points)
    assert len({len(point.text.split()) for point in points}) > 1
