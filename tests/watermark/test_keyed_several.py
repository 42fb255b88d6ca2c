"""A mark is read beside its original, beside other marks and in a thread, and no mark erases another in silence."""

import random
import re
import textwrap
import zlib
from pathlib import Path

import numpy as np
import pytest

from paralsw import Key, detect, undo
from paralsw.editing import STRENGTHS
from paralsw.errors import TooShortError
from paralsw.watermark.damage import edit_words
from paralsw.watermark.keyed.draft import Draft
from paralsw.watermark.keyed.embedding import embed
from paralsw.watermark.keyed.formats import FORMAT_2
from paralsw.watermark.keyed.sites import Words
from paralsw.watermark.keyed.versions import versions_in
from paralsw.watermark.payload import Payload

VECTORS = Path(__file__).parents[1] / "vectors"


def payloads(text, key):
    found = detect(text, key)
    return [one.message or one.id for one in (found, *found.others) if one.detected]


def part(text, start, end):
    return text[text.find(" ", int(start * len(text))) : int(end * len(text))] + "\n\n"


def quoted(text, depth=1):
    return textwrap.indent(textwrap.fill(text, 60), "> " * depth) + "\n"


def alternating(*texts):
    rows = zip(*(re.findall(r"(?:[^.]*\.){1,10}", text) for text in texts), strict=True)
    return "\n\n".join(one for row in rows for one in row)


def versions(text):
    return versions_in(text, Words(text).sites(FORMAT_2))


@pytest.fixture(scope="module")
def original(prose):
    return prose(130) + "\n\n"


@pytest.fixture(scope="module")
def copies(vote, original):
    return {number: vote(original, id=number) for number in (1, 2, 3)}


@pytest.mark.parametrize(
    "arrange",
    [
        lambda original, copy: original + copy,
        lambda original, copy: copy + original,
        lambda original, copy: original + copy + original,
        lambda original, copy: part(original, 0, 0.6) + copy + part(original, 0, 0.6),
        lambda original, copy: part(original, 0.4, 1) + copy,
        lambda original, copy: original + edit_words(copy, random.Random(0), 0.03) + "\n\n" + original,
        lambda original, copy: alternating(original, copy),
        lambda original, copy: f"{quoted(original)}\nOn Monday, Bo wrote:\n{quoted(copy, 2)}{quoted(copy, 3)}",
    ],
)
def test_the_original_does_not_hide_a_mark(original, copies, key, arrange):
    assert payloads(arrange(original, copies[1]), key) == [1]


def test_a_mark_too_short_for_a_window_is_read_in_a_thread(vote, prose, key):
    short, before, after = vote(prose(100), id=5), prose(500, seed=1), prose(500, seed=2)
    assert not detect(f"{before}\n{short}\n{after}", key).detected
    assert payloads(f"{before}\n{quoted(short)}{after}", key) == [5]
    assert payloads(f"{before}\n-----Original Message-----\nFrom: Bo\n{short}\nFrom: Al\n{after}", key) == [5]


def test_copies_with_different_ids_are_all_reported(original, copies, key):
    text = original + "".join(copies.values())
    found = detect(text, key)
    assert sorted(payloads(text, key)) == sorted(payloads(alternating(*copies.values()), key)) == [1, 2, 3]
    for one in (found, *found.others):
        assert abs(one.start - one.id * len(original)) < 0.2 * len(original) and one.p_value <= 1e-6
    assert payloads(copies[1] * 3, key) == [1] and not any(other.others for other in found.others)


@pytest.mark.parametrize(
    "marks",
    [
        [(130, {"id": 1}), (100, {"id": 2})],
        [(400, {"id": 3_000_000_001}), (400, {"id": 3_000_000_002})],
        [(600, {"message": "Copy of Al"}), (600, {"message": "Copy of Bo"}), (100, {}), (130, {"id": 9})],
    ],
)
def test_marks_in_different_texts_are_all_reported(vote, prose, key, marks):
    texts = [vote(prose(sites, seed), **payload) for seed, (sites, payload) in enumerate(marks)]
    whole = "\n\n".join(texts)
    found = detect(whole, key)
    spans = {Payload(one.message, one.id): (one.start, one.end) for one in (found, *found.others)}
    assert len(spans) == 1 + len(found.others) == len(marks)
    for text, (_, payload) in zip(texts, marks, strict=True):
        start, end = spans[Payload(**payload)]
        assert abs(start - whole.index(text)) + abs(end - start - len(text)) < 0.5 * len(text)


def test_ordinary_prose_has_no_versions_and_so_reads_as_it_did(passage):
    marked = (VECTORS / "keyed-1-marked.txt").read_text(encoding="utf-8")
    assert not any(map(versions, (passage, marked, marked * 2, quoted(marked))))


