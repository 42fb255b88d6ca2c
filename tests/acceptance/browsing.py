"""What a user does on the page, in Playwright's terms."""

import io
import zipfile

from playwright.sync_api import expect

DESKTOP = {"viewport": {"width": 1200, "height": 760}}
PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
MODELS_MILLISECONDS = 600_000
expect.set_options(timeout=10_000)


def box(page, name):
    return page.locator(f'[name="{name}"]:visible')


def button(page, label):
    return page.get_by_role("button", name=label, exact=True)


def press(page, label, panel, result):
    button(page, label).click()
    expect(page.locator(f"{panel} :is({result}, .error)").first).to_be_visible(timeout=MODELS_MILLISECONDS)
    assert page.locator(f"{panel} .error").all_inner_texts() == []


def mark(page):
    press(page, "Mark the text", "#mark-result", "a")


def plan(page):
    press(page, "Make a plan", "#plan", ".note:has-text('sites')")


def make_copies(page, folder):
    press(page, "Make the copies", "#copies", "a")
    with zipfile.ZipFile(io.BytesIO(download(page, "Download the copies", folder).read_bytes())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def download(page, label, folder):
    with page.expect_download() as event:
        page.get_by_role("link", name=label).click()
    event.value.save_as(path := folder / event.value.suggested_filename)
    return path


def upload(page, name, path):
    with page.expect_file_chooser() as event:
        page.locator(f"#{name}-upload").click()
    event.value.set_files(path)


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def tab_to(page, target):
    """Press Tab until the target has the focus, which must not take a key press for every word."""
    for _ in range(25):
        if target.evaluate_all("found => found.includes(document.activeElement)"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {target}")


def screenshot_of(browser, text, path):
    """A picture of the text, as a reader's screen shows it."""
    page = browser.new_page(viewport={"width": 900, "height": 600})
    page.set_content('<body style="font: 17px/1.5 serif; white-space: pre-wrap; margin: 30px">')
    page.evaluate("text => document.body.textContent = text", text)
    page.screenshot(path=path, full_page=True)
    page.close()
    return path
