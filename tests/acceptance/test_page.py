"""Each flow in Chromium. Set PARALSW_SCREENSHOTS to a folder to keep a picture of each."""

import os
import re
import shutil
import subprocess
import sys
import threading
import zipfile
from pathlib import Path
from urllib.parse import urlparse

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from paralsw import Key, detect, read_document
from paralsw.demo.app import build_page, serve
from tests.acceptance.servers import serving
from tests.demo.stand_ins import MARKUP, stand_in_models
from tests.examples import ROOT
from tests.tiny_models import STORY

_FLAGS = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
_MODELS_MILLISECONDS = 600_000
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*_FLAGS.split(), "--disable-sync"])


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def models(tiny, tiny_preset):
    return stand_in_models(tiny, tiny_preset)


@pytest.fixture(scope="module")
def stand_ins(models, cache):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADIO_TEMP_DIR", str(cache))
        page = build_page(models)
        yield serve(page)
        page.close(verbose=False)


@pytest.fixture(scope="module")
def installed(lowest, tmp_path_factory):
    """`paralsw demo` from the wheel, on the real models."""
    with serving(lowest.command("paralsw", "demo"), tmp_path_factory.mktemp("demo"), lowest.variables) as address:
        yield address


@pytest.fixture
def visit(browser, request):
    """Opens a tab of the page as a new visitor. No other host is reached, and none may be asked for."""
    pages, faults = [], []

    def open_page(address, tab):
        page = browser.new_context(viewport={"width": 1200, "height": 700}).new_page()
        page.route(lambda url: not url.startswith(address), lambda to: (faults.append(to.request.url), to.abort()))
        page.on("pageerror", faults.append)
        page.goto(address)
        expect(page.get_by_text("Download my key")).to_be_visible()
        page.get_by_role("tab", name=tab).click()
        pages.append(page)
        return page

    yield open_page
    if pages and (folder := os.environ.get("PARALSW_SCREENSHOTS")):
        pages[0].screenshot(path=Path(folder) / f"{request.node.name}.png", full_page=True)
    for page in pages:
        page.context.close()
    assert not faults


@pytest.fixture(scope="module", params=["stand_ins", pytest.param("installed", marks=pytest.mark.real_models)])
def server(request):
    return request.getfixturevalue(request.param)


def press(page, button, panel, result):
    page.get_by_role("button", name=button, exact=True).click()
    expect(page.locator(f"{panel} :is({result}, .error)").first).to_be_visible(timeout=_MODELS_MILLISECONDS)
    assert page.locator(f"{panel} .error").all_inner_texts() == []


def download(page, label, folder):
    with page.expect_download() as event:
        page.get_by_role("link", name=label).click()
    event.value.save_as(path := folder / event.value.suggested_filename)
    return path


def upload(page, name, path):
    with page.expect_file_chooser() as event:
        page.locator(f"#{name}-upload").click()
    event.value.set_files(path)


def test_substituting(server, visit):
    page = visit(server, "Substitute")
    box = page.get_by_label("Your text")
    box.fill("🙂 A big dog met a big cat.")
    expect(page.locator("#words")).to_contain_text("big cat")
    page.locator("#words button", has_text="big").last.click()
    second = page.locator("#substitutes button").nth(1)
    expect(second).to_be_visible(timeout=_MODELS_MILLISECONDS)
    word = second.inner_text()
    second.click()
    expect(box).to_have_value(re.compile(f"A big dog met an? {word} cat"))
    press(page, "met", "#substitutes", "button")


def test_marking_and_editing(server, visit):
    page = visit(server, "Mark")
    press(page, "Mark the text", "#marked", "mark")
    verdict, box = page.locator("#verdict"), page.locator("#check-text textarea")
    expect(verdict).to_contain_text("Marked with your key: id 42")
    marked, evidence = box.input_value(), verdict.locator("mark.for").count()
    box.fill(marked[:600])
    expect(verdict).to_contain_text("No mark found")
    assert 0 < verdict.locator("mark.for").count() < evidence
    box.fill(marked.upper())
    expect(verdict).to_contain_text("id 42")
    box.fill(marked)
    expect(verdict.locator(".prose-view")).to_contain_text("The Ferry")


def test_tracing(server, visit, tmp_path):
    page = visit(server, "Trace")
    press(page, "Make a plan", "#plan", ".note:has-text('sites')")
    sites = page.locator("#sites input")
    count = sites.count()
    sites.first.uncheck()
    expect(page.locator("#plan")).to_contain_text(f"{count - 1} sites")
    press(page, "Make the copies", "#copies", "a")
    expect(sites).to_have_count(count - 1)
    expect(sites.first).to_be_disabled()
    with zipfile.ZipFile(download(page, "Download the copies", tmp_path)) as archive:
        leak = archive.read("Finance.txt").decode()
    page.locator("#leak textarea").fill(f"Look what I found: {leak[200:]}")
    expect(page.locator("#traced")).to_contain_text("From the copy for Finance")
    page.get_by_role("button", name="Legal").click()
    expect(page.locator("#traced")).to_contain_text("From the copy for Legal")

    later = visit(server, "Trace")
    later.locator("#leak textarea").fill(leak)
    upload(later, "plan", download(page, "Download the plan", tmp_path))
    expect(later.locator("#traced")).to_contain_text("Wrong key")
    upload(later, "key", download(page, "Download my key", tmp_path))
    expect(later.locator("#traced")).to_contain_text("From the copy for Finance")


