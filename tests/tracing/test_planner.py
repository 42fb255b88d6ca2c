import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import pipeline

from paralsw import Plan, TextWatermarkingPipeline
from paralsw.cli import main
from paralsw.editing.swaps import Swap, by_source
from paralsw.errors import TooShortError
from paralsw.text.edits import apply_edits, undo
from paralsw.tracing.candidates import Candidates
from paralsw.tracing.coverage import Excerpts, excerpt_bits
from paralsw.tracing.selection import Request, Selection
from paralsw.tracing.sites import PlanSite
from paralsw.tracing.words import Words


def every_copy(plan, key):
    return [plan.copy_for(f"r{number}", key) for number in range(30)]


def test_a_whole_document_gets_no_more_sites_than_it_needs_spread_evenly(planned, prose, key):
    plan = planned(prose(300))
    limits = plan.limits()
    assert 1.8 * limits.bits_needed <= limits.bits < 2.1 * limits.bits_needed
    assert limits.damage >= 0.1 and not plan.shortfalls()
    assert len({site.places[0] // 375 for site in plan.sites}) == 8
    assert max(map(len, plan.edits_for([f"r{number}" for number in range(200)], key))) <= 60


def test_every_excerpt_is_traced(planned, prose, key):
    plan = planned(prose(200), excerpt=500)
    words = plan.copy_for("Legal", key).split()
    others = [f"r{number}" for number in range(30)]
    assert plan.limits().any_excerpt <= 500
    for start in range(0, len(words) - 500, 71):
        assert plan.trace(" ".join(words[start : start + 500]), key, others).matches[0].recipient == "Legal"


def test_the_safest_options_are_taken_and_no_unsafe_one(planned, prose):
    safety = {"huge": 0.4, "nearly": 0.92}  # below every strength, and just above the usual one
    text = re.sub(r"\w+(?= \w+ \w+, )", lambda found: list(safety)[found.start() % 2], prose(400))
    plan = planned(text, lambda questions: [safety[question.old] for question in questions])
    assert {site.old for site in [*plan.sites, *plan.spares]} == {"nearly"}
    options = [PlanSite(0, (n,), "a", (), offered=(("b", 0.92 + n % 7 / 100),)).with_safest(1) for n in range(2000)]
    chosen = Selection(Words("a " * 2000), Request(40, None, 1, 1e-6)).fill(options).sites
    assert {site.safety for site in chosen} == {0.92 + 6 / 100}


def test_each_paragraph_carries_its_share():
    words = Words("\n\n".join(["a " * 50] * 20))
    options = [
        PlanSite(0, (n,), "a", (), offered=(("b", 0.99 if n // 50 % 2 else 0.92),)).with_safest(1) for n in range(1000)
    ]
    chosen = Selection(words, Request(40, None, 1, 1e-6)).fill(options).sites
    assert len({site.places[0] // 50 for site in chosen}) == 20 and len(chosen) <= 48


def test_the_gate_sees_only_a_part_of_a_long_document(planned, prose):
    asked = []
    planned(prose(1000), lambda questions: asked.extend(questions) or [1.0] * len(questions))
    assert len({question.left for question in asked}) < 300


def test_options_are_judged_with_their_neighbours_in_place(planned, prose):
    text = re.sub(r", (\w+) (\w+) ", r", \1 quickly \2 ", prose(30)) + prose(60, 1)

    def judge(questions):  # each change is fine alone, and none is beside another
        return [float(f"{q.left} {q.old}{q.right}" in text) for q in questions]

    plan = planned(text, judge, excerpt=100)
    sentences = [text.count(".", 0, plan.spans(site)[0][0]) for site in [*plan.sites, *plan.spares]]
    assert len(sentences) == len(set(sentences))


def test_every_pair_of_wordings_is_judged_together(planned, prose, monkeypatch):
    swaps = by_source([Swap("nearly", "almost", 3), Swap("quickly", "rapidly", 3), Swap("quickly", "swiftly", 3)])
    monkeypatch.setattr("paralsw.editing.changes.shipped_swaps", lambda: swaps)
    text = re.sub(r"\w+ (\w+ \w+, \w+) \w+", r"nearly \1 quickly", prose(60))

    def judge(questions):
        return [0.0 if "swiftly" in q.right else 0.95 if q.new == "swiftly" else 0.99 for q in questions]

    assert {site.substitutes for site in planned(text, judge).sites} == {("rapidly", "swiftly")}


def test_an_excerpt_out_of_reach_is_reported_and_the_plan_still_made(planned, prose):
    plan = planned(prose(100), excerpt=50)
    (shortfall,) = plan.shortfalls()
    assert f"excerpt of 50 words can be traced: it takes {plan.limits().any_excerpt}" in shortfall


def test_merging_takes_more_sites(planned, prose):
    assert [planned(prose(600), merged=count).limits().merged for count in (1, 2, 3)] == [1, 2, 3]


def test_less_sure_words_only_make_up_for_a_lack_and_are_marked(planned, prose, tmp_path):
    def judge(questions):
        return [0.95 if question.old == "nearly" else 0.87 for question in questions]

    plan = planned(prose(100), judge)
    assert all(site.doubtful == (site.old != "nearly") for site in plan.sites)
    assert plan.limits().bits < 1.55 * plan.limits().bits_needed and "less sure" in plan.limits().summary()[-1]
    plan.save(tmp_path / "plan")
    assert 0 < Plan.load(tmp_path / "plan").limits().doubtful == plan.limits().doubtful
    with pytest.raises(ValueError, match="too short"):
        planned(prose(100), judge, strength="normal")


def test_the_command_and_the_pipeline_plan_alike(tiny, prose, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(TextWatermarkingPipeline, "gate", staticmethod(lambda questions: [1.0] * len(questions)))
    monkeypatch.setattr(TextWatermarkingPipeline, "editor", None)
    monkeypatch.setattr(TextWatermarkingPipeline, "search", None)
    source, output = tmp_path / "report.txt", tmp_path / "report.plan"
    source.write_text(prose(100))
    options = ["--copies", "50", "--excerpt", "600", "--protect", "huge", "--model", tiny("t5"), "--json"]
    assert main(["plan", str(source), "-o", str(output), *options]) == 0
    printed, mark = json.loads(capsys.readouterr().out), pipeline("text-watermarking", model=tiny("t5"))
    sites = mark.plan(prose(100), copies=50, excerpt=600, protect="huge").sites
    assert Plan.load(output).sites == sites and "huge" not in {site.old for site in sites}
    assert (printed["sites"], printed["copies"], printed["shortfalls"]) == (len(sites), 50, [])
    with pytest.raises(TypeError, match="Unknown option 'id'"):
        mark.plan(prose(100), id=3)


@pytest.mark.real_models
def test_the_real_editor_finds_sites(real):
    candidates = Candidates("We will utilize the new form prior to the audit.", real("text-watermarking"))
    (sites,) = candidates.edited(list(candidates.sentences), 0.85, False).values()
    assert {("utilize", "use"), ("prior to", "before")} <= {(site.old, site.offered[0][0]) for site in sites}


@pytest.mark.parametrize("text", ["It is 4 or 5.", "", "The road was nearly empty that night. " * 200])
def test_a_text_that_could_name_nobody_is_refused(planned, text):
    with pytest.raises(TooShortError, match=r"too short.*about [\d,]+ words of") as error:
        planned(text)
    assert error.value.words == len(text.split()) and f"about {error.value.words_needed:,} words" in str(error.value)


def test_a_refusal_offers_plans_that_work(planned, prose, key):
    with pytest.raises(TooShortError, match="You can ask for a plan for up to") as error:
        planned(re.sub(r"\w+(?= \w+ \w+, )", "nearly", prose(26)) + "Zu ba. " * 90)
    fewer, laxer = error.value.offers
    assert (fewer.options, laxer.options) == ({"copies": 63}, {"alpha": 1e-4})
    for offer in (fewer, laxer):
        assert offer.plan.trace(offer.plan.copy_for("Legal", key), key).detected and offer.label in str(error.value)


def test_a_text_wholly_in_quotation_marks_gets_the_offer_to_edit_them(planned, prose):
    with pytest.raises(TooShortError) as error:
        planned("\n\n".join(f"“{own}”" for own in prose(20).strip().split("\n\n")))
    assert [offer.options for offer in error.value.offers] == [{"edit_quotations": True}]


@pytest.mark.parametrize(
    "options", [{"copies": 0}, {"copies": True}, {"copies": 10**6}, {"excerpt": "800"}, {"merged": 4}, {"alpha": 2}]
)
def test_bad_requests_name_the_argument(planned, prose, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        planned(prose(100), **options)


def test_a_repeated_passage_reads_the_same_each_time_and_counts_once(planned, prose, key):
    passage = prose(50)
    plan = planned("\n".join([passage] * 3))
    copy = plan.copy_for("Legal", key)
    repeats = [" ".join(copy.split()[500 * turn + 20 : 500 * turn + 480]) for turn in range(3)]
    assert len(set(repeats)) == 1 and repeats[0] not in " ".join(passage.split())
    assert plan.trace(repeats[2], key).detected
    assert len(plan.trace(copy, key).readings) == len(plan.sites) < 55


@pytest.mark.parametrize(
    ("line", "protect", "kept"),
    [
        ("The old router at 192.0.2.7 runs v3.10.2.", None, r"router at 192\.0\.2\.7 \w+ v3\.10\.2\."),
        ("  A quiet road\r\n\tunder  heavy snow \n\n", None, r"\n  An? \w+ \w+\r\n\t\w+  \w+ snow \n\n"),
        ("Big U.K. shops can't sell LARGE low-cost maps.", None, r"[A-Z]\w+ U\.K\. \w+ can't sell [A-Z]+ low-cost"),
        ("- Run `make test` and read the [guide](docs/start.md).", None, r"`make test` .*\]\(docs/start\.md\)"),
        ("Keep the label ꙮꙮ near the red [UNK] box.", None, r" ꙮꙮ .* \[UNK\] "),
        ("We found a huge hole in a wall.", "huge hole", r"huge hole"),
        ('She said "it is nearly done" at last.', None, r'"it is nearly done"'),
        ("As shown before.[101 202 303 404 505 606 707 808 909 110 220 330] It holds.", None, r"\[101 [\d ]+330\]"),
    ],
)
def test_only_prose_changes(planned, prose, key, line, protect, kept):
    text = f"{prose(50)}\n{line}\n\n{prose(5, 1)}"
    plan = planned(text, protect=protect, excerpt=20)
    assert all(re.search(kept, copy) for copy in every_copy(plan, key))
    (edits,) = plan.edits_for(["Legal"], key)
    assert undo(apply_edits(text, edits), edits) == text


@given(st.integers(1, 60), st.lists(st.sets(st.integers(0, 39), min_size=1, max_size=4), max_size=8))
def test_coverage_counts_each_site_once_in_each_excerpt(length, places):
    sites, coverage = [([(at, at + 1) for at in sorted(own)], 1.0) for own in places], Excerpts(40, length)
    for site in sites:
        coverage.add(*site)
    windows = [range(start, start + coverage.length) for start in range(len(coverage.bits))]
    expected = [sum(not own.isdisjoint(window) for own in places) for window in windows]
    assert np.allclose(coverage.bits, expected) and np.allclose(excerpt_bits(40, length, sites), expected)


def test_no_copy_has_a_wrong_possessive_or_a_changed_label(planned, prose, key):
    sentences = "Then the kids' toys broke. Then team a nearly won it.\n\n"
    plan = planned(sentences + prose(60), excerpt=20)
    for name in ("Al", "Bo", "Cy", "Di", "Ed", "Flo"):
        assert re.match(r"\w+ the kids' toys \w+\. \w+ \w+ a ", plan.copy_for(name, key))


def test_a_substitute_that_spoils_a_possessive_is_refused(by_hand, key):
    usual = by_hand()
    text, site = usual.text + "Then the kids' toys broke.", PlanSite(61, (602,), "kids", ("youngsters",))
    plan = Plan.of(text, [*usual.sites, site])
    with pytest.raises(ValueError, match="site 61, 'children'.*possessive"):
        plan.set_substitutes(61, "children")
    assert plan.copy_for("Al", key)
    with pytest.raises(ValueError, match="site 61, 'children'.*possessive"):
        Plan.of(text, [*usual.sites, site.with_substitutes(["children"])]).copy_for("Al", key)
