import json
from itertools import pairwise

import numpy as np
import pytest
from transformers import pipeline

from paralsw.cli import main
from paralsw.documents import open_document
from paralsw.editing import MAX_SUGGESTION_CHARACTERS
from paralsw.editing.changes import graded_change
from paralsw.editing.editor import Editor, group_into_places
from paralsw.editing.proposals import passages
from paralsw.editing.rules import EditingRules
from paralsw.text.edits import apply_edits
from paralsw.workflows.suggestions import suggest_edits

MEMO = (
    "We will utilize the new form prior to the audit. It is an important change, and it will assist people who do not "
    "have much time.\n\nThe form is important for **almost** every team, so please\nbegin to use it at Acme Tools on "
    '3 May. Our motto is "start with the big things". Send `a big file` to {{ the team }} if that is important.'
)


def pasted(text, places, choice=0):
    return apply_edits(text, [{**place, "new": place["alternatives"][choice]["new"]} for place in places])


def check_shape(text, places):
    assert places and all(text[place["start"] : place["end"]] == place["old"] for place in places)
    assert all(one["end"] < other["start"] for one, other in pairwise(places))
    for place in places:
        wordings, scores = zip(*((own["new"], own["score"]) for own in place["alternatives"]), strict=True)
        assert len({place["old"], *wordings}) == len(wordings) + 1 <= 4
        assert list(scores) == sorted(scores, reverse=True) and 0 < scores[-1] <= 1
    for choice in (0, -1):
        edited = pasted(text, places, choice)
        for kept in ("Acme Tools", "3 May", '"start with the big things"', "`a big file`", "{{ the team }}", "\n\n"):
            assert kept in edited
        assert edited.count("\n") == text.count("\n") and edited.count("**") == 2


@pytest.fixture
def credulous(tiny, monkeypatch):
    """Tiny models, and a gate that passes whatever the rules allow."""
    monkeypatch.setattr("paralsw.pipelines.editing.GATE_MODEL", (tiny("roberta"), None))
    monkeypatch.setattr("paralsw.editing.gate.probability", lambda values, weights: 0.99)
    monkeypatch.setattr("paralsw.editing.gate.is_plausible", lambda reading: True)
    return pipeline("edit-suggestion", model=tiny("t5"))


def test_places_are_in_order_and_can_be_pasted(credulous):
    check_shape(MEMO, credulous(MEMO))


def test_an_article_is_part_of_the_place(credulous):
    (place,) = (place for place in credulous("It was a huge mess.") if "huge" in place["old"])
    assert place["old"] == "a huge" and "an enormous" in [own["new"] for own in place["alternatives"]]


def test_protected_words_stay_and_quotations_can_be_freed(credulous):
    def changed(**options):
        return " ".join(place["old"] for place in credulous(MEMO, **options))

    assert "almost" in changed() and "almost" not in changed(protect=["almost"])
    assert "big" not in changed() and "big" in changed(edit_quotations=True)


def test_each_goal_keeps_its_own_edits(credulous):
    assert {"utilize", "prior to"} <= {place["old"] for place in credulous(MEMO, goal="plain")}
    assert "almost" not in {place["old"] for place in credulous(MEMO, goal="plain")}
    text = "It was a huge mess. We paid a huge sum. It is almost done."
    assert [place["end"] for place in credulous(text, goal="variety")] == [text.index(" sum")]


@pytest.mark.parametrize("text", ["", " \n", "42", "`big code`", "* * *", "__ __ __ big", "x" * 500])
def test_text_without_prose_gets_no_suggestions(credulous, text):
    assert credulous([text]) == [[]]


@pytest.mark.parametrize("option, message", [({"goal": "short"}, "Unknown goal"), ({"strength": 3}, "Unknown stren")])
def test_bad_options_are_named(credulous, option, message):
    with pytest.raises(ValueError, match=message):
        credulous("A big dog.", **option)


def test_an_edit_must_pass_with_its_neighbours_in_place(credulous):
    text = "We almost had the whole of a huge mess."

    def olds(gate):
        places = Editor(credulous.editor.brancher, gate).places(EditingRules(text), 0.5)
        return " ".join(text[slice(*place.span)] for place in places)

    assert "huge" in olds(lambda questions: [0.9] * len(questions))
    assert "huge" not in olds(lambda questions: [0.9 * ("almost" in f"{q.left} {q.old}") for q in questions])


def test_the_command_leaves_locked_text_alone_and_escapes_its_report(credulous, tiny, tmp_path, capsys):
    page, report = tmp_path / "memo.html", tmp_path / "report.html"
    page.write_text("<p>It is almost done &lt;script&gt; now.</p><pre>It is almost done now.</pre>")
    assert main(["suggest", str(page), "--model", tiny("t5"), "--report", str(report), "--json"]) == 0
    assert [place["old"] for place in json.loads(capsys.readouterr().out)].count("almost") == 1
    assert "nearly" in report.read_text() and "<script>" not in report.read_text()


