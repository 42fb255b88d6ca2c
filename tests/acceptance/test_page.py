"""Each tab's main flow in Chromium, and what the server lets out."""

import base64
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlparse

import psutil
import pytest
from playwright.sync_api import expect

from paralsw import Key, detect, read_document
from paralsw.demo.app import Page
from paralsw.documents import open_document
from tests.acceptance.browsing import (
    MODELS_MILLISECONDS,
    box,
    button,
    clipboard,
    download,
    make_copies,
    mark,
    plan,
    press,
    screenshot_of,
    upload,
)
from tests.acceptance.servers import serving
from tests.demo.stand_ins import MARKUP, MEMO, NAME
from tests.examples import ROOT

_OCR_MILLISECONDS = 60_000


@pytest.fixture(scope="module")
def installed(lowest, tmp_path_factory):
    """`paralsw demo` from the wheel, on the real models."""
    with serving(lowest.command("paralsw", "demo"), tmp_path_factory.mktemp("demo"), lowest.variables) as address:
        yield address


@pytest.fixture(scope="module", params=["stand_ins", pytest.param("installed", marks=pytest.mark.real_models)])
def server(request):
    return request.getfixturevalue(request.param)


def test_substituting(server, visit):
    page = visit(server, "Substitute")
    text, typed = box(page, "substitute-text"), "🙂 A big dog met a big cat."
    text.fill(typed)
    expect(page.locator("#words")).to_contain_text("big cat")
    second = page.locator("#substitutes button").nth(1)
    for undo in (
        lambda: page.keyboard.press("Control+z"),
        button(page, "Undo").click,
        lambda: text.press("Control+z"),
    ):
        button(page, "big").last.click()
        expect(second).to_be_visible(timeout=MODELS_MILLISECONDS)
        word = second.inner_text()
        second.click()
        expect(text).to_have_value(re.compile(f"^🙂 A big dog met an? {word} cat.$"))
        button(page, "Copy").click()
        assert clipboard(page) == text.input_value()
        undo()
        expect(text).to_have_value(typed)
    text.press("End")
    text.press_sequentially("!")
    for _ in range(3):  # what was typed goes, and nothing older comes back
        text.press("Control+z")
    expect(text).to_have_value(typed)
    press(page, "met", "#substitutes", "button")


def test_marking_and_editing(server, visit):
    page = visit(server, "Mark")
    mark(page)
    verdict, suspect = page.locator("#verdict"), box(page, "check-text")
    expect(verdict).to_contain_text("Marked with your key: id 42")
    marked = suspect.input_value()
    suspect.fill(marked[:500])
    expect(verdict).to_contain_text("No mark found")
    suspect.fill(marked.upper())
    expect(verdict).to_contain_text("id 42")
    button(page, "Put the marked text here").click()
    expect(verdict.locator(".prose-view")).to_contain_text("The Ferry")


def test_tracing(server, visit, tmp_path):
    page = visit(server, "Trace")
    plan(page)
    site = page.locator("#sites .site").first
    site.click()
    page.get_by_role("checkbox", name="Use this site").click()
    expect(page.locator("#sites .site.off")).to_have_count(1)
    leak = make_copies(page, tmp_path)["Finance.txt"].decode()
    box(page, "leak").fill(f"Look what I found: {leak[200:]}")
    expect(page.locator("#traced")).to_contain_text("From the copy for Finance")
    button(page, "Legal").click()
    expect(page.locator("#traced")).to_contain_text("From the copy for Legal")

    later = visit(server, "Trace")
    box(later, "leak").fill(leak)
    upload(later, "plan", download(page, "Download the plan", tmp_path))
    expect(later.locator("#traced")).to_contain_text("Wrong key")
    upload(later, "key", download(page, "Download my key", tmp_path))
    expect(later.locator("#traced")).to_contain_text("From the copy for Finance")


def test_paraphrasing(server, visit):
    page = visit(server, "Paraphrase")
    press(page, "Search", "#rewordings", "mark")
    last = page.locator("#paraphrases button").last
    last.click()
    expect(page.locator("#pick")).to_have_text(last.text_content())
    point = page.locator("#front [role=button]").first
    point.click()
    expect(page.locator("#pick")).to_have_text(point.locator("title").text_content())
    button(page, "Copy").click()
    assert clipboard(page) == point.locator("title").text_content()


@pytest.mark.real_models
def test_a_screenshot_of_a_letter_names_its_recipient(browser, visit, data_dir, tmp_path):
    with serving([sys.executable, "-m", "paralsw", "demo"], tmp_path, os.environ) as address:
        page = visit(address, "Trace")
        upload(page, "plan-text", data_dir / "workplace" / "letter.docx")
        plan(page)
        copy = open_document(make_copies(page, tmp_path)["Finance.docx"], "Finance.docx")
        upload(page, "leak", screenshot_of(browser, copy.text, tmp_path / "leak.png"))
        expect(page.locator("#traced")).to_contain_text("From the copy for Finance", timeout=_OCR_MILLISECONDS)
        page.locator("#sites .site").nth(2).click()
        expect(page.locator("#site")).to_contain_text("Site 3")


