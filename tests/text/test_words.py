import pytest
from hypothesis import given
from hypothesis import strategies as st

from paralsw import undo
from paralsw.text.edits import apply_edits
from paralsw.text.windows import context_window
from paralsw.text.words import locate_target, prose_words, protected_offsets


def words_of(text):
    return [text[start:end] for start, end in prose_words(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("at 192.0.2.7 runs v3.10.2.", ["at", "runs"]),
        ("U.K. shops can't sell low-cost maps", ["shops", "can't", "sell", "low-cost", "maps"]),
        ("Run `make test` and **read** [this](docs/start.md).", ["Run", "and", "read", "this"]),
        ("see\n```\nbig code\n```\nhere", ["see", "here"]),
        ('<a href="big.html">a link</a> &amp; https://x.org/big-dog me@big.org', ["a", "link"]),
        ("---\ndraft: true\n---\nGo\n\n    ```\n    make clean\n    ```\n<code>big</code> open()", ["Go"]),
        ("pass --dry-run to big_job, _gently_", ["pass", "to", "gently"]),
        ("the [UNK] and <mask> box", ["the", "and", "box"]),
    ],
)
def test_only_prose_counts_as_words(text, expected):
    assert words_of(text) == expected


def test_a_target_is_found_as_a_whole_word():
    assert locate_target("A bigger big-time big dog", "big", None, None) == (18, 21)
    assert locate_target("The dog's bowl", "dog", None, None) == (4, 7)
    assert locate_target("I put up\r\n  with it", "put up with", None, None) == (2, 16)
    assert locate_target("Big dogs", "big", None, None) == (0, 3)
    assert locate_target("A big dog met a big cat.", "big", 16, None) == (16, 19)


@pytest.mark.parametrize(
    ("where", "message"),
    [
        (("small", None, None), "does not occur"),
        (("", None, None), "does not occur"),
        (("big", None, None), "start=2, end=5 or start=16, end=19"),
        ((None, 2, 99), "Bad offsets"),
        ((None, -3, 5), "Bad offsets"),
        ((None, 5, 2), "Bad offsets"),
        ((None, 2, 4), "not a whole word"),
        ((None, 1, 5), "not a whole word"),
        ((None, 2, None), "whole numbers"),
        (("dog", 2, 5), "not the target"),
    ],
)
def test_a_bad_target_gives_one_line(where, message):
    with pytest.raises(ValueError, match=message) as error:
        locate_target("A big dog met a big cat.", *where)
    assert "\n" not in str(error.value)


def test_phrases_and_spans_are_protected():
    assert protected_offsets("a Black\nhole, a black box", ["black hole", (22, 25)]) == {*range(2, 12), 22, 23, 24}
    assert protected_offsets("I don’t *go* on", ["don't go on"]) == set(range(2, 15))


def test_the_window_is_the_sentence_however_it_is_wrapped():
    text = "It rained. The old\r\n  road was **quiet**, and\tdark. We left."
    start = text.index("quiet")
    assert context_window(text, start, start + 5, 14) == ("The old road was", ", and dark.")
    assert context_window(text, start, start + 5, 1) == ("was", ", and")


def test_a_run_of_citations_is_split():
    text = "As shown before.[101 202 303 404 505 606 707 808 909 110 220 330] It holds."
    assert context_window(text, 3, 8, 14)[0] == "As"


@given(st.text("ab \n\r.`[]()<>_*-'é1ꙮ", max_size=60))
def test_every_word_can_be_named_by_its_offsets(text):
    for start, end in prose_words(text):
        assert locate_target(text, None, start, end) == (start, end)
        left, right = context_window(text, start, end, 3)
        assert len(left.split()) <= 3
        assert "\n" not in left + right


@given(st.lists(st.tuples(st.text(max_size=5), st.text(min_size=1, max_size=5), st.text(min_size=1, max_size=5))))
def test_undo_inverts_edits(pieces):
    text, edits = "", []
    for kept, old, new in pieces:
        edits.append({"start": len(text + kept), "end": len(text + kept + old), "old": old, "new": new})
        text += kept + old
    marked = apply_edits(text, edits)
    assert marked == "".join(kept + new for kept, _, new in pieces)
    assert undo(marked, edits[::-1]) == text


def test_undo_refuses_another_text():
    with pytest.raises(ValueError, match="do not belong"):
        undo("a small dog", [{"start": 2, "end": 5, "old": "big", "new": "large"}])
