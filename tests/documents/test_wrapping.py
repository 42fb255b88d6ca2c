"""A copy of a hard-wrapped text is wrapped as its original was."""

import re
import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from paralsw.documents import open_document
from paralsw.text.edits import Edit, apply_edits
from tests.documents.samples import open_matches

PASSAGE = (Path(__file__).parents[2] / "docs/demo/passage.txt").read_text(encoding="utf-8")
PARAGRAPHS = [" ".join(paragraph.split()) for paragraph in PASSAGE.split("\n\n")[1:6]]
SWAPS = {"very": "extraordinarily", "several": "a few", "entirely": "so", "small": "exceedingly small"}
LAYOUTS = {
    "plain": ("a.txt", "{}\n\n", "", ""),
    "indented": ("a.txt", "{}\n\n", "    ", ""),
    "quoted": ("a.txt", "{}\n>\n", "> ", "> "),
    "list": ("a.md", "{}\n", "- ", "  "),
    "page": ("a.html", "<p>\n{}\n</p>\n", "  ", "  "),
}


def copy_of(source, name, swaps=SWAPS):
    document = open_document(source.encode(), name)
    matches = open_matches(document, r"\b(?:{})\b".format("|".join(swaps).replace(" ", r"\s")))
    edits = [Edit(start=m.start(), end=m.end(), old=m[0], new=swaps[" ".join(m[0].split())]) for m in matches]
    copy = document.copy_with(edits)
    assert edits and document.is_copy(copy, edits)
    assert not document.is_copy(source.encode(), edits)
    return copy.decode(), apply_edits(document.text, edits)


def swapped(text, swaps=SWAPS):
    return re.sub(rf"\b(?:{'|'.join(swaps)})\b", lambda word: swaps[word[0]], text)


@settings(max_examples=40)
@given(st.integers(60, 78), st.sampled_from(list(LAYOUTS.values())), st.sampled_from(["\n", "\r\n"]))
def test_a_copy_is_what_the_same_program_would_have_wrapped(width, layout, line_end):
    name, template, first, later = layout

    def wrapped(paragraphs):
        filled = (textwrap.fill(own, width, initial_indent=first, subsequent_indent=later) for own in paragraphs)
        return "".join(map(template.format, filled)).replace("\n", line_end)

    paragraphs = [*PARAGRAPHS, "It was a very long way to go, and very few of us went."]
    assert copy_of(wrapped(paragraphs), name)[0] == wrapped(map(swapped, paragraphs))


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
def test_a_phrase_across_a_line_break_leaves_no_long_line(name):
    source = "\n\n".join(textwrap.fill(own, 70) for own in PARAGRAPHS)
    swaps = {" ".join(re.search(r"(\w+)\n(\w+)", source).groups()): "x"}
    assert copy_of(source, name, swaps)[0] == "\n\n".join(textwrap.fill(swapped(p, swaps), 70) for p in PARAGRAPHS)
    assert copy_of("It turned\nout, then.", name, {"turned out": "proved"})[0] == "It\nproved, then."
    assert copy_of("turned\nout well", name, {"turned out": "proved"})[0] == "proved\nwell"


def test_metadata_that_follows_an_edit_is_not_wrapped():
    head = "---\nlead: the only way to reach the island was a small ferry\n---\n"
    copy = copy_of(head + "\n\n".join(textwrap.fill(own, 60) for own in PARAGRAPHS), "a.md")[0]
    assert copy.startswith(swapped(head))


def test_a_ragged_text_keeps_its_margin_and_most_of_its_lines():
    copy, text = copy_of(PASSAGE, "a.txt")
    assert copy.split() == text.split() and max(map(len, copy.splitlines())) <= max(map(len, PASSAGE.splitlines()))
    assert len(set(PASSAGE.splitlines()) - set(copy.splitlines())) < 40


@pytest.mark.parametrize(
    "source",
    ["\n".join(PARAGRAPHS), "\n".join(PARAGRAPHS).replace(". ", ".\n"), "Ann Lee\na very small house\nthe Quay\n"],
    ids=["paragraphs", "sentences", "address"],
)
def test_lines_that_no_margin_ended_stay(source):
    assert copy_of(source, "a.txt")[0] == swapped(source)


def test_hyphens_at_line_ends():
    source = "\n\n".join(textwrap.fill(own, 60) for own in PARAGRAPHS)
    line = "It was very sure to be the only way to reach us, and a {}-\n{} one at that."
    copy = copy_of(f"{source}\n\n{line.format('well', 'known')}\n\n{line.format('sub', 'stitute')}", "a.txt")[0]
    assert "well-known" in copy and "sub-\nstitute" in copy


PIECES = ["-", "1.", "#", ">", "`a b`", "*so so*", "[a b](c)", "<b>x</b>", "<div>", "{{ a b }}", "x\\", "===", "very"]


@given(st.lists(st.tuples(st.integers(1, 60), st.sampled_from(PIECES)), max_size=12), st.integers(60, 78))
def test_wrapping_changes_no_markup(pieces, width):
    def rendered(source):
        return " ".join(MarkdownIt().render(source).split())

    words = PARAGRAPHS[0].split()
    for place, piece in pieces:
        words.insert(place, piece)
    source = "\n\n".join(textwrap.fill(own, width) for own in [*PARAGRAPHS[1:3], " ".join(words)])
    document = open_document(source.encode(), "a.md")
    edits = [Edit(start=m.start(), end=m.end(), old=m[0], new="x" * 12) for m in open_matches(document, r"\bthe\b")]
    assert rendered(document.copy_with(edits).decode()) == rendered(document.with_edits(edits).decode())


def test_an_element_that_an_edit_empties_goes():
    assert copy_of("go <i><b>in order </b></i>to win", "a.html", {"in order to": "to"})[0] == "go to win"