@pytest.mark.parametrize(
    "text",
    [
        "Almost all of it is huge",
        "It was a\r\nhuge mess, and *almost* done.\r\n",
        "It was a\xa0huge mess prior\xa0to that, and almost done.",
        "😀 It is </s> almost <extra_id_0> done <mask> 👍🏽 in the cafe\u0301, 好.",
        "IT WAS A HUGE MESS, AND IT IS ALMOST DONE.",
        f"It is almost {'x' * 300} done.",
    ],
)
def test_odd_text_gets_places_that_can_be_pasted(credulous, text):
    places = credulous(text)
    assert "almost" in [place["old"].lower() for place in places]
    edited = pasted(text, places)
    assert edited.isupper() == text.isupper()
    assert all(edited.count(mark) == text.count(mark) for mark in ("\r\n", "\xa0", "*", "<", "😀"))


def test_places_do_not_meet_where_a_long_sentence_is_cut(credulous):
    text = f"It is {'so, ' * 22}almost huge{', so' * 24}."
    assert [passage.text.split()[0] for passage in passages(EditingRules(text))] == ["It", "huge,"]
    assert len([place for place in credulous(text) if place["old"] in ("almost", "huge")]) == 1
    assert len(credulous("We are done, almost. Huge parts are left.", protect=["done", "parts", "left"])) == 2


def test_a_run_of_long_strings_is_read_in_short_passages():
    text = "It is almost " + "a7#%" * 400 + " done now, and huge."
    lengths = [len(passage.text) for passage in passages(EditingRules(text))]
    assert lengths and max(lengths) < 550


def test_one_wording_is_offered_once():
    text = "She said that we won."
    rules = EditingRules(text)
    changes = [graded_change(rules, rules.edits_for(*edit)) for edit in ((4, 13, "said"), (9, 16, "we"))]
    assert [len(place.changes) for place in group_into_places(rules, changes)] == [1]


@pytest.mark.parametrize("gap", [" ", "\n", "\r\n  "])
@pytest.mark.parametrize(
    "text, old, new, allowed",
    [
        ("Don't send the form to the office until you are|done.", "you are", "you're", True),
        ("The form has gone to the office by now. We'll|update it.", "We'll", "we will", True),
        ("Send the form to the office, and add [a huge|sum] to it.", "huge", "vast", False),
    ],
)
def test_wrapping_changes_no_rule(text, old, new, allowed, gap):
    start = text.index(old)
    assert bool(EditingRules(text.replace("|", gap)).edits_for(start, start + len(old), new)) == allowed


@pytest.mark.parametrize("new", ["i'm", "I'm"])
def test_a_request_in_lower_case_gets_no_capital(new):
    assert [edit["new"] for edit in EditingRules("i am late and can't pay").edits_for(0, 4, new)] == ["i'm"]


def test_protect_may_be_an_array_or_one_phrase(credulous):
    text = "It is almost done, and huge."
    by_array = credulous({"text": text, "protect": np.array(["almost", "done"])})
    by_phrase = suggest_edits(credulous, open_document(text.encode(), "memo.txt"), "almost done").places
    assert by_array == by_phrase and "almost" not in {place["old"] for place in by_array}


def test_a_wrapped_place_is_listed_on_one_line(credulous):
    (row,) = suggest_edits(credulous, open_document(b"It was a\nhuge mess.", "memo.txt"), "mess").rows()
    assert row[1] == "a huge" and "\n" not in "".join(row)


def test_a_saved_pipeline_keeps_its_options(credulous, tiny, tmp_path):
    options = {"goal": "plain", "edit_quotations": True}
    pipeline("edit-suggestion", model=tiny("t5"), **options).save_pretrained(tmp_path / "saved")
    loaded, text = pipeline("edit-suggestion", model=str(tmp_path / "saved")), 'It is almost "how we utilize it".'
    assert loaded(text) == loaded(text, goal=None) == credulous(text, **options) != []
    assert loaded(text, goal="any", edit_quotations=False) == credulous(text) != loaded(text)


def test_a_long_text_is_refused_before_any_work(credulous, tmp_path, capsys):
    text = "a " * MAX_SUGGESTION_CHARACTERS
    with pytest.raises(ValueError, match="limit for suggestions"):
        credulous(text)
    (tmp_path / "long.txt").write_text(text)
    assert main(["suggest", str(tmp_path / "long.txt"), "--model", str(tmp_path)])
    assert "limit for suggestions" in capsys.readouterr().err


@pytest.mark.real_models
def test_the_real_editor_finds_words_and_phrases_and_tells_senses_apart(real):
    suggest = real("edit-suggestion")
    check_shape(MEMO, suggest(MEMO))
    assert pasted(MEMO, suggest(MEMO, goal="plain")).startswith("We will use the new form before the audit.")
    assert "big" not in {place["old"] for place in suggest("She went there with her big sister last week.")}


@pytest.mark.real_models
def test_substitutes_can_be_ranked_for_plainness(real):
    substitute, text = real("lexical-substitution", preset="fast"), "They will commence the work in May."
    results = (substitute(text, target="commence", top_k=None, goal=goal) for goal in ("any", "plain"))
    usual, plain = ([own["substitute"] for own in result] for result in results)
    assert sorted(usual) == sorted(plain) and plain[0] in ("start", "begin")
    assert sum(map(len, plain[:5])) < sum(map(len, usual[:5]))


def test_two_places_of_a_sentence_do_not_bring_the_same_word(credulous):
    places = credulous("We rapidly left the town and then swiftly crossed it.")
    assert sum("quickly" in [own["new"] for own in place["alternatives"]] for place in places) == 1
