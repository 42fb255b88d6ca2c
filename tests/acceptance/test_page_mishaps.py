"""Reloads, lost connections, refusals and second thoughts, in Chromium."""

import re
from urllib.parse import urlparse

from playwright.sync_api import expect

from paralsw import Key, Plan, detect
from paralsw.demo import copying, marking
from paralsw.demo.app import Page
from tests.acceptance.browsing import box, button, clipboard, download, make_copies, mark, plan, upload
from tests.demo.stand_ins import MEMO, held


def test_a_visit_survives_a_reload_and_a_spell_offline(with_memo, tmp_path):
    page = with_memo("Trace")
    plan(page)
    copies, key = make_copies(page, tmp_path), page.locator("#key").text_content()
    page.reload()
    expect(page.get_by_role("link", name="Download the copies")).to_be_visible()
    expect(box(page, "plan-text")).to_have_value(MEMO)
    page.context.set_offline(True)
    box(page, "leak").fill(copies["Legal.txt"].decode())
    expect(page.locator("#offline")).to_be_visible()
    page.wait_for_timeout(3000)
    page.context.set_offline(False)
    expect(page.locator("#traced")).to_contain_text("From the copy for Legal")
    expect(page.locator("#offline")).to_be_hidden()
    assert page.locator("#key").text_content() == key


def test_a_restart_is_reported_and_the_key_and_plan_can_still_be_saved(models, visit, tmp_path):
    server = Page(models)
    page = visit(server.address, "Trace")
    box(page, "plan-text").fill(MEMO)
    plan(page)
    leak, shown = make_copies(page, tmp_path)["Legal.txt"].decode(), page.locator("#key").text_content()
    server.close()
    server = Page(models, port=urlparse(server.address).port)
    try:
        expect(page.locator("#gone")).to_be_in_viewport()
        expect(page.locator("#key")).not_to_have_text(shown)
        expect(page.locator("#sites, #copies a, #my-plan").locator("visible=true")).to_have_count(0)
        expect(box(page, "plan-text")).to_have_value(MEMO)
        key, saved = (download(page, f"Save the earlier {name}", tmp_path) for name in ("key", "plan"))
        assert Plan.load(saved).trace(leak, Key.load(key)).matches[0].recipient == "Legal"
    finally:
        server.close()


def test_nothing_behind_copies_is_dropped_unasked(with_memo, key, tmp_path):
    page = with_memo("Trace")
    plan(page)
    make_copies(page, tmp_path)
    question, copies = page.get_by_role("dialog"), page.get_by_role("link", name="Download the copies")
    button(page, "Make a plan").click()
    expect(question).to_contain_text("Replace your plan?")
    page.keyboard.press("Escape")
    expect(copies).to_be_visible()
    download(page, "Download the plan", tmp_path)
    box(page, "recipients").fill("Legal\nAudit")
    expect(copies).to_be_hidden()
    make_copies(page, tmp_path)
    expect(page.locator("#copies-keep")).to_contain_text("Download the plan again")
    key.save(tmp_path / "other.key")
    upload(page, "key", tmp_path / "other.key")
    question.get_by_role("link", name="Save the key").click()
    button(page, "Replace my key").click()
    expect(page.locator("#key")).to_contain_text(key.fingerprint[:12])
    expect(copies).to_be_hidden()
    button(page, "Make a plan").click()
    expect(question).to_be_visible()


def test_the_last_click_or_edit_wins_over_a_look_up(stand_ins, visit, models):
    page = visit(stand_ins, "Substitute")
    with held(models("lexical-substitution"), "preprocess"):
        button(page, "big").click()
        expect(page.locator("#substitutes progress")).to_be_visible()
        button(page, "simple").click()
    expect(page.locator("#substitutes")).to_contain_text("Substitutes for “simple”")
    with held(models("lexical-substitution"), "preprocess"):
        button(page, "big").click()
        box(page, "substitute-text").fill("")
        box(page, "substitute-text").press_sequentially("A quiet road.")
    expect(page.locator("#words")).to_have_text("A quiet road.")
    expect(box(page, "substitute-text")).to_have_value("A quiet road.")
    expect(page.locator("#substitutes")).to_contain_text("Click a word")


