"""The tabs' handlers, without a browser. tests/acceptance has the same flows in one."""

import base64
import html
import io
import re
import sys
import zipfile
from types import SimpleNamespace

import gradio as gr
import pytest

from paralsw import Key, detect
from paralsw.cli import main
from paralsw.demo import parts
from paralsw.demo.app import build_page
from paralsw.demo.keys import KeyBar
from paralsw.demo.marking import MarkingTab, read_payload
from paralsw.demo.paraphrasing import ParaphrasingTab
from paralsw.demo.parts import EXAMPLE
from paralsw.demo.substituting import SubstitutingTab
from paralsw.demo.tracing import TracingTab
from paralsw.errors import TooShortError
from paralsw.watermark.payload import Payload
from tests.demo.stand_ins import MARKUP, stand_in_models
from tests.tiny_models import STORY

KEY = Key(bytes(range(32)))


@pytest.fixture(scope="module")
def tabs(tiny, tiny_preset):
    models = stand_in_models(tiny, tiny_preset)
    with gr.Blocks(analytics_enabled=False) as page:
        keys = KeyBar(page)
        return SimpleNamespace(
            keys=keys,
            substitute=SubstitutingTab(models),
            mark=MarkingTab(models, keys),
            trace=TracingTab(models, keys),
            paraphrase=ParaphrasingTab(models),
        )


def click(pick):
    return SimpleNamespace(pick=pick)


def downloads(fragment):
    links = re.findall(r'download="([^"]+)" href="data:[^,]+,([^"]*)"', fragment)
    return {html.unescape(name): base64.b64decode(data) for name, data in links}


def shown(fragment):
    assert "<img" not in fragment and "<b>" not in fragment
    return html.unescape(re.sub("<[^>]+>", "", fragment))


def upload(tmp_path, name, data):
    (tmp_path / "upload").mkdir(exist_ok=True)
    (tmp_path / "upload" / name).write_bytes(data)
    return str(tmp_path / "upload" / name)


def test_the_example_is_the_manuals_passage():
    assert EXAMPLE.split() == STORY.split()


def test_a_clicked_word_is_replaced(tabs):
    tab, text = tabs.substitute, f"{MARKUP} A big dog met a big cat."
    assert shown(tab.show(text)[tab.words]) == text
    offer = tab.suggest(text, click(text.rindex("big")))[tab.offer]
    new = offer.substitutes[1]["substitute"]
    assert re.fullmatch(f"{re.escape(MARKUP)} A big dog met an? {new} cat.", tab.apply(text, offer, click(1))[tab.box])
    assert tab.box not in tab.apply(text + " Typed since.", offer, click(1))


@pytest.mark.parametrize(
    ("typed", "payload"), [(" 42 ", Payload(id=42)), ("Jo", Payload("Jo")), ("²", Payload("²")), ("", Payload())]
)
def test_digits_are_an_id(typed, payload):
    assert read_payload(typed) == payload


def test_an_upload_is_marked_in_its_own_encoding_and_deleted(tabs, tmp_path):
    tab = tabs.mark
    data = STORY.replace("\n", "\r\n").encode("utf-16")
    file = tab.source.upload(upload(tmp_path, "a&b.txt", data))[tab.source.file]
    assert not list(tmp_path.iterdir())
    marked = downloads(tab.mark(STORY, file, KEY, "7", "normal", False)[tab.result])["a&b-marked.txt"].decode("utf-16")
    assert detect(marked, KEY).id == 7 and marked.count("\r\n") == marked.count("\n") > 100
    assert "text-marked.txt" in downloads(tab.mark(STORY + "More.", file, KEY, "7", "normal", False)[tab.result])


def test_marking_and_planning_report_their_progress_to_the_page(tabs, monkeypatch, capsys):
    shares = []
    monkeypatch.setattr(gr, "Progress", lambda: lambda share, desc: shares.append(share))
    tabs.mark.mark(EXAMPLE, None, KEY, "42", "normal", False)
    assert shares and all(0 <= share < 1 for share in shares)
    shares.clear()
    tabs.trace.planner.make_plan(EXAMPLE, None, "Legal\nSales", "")
    assert shares and not capsys.readouterr().err


def test_a_text_that_is_too_short_is_refused_with_its_figures(tabs):
    with pytest.raises(TooShortError) as caught:
        tabs.mark.mark("The road was very large.", None, KEY, "42", "normal", False)
    assert caught.value.words == 5 < caught.value.words_needed


def test_the_verdict_follows_the_text_and_the_key(tabs):
    tab = tabs.mark
    changes = tab.mark(f"{MARKUP}\n\n{EXAMPLE}", None, KEY, "42", "normal", False)
    text, hidden = changes[tab.suspect.box], changes[tab.last_hidden]
    assert MARKUP in shown(changes[tab.result])
    whole, cut, foreign = (
        shown(tab.check(version, None, key, hidden)[tab.verdict])
        for version, key in [(text, KEY), (text[:500], KEY), (text, Key(bytes(32)))]
    )
    assert whole.startswith("Marked with your key: id 42") and whole.endswith(text)
    assert cut.startswith("No mark found") and "too short" in cut and "the mark that you last made" in cut
    places, agreeing = map(int, re.search(r"Of the (\d+) places that can carry a bit, (\d+) agree", cut).groups())
    assert agreeing > places / 2
    assert foreign.startswith("No mark found")


