import itertools
import math
import random
import re
import textwrap

import numpy as np
import pytest

from evaluation.watermark.damage import misread, shuffle_sentences
from paralsw import Key, Plan
from paralsw.tracing.accusation import chances, p_values
from paralsw.tracing.alignment import Alignment
from paralsw.tracing.plan_sets import load_plans, trace_among
from paralsw.tracing.sites import PlanSite
from paralsw.tracing.words import Words
from paralsw.watermark.damage import edit_words
from paralsw.workflows.traces import Leak

NAMES = [f"r{number}" for number in range(100)]
DAMAGE = {
    "none": lambda text, _: text,
    "crlf": lambda text, _: text.replace("\n", "\r\n"),
    "retyped": lambda text, _: re.sub(r"[^\w\s]", "", text).upper(),
    "wrapped": lambda text, _: textwrap.fill(text, 40),
    "hyphenated": lambda text, _: re.sub(r"(\w{3})(\w{4,})", r"\1-\n\2", text),
    "edited": lambda text, chooser: edit_words(text, chooser, 0.1),
    "shuffled": shuffle_sentences,
    "misread": lambda text, chooser: misread(text, chooser, 0.03),
    "twice": lambda text, _: text + text,
    "commented": lambda text, _: text.replace("\n\n", "\n\nThis is nearly all that they somewhat huge said.\n\n"),
}


@pytest.fixture(scope="module")
def plan(by_hand, key):
    made = by_hand(80, id="0" * 32)
    made.record(NAMES, key)
    return made


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_leak_names_its_recipient_alone(plan, key, damage):
    leak = DAMAGE[damage](plan.copy_for("r7", key), random.Random(0))
    found = plan.trace(leak, key)
    (match,) = found.matches
    assert (found.detected, found.verdict, match.recipient, match["recipient"]) == (True, "named", "r7", "r7")
    assert match.sites == [reading.site for reading in found.readings] and len(match.sites) >= 65
    assert match.p_value == pytest.approx(100 / 0.95 / 2 ** len(match.sites))


def test_readings_point_at_their_words(plan, key):
    leak = "Seen online:\n" + plan.copy_for("r7", key)
    readings = plan.trace(leak, key).readings
    assert [leak[reading.start : reading.end] for reading in readings] == leak.split()[6::10]


@pytest.mark.parametrize("damage", ["none", "edited"])
def test_the_original_is_called_so(plan, key, damage):
    found = plan.trace(DAMAGE[damage](plan.text, random.Random(0)), key)
    assert (found.detected, found.verdict) == (False, "original") and "unmarked original" in found.summary()[0]


def test_a_short_leak_is_too_short_to_tell(plan, key):
    sentence = plan.copy_for("r7", key).split(".")[0] + ". "
    for leak, sites in [
        (sentence * 200, 1),
        (" ".join(plan.copy_for("r7", key).split()[:100]), 10),
        (sentence[:12], 0),
        ("", 0),
    ]:
        found = plan.trace(leak, key)
        assert (found.verdict, len(found.readings)) == ("too_short", sites) and "Too short" in found.summary()[0]


def test_another_document_is_called_so(plan, key, prose):
    found = plan.trace(prose(80, 1) + plan.text[:20], key)
    assert (found.verdict, found.leads, found.contradicted) == ("other_document", [], [])
    assert "another document" in found.summary()[0]


def excerpt(plan, key, sites):
    return " ".join(plan.copy_for("r7", key).split()[: 10 * sites])


def test_a_lead_is_never_a_match(plan, key):
    found = plan.trace(excerpt(plan, key, 16), key)
    (lead,) = found.leads
    assert (lead.recipient, lead.p_value) == ("r7", pytest.approx(100 / 0.95 / 2**16))
    assert (found.detected, found.matches, found.verdict) == (False, [], "too_short")
    assert "A lead, not proof: r7. 16 of the 16" in found.summary()[1] and "1 of 620 cases" in found.summary()[1]
    assert not plan.trace(excerpt(plan, key, 13), key).leads and not plan.trace(excerpt(plan, key, 80), key).leads


def test_copies_that_differ_in_two_places_are_contradicted(plan, key):
    leak = excerpt(plan, key, 6)
    found = plan.trace(leak, key)
    differences = {name: sum(map(str.__ne__, plan.copy_for(name, key).split(), leak.split())) for name in NAMES}
    assert found.contradicted == [name for name in NAMES if differences[name] > 1]
    assert found.possible == [name for name in NAMES if differences[name] <= 1]
    assert f"contradicts the copy for {len(found.contradicted)} recipients" in found.summary()[-1]


