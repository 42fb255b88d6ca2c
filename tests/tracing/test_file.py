import base64
import hashlib
import hmac
import json
import re
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paralsw import Plan
from paralsw.text.edits import apply_edits
from paralsw.tracing.sites import PlanSite

VECTORS = Path(__file__).parents[1] / "vectors"


@pytest.fixture
def saved(by_hand, tmp_path):
    by_hand().save(tmp_path / "report.plan")
    return tmp_path / "report.plan"


@pytest.fixture
def used(saved, key):
    plan = Plan.load(saved)
    plan.record(["Legal", "Zoë"], key)
    plan.save(saved)
    return saved


def edit(path, pattern, replacement):
    """Change the first match as an editor would, and give its line number."""
    text = path.read_text(encoding="utf-8")
    found = re.search(pattern, text, re.MULTILINE)
    path.write_text(text[: found.start()] + found.expand(replacement) + text[found.end() :], encoding="utf-8")
    return text.count("\n", 0, found.start()) + 1


def test_format_1_is_frozen(key):
    plan, expected = Plan.load(VECTORS / "plan-1.txt"), json.loads((VECTORS / "plan-1.json").read_bytes())
    assert plan.recipients == list(expected)
    for name, wordings in expected.items():
        found = plan.trace(plan.copy_for(name, key), key)
        assert [reading.wording for reading in found.readings] == wordings
        assert [match.recipient for match in found.matches] == [name]


def test_the_vectors_follow_the_specification():
    text = (VECTORS / "plan-1.txt").read_text(encoding="utf-8")
    plan_id, sites = re.search(r" id (\w+)", text)[1], re.findall(r" used (\d+)\. .*: (.*) -> (.*)", text)
    for name, expected in json.loads((VECTORS / "plan-1.json").read_bytes()).items():
        seed = hmac.digest(bytes(range(32)), f"paralsw-plan-1 {plan_id} {name}".encode(), "sha256")
        for (number, old, substitutes), wording in zip(sites, expected, strict=True):
            wordings, stream = [old, *substitutes.split(", ")], hashlib.shake_256(seed).digest(8 * int(number))
            assert wordings[int.from_bytes(stream[-8:], "big") % len(wordings)] == wording


def test_a_plan_of_format_1_takes_new_recipients_and_stays_in_its_format(key, tmp_path):
    path, before = tmp_path / "plan", (VECTORS / "plan-1.txt").read_text(encoding="utf-8")
    path.write_text(before, encoding="utf-8")
    plan = Plan.load(path)
    copy = plan.copy_for("Sales", key)
    plan.save(path)
    assert path.read_text(encoding="utf-8").splitlines()[:-2] == before.splitlines()[:-1]
    assert Plan.load(path).trace(copy, key).matches[0].recipient == "Sales"


@pytest.mark.parametrize(("format", "expected"), [(1, "Option an appears fine."), (2, "Option a appears fine.")])
def test_only_format_1_takes_a_label_for_an_article(format, expected, tmp_path):
    text, path = "Option a seems fine.", tmp_path / "plan"
    Plan.of(text, [PlanSite(1, (2,), "seems", ("appears",))]).save(path)
    edit(path, r"plan \d", f"plan {format}")
    for own in (text, text + "\n"):
        assert apply_edits(text, Plan.load(path).possible_edits(own)[0][1]) == expected


def test_format_2_is_frozen(key):
    plan, expected = Plan.load(VECTORS / "plan-2.txt"), json.loads((VECTORS / "plan-2.json").read_bytes())
    assert plan.recipients == list(expected) and [spare.number for spare in plan.spares] == [15, 14]
    assert {site.number: site.flag for site in plan.sites if site.flag} == {
        3: "reworded",
        8: "less sure",
        11: "reworded",
    }
    for name, copy in expected.items():
        assert plan.copy_for(name, key).split() == copy.split()
        assert [(match.recipient, len(match.sites)) for match in plan.trace(copy, key).matches] == [(name, 12)]


def test_the_vectors_of_format_2_follow_the_specification():
    text = (VECTORS / "plan-2.txt").read_text(encoding="utf-8")
    plan_id, sites = re.search(r" id (\w+)", text)[1], re.findall(r" used (\d+)\. .*: (.*) -> (.*)", text)
    original = zlib.decompress(base64.b64decode("".join(re.findall(r"(?m)^\w{8} text (.*)", text)))).decode()
    for name, expected in json.loads((VECTORS / "plan-2.json").read_bytes()).items():
        seed, copy = hmac.digest(bytes(range(32)), f"paralsw-plan-1 {plan_id} {name}".encode(), "sha256"), original
        for number, old, new in sites:
            wordings = json.loads(f"[{old}, {new}]") if old[0] == '"' else [old, *new.split(", ")]
            at = int.from_bytes(hashlib.shake_256(seed).digest(8 * int(number))[-8:], "big") % len(wordings)
            copy = " ".join(copy.split()).replace(f" {wordings[0]} ", f" {wordings[at]} ")
            copy = copy.replace(f" {wordings[0]}.", f" {wordings[at]}.")
        assert copy.replace(" a enormous", " an enormous") == expected


def test_the_file_shows_each_sentence_and_is_private(saved, used, key):
    text = used.read_text(encoding="utf-8")
    assert re.search(r"^# Zu \w+ \w+ \w+ \[(\w+)\] .*\.\n2\. word 15: \1 -> somewhat$", text, re.MULTILINE)
    assert key.fingerprint in text and bytes(range(32)).hex() not in text
    assert used.stat().st_mode & 0o777 == 0o600
    assert list(used.parent.iterdir()) == [used]


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", " \r")])
def test_a_plan_survives_an_editor(used, key, encoding, end):
    before = Plan.load(used)
    used.write_bytes(used.read_text(encoding="utf-8").replace("\n", end).encode(encoding))
    after = Plan.load(used)
    assert (after.text, after.sites, after.recipients) == (before.text, before.sites, ["Legal", "Zoë"])


