"""What all the tabs share, and the two small ones, without a browser."""

import math
import re
import sys
from itertools import combinations, starmap
from pathlib import Path

import pytest

from evaluation.sample_files import pdf
from paralsw import demo
from paralsw.cli import main
from paralsw.demo import front
from paralsw.demo import visits as visits_module
from paralsw.demo.refusals import refusal
from paralsw.demo.uploads import EXAMPLE
from paralsw.demo.visits import Step
from paralsw.demo.wording import plain
from paralsw.editing import STRENGTHS
from tests.demo.stand_ins import MARKUP, SENTENCE, held
from tests.demo.visitor import Visitor
from tests.tiny_models import STORY

PAGE = Path(demo.__file__).with_name("page.html").read_text(encoding="utf-8")


def test_the_example_is_the_manuals_passage():
    assert EXAMPLE.split() == STORY.split()


def test_the_page_has_the_boxes_panels_and_actions_of_a_visit(user):
    assert set(re.findall(r'<(?:input|textarea|select)[^>]* name="([^"]+)"', PAGE)) == set(user.fields)
    assert set(re.findall(r'id="([^"]+)"[^>]* data-panel', PAGE)) == set(user.panels)
    assert re.findall(r'<option value="(\w+)"', PAGE) == list(STRENGTHS)
    parts = user.visits._visits[user.name].parts
    for part, name in re.findall(r'data-[\w-]+="(\w+)\.(\w+)"', PAGE):
        assert getattr(parts[part], name).panel in user.panels


def test_a_visit_survives_a_reload_and_belongs_to_its_tab_alone(user, visits):
    user.do("plan.start").do("copies.start")
    reloaded = Visitor(visits, user.name)
    assert (reloaded.fields, reloaded.panels) == (user.fields, user.panels) and "copies.zip" in reloaded.files()
    for name in ("", "a name of its own choice"):
        other = Visitor(visits, name)
        assert other.name not in (name, user.name) and other.fields["plan-text"] == EXAMPLE
        assert list(other.files()) == ["owner.key"] and other.files()["owner.key"] != user.files()["owner.key"]


def test_idle_visits_are_forgotten_before_one_with_a_plan(user, visits, monkeypatch):
    monkeypatch.setattr(visits_module, "MAX_VISITS", 3)
    planner = user.do("plan.start").name
    first, *_ = (Visitor(visits) for _ in range(3))
    assert Visitor(visits, planner).name == planner
    forgotten = first.name
    assert first.do("plan.start").name != forgotten and not first.text("sites")


def test_a_repeated_message_counts_once(user):
    for word in ("big", "simple"):
        user.click("words", word).click("substitutes")
    for _ in range(2):
        user.send(Step("substitute.undo"), id="the same")
    assert "simple" in user.fields["substitute-text"] and "big" not in user.fields["substitute-text"]


def test_a_box_is_put_right_when_steps_arrive_together(user):
    text = user.do("plan.start").fields["plan-text"]
    user.fields["plan-text"] = "Typed while offline."
    assert user.send(Step("plan-text", "Typed while offline."), Step("plan.put_back")).fields["plan-text"] == text


def test_a_clicked_word_is_replaced_and_put_back(user):
    text = f"{MARKUP} A big dog met a big cat."
    assert user.type("substitute-text", text).text("words") == text
    new = user.click("words", "big", nth=1).controls("substitutes")[1][0]
    applied = user.click("substitutes", nth=1).fields["substitute-text"]
    assert re.fullmatch(f"{re.escape(MARKUP)} A big dog met an? {new} cat.", applied)
    assert user.click("undo").fields["substitute-text"] == text


def test_the_last_click_or_edit_wins_over_a_look_up(user, models):
    with held(models("lexical-substitution"), "preprocess"):
        user.patient = False
        user.click("words", "big").click("words", "simple")
    assert "“simple”" in user.wait().text("substitutes")
    _, *apply = user.controls("substitutes")[0]
    with held(models("lexical-substitution"), "preprocess"):
        user.patient = False
        user.click("words", "big").type("substitute-text", "A new text.").do(*apply)
    assert user.wait().text("words") == user.fields["substitute-text"] == "A new text."
    assert not user.controls("substitutes")


def test_rewordings_are_highlighted_and_picked(user):
    sentence = user.fields["sentence"]
    user.type("sentence", SENTENCE).do("paraphrase.search")
    last = user.click("front", nth=-1).controls("front")[-1][2]
    assert user.text("rewordings").startswith(last) and user.text("rewordings").endswith(last) and last != SENTENCE
    assert user.panels["rewordings"].count("<mark") >= len(user.controls("front")) > 1
    assert not user.type("sentence", "zzq zzq").text("front")
    assert "No rewording" in user.do("paraphrase.search").text("rewordings")
    user.type("sentence", "We sent approx. 40 boxes to Acme Inc. in Jan. and they came. " + sentence)
    assert "approx. 40 boxes to Acme Inc. in Jan." in user.do("paraphrase.search").controls("front")[0][2]


def test_points_in_one_place_do_not_cover_each_other():
    plot = front.plot(dict.fromkeys("abcdefghijkl", (0.2, 0.9)), [], "a")
    places = [tuple(map(float, found)) for found in re.findall(r'translate\((\S+) (\S+)\)" role', plot)]
    assert len(places) == 12 and min(starmap(math.dist, combinations(places, 2))) >= 24


def test_a_files_warnings_are_in_the_pages_terms(user, monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    partly_drawn = pdf([b"9 9 5 5 re f " * 11, ["A page that has some text."]])
    assert "ask whoever runs this page" in user.upload("trace.upload", "a.pdf", partly_drawn).text("leak-notice")


def test_a_wrong_file_is_refused_by_its_own_name(user, key_file):
    assert user.upload("key.upload", "notes.txt", b"words").text("key-notice").startswith("notes.txt is not a paralsw")
    assert user.files()["owner.key"] == key_file
    assert "is a key" in user.upload("check.upload", "a.txt", key_file).text("check-text-notice")
    assert not user.fields["check-text"]
    assert "200,000 characters" in user.type("check-text", "a " * 100_001).text("check-result")


@pytest.mark.parametrize(
    ("error", "said"), [(ValueError("<b>Bad</b>\nsecret"), "&lt;b&gt;Bad"), (KeyError("secret"), "went wrong")]
)
def test_errors_are_shown_as_text(error, said):
    assert said in refusal(error) and "secret" not in refusal(error)


@pytest.mark.parametrize(
    ("p_value", "odds"),
    [("1e-06", "1 in 1,000,000"), ("0.003", "1 in 330"), ("5e-41", "less than 1 in a billion"), ("1", "high")],
)
def test_p_values_are_given_as_odds(p_value, odds):
    assert plain(f"Ann: p = {p_value}.") == f"Ann: the chance of a coincidence is {odds}."


def test_the_command_without_gradio_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "gradio", None)
    assert main(["demo"]) == 2
    assert 'pip install ".[demo]"' in capsys.readouterr().err