def test_versions_share_half_of_the_parts_budget(original, copies, key):
    text = original + "".join(copies.values())
    found, count = detect(text, key), len(versions(text))
    for one in (found, *found.others):
        assert one.p_value >= 0.999 * detect(copies[one.id], key).p_value * (2.5 * count if one is found else 1)


def test_every_version_is_paid_for(vote, prose):
    """Each of eight copies, marked with another key, is one more chance of a false alarm."""
    chooser, original = random.Random(0), prose(45) + "\n\n"
    text = "".join(vote(original, key=Key(chooser.randbytes(32))) for _ in range(8))
    assert len(versions(text)) >= 7
    p_values = np.array([detect(text, Key(chooser.randbytes(32))).p_value for _ in range(100)])
    assert 0 < (p_values <= 0.5).mean() <= 0.5 and (p_values <= 0.1).mean() <= 0.1


def test_one_mark_brings_no_false_others(vote, prose):
    chooser, text, rest = random.Random(0), prose(60), prose(100, seed=1)
    keys = [Key(chooser.randbytes(32)) for _ in range(25)]
    verdicts = [detect(f"{vote(text, key=key)}\n{quoted(rest)}", key, alpha=0.1) for key in keys]
    assert all(found.detected for found in verdicts) and np.mean([bool(found.others) for found in verdicts]) <= 0.1


@pytest.mark.parametrize("payload", [{"id": 2}, {}, {"message": "far too long for this text"}])
def test_another_mark_is_refused_before_any_model_runs(copies, key, payload):
    for text, own_key in (
        (copies[1], key),
        ((VECTORS / "keyed-1-marked.txt").read_text("utf-8"), Key.load(VECTORS / "key-1.json")),
    ):
        with pytest.raises(ValueError, match="already holds.*original.*undo"):
            embed(Draft(text), own_key, Payload(**payload), None, 0.5)


def test_the_same_payload_another_key_or_the_undone_text_may_be_marked(mark, original, key):
    first = mark(original, id=1)
    assert payloads(mark(first["text"], id=1)["text"], key) == [1]
    assert payloads(mark(first["text"], key=Key(bytes(32)), id=2)["text"], Key(bytes(32))) == [2]
    assert payloads(mark(undo(first["text"], first["edits"]), id=2)["text"], key) == [2]


def test_a_text_that_quotes_a_mark_takes_one_of_its_own(prose, copies, key):
    result = embed(Draft(f"{prose(300, seed=1)}\n\n{copies[1]}"), key, Payload(id=2), lambda q: [1.0] * len(q), 0.5)
    assert sorted(payloads(result["text"], key)) == [1, 2]


def doubtful(questions):
    """A gate for which a fifth of the swaps pass at the usual strength, and all at the strongest."""
    return [0.92 if zlib.crc32(question.left.encode()) % 5 == 0 else 0.86 for question in questions]


@pytest.mark.parametrize(
    ("sites", "quotations", "strength", "payload", "expected"),
    [
        (70, 0, "normal", Payload(id=42), ['strength "strong"']),
        (10, 60, "strong", Payload(id=42), ["edit_quotations"]),
        (10, 60, "light", Payload(id=42), ['strength "strong" and edit_quotations']),
        (38, 0, "strong", Payload(id=2**31), ["a small id", "presence alone (no id)"]),
        (38, 0, "normal", Payload(id=2**31), ['a small id (such as 1) and strength "strong"']),
        (
            90,
            0,
            "strong",
            Payload("A message of thirty characters"),
            ["a shorter message", "a small id", "presence alone (no message)"],
        ),
    ],
)
def test_a_text_that_is_too_short_is_told_what_fits(prose, key, sites, quotations, strength, payload, expected):
    text = prose(sites) + (f' He said, "{prose(quotations, seed=1)}"' if quotations else "")

    def mark(payload, strength, edit_quotations=False):
        draft = Draft(text, edit_quotations=edit_quotations)
        return embed(draft, key, payload, doubtful, STRENGTHS[strength])

    with pytest.raises(TooShortError, match="too short") as caught:
        mark(payload, strength)
    ways = str(caught.value).split("would fit with ")[1].removesuffix(".").split(", or with ")
    assert len(ways) == len(expected) and all(map(str.startswith, ways, expected))
    assert caught.value.remedies == tuple(ways) and 0 < caught.value.words <= len(text.split())
    for way in ways:
        wanted = Payload() if "presence" in way else Payload(id=1) if "small id" in way else payload
        if length := re.search(r"first (\d+)", way):
            wanted = Payload(payload.message[: int(length[1])])
        assert mark(wanted, "strong" if '"strong"' in way else strength, "edit_quotations" in way)["edits"]


def test_a_text_that_nothing_fits_is_promised_nothing(prose, key):
    draft = Draft(prose(60))
    with pytest.raises(ValueError, match=r"needs about [\d,]+ words of prose.$"):
        embed(draft, key, Payload(id=42), lambda questions: [0.0] * len(questions), STRENGTHS["normal"])
