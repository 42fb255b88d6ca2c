"""The exact coding, which short texts get."""

import itertools
import random
import re
import string
import textwrap
import unicodedata
from functools import reduce
from operator import xor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from evaluation.sample_files import pdf
from paralsw import Key, detect, undo
from paralsw.documents import open_document
from paralsw.watermark.keyed import OTHER_WORDS
from paralsw.watermark.keyed.draft import Draft
from paralsw.watermark.keyed.embedding import Marker, embed
from paralsw.watermark.keyed.exact import ExactCode, Letters, find_exact, letters_of
from paralsw.watermark.keyed.solving import cheapest_sum
from paralsw.watermark.payload import Payload
from paralsw.watermark.schemes.keyed_2 import Keyed2

ID = 4_000_000_000


def allowing(questions):
    return [1.0] * len(questions)


@pytest.fixture(scope="module")
def original(prose):
    text = prose(75).replace("Zu", "Zu Straße well-known")
    markup = ' [Zu](docs/start.md "Start") &amp; <b>it’s</b>'
    return f"# Café\n\n{text[:1000]}{text[1000:].replace(' Zu', markup, 1)}\n"


@pytest.fixture(scope="module")
def result(original, key):
    return embed(Draft(original), key, Payload(id=ID), allowing, 0.5)


@pytest.mark.parametrize(
    ("sites", "payload"), [(45, {}), (55, {"id": 0}), (75, {"id": 2**32 - 1}), (130, {"message": "Zoë ✓"})]
)
def test_round_trip(mark, prose, key, sites, payload):
    result = mark(prose(sites), **payload)
    found = detect(result["text"], key)
    assert (found.detected, found.id, found.message) == (True, payload.get("id"), payload.get("message"))
    assert found.coding == result["coding"] == "exact" and found.p_value == result["p_value"] <= 1e-6
    assert undo(result["text"], result["edits"]) == prose(sites)
    assert not detect(result["text"], Key(bytes(32))).detected


def test_it_survives_reformatting_and_conversion(result, key):
    html = MarkdownIt().render(result["text"])
    shown = open_document(html.encode(), "a.html").text
    texts = [
        result["text"],
        open_document(result["text"].encode(), "a.md").text,
        open_document(
            pdf([textwrap.wrap(shown.replace("’", "'").replace("é", "").replace("ß", "ss"), 80)]), "a.pdf"
        ).text,
        shown.upper(),
        unicodedata.normalize("NFD", shown),
        shown.translate(str.maketrans("", "", string.punctuation)),
        re.sub(r"\W", " ", shown),
        textwrap.indent(textwrap.fill(shown, 31), "> ").replace("\n", "\r\n"),
    ]
    assert [detect(text, key).id for text in texts] == [ID] * len(texts)


@pytest.mark.parametrize("before", [0, 700, OTHER_WORDS])
def test_it_is_found_among_other_text(result, passage, key, before):
    words = (passage.split() * 2)[:OTHER_WORDS]
    opening = " ".join(words[:before])
    found = detect(f"{opening} {result['text']} {' '.join(words[before:])}", key)
    assert found.id == ID and len(opening) - 99 < found.start < found.end < len(opening) + len(result["text"]) + 99


def test_it_says_that_it_withstands_no_editing(result, key):
    assert result["withstands"].items() >= {
        ("other_words", OTHER_WORDS),
        ("changed_share", 0),
        ("excerpt_words", None),
    }
    assert not detect(result["text"].replace("Zu", "Za", 30), key).detected


def test_it_says_whether_its_punctuation_may_go(result, prose, key):
    for own, survives in ((result, False), (embed(Draft(prose(75)), key, Payload(id=ID), allowing, 0.5), True)):
        assert detect(own["text"].translate(str.maketrans("", "", string.punctuation)), key).detected == survives
        assert own["withstands"]["no_punctuation"] == survives
        assert ("survives reformatting, and" in Keyed2().describe_marking(own)) == survives


def test_copies_cannot_be_combined_into_another_id(mark, original, key):
    """Were the check word linear, the odd word out at each place would give the XOR of the ids."""
    ids, chooser = [ID, ID + 1, ID + 6], random.Random(0)
    versions = list(zip(*(mark(original, id=id)["text"].split("Zu") for id in ids), strict=True))
    assert not detect("Zu".join(min(own, key=own.count) for own in versions), key).detected
    for cut in chooser.sample(range(len(versions)), 20):
        spliced = [own[at < cut] for at, own in enumerate(versions)]
        assert detect("Zu".join(spliced), key).id in (None, *ids)


def test_edits_that_fail_beside_each_other_are_not_both_made(prose, key):
    draft = Draft(prose(90).replace(". Zu", "; zu"))
    alone = {own.left[-40:] + own.right[:12] for own in _questions(draft)}

    def wary(questions):
        return [float(own.left[-40:] + own.right[:12] in alone) for own in questions]

    edits = Marker(key, wary)._exact(draft, Payload(), 0.5)["edits"]
    assert min(later["start"] - earlier["end"] for earlier, later in itertools.pairwise(edits)) > 40


def _questions(draft):
    asked = []
    draft.safe(draft.changes, lambda questions: asked.extend(questions) or allowing(questions), 0.5)
    return asked


def test_a_text_that_has_the_mark_already_is_left_as_it_is(result, key):
    assert embed(Draft(result["text"]), key, Payload(id=ID), allowing, 0.5)["edits"] == []
    with pytest.raises(ValueError, match="already holds"):
        embed(Draft(result["text"]), key, Payload(id=1), allowing, 0.5)


def test_p_values_of_unmarked_text_are_not_too_small(passage):
    """The size's 16 bits make a hit rare, so the text is long, and repeats so that many sums are 0."""
    chooser = random.Random(0)
    p_values = np.array([find_exact(passage[:3000] * 4, Key(chooser.randbytes(32)), 1e-6)[1] for _ in range(150)])
    assert (p_values <= 0.5).mean() <= 0.055 + 0.04 and p_values.min() > 1e-4


@given(st.text("aZ é\u0301ﬁﬃ-1\ud800@[`{", max_size=30))
def test_each_letter_has_its_offset(text):
    letters = Letters(text, ExactCode(Key(bytes(32))))
    assert len(letters.offsets) == len(letters.letters)
    assert (
        letters_of(unicodedata.normalize("NFD", text)).tolist()
        == letters_of(unicodedata.normalize("NFC", text)).tolist()
    )


@given(st.lists(st.integers(1, 63), min_size=2, max_size=9), st.integers(0, 63))
def test_the_solver_finds_the_cheapest_set(columns, target):
    costs, numbers = np.arange(1.0, len(columns) + 1) ** 0.5, range(len(columns))
    sets = (own for size in range(len(columns) + 1) for own in itertools.combinations(numbers, size))
    valid = [own for own in sets if not {0, 1} <= {*own} and reduce(xor, (columns[at] for at in own), 0) == target]
    found = cheapest_sum(columns, costs, [(0, 1)], target)
    assert (found is None) == (not valid)
    if valid:
        assert tuple(found) in valid and costs[found].sum() == pytest.approx(
            min(costs[list(own)].sum() for own in valid)
        )