def test_quoted_fragments_count_and_bracketed_words_do_not(plan, key):
    words = plan.copy_for("r7", key).split()
    fragments = [" ".join(words[at : at + 7]) for at in range(1, 800, 20)]
    found = plan.trace('It says: "' + " ... ".join(fragments[:20]) + " […] ".join(["", *fragments[20:]]), key)
    assert [(match.recipient, len(match.sites)) for match in found.matches] == [("r7", 40)]
    words[4], words[13], words[25] = "[somewhat]", "[the firm]", words[25] + " [sic]"
    assert [reading.site for reading in plan.trace(" ".join(words[:30]), key).readings] == [2, 3]


def test_a_site_inside_the_document_s_own_brackets_is_read():
    text = "The whole committee came early [and had {} finished by noon] to hear the minister."
    plan = Plan.of(text.format("nearly"), [PlanSite(1, (7,), "nearly", ("almost",))])
    assert [own.wording for own in plan.readings(text.format("almost"))] == ["almost"]


def test_an_older_backup_does_not_count_as_another_plan(by_hand, key, tmp_path):
    plan = by_hand()
    for file, name in [("a", "Legal"), ("b", "Sales"), ("c", "Sales")]:
        plan.record([name], key)
        plan.save(tmp_path / file)
    assert list(load_plans([str(tmp_path)])) == [str(tmp_path / "b")]


def test_a_plan_that_was_used_with_another_key_is_no_backup(by_hand, key, tmp_path):
    by_hand().save(tmp_path / "unused")
    for file, own in [("a", key), ("b", Key.generate())]:
        plan = Plan.load(tmp_path / "unused")
        leak = plan.copy_for("Legal", own)
        plan.save(tmp_path / file)
    found = trace_among(load_plans([str(tmp_path)]), leak, own)
    assert found.plans == 2 and list(found.named) == [str(tmp_path / "b")]


def test_a_recipient_whom_two_plans_name_is_one_person(by_hand, key):
    plans = {"a": by_hand(id="same"), "b": by_hand(id="same")}
    leak, _ = (plan.copy_for("Legal", key) for plan in plans.values())
    assert Leak(leak, trace_among(plans, leak, key)).headline == "From the copy for Legal"


def test_a_leak_of_a_plan_that_was_not_tried_is_not_called_another_document(by_hand, key, prose):
    plans = {"own": by_hand(), "other": Plan.of(prose(5, 1), [])}
    found = trace_among(plans, plans["own"].copy_for("Legal", Key.generate()), key, ["Legal"])
    assert "own was not tried" in found.warnings[0] and "may be from own" in found.summary()[0]
    assert Leak("", found).headline == "Nobody is named"


def test_a_cut_is_not_read_as_a_dropped_word():
    text = "The chair of the whole committee then said {}the minister had been wrong about it."
    original, sites = Words(text.format("that ")), [PlanSite(1, (7,), "said that", ("said",))]
    for leak, wordings in [(text.format(""), ["said"]), (text.partition("{")[0] + "... and so it goes on.", [])]:
        assert [own.wording for own in Alignment(original, sites, Words(leak)).sightings] == wordings


def test_only_plans_that_fit_the_leak_share_the_false_alarm_rate(plan, by_hand, key, prose):
    twin, others = by_hand(80, id="twin"), [Plan.of(prose(5, seed), []) for seed in range(1, 30)]
    twin.record(NAMES, key)
    plans, leak = (
        {"twin": twin, "own": plan, **{str(at): own for at, own in enumerate(others)}},
        excerpt(plan, key, 20),
    )
    found = trace_among(plans, leak, key, ["r1"])
    assert (found.plans, found.tested, found.warnings, list(found.by_plan)[:2]) == (31, 2, [], ["own", "twin"])
    assert [(name, lead.p_value) for name, lead in found.leads] == [
        ("own", 2 * plan.trace(leak, key).leads[0].p_value)
    ]
    assert "another document" in trace_among(plans, prose(9, 99), key).summary()[0]


def test_a_copy_from_another_plan_names_nobody(plan, key):
    other = Plan.of(plan.text, plan.sites)
    leak = other.copy_for("r7", key)
    assert plan.trace(leak, key).verdict == "no_match"


