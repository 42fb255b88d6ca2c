"""Inputs that break neighbouring tools, on the default models."""

import logging
import re

import pytest
from transformers import pipeline

pytestmark = pytest.mark.real_models


@pytest.fixture(scope="module")
def sub(real):
    return real("lexical-substitution")


def substitutes(results):
    assert results
    return [result["substitute"] for result in results]


def swept(sub, text, **options):
    words = sub(text, top_k=3, **options)
    for word in words:
        assert text[word["start"] : word["end"]] == word["word"]
        for result in word["substitutes"]:
            assert result["sequence"].endswith(result["substitute"] + text[word["end"] :])
    return {word["word"]: word["substitutes"] for word in words}


@pytest.mark.parametrize("preset", ["default", "fast", "paper"])
def test_the_main_example(real, preset):
    words = substitutes(real("lexical-substitution", preset=preset)("She is a bright student.", target="bright"))
    assert len(set(words)) == 10
    assert {"smart", "brilliant", "intelligent"} <= set(words)
    assert {"bright", "brighter", "brightest"}.isdisjoint(words)


def test_addresses_versions_and_names_never_change(sub):
    assert list(swept(sub, "The old router at 192.0.2.7 runs v3.10.2.")) == ["old", "router", "runs"]
    assert sub("It is at 192.0.2.7 now.", target="192.0.2.7") == sub("We flew to London.", target="London") == []


def test_every_other_character_survives(sub):
    text = "  A quiet road\r\n\tunder  heavy snow \n\n"
    for result in sub(text, target="heavy"):
        assert result["sequence"] == text.replace("heavy", result["substitute"])


def test_case_contractions_and_compounds(sub):
    words = swept(sub, "Big U.K. shops can't sell LARGE low-cost maps.")
    assert list(words) == ["Big", "shops", "sell", "LARGE", "low-cost", "maps"]
    assert all(word.isupper() for word in substitutes(words["LARGE"]))
    assert all(word[0].isupper() and word[1:].islower() for word in substitutes(words["Big"]))
    assert "stores" in substitutes(words["shops"])


def test_the_article_follows(sub):
    sequences = {result["sequence"] for result in sub("It was a big error.", target="big")}
    assert {"It was an enormous error.", "It was a huge error."} <= sequences


def test_a_possessive_keeps_its_ending_and_a_contraction_stays(sub):
    assert sub("The company's plan failed.", target="company's")[0]["sequence"].endswith("'s plan failed.")
    assert sub("I don't know.", target="don't") == sub({"text": "I didn't go.", "start": 2, "end": 5}) == []


def test_only_prose_changes(sub):
    text = "## Quick start\n\n- Run `make test` and read the **short** [guide](docs/start.md)."
    assert list(swept(sub, text)) == ["Quick", "start", "Run", "read", "short", "guide"]


def test_scores_are_probabilities_and_a_threshold_can_leave_nothing(sub):
    results = sub("The soup was warm.", target="warm")
    assert all(0 < result["score"] < 1 for result in results)
    assert sub("The soup was warm.", target="warm", threshold=results[1]["score"]) == results[:2]
    assert sub("The soup was warm.", target="warm", threshold=0.999) == []


def test_unknown_characters_and_special_tokens_are_text(sub):
    assert list(swept(sub, "Keep the label ꙮꙮ near the red [UNK] box.")) == ["Keep", "label", "red", "box"]
    assert "large" in substitutes(sub("Put <mask> and </s> in the big <extra_id_0> box.", target="big"))


def test_the_first_and_last_word(sub):
    assert "Massive" in substitutes(sub("Huge waves hit the shore", target="Huge"))
    assert "coast" in substitutes(sub("Huge waves hit the shore", target="shore"))


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_whole_words_are_scored(real, preset):
    words = ["minus", "minuscule", "tiny", "purple"]
    results = real("substitute-ranking", preset=preset)("It is a small gap.", target="small", candidates=words)
    assert set(substitutes(results)[:2]) == {"minuscule", "tiny"}


def test_either_occurrence_can_be_named(sub):
    text = "A big dog met a big cat."
    assert sub({"text": text, "start": 2, "end": 5})[0]["sequence"].endswith("dog met a big cat.")
    assert sub({"text": text, "start": 16, "end": 19, "pos": "ADJ"})[0]["sequence"].startswith("A big dog met")


def test_a_long_text_is_windowed(sub):
    start = "the river is wide and " * 400
    best = sub(start + "calm", target="calm")[0]
    assert best["sequence"] == start + best["substitute"]


