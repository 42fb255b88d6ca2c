import os
import shutil
import sys
import zipfile
from email import message_from_bytes
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from playwright.sync_api import expect, sync_playwright

from paralsw.demo.app import Page
from tests.acceptance.browsing import DESKTOP, box
from tests.acceptance.environments import Environment, uv
from tests.demo.stand_ins import MEMO, stand_in_models
from tests.examples import ROOT

USER_EXTRAS = ("corpus", "demo", "ocr", "plot")
_FLAGS = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    """The sdist, and the wheel that is built from it."""
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--python", sys.executable, "--out-dir", folder, ROOT)
    return {"sdist": next(folder.glob("*.tar.gz")), "wheel": next(folder.glob("*.whl"))}


@pytest.fixture(scope="session")
def requirements(dist):
    """What the wheel asks for, with the extras that users install."""
    with zipfile.ZipFile(dist["wheel"]) as wheel:
        [name] = [name for name in wheel.namelist() if name.endswith("/METADATA")]
        every = map(Requirement, message_from_bytes(wheel.read(name)).get_all("Requires-Dist"))
    return [r for r in every if not r.marker or any(r.marker.evaluate({"extra": e}) for e in USER_EXTRAS)]


@pytest.fixture(scope="session")
def lowest(dist, requirements, tmp_path_factory):
    """The wheel, with the oldest release that it allows of each requirement."""
    direct = [f"{requirement.name}{requirement.specifier}" for requirement in requirements]
    return Environment(
        tmp_path_factory.mktemp("lowest") / "venv", dist["wheel"], *direct, "--resolution=lowest-direct"
    )


@pytest.fixture(scope="session")
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*_FLAGS.split(), "--disable-sync"])


@pytest.fixture(scope="session")
def models(tiny, tiny_preset):
    return stand_in_models(tiny, tiny_preset)


@pytest.fixture(scope="session")
def stand_ins(models):
    """The address of the page on the stand-in models."""
    page = Page(models)
    yield page.address
    page.close()


@pytest.fixture
def visit(browser, request):
    """Opens the page as a new visitor. No other host is reached, and none may be asked for.

    Set PARALSW_SCREENSHOTS to a folder to keep a picture of how each test ends.
    """
    pages, faults = [], []

    def open_page(address, tab, device=DESKTOP):
        page = browser.new_context(**device, permissions=["clipboard-read", "clipboard-write"]).new_page()
        page.route(lambda url: not url.startswith(address), lambda to: (faults.append(to.request.url), to.abort()))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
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


@pytest.fixture
def with_memo(visit, stand_ins):
    """Opens the Mark or the Trace tab, with a short text in place of its example."""

    def open_page(tab, device=DESKTOP):
        page = visit(stand_ins, tab, device)
        box(page, "mark-text" if tab == "Mark" else "plan-text").fill(MEMO)
        return page

    return open_page
