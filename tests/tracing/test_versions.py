"""A leak is any text that holds a copy."""

import random
import textwrap

import numpy as np
import pytest

from evaluation.watermark.damage import shuffle_sentences
from paralsw import Key
from paralsw.text.edits import apply_edits
from paralsw.tracing.accusation import bits_needed
from paralsw.tracing.alignment import Alignment
from paralsw.tracing.versions import versions_to_test
from paralsw.tracing.words import Words
from paralsw.watermark.damage import edit_words

NAMES = [f"r{number}" for number in range(1000)]


def part(text, start, end):
    words = text.split()
    return " ".join(words[int(start * len(words)) : int(end * len(words))]) + "\n\n"


def quoted(text, depth=1):
    return textwrap.indent(textwrap.fill(text, 60), "> " * depth) + "\n"


def alternating(*texts):
    return "\n\n".join(one for row in zip(*(text.split("\n\n") for text in texts), strict=True) for one in row)


def compared(old, new):
    return " ".join(a if a == b else f"[-{a}-] {{+{b}+}}" for a, b in zip(old.split(), new.split(), strict=True))


WITH_THE_ORIGINAL = {
    "after it": lambda original, copy: original + copy,
    "before it": lambda original, copy: copy + original,
    "between two": lambda original, copy: original + copy + original,
    "after its first quarter": lambda original, copy: part(original, 0, 0.25) + copy,
    "between its ends": lambda original, copy: part(original, 0.75, 1) + copy + part(original, 0, 0.25),
    "in place of all but its first quarter": lambda original, copy: part(original, 0, 0.25) + part(copy, 0.25, 1),
    "an excerpt after it": lambda original, copy: original + part(copy, 0.2, 0.8),
    "paragraph by paragraph": alternating,
    "word by word": compared,
    "shuffled into it": lambda original, copy: shuffle_sentences(original + copy, random.Random(0)),
    "in a thread": lambda original, copy: (
        f"Is this yours?\n\n{quoted(part(original, 0.3, 0.5))}\nOn Monday, Bo wrote:\n{quoted(copy)}"
        f"> On Sunday, Al wrote:\n{quoted(original, 2)}{quoted(part(copy, 0, 0.1), 3)}\n-- \nCy"
    ),
}


@pytest.fixture(scope="module")
def plan(by_hand, key):
    made = by_hand(55, id="0" * 32)
    made.record(NAMES, key)
    return made


def named(plan, leak, key):
    return sorted(match.recipient for match in plan.trace(leak, key).matches)


@pytest.mark.parametrize("arrangement", WITH_THE_ORIGINAL)
def test_the_original_does_not_hide_a_copy(plan, key, arrangement):
    for name in NAMES[:5]:
        assert named(plan, WITH_THE_ORIGINAL[arrangement](plan.text, plan.copy_for(name, key)), key) == [name]


@pytest.mark.parametrize("count", [2, 3, 12])
def test_every_whole_copy_is_named(plan, key, count):
    copies, chooser = [plan.copy_for(name, key) for name in NAMES[:count]], random.Random(0)
    for leak in (
        "".join(copies),
        alternating(plan.text, *copies),
        "".join(edit_words(copy, chooser, 0.1) + "\n" for copy in [*copies, plan.text]),
        "".join(shuffle_sentences(copy, chooser) + "\n" for copy in copies),
        "".join(quoted(copy, depth) for depth, copy in enumerate([*copies, *copies], 1)),
    ):
        assert named(plan, leak, key) == sorted(NAMES[:count])


def test_excerpts_of_two_copies_name_both(by_hand, key):
    plan = by_hand(80, id="0" * 32)
    plan.record(NAMES, key)
    one, other = part(plan.copy_for("r1", key), 0, 0.45), part(plan.copy_for("r2", key), 0.55, 1)
    assert named(plan, one + other, key) == named(plan, other + one, key) == ["r1", "r2"]


def test_each_match_points_at_its_own_copy(plan, key):
    one, other = (plan.copy_for(name, key) for name in ("r1", "r2"))
    found = plan.trace(plan.text + one + other, key)
    starts = {"r1": len(plan.text), "r2": len(plan.text + one)}
    for match in found.matches:
        spans = [(reading.start, reading.end) for reading in match.readings]
        copy, start = plan.copy_for(match.recipient, key), starts.pop(match.recipient)
        assert [copy[first - start : stop - start] for first, stop in spans] == copy.split()[4::10]
    assert all(match.p_value >= 2 * 1000 / 0.95 / 2**55 * 0.999 for match in found.matches)
    assert not starts and len(found.readings) == 110
    assert "55 of the plan's 55" in found.summary()[0] and "55 of the 55 sites agree" in found.summary()[1]


def test_a_plan_with_no_bits_to_spare_sees_past_the_original(by_hand, key):
    plan = by_hand(30, id="0" * 32)
    plan.record(NAMES, key)
    for arrangement in ("after it", "before it", "after its first quarter"):
        assert named(plan, WITH_THE_ORIGINAL[arrangement](plan.text, plan.copy_for("r3", key)), key) == ["r3"]


def test_a_piece_of_a_copy_beside_the_original_is_not_called_the_original(plan, key):
    found = plan.trace(plan.text + part(plan.copy_for("r1", key), 0, 0.15), key)
    assert found.verdict == "too_short" and "only as in the original" in found.warnings[0]
    assert plan.trace(plan.text + quoted(plan.text), key).verdict == "original"


def test_every_version_is_paid_for(by_hand, key):
    """Twelve copies of people who are not on the list give each innocent recipient twelve chances or more."""
    plan, innocents, alpha = by_hand(20, id="0" * 32), NAMES[:4], 0.1
    leak = "".join(apply_edits(plan.text, edits) for edits in plan.edits_for(NAMES[-12:], key))
    versions = Alignment(Words(plan.text), plan.sites, Words(leak)).versions
    assert len(versions_to_test(versions, bits_needed(len(innocents), alpha))) >= 12
    chooser = random.Random(0)
    alarms = [plan.trace(leak, Key(chooser.randbytes(32)), innocents, alpha).detected for _ in range(100)]
    assert 0 < np.mean(alarms) <= alpha
