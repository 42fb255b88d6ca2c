"""The page on a phone, and by keyboard alone."""

from playwright.sync_api import expect

from tests.acceptance.browsing import PHONE, box, button, mark, plan, press, tab_to
from tests.demo.stand_ins import SENTENCE

_LEAST_TARGET_PIXELS = 24


def assert_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    for control in page.locator(":is(button, a, .plot [role]):visible").all():
        size = control.bounding_box()
        assert min(size["width"], size["height"]) >= _LEAST_TARGET_PIXELS


def test_a_phone_shows_every_tab_and_the_substitutes(stand_ins, visit):
    page = visit(stand_ins, "Substitute", PHONE)
    for tab in page.get_by_role("tab").all():
        expect(tab).to_be_in_viewport(ratio=1)
    button(page, "big").tap()
    expect(page.locator("#substitutes button").first).to_be_in_viewport()
    assert_fits(page)


def test_a_phone_shows_the_mark_and_its_refusal(with_memo):
    page = with_memo("Mark", PHONE)
    text = box(page, "mark-text").input_value()
    box(page, "mark-text").fill("It is 4 or 5.")
    button(page, "Mark the text").tap()
    expect(page.locator("#mark-result .error")).to_be_in_viewport(ratio=1)
    box(page, "mark-text").fill(text)
    mark(page)
    expect(page.locator("#mark-result a")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("link", name="Save the key")).to_be_in_viewport(ratio=1)
    assert_fits(page)


def test_a_phone_shows_the_plan_a_site_and_the_verdict(with_memo):
    page = with_memo("Trace", PHONE)
    plan(page)
    expect(page.locator("#plan")).to_be_in_viewport()
    page.locator("#sites .site").first.tap()
    expect(page.locator("#site .card")).to_be_in_viewport(ratio=0.95)
    press(page, "Make the copies", "#copies", "a")
    expect(page.locator("#copies a")).to_be_in_viewport()
    expect(page.locator("#my-plan")).to_be_in_viewport()
    button(page, "Legal").tap()
    expect(page.locator("#traced .verdict")).to_be_in_viewport()
    assert_fits(page)


def test_every_point_of_the_plot_can_be_tapped(stand_ins, visit):
    page = visit(stand_ins, "Paraphrase", PHONE)
    box(page, "sentence").fill(SENTENCE)
    press(page, "Search", "#rewordings", "mark")
    expect(page.locator("#pick")).to_be_in_viewport()
    for point in page.locator("#front [role=button]").all():
        point.tap()
        expect(page.locator("#pick")).to_have_text(point.get_attribute("data-value"))
    assert_fits(page)


def test_the_keyboard_substitutes_and_picks_a_point(stand_ins, visit):
    page = visit(stand_ins, "Substitute")
    keys, focus = page.keyboard, page.locator(":focus")
    tab_to(page, button(page, "She"))
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "Enter"):
        keys.press(key)
    first = page.locator("#substitutes button").first
    new = first.inner_text()
    expect(focus).to_have_text("bright")
    keys.press("Tab")
    expect(first).to_be_focused()
    keys.press("Enter")
    expect(page.locator("#words :focus")).to_have_text(new.split()[0])

    tab_to(page, page.get_by_role("tab", name="Substitute"))
    keys.press("ArrowLeft")
    tab_to(page, box(page, "sentence"))
    keys.press("Control+a")
    keys.insert_text(SENTENCE)
    keys.press("Enter")
    points = page.locator("#front [role=button]")
    expect(points.nth(1)).to_be_visible()
    expect(box(page, "sentence")).to_have_value(SENTENCE)
    tab_to(page, points)
    keys.press("ArrowRight")
    keys.press("Space")
    expect(page.locator("#pick")).to_have_text(points.nth(1).get_attribute("data-value"))
    expect(points.nth(1)).to_be_focused()


def test_the_keyboard_reviews_a_plan_and_makes_its_copies(with_memo):
    page = with_memo("Trace")
    keys, sites, use = page.keyboard, page.locator("#sites .site"), page.get_by_role("checkbox", name="Use this site")
    keys.press("Control+Enter")
    expect(sites.first).to_be_visible()
    tab_to(page, sites)
    keys.press("ArrowRight")
    keys.press("Enter")
    expect(page.locator("#site")).to_contain_text("Site 2 of")
    tab_to(page, use)
    keys.press("Space")
    expect(use).not_to_be_checked()
    expect(use).to_be_focused()
    tab_to(page, button(page, "Make the copies"))
    keys.press("Enter")
    expect(page.locator("#copies a")).to_be_visible()
    expect(button(page, "Make the copies")).to_be_focused()
    tab_to(page, button(page, "Make a plan"))
    keys.press("Enter")
    expect(button(page, "Keep it")).to_be_focused()
    keys.press("Enter")
    expect(button(page, "Make a plan")).to_be_focused()
