import json
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.benchmarks import load_benchmark
from evaluation.metrics import load_metric

WORDS = st.sampled_from(["icy", "cool", "chilly", "aloof", "bleak", "raw"])
ANSWERS = st.dictionaries(WORDS, st.integers(1, 5), min_size=1)
RANKINGS = st.lists(WORDS, unique=True)
FILLERS = [f"filler{number}" for number in range(12)]


def scorer(name):
    metric = load_metric(name)
    return lambda guesses, references, **options: metric.compute(predictions=guesses, references=references, **options)


@pytest.fixture(scope="module")
def semeval():
    return scorer("semeval_lexsub")


@pytest.fixture(scope="module")
def gap():
    return scorer("gap")


@pytest.fixture(scope="module")
def swords():
    return scorer("swords_f")


def answers(counts):
    return {"gold": list(counts), "counts": list(counts.values())}


def judged(votes, lemma="cat", pos="NOUN"):
    counts, totals = zip(*votes.values(), strict=True)
    return {"gold": list(votes), "counts": list(counts), "votes": list(totals), "lemma": lemma, "pos": pos}


def test_unknown_metric_lists_the_choices():
    with pytest.raises(ValueError, match="swords_f"):
        load_metric("bleu")


def test_semeval_worked_example(semeval):
    result = semeval(
        [[], ["cool", "icy"], ["raw"], ["aloof"]],
        [answers(item) for item in ({"icy": 2}, {"icy": 3, "cool": 1}, {"raw": 1, "icy": 1}, {"aloof": 1, "pn": 4})],
    )
    assert result.pop("per_item") == {
        "best": [0, 25, 50, None],
        "oot": [0, 100, 50, None],
        "best_mode": [0, 0, None, None],
        "oot_mode": [0, 100, None, None],
        "p_at_1": [0, 100, 100, 100],
    }
    assert result == {
        "items": 3,
        "attempted": 2,
        "mode_items": 2,
        "mode_attempted": 1,
        "best_precision": 37.5,
        "best_recall": 25,
        "best_mode_precision": 0,
        "best_mode_recall": 0,
        "oot_precision": 75,
        "oot_recall": 50,
        "oot_mode_precision": 100,
        "oot_mode_recall": 50,
        "p_at_1": 75,
    }


@pytest.mark.parametrize(("best_guesses", "best"), [(1, 75), (2, 50), (None, 25)])
def test_best_divides_by_its_guesses(semeval, best_guesses, best):
    result = semeval([["icy", "cool", "raw", "bleak"]], [answers({"icy": 3, "cool": 1})], best_guesses=best_guesses)
    assert (result["best_recall"], result["best_mode_recall"]) == (best, 100)


def test_best_needs_a_guess():
    with pytest.raises(ValueError, match="best_guesses"):
        scorer("semeval_lexsub")([["icy"]], [answers({"icy": 2})], best_guesses=0)


def test_oot_reads_ten_guesses(semeval):
    result = semeval([[*FILLERS[:9], "cool", "icy"]], [answers({"icy": 3, "cool": 1})])
    assert (result["oot_recall"], result["oot_mode_recall"]) == (25, 0)


@pytest.mark.parametrize(
    ("guess", "gold", "best", "mode"),
    [
        ("ice-cold", {"ice cold": 2}, 100, 100),
        ("ice cold", {"ice-cold": 2}, 100, 0),
        ("non-stop", {"nonstop": 2}, 100, 100),
        ("non-stop", {"non-stop": 2}, 0, 0),
        ("o'clock", {"o'clock": 2}, 100, 100),
        ("Icy", {"icy": 2}, 0, 0),
        ("edge", {"sharpness": 3, "edge": 2}, 100, 100),
        ("mark", {"mark": 1, "x": 1}, 100, 100),
        ("5 kilos", {"1.5 kilos": 2}, 100, 100),
    ],
)
def test_semeval_keeps_the_oddities_of_the_scorer(semeval, guess, gold, best, mode):
    result = semeval([[guess]], [answers(gold)])
    assert (result["best_recall"], result["best_mode_recall"]) == (best, mode)


@settings(max_examples=30)
@given(st.lists(st.tuples(RANKINGS, ANSWERS), min_size=1, max_size=4))
def test_semeval_recall_is_the_mean_of_its_items(semeval, items):
    result = semeval([guesses for guesses, _ in items], [answers(gold) for _, gold in items])
    for measure in ("best", "best_mode", "oot", "oot_mode"):
        counted = [value for value in result["per_item"][measure] if value is not None]
        assert result[f"{measure}_recall"] == pytest.approx(fmean(counted or [0]))
        assert result[f"{measure}_recall"] <= result[f"{measure}_precision"] <= 100 + 1e-9
    assert result["best_recall"] <= result["oot_recall"]