def test_a_protected_phrase_stays(sub):
    words = sub("We found a black hole in a black box.", protect=["black hole"], top_k=1)
    assert [(word["word"], word["start"]) for word in words] == [("found", 3), ("black", 27), ("box", 33)]


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("The result [depends] on the weather.", "relies", "needs requires"),
        ("Her [husband] works at the bank.", "spouse", "wife brother father boyfriend"),
        ("Prices [rose] sharply last year.", "increased", "fell dropped declined"),
        ("The water was very [cold].", "chilly", "hot warm"),
        ("She has [picked] a new name.", "chosen", "chose choose"),
        ("I cannot [put up with] this noise.", "tolerate", "put"),
        ("They [postponed] the meeting.", "put off", "postpone"),
    ],
)
def test_meaning_and_grammar_are_kept(sub, text, wanted, unwanted):
    words = substitutes(sub(re.sub(r"[][]", "", text), target=re.search(r"\[(.*)\]", text)[1], top_k=None))
    assert wanted in words
    assert set(unwanted.split()).isdisjoint(words[:10])


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("The [children]'s toys were new.", "The kids' toys", "s's"),
        ("The [kids]' toys were new.", "The children's toys", "n' "),
        ("She ran more [quickly] than I did.", "She ran faster than", r"more \w+er "),
        ("Prices are [higher] than last year.", "are greater than", "more up "),
        ("She [turned] the offer down.", "She declined the offer.", "ed the offer down"),
        ("She [gave] up smoking.", "She quit smoking.", "put up"),
        ("These [facts] are wrong.", "details", "information|evidence"),
        ("I have a [job] in town.", "a position", "a work |an employment"),
        ("The [staff] are friendly.", "employees are", "employee are"),
        ("He drives [faster] than I do.", "quick", "slow"),
        ("His argument was [specious].", "false", "was plausible"),
        ("The neighbours [journeyed] to the harbour.", "travelled", "traveled"),
        ("A [Prettier] Garden", "A More Beautiful Garden", "More [a-z]"),
        ("Option a [seems] fine.", "Option a appears", "Option an"),
        ("We sell it [online].", "on the internet", "overseas|abroad"),
        ("We met [in order to] agree a budget.", "met to agree", " and "),
        ("[In the event that] it rains, we stay.", "If it rains", "During"),
        ("Send it [prior to] the deadline.", "before the", "after"),
        ("I left my [phone] at home.", "smartphone", "phones"),
    ],
)
def test_a_substitute_fits_its_sentence(sub, text, wanted, unwanted):
    results = sub(re.sub(r"[][]", "", text), target=re.search(r"\[(.*)\]", text)[1], top_k=None)
    sequences = "\n".join(result["sequence"] for result in results)
    assert wanted in sequences and not re.search(unwanted, sequences)


def test_a_determiner_gets_no_preposition(sub):
    assert sub("We began the job.", target="the") == []


def test_edits_report_the_article_too(sub):
    results = {result["substitute"]: result for result in sub("It was a\nbig error.", target="big")}
    assert results["enormous"]["edits"] == [
        {"start": 7, "end": 8, "old": "a", "new": "an"},
        {"start": 9, "end": 12, "old": "big", "new": "enormous"},
    ]


def test_the_paraphraser_rewords_and_keeps_characters_that_it_cannot_read(sub):
    sentence = "We need to send the {item} to every customer."
    assert (reworded := sub.reword(sentence)) != sentence and "{item}" in reworded
    reworded = sub.reword("Please tell {name} that the big room in Łódź has 40 m² of space.")
    assert all(piece in reworded for piece in ("{name}", "Łódź", "40 m²"))


def test_phrases_are_read_off_the_finished_paraphrase(real):
    results = real("lexical-substitution", phrases=True)("We should consider the cost.", target="consider", top_k=None)
    assert "We should take into account the cost." in [result["sequence"] for result in results]


def test_a_function_word_gets_function_words_and_no_warning(sub, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("transformers"), "propagate", True)  # or caplog would not see its records
    assert "Though" in substitutes(sub("Although it rained, we left.", target="Although", top_k=3))
    assert not caplog.records


def test_only_our_own_paraphraser_is_passed_by(sub, real, tiny):
    assert sub.substituter.shortcut and not real("lexical-substitution", preset="thorough").substituter.shortcut
    assert not pipeline("lexical-substitution", tiny("t5")).substituter.shortcut


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_a_word_gets_the_same_substitutes_alone_and_in_its_text(real, preset):
    pipe, text = real("lexical-substitution", preset=preset), "The board rejected an odd plan."
    for word in pipe(text, top_k=3):
        together, alone = (
            {own["substitute"]: own["score"] for own in results}
            for results in (word["substitutes"], pipe(text, start=word["start"], end=word["end"], top_k=3))
        )
        assert together == pytest.approx(alone, abs=0.003)