def test_a_pasted_screenshot_is_traced_and_a_short_one_is_only_a_lead(browser, with_memo, tmp_path):
    page = with_memo("Trace")
    plan(page)
    copy = make_copies(page, tmp_path)["Legal.txt"].decode()
    picture = base64.b64encode(screenshot_of(browser, copy, tmp_path / "leak.png").read_bytes()).decode()
    blob = "new Blob([Uint8Array.from(atob(data), letter => letter.charCodeAt())], {type: 'image/png'})"
    page.evaluate(f"data => navigator.clipboard.write([new ClipboardItem({{'image/png': {blob}}})])", picture)
    box(page, "leak").press("Control+v")
    expect(page.locator("#traced .good")).to_contain_text("From the copy for Legal", timeout=_OCR_MILLISECONDS)
    for length in range(len(copy), 0, -150):
        box(page, "leak").fill(copy[:length])
        expect(page.locator("#traced .prose-view")).to_have_text(copy[:length])
        if not page.locator("#traced .good").count():
            break
    expect(page.locator("#traced .verdict.warning")).to_contain_text("A lead, not proof: the copy for Legal")


def test_an_uploaded_document_comes_back_marked_and_to_nobody_else(stand_ins, visit, tmp_path):
    paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in MEMO.split("\n\n"))
    (tmp_path / "story.html").write_text(f"<!DOCTYPE html><html><body>{paragraphs}</body></html>", encoding="utf-8")
    page = visit(stand_ins, "Mark")
    upload(page, "mark-text", tmp_path / "story.html")
    expect(page.locator("#mark-text-notice")).to_contain_text("Read story.html")
    mark(page)
    marked, key = download(page, "story-marked.html", tmp_path), download(page, "Save the key", tmp_path)
    expect(page.locator("#mark-key")).to_be_hidden()
    assert marked.read_text(encoding="utf-8").count("<p>") == paragraphs.count("<p>")
    assert detect(read_document(marked).text, Key.load(key)).id == 42

    other = page.context.new_page()  # even in the same browser
    other.goto(stand_ins)
    other.get_by_role("tab", name="Mark").click()
    expect(other.get_by_text("Download my key")).to_be_visible()
    assert Key.load(key).fingerprint[:12] not in other.content() and "story.html" not in other.content()
    upload(other, "check-text", marked)
    expect(other.locator("#verdict")).to_contain_text("No mark found")
    upload(other, "key", key)
    expect(other.locator("#verdict")).to_contain_text("id 42")


def test_text_stays_text(stand_ins, visit, tmp_path):
    page = visit(stand_ins, "Substitute")
    box(page, "substitute-text").fill(MARKUP)
    expect(page.locator("#words .words")).to_have_text(MARKUP)
    page.get_by_role("tab", name="Mark").click()
    box(page, "mark-text").fill(f"{MARKUP}\n\n{MEMO}")
    mark(page)
    for panel in ("#marked", "#verdict"):
        expect(page.locator(panel)).to_contain_text(MARKUP)
    page.get_by_role("tab", name="Trace").click()
    box(page, "plan-text").fill(MEMO.replace(" the ", " the <b>x</b> [y](z) "))
    box(page, "recipients").fill(f"{NAME}\nLegal")
    plan(page)
    expect(page.locator("#sites")).to_contain_text("<b>x</b>")
    make_copies(page, tmp_path)
    button(page, NAME).click()
    expect(page.locator("#traced")).to_contain_text(f"From the copy for {NAME}")
    expect(page.locator('img[src="x"], b')).to_have_count(0)


def test_the_space_serves_the_page(visit, tmp_path):
    subprocess.run(["make", "--silent", "space"], cwd=ROOT, check=True)
    shutil.copytree(ROOT / "dist" / "space", tmp_path, dirs_exist_ok=True)
    assert all(name in (tmp_path / "requirements.txt").read_text() for name in ("transformers", "rapidocr"))
    variables = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "SPACE_ID")}
    with serving([sys.executable, "app.py"], tmp_path, variables) as address:
        expect(box(visit(address, "Mark"), "mark-text")).to_have_value(re.compile("The Ferry"))


def test_the_server_serves_and_stores_no_files(stand_ins, visit):
    request = visit(stand_ins, "Mark").request
    assert request.get(f"{stand_ins}gradio_api/file={Path('setup.cfg').resolve()}").status == 403
    file = {"name": "a.txt", "mimeType": "text/plain", "buffer": b"words"}
    assert request.post(f"{stand_ins}gradio_api/upload", multipart={"files": file}).status == 413


def test_the_server_listens_on_loopback_only_and_has_no_analytics(models):
    page = Page(models)
    listening = [link.laddr for link in psutil.Process().net_connections() if link.status == psutil.CONN_LISTEN]
    page.close()
    assert [address.ip for address in listening if address.port == urlparse(page.address).port] == ["127.0.0.1"]
    assert not page.server.get_blocks().analytics_enabled
