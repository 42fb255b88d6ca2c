import json
from itertools import pairwise

import pytest
from transformers import pipeline

from paralsw.cli import main
from paralsw.editing.editor import Editor
from paralsw.editing.rules import EditingRules
from paralsw.text.edits import apply_edits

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
