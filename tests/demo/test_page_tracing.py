"""The Trace tab, without a browser."""

from unittest.mock import Mock

import pytest

from paralsw import Key, Plan
from paralsw.demo import copying, planning
from paralsw.demo.desk import saved_bytes
from paralsw.tracing.planner import NoPlanError, Offer
from tests.demo.stand_ins import MEMO, NAME, held
from tests.demo.visitor import Visitor


def plan_of(user):
    return user.visits._visits[user.name].parts["plan"].plan


def used(plan):
    return [site for site in plan.sites if site.substitutes]


@pytest.fixture
def planned(user):
    return user.do("plan.start")


@pytest.fixture
def copied(planned):
    return planned.do("copies.start")


def test_copies_are_traced_in_a_later_visit_that_shows_the_plans_own_text(planned, visits, key_file):
    planned.type("recipients", f"Legal\n\n{NAME}\n").do("copies.start")
    _, leak = planned.copies().values()
    later = Visitor(visits).upload("plan.upload", "copies.plan", planned.files()["copies.plan"]).type("leak", leak)
    assert later.fields["plan-text"] == MEMO and later.text("sites").endswith(MEMO)
    assert "Use a key of mine" in later.text("copies-start") and "Wrong key" in later.text("trace-result")
    later.upload("key.upload", "my.key", key_file)
    assert later.text("trace-result").startswith(f"From the copy for {NAME}")
    assert later.do("copies.start").copies() == planned.copies() and plan_of(later).recipients == ["Legal", NAME]
    assert later.type("leak", MEMO).text("trace-result").startswith("The unmarked original")
    assert later.click("samples", "Legal").fields["leak"] == planned.copies()["Legal.txt"]


def test_a_draft_that_is_uploaded_takes_no_example_names(planned, visits):
    later = Visitor(visits).upload("plan.upload", "draft.plan", saved_bytes(plan_of(planned).save))
    assert "List the recipients" in later.do("copies.start").text("copies") and not plan_of(later).recipients


def test_a_lead_is_not_shown_as_proof(copied, key):
    plan, words = plan_of(copied), copied.copies()["Finance.txt"].split()
    excerpts = (" ".join(words[:length]) for length in range(20, len(words), 20))
    copied.type("leak", next(excerpt for excerpt in excerpts if plan.trace(excerpt, key).leads))
    assert copied.text("trace-result").startswith("A lead, not proof") and "Finance" in copied.text("trace-result")
    assert "verdict warning" in copied.panels["trace-result"]


def test_a_plan_or_key_behind_copies_is_replaced_only_after_a_question(copied, key_file):
    files, other_key = copied.files(), saved_bytes(Key(bytes(32)).save)
    copied.upload("plan.upload", "notes.txt", b"words")
    assert "notes.txt is not a paralsw plan" in copied.text("plan") and "copies.zip" not in copied.files()
    assert "Replace your plan?" in copied.do("plan.start").text("question")
    assert copied.do("cancel").click("plan", "Keep the earlier").files() == files
    assert "Replace your key?" in copied.upload("key.upload", "other.key", other_key).text("question")
    assert copied.do("cancel").do("confirm").files() == files
    copied.upload("key.upload", "other.key", other_key).click("question", "Save the key").do("confirm")
    assert copied.files() == {"owner.key": other_key, "copies.plan": files["copies.plan"]}
    copied.do("plan.start").do("confirm")
    assert list(copied.files()) == ["owner.key"] and not plan_of(copied).recipients


def test_a_plan_outlasts_a_changed_text_and_a_refused_plan(copied):
    plan = plan_of(copied)
    copied.type("plan-text", "It is 4 or 5.")
    assert (
        "The text changed" in copied.text("plan") and not copied.text("sites") and "copies.zip" not in copied.files()
    )
    assert "short" in copied.do("plan.start").do("confirm").text("plan")
    copied.click("plan", "Keep the earlier").click("plan", "text back")
    assert plan_of(copied) is plan and copied.fields["plan-text"] == MEMO and "copies.zip" in copied.files()