def test_sites_can_be_struck_out_or_given_substitutes_and_comments_are_kept(saved, key):
    (before,) = Plan.load(saved).edits_for(["Legal"], key)
    edit(saved, r"^1\. .*", r"# too odd: \g<0>")
    edit(saved, r"^2\. .*\n", "")
    edit(saved, r"^(3\. .*->).*", r"\1")
    edit(saved, r"^(4\. .*->).*", r"\1 rather,  more or less # mine")
    plan = Plan.load(saved)
    assert [(site.number, site.substitutes) for site in plan.sites[:2]] == [(3, ()), (4, ("rather", "more or less"))]
    (after,) = plan.edits_for(["Legal"], key)
    fifth = plan.spans(plan.sites[2])[0][0]
    assert [e for e in after if e["start"] >= fifth] == [e for e in before if e["start"] >= fifth]
    plan.record(["Legal"], key)
    plan.save(saved)
    assert "# too odd: 1. word 5" in saved.read_text() and Plan.load(saved).sites == plan.sites


def test_a_substitute_takes_its_words_case_and_mends_the_article():
    text = "Big shops close. It was a big error."
    plan = Plan.of(text, [PlanSite(1, (0,), "Big", ("Large",)), PlanSite(2, (6,), "big", ("large",))])
    for number in (1, 2):
        plan.set_substitutes(number, "enormous")
    assert [[edit["new"] for edit in site[1]] for site in plan.possible_edits()] == [["Enormous"], ["an", "enormous"]]


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        (r"^(3\. .*)->", r"\1=>", "Expected a site"),
        (r"^3\. word 25", "3. word 26", "Word 26 is not"),
        (r"^3\. word", "2. word", "two sites with the number 2"),
        (r"^3\. word", "999999999. word", "number runs from 1"),
        (r"^3\. word 25", "3. words 25, 25", "belongs to another site"),
        (r"^(3\. .*->).*", r"\1 <b>bold</b>", "a word or short phrase"),
        (r"^(3\. .*->).*", r"\1 some what, Somewhat", "same letters"),
        (r" text ....", " text AAAA", "this line was changed"),
    ],
)
def test_a_mistake_is_reported_with_its_line(saved, pattern, replacement, message):
    line = edit(saved, pattern, replacement)
    with pytest.raises(ValueError, match=f"line {line}: .*{message}"):
        Plan.load(saved)


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        (
            r"^(3\. .*->).*",
            r"\1 rather",
            r"Site 3 was changed after copies were made; put back: 3\. word 25.*somewhat",
        ),
        (r"^3\. ", "# 3. ", r"removed after copies were made; put back: 3\. word 25"),
        ("recipient Legal", "recipient legal", "this line was changed"),
        (r"^\w+ recipient Legal\n", "", "one before it removed"),
        (r"^\w+ recipient Zoë\n.*\n", "", "cut short"),
        ("plan 2", "plan 3", "format 3.*upgrade"),
        ("paralsw plan 2", "Dear Sir", "not a paralsw plan"),
    ],
)
def test_a_change_after_copies_were_made_is_reported(used, pattern, replacement, message):
    edit(used, pattern, replacement)
    with pytest.raises(ValueError, match=message):
        Plan.load(used)


def test_sites_are_fixed_once_a_copy_exists(used):
    with pytest.raises(ValueError, match="Copies were made"):
        Plan.load(used).strike(1)


def test_saving_loses_no_record_and_no_other_file(used, by_hand, key, tmp_path):
    one, other = Plan.load(used), Plan.load(used)
    one.record(["Sales"], key)
    other.record(["Press"], key)
    one.save(used)
    key.save(tmp_path / "owner.key")
    for plan, path in [(other, used), (by_hand(), used), (one, tmp_path / "owner.key")]:
        before = path.read_bytes()
        with pytest.raises(FileExistsError):
            plan.save(path)
        assert path.read_bytes() == before
    assert len(list(tmp_path.iterdir())) == 2


def test_saving_loses_no_review(saved, by_hand, key):
    plan = Plan.load(saved)
    for number in (1, 2):
        plan.strike(number)
        plan.save(saved)
    edit(saved, r"^3\. ", "# 3. ")
    before = saved.read_bytes()
    for stale, message in [(plan, "edited since it was read"), (by_hand(), "another plan")]:
        with pytest.raises(FileExistsError, match=message):
            stale.save(saved)
    assert saved.read_bytes() == before


def test_too_few_sites_make_no_copies(by_hand, key):
    plan = by_hand(20)
    with pytest.raises(ValueError, match="too few to name"):
        plan.copy_for("Legal", key)
    assert not plan.recipients


@given(st.text(), st.text(st.characters(exclude_categories=["Cc", "Cs"]), max_size=20))
def test_any_text_and_name_come_back(by_hand, key, tmp_path_factory, tail, name):
    short, path = by_hand(22), tmp_path_factory.mktemp("plan") / "plan"
    plan = Plan.of(short.text.rstrip(".\n") + " " + tail, short.sites)
    copy = plan.copy_for(f"x{name}", key)
    plan.save(path)
    loaded = Plan.load(path)
    assert (loaded.text, loaded.recipients) == (plan.text, plan.recipients)
    assert loaded.copy_for(loaded.recipients[0], key) == copy