def test_paraphrasing(server, visit):
    page = visit(server, "Paraphrase")
    press(page, "Search", "#front", ".plot")
    pick = page.locator("#pick textarea")
    last = page.locator("#paraphrases button").last
    last.click()
    expect(pick).to_have_value(last.inner_text())
    point = page.locator('#front [data-pick="0"]')
    point.click()
    expect(pick).to_have_value(point.locator("title").text_content())


def test_an_uploaded_document_comes_back_marked_and_is_not_kept(stand_ins, visit, tmp_path, cache):
    paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in STORY.split("\n\n"))
    (tmp_path / "story.html").write_text(f"<!DOCTYPE html><html><body>{paragraphs}</body></html>", encoding="utf-8")
    page = visit(stand_ins, "Mark")
    upload(page, "mark-text", tmp_path / "story.html")
    expect(page.locator("#mark-text-notice")).to_contain_text("Read story.html")
    press(page, "Mark the text", "#marked", "mark")
    marked, key = download(page, "story-marked.html", tmp_path), download(page, "Download my key", tmp_path)
    assert marked.read_text(encoding="utf-8").count("<p>") == paragraphs.count("<p>")
    assert detect(read_document(marked).text, Key.load(key)).id == 42

    other = visit(stand_ins, "Mark")
    expect(other.locator("#marked mark")).to_have_count(0)
    assert Key.load(key).fingerprint[:12] not in other.content() and "story.html" not in other.content()
    upload(other, "check-text", marked)
    expect(other.locator("#verdict")).to_contain_text("No mark found")
    upload(other, "key", key)
    expect(other.locator("#verdict")).to_contain_text("id 42")
    assert [path for path in cache.rglob("*") if path.is_file() and path.stat().st_size] == []


def test_text_stays_text(stand_ins, visit):
    page = visit(stand_ins, "Substitute")
    page.get_by_label("Your text").fill(MARKUP)
    expect(page.locator("#words .words")).to_have_text(MARKUP)
    page.get_by_role("tab", name="Mark").click()
    page.locator("#mark-text textarea").fill(f"{MARKUP}\n\n{STORY}")
    press(page, "Mark the text", "#marked", "mark")
    for panel in ("#marked", "#verdict"):
        expect(page.locator(panel)).to_contain_text(MARKUP)
    page.get_by_role("tab", name="Trace").click()
    page.locator("#plan-text textarea").fill(STORY.replace(" the ", " the <b>x</b> [y](z) "))
    page.get_by_label("Recipients").fill(f"{MARKUP}\nLegal")
    press(page, "Make a plan", "#plan", ".note:has-text('sites')")
    expect(page.locator("#sites")).to_contain_text("<b>x</b>")
    press(page, "Make the copies", "#copies", "a")
    page.get_by_role("button", name=MARKUP).click()
    expect(page.locator("#traced")).to_contain_text(f"From the copy for {MARKUP}")
    expect(page.locator('img[src="x"], b')).to_have_count(0)


def test_errors_are_in_plain_words(stand_ins, visit, tmp_path):
    page = visit(stand_ins, "Mark")
    page.locator("#mark-text textarea").fill("It is 4 or 5.")
    page.get_by_role("button", name="Mark the text").click()
    expect(page.locator("#marked .error")).to_contain_text("too short")
    (tmp_path / "noise.bin").write_bytes(bytes(range(256)) * 4)
    upload(page, "mark-text", tmp_path / "noise.bin")
    expect(page.locator("#mark-text-notice .error")).to_contain_text(re.compile(r"^noise\.bin "))
    upload(page, "key", tmp_path / "noise.bin")
    expect(page.locator("#key-notice .error")).to_contain_text("noise.bin is not a paralsw key")
    (tmp_path / "large.txt").write_bytes(b"word " * 2_500_000)
    upload(page, "check-text", tmp_path / "large.txt")
    expect(page.get_by_text(re.compile("exceed.* 10", re.IGNORECASE))).to_be_visible()


def test_long_work_shows_its_progress(stand_ins, models, visit, monkeypatch):
    page, shown, mark = visit(stand_ins, "Mark"), threading.Event(), models("text-watermarking")
    monkeypatch.setattr(mark, "gate", lambda questions, gate=mark.gate: shown.wait(60) and gate(questions))
    page.get_by_role("button", name="Mark the text").click()
    expect(page.locator("#marked")).to_contain_text(re.compile(r"\d%"))
    shown.set()
    expect(page.locator("#marked mark").first).to_be_visible()


def test_the_space_serves_the_page(visit, tmp_path):
    subprocess.run(["make", "--silent", "space"], cwd=ROOT, check=True)
    shutil.copytree(ROOT / "dist" / "space", tmp_path, dirs_exist_ok=True)
    assert "transformers" in (tmp_path / "requirements.txt").read_text()
    variables = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "SPACE_ID")}
    with serving([sys.executable, "app.py"], tmp_path, variables) as address:
        expect(visit(address, "Mark").locator("#mark-text textarea")).to_have_value(re.compile("The Ferry"))


def test_files_beside_the_server_are_not_served(stand_ins, visit):
    assert (
        visit(stand_ins, "Mark").request.get(f"{stand_ins}gradio_api/file={Path('setup.cfg').resolve()}").status == 403
    )


def test_the_server_listens_on_loopback_only(stand_ins):
    port = urlparse(stand_ins).port
    listening = [link.laddr for link in psutil.Process().net_connections() if link.status == psutil.CONN_LISTEN]
    assert [address.ip for address in listening if address.port == port] == ["127.0.0.1"]