def test_a_new_key_wins_over_marking_and_a_reload_does_not_stop_it(with_memo, key, tmp_path):
    page = with_memo("Mark")
    key.save(tmp_path / "other.key")
    with held(marking, "mark_document"):
        button(page, "Mark the text").click()
        expect(page.locator("#marked progress")).to_be_visible()
        upload(page, "key", tmp_path / "other.key")
        expect(page.locator("#marked")).to_contain_text("The key changed")
        button(page, "Mark the text").click()
        expect(page.locator("#marked progress")).to_be_visible()
        page.reload()
    assert detect(download(page, "text-marked.txt", tmp_path).read_text(encoding="utf-8"), key).id == 42


def test_a_site_is_unticked_while_copies_wait_and_another_gets_its_wording(with_memo, tmp_path):
    page = with_memo("Trace")
    box(page, "recipients").fill("Ann Lee, Bo Li, Cy Ng")
    button(page, "They are several").click()
    plan(page)
    page.locator("#sites .site").first.click()
    with held(copying, "write_copies"):
        button(page, "Make the copies").click()
        expect(page.locator("#copies progress")).to_be_visible()
        page.get_by_role("checkbox", name="Use this site").click()
        expect(page.locator("#site")).to_contain_text("In its place")
    expect(page.locator("#copies")).to_contain_text("The plan changed")
    button(page, "Review it").first.click()
    expect(page.get_by_role("checkbox", name="Use this site")).to_be_checked()
    page.get_by_label("A wording of your own").fill("very oddly")
    page.keyboard.press("Enter")
    expect(page.get_by_role("checkbox", name="very oddly")).to_be_checked()
    assert list(make_copies(page, tmp_path)) == ["Ann Lee.txt", "Bo Li.txt", "Cy Ng.txt"]
    sites = Plan.load(download(page, "Download the plan", tmp_path)).sites
    assert any("very oddly" in map(str.lower, site.substitutes) for site in sites)


def test_what_is_copied_is_the_marked_text_without_an_unticked_edit(with_memo, tmp_path):
    page = with_memo("Mark")
    mark(page)
    edit = page.locator("#edits [role=checkbox]").nth(1)
    name = edit.get_attribute("data-value")
    edit.click()
    expect(page.locator(f'#edits .prose-view:not(.outdated) [data-value="{name}"]')).not_to_be_checked()
    marked = download(page, "text-marked.txt", tmp_path).read_text(encoding="utf-8")
    assert detect(marked, Key.load(download(page, "Download my key", tmp_path))).id == 42
    page.locator("#edits .prose-view").select_text()
    page.keyboard.press("Control+c")
    assert clipboard(page).strip() == marked
    page.evaluate("navigator.clipboard.writeText('')")
    button(page, "Copy the text").click()
    assert clipboard(page) == marked


def test_a_refusal_clears_the_result_and_is_in_view(with_memo, tmp_path):
    page = with_memo("Mark")
    (tmp_path / "noise.bin").write_bytes(bytes(range(256)) * 4)
    (tmp_path / "large.txt").write_bytes(b"word " * 2_500_000)
    (tmp_path / "empty.txt").touch()
    for name, said in [("noise.bin", "binary"), ("large.txt", "10 MB"), ("empty.txt", "no text")]:
        mark(page)
        upload(page, "mark-text", tmp_path / name)
        expect(page.locator("#mark-text-notice .error")).to_contain_text(re.compile(f"^{name} .*{said}"))
        expect(page.locator("#mark-text-notice .error")).to_be_in_viewport()
        expect(page.locator("#marked a, #edits .edit, #verdict .verdict")).to_have_count(0)
    upload(page, "key", tmp_path / "noise.bin")
    expect(page.locator("#key-notice .error")).to_contain_text("noise.bin is not a paralsw key")
    box(page, "mark-text").fill(" ".join(MEMO.split()[:400]))
    box(page, "payload").fill("A message of some length")
    box(page, "payload").press("Enter")
    page.get_by_role("button", name="Mark it with").first.click()
    expect(page.locator("#verdict")).to_contain_text("Marked with your key")