def test_a_new_recipient_makes_the_saved_plan_stale(copied):
    assert "You have this plan" in copied.click("copies-keep", "Download the plan").text("copies-keep")
    copied.type("recipients", "Legal\nAudit")
    assert "copies.zip" not in copied.files() and "put “Audit” on record" in copied.text("copies-start")
    assert "Download the plan again" in copied.do("copies.start").text("copies-keep")
    assert b"Audit" in copied.files()["copies.plan"]


def test_a_site_that_is_unticked_while_copies_wait_is_not_used(planned):
    before = used(plan_of(planned))
    with held(copying, "write_copies"):
        planned.patient = False
        planned.do("copies.start").click("sites").click("site", "Use this site")
    assert "The plan changed" in planned.wait().text("copies") and not plan_of(planned).recipients
    assert "In its place" in planned.text("site")
    after = used(plan_of(planned.do("copies.start")))
    assert before[0] not in after and set(after) - set(before) and len(planned.copies()) == 3


def test_wordings_are_chosen_and_asked_about_once_there_are_copies(planned):
    site = used(plan_of(planned))[0]
    planned.click("sites").do("site.add", "very oddly").click("site", site.substitutes[0])
    assert used(plan_of(planned))[0].substitutes == (*site.substitutes[1:], "very oddly")
    assert planned.do("site.add", "<b>").text("site-notice") and "very oddly" in planned.text("site")
    assert "wordings that you chose" in planned.do("plan.start").text("question")
    assert "Change the plan?" in planned.do("copies.start").click("site", "very oddly").text("question")
    planned.do("confirm")
    assert not plan_of(planned).recipients and list(planned.files()) == ["owner.key"]


def test_a_plan_with_no_site_to_spare_is_made_again_without_the_struck_ones(planned, visits):
    plan = plan_of(planned)
    bare = Plan.of(plan.text, used(plan)[:12], copies=3)
    planned.upload("plan.upload", "bare.plan", saved_bytes(bare.save)).type("recipients", "Ann\nBo\nCy")
    planned.click("sites").click("site", "Use this site").click("site", "Look for a replacement")
    new = plan_of(planned)
    assert not new.shortfalls() and plan.spans(used(plan)[0]) not in map(new.spans, used(new))


def test_options_reach_the_plan(planned):
    word = used(plan_of(planned))[0].old
    assert "protected words changed" in planned.type("protect", word).text("plan") and not planned.text("sites")
    planned.type("excerpt", "1,000").do("plan.start")
    assert word not in [site.old for site in plan_of(planned).sites] and planned.text("sites")
    assert "a number of words" in planned.type("excerpt", "half").do("plan.start").text("plan")


def test_a_refused_plan_offers_what_would_work(planned, monkeypatch):
    ready = plan_of(planned)
    offers = [Offer("a plan for two", {"copies": 2}, ready), Offer("quotations too", {"edit_quotations": True}, None)]
    refusing = Mock(side_effect=NoPlanError("Too few words.", offers=offers))
    monkeypatch.setattr(planning, "plan_document", refusing)
    assert not planned.do("plan.start").text("sites")
    planned.click("plan", "Try quotations too")
    assert refusing.call_args.kwargs["edit_quotations"] and planned.fields["plan-quotations"]
    assert planned.click("plan", "Take a plan for two").text("sites") and plan_of(planned) is ready


@pytest.mark.parametrize(("answer", "count"), [("several", 3), ("It is one", 1)])
def test_several_names_on_a_line_raise_a_question(planned, answer, count):
    planned.type("recipients", "Ann Lee, Bo Li, Cy Ng").do("copies.start")
    assert "one recipient or several?" in planned.text("copies") and not plan_of(planned).recipients
    assert len(planned.click("listed", answer).do("copies.start").copies()) == count


def test_a_pasted_table_asks_for_its_column_in_the_pages_terms(user):
    user.type("recipients", "Ann Lee\tBo Li\nCy Ng\tDi Fox")
    assert "“1” in the box “Columns with the names”" in user.text("listed")
    assert "'Bo Li', 'Di Fox'" in user.type("column", "2").text("listed")