def test_a_respelt_name_is_reported_and_the_recorded_one_still_found(by_hand, key):
    plan = by_hand()
    found = plan.trace(plan.copy_for("Anna Meyer", key), key, recipients=["anna meier"])
    assert found.matches[0].recipient == "Anna Meyer"
    assert "'anna meier'" in found.warnings[0] and "'Anna Meyer'" in found.warnings[0]


def test_a_plan_without_a_record_needs_names(by_hand, key, tmp_path):
    plan = by_hand()
    plan.save(tmp_path / "plan")
    leak, earlier = plan.copy_for("Legal", key), Plan.load(tmp_path / "plan")
    with pytest.raises(ValueError, match="records no recipients"):
        earlier.trace(leak, key)
    found = earlier.trace(leak, key, recipients=iter(["Sales", "Legal"]))
    assert found.matches[0].recipient == "Legal" and "records no copies" in found.warnings[0]


def test_a_wrong_key_is_refused(plan):
    for call in (plan.trace, plan.copy_for):
        with pytest.raises(ValueError, match="Wrong key"):
            call("r7", Key(bytes(32)))


def test_a_similar_passage_is_not_read_as_the_site():
    template = "The tenant of {} shall quickly return every key to the office when the lease ends. "
    first, second = template.format("flat seven"), template.format("the garden house")
    original, sites = Words(first + second), [PlanSite(1, (6,), "quickly", ("promptly",))]
    marked = first.replace("quickly", "promptly")
    assert not Alignment(original, sites, Words(second)).sightings
    assert [own.wording for own in Alignment(original, sites, Words(second + marked)).sightings] == ["promptly"]


def test_wordings_of_different_lengths_are_told_apart():
    text = "The whole committee came early {} hear what the minister had to say about it."
    original = Words(text.format("in order to"))
    for wording in ("in order to", "to", "so as to"):
        (reading,) = Alignment(
            original, [PlanSite(1, (5,), "in order to", ("to", "so as to"))], Words(text.format(wording))
        ).sightings
        assert reading.wording == wording


def test_chances_are_exact():
    sizes = [2, 2, 3, 4, 3]
    agreeing = [choices.count(0) for choices in itertools.product(*map(range, sizes))]
    expected = [sum(count >= least for count in agreeing) / math.prod(sizes) for least in range(6)]
    assert chances(np.array(sizes, np.uint8)) == pytest.approx(expected)


def merge(copies, strategy, generator):
    ones = copies.sum(0)
    differ = (ones > 0) & (ones < len(copies))
    choice = {
        "patchwork": copies[generator.integers(len(copies), size=len(ones)), range(len(ones))],
        "majority": 2 * ones > len(copies),
        "minority": 2 * ones < len(copies),
        "coin": generator.integers(2, size=len(ones)),
    }[strategy]
    return np.where(differ, choice, copies[0])


@pytest.mark.parametrize("strategy", ["patchwork", "majority", "minority", "coin"])
@pytest.mark.parametrize(("merged", "sites"), [(2, 200), (3, 400)])
def test_those_who_merge_are_named_and_nobody_else(strategy, merged, sites):
    generator, caught = np.random.default_rng(0), 0
    for _ in range(20):
        codes = generator.integers(2, size=(300, sites))
        named = (
            p_values(codes == merge(codes[:merged], strategy, generator), np.full(sites, 2, np.uint8), 1e-6) <= 1e-6
        )
        assert not named[merged:].any()
        caught += named.any()
    assert caught >= 19


def test_innocents_are_named_no_more_often_than_the_p_value_allows():
    generator, sizes = np.random.default_rng(0), np.full(60, 2, np.uint8)
    codes = generator.integers(2, size=(1500, 12, 60))
    least = np.array([p_values(own == merge(own[:2], "coin", generator), sizes, 0.1)[2:].min() for own in codes])
    assert 0.02 < (least <= 0.1).mean() <= 0.1


def test_two_copies_pasted_together_name_both(by_hand, key):
    plan = by_hand(400)
    plan.record(NAMES, key)
    one, other = (plan.copy_for(name, key).split("\n\n") for name in ("r1", "r2"))
    assert {match.recipient for match in plan.trace(" ".join(one[:40] + other[40:]), key).matches} == {"r1", "r2"}