def test_copies_lack_the_unticked_sites_and_are_traced(tabs, tmp_path):
    tab, planner, names = tabs.trace, tabs.trace.planner, "Legal\n\n<b>Board</b>\n"
    made = planner.make_plan(EXAMPLE, None, names, "")
    assert "2 recipients were read" in shown(made[planner.downloads])
    draft, (unticked, *ticked) = made[planner.plan], made[planner.sites]["value"]
    assert shown(planner.review(draft, ticked)[planner.summary]).startswith(f"{len(ticked)} sites")
    assert "too few" in planner.review(draft, ticked[:3])[planner.summary]
    files = downloads(planner.make_copies(EXAMPLE, None, KEY, draft, ticked, names)[planner.downloads])
    with zipfile.ZipFile(io.BytesIO(files["copies.zip"])) as archive:
        _, leak = (archive.read(name).decode() for name in archive.namelist())
    plan = planner.upload(upload(tmp_path, "copies.plan", files["copies.plan"]))[planner.plan]
    assert [site.number for site in plan.sites if not site.substitutes] == [unticked]
    assert shown(tab.trace(leak, None, plan, KEY)[tab.verdict]).startswith("From the copy for <b>Board</b>")
    assert shown(tab.trace(EXAMPLE, None, plan, KEY)[tab.verdict]).startswith("The unmarked original")
    assert tab.fill(plan, KEY, click(1))[tab.leak.box] == leak


def test_every_mark_is_shown_wherever_the_file_holds_it(tabs, tmp_path):
    tab = tabs.mark
    seven, eight = (tab.mark(EXAMPLE, None, KEY, id, "normal", False)[tab.suspect.box] for id in "78")
    for name, text in [("a.txt", f"{seven}\n\n{eight}"), ("a.html", f"<p>{seven}</p><!-- {eight} -->")]:
        filled = tab.suspect.upload(upload(tmp_path, name, text.encode()))
        verdict = shown(tab.check(filled[tab.suspect.box], filled[tab.suspect.file], KEY, None)[tab.verdict])
        assert "key: id 7" in verdict and "key: id 8" in verdict


def test_a_copy_that_is_marked_stays_traceable(tabs):
    planner, text = tabs.trace.planner, EXAMPLE
    plan = planner.make_plan(text, None, "Legal\nSales", "")[planner.plan]
    marked = tabs.mark.mark(plan.copy_for("Legal", KEY), None, KEY, "", "normal", False, plan)[tabs.mark.suspect.box]
    assert detect(marked, KEY).detected and plan.trace(marked, KEY).matches[0].recipient == "Legal"


def test_a_point_of_the_front_is_picked(tabs):
    tab, sentence = tabs.paraphrase, "The firm closed several shops last year because sales fell sharply."
    changes = tab.search(sentence)
    found = changes[tab.found]
    last = len(found.choices) - 1
    assert f'data-pick="{last}"' in changes[tab.plot]
    assert tab.pick(found, click(last))[tab.chosen] == found.choices[last].text != sentence
    assert tab.search("zzq zzq")[tab.found] is None
    with pytest.raises(ValueError, match="one sentence"):
        tab.search("It rained. We left.")


def test_a_key_is_downloaded_and_uploaded(tabs, tmp_path):
    keys = tabs.keys
    first, second = keys.generate(), keys.generate()
    assert keys.key.value is None and first[keys.key] != second[keys.key]
    assert keys.upload(upload(tmp_path, "k", downloads(first[keys.view])["owner.key"]))[keys.key] == first[keys.key]
    with pytest.raises(ValueError, match=r"^notes\.txt is not a paralsw key"):
        keys.upload(upload(tmp_path, "notes.txt", b"words"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("error", "said"), [(ValueError(f"{MARKUP}\nmore"), MARKUP), (KeyError("secret"), "Something went wrong.")]
)
def test_errors_are_shown_as_text(error, said):
    def fail():
        raise error

    listeners = []
    parts.on(lambda listener, *_, **__: listeners.append(listener), fail, [], ["panel"])
    message = shown(listeners[0]()["panel"])
    assert message.startswith(said) and "more" not in message and "secret" not in message


def test_an_overlong_text_is_refused(tabs):
    with pytest.raises(ValueError, match="takes 200,000"):
        tabs.mark.check("a " * 100_001, None, KEY, None)


def test_the_page_has_no_analytics_and_no_public_api():
    page = build_page(None)
    assert not page.analytics_enabled and not page.get_api_info()["named_endpoints"]


def test_the_command_without_gradio_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "gradio", None)
    assert main(["demo"]) == 2
    assert 'pip install ".[demo]"' in capsys.readouterr().err