@pytest.mark.parametrize("case", ["plain.best", "plain.oot", "awkward.best", "awkward.oot"])
def test_semeval_reproduces_the_official_scorer(semeval, data_dir, case):
    folder = data_dir / "scorer_cases"
    lines = (line.split(" ", 3) for line in (folder / case).read_text().splitlines())
    guesses = {item_id: words.split(";") for _, item_id, _, words in lines}
    trial = load_benchmark("ls07", "trial", data_dir)
    references = trial.select_columns(["gold", "counts"]).to_list()
    result = semeval([guesses.get(item_id, []) for item_id in trial["id"]], references, best_guesses=None)

    measure = case.split(".")[1]
    expected = json.loads((folder / "expected.json").read_text())[case]
    assert {key: round(result[key if key in result else f"{measure}_{key}"], 2) for key in expected} == expected


def test_gap_worked_example(gap):
    result = gap(
        [["cool", "ice-cold", "raw", "not hot", "cool", "icy"], ["not hot"], []],
        [answers({"cool": 1, "icy": 3, "ice-cold": 5}), answers({"not hot": 2}), answers({"icy": 1})],
    )
    # What is left of the first ranking has weights 1, 0, 3; the ideal one has 3, 1.
    first = 100 * (1 / 1 + 4 / 3) / (3 / 1 + 4 / 2)
    assert result["per_item"]["gap"] == [pytest.approx(first), None, 0]
    assert (result["gap"], result["items"]) == (pytest.approx(first / 2), 2)


@settings(max_examples=30)
@given(st.lists(WORDS), ANSWERS)
def test_no_ranking_beats_the_gold_order(gap, ranking, gold):
    ideal = sorted(gold, key=gold.get, reverse=True) + FILLERS
    score, top = gap([ranking, ideal], [answers(gold)] * 2)["per_item"]["gap"]
    assert 0 <= score <= top == 100


def test_swords_worked_example(swords):
    first = judged({"puss": (6, 10), "pet": (5, 10), "beast": (1, 10), "dog": (0, 3), "lion": (0, 0)})
    result = swords([["Cats", "lion", "Pets", "pet", "dog", "puss"], []], [first, judged({"puss": (3, 3)})])
    assert result["per_item"] == {
        "strict_acceptable": {"hits": [1, 0], "guesses": [4, 0], "gold": [1, 1]},
        "strict_conceivable": {"hits": [2, 0], "guesses": [4, 0], "gold": [3, 1]},
        "lenient_acceptable": {"hits": [1, 0], "guesses": [3, 0], "gold": [1, 1]},
        "lenient_conceivable": {"hits": [2, 0], "guesses": [3, 0], "gold": [3, 1]},
    }
    assert [result[f"strict_acceptable_{key}"] for key in ("precision", "recall", "f")] == [25, 50, 100 / 3]


def test_swords_lenient_drops_unlabelled_guesses_before_the_cut(swords):
    result = swords([[*FILLERS, "puss"]], [judged({"puss": (3, 3)})])
    assert (result["strict_acceptable_f"], result["lenient_acceptable_f"]) == (0, 100)


def test_swords_caps_gold_at_ten(swords):
    assert swords([FILLERS], [judged(dict.fromkeys(FILLERS, (3, 3)))])["strict_acceptable_recall"] == 100


def test_swords_pools_the_votes_of_a_lemma(swords):
    result = swords([["pet"]], [judged({"pet": (2, 3), "Pets": (0, 3), "cats": (3, 3)})])
    assert (result["strict_acceptable_f"], result["strict_conceivable_f"]) == (0, 100)


def test_swords_leaves_lemmas_and_unknown_words_alone(swords):
    reference = judged({"lie": (3, 3), "blorf": (3, 3)}, lemma="rest", pos="VERB")
    assert swords([["lay", "blorfed"]], [reference])["strict_conceivable_f"] == 0


@pytest.mark.parametrize(("change", "message"), [({"pos": "n"}, "pos must"), ({"votes": []}, "equally long")])
def test_swords_refuses_references_of_another_benchmark(change, message):
    with pytest.raises(ValueError, match=message):
        scorer("swords_f")([["puss"]], [judged({"puss": (3, 3)}) | change])


@settings(max_examples=30)
@given(st.permutations(FILLERS + ["icy", "cool", "raw"]), ANSWERS)
def test_swords_lenient_is_never_below_strict(swords, guesses, gold):
    result = swords([guesses], [judged({word: (count, 5) for word, count in gold.items()}, "cold", "ADJ")])
    for level in ("acceptable", "conceivable"):
        assert 0 <= result[f"strict_{level}_f"] <= result[f"lenient_{level}_f"] <= 100
