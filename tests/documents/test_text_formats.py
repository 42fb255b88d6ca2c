import codecs
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from paralsw.documents import open_document
from paralsw.text.edits import Edit
from paralsw.text.quotations import quoted_spans
from paralsw.text.words import prose_words
from tests.documents.samples import replaced

# In these samples "BIG" is prose and must change, and "big" must not.
MARKDOWN = """---
title: A big title
---
# A big heading

A BIG dog, a `big` one, [a big link](big.md "big") and ![a big picture](big.png).
It has a *very BIG wet* nose, a <kbd>big</kbd> key, $a big x$, {{ big }} and [[a big page]].[^big]
Caf&eacute; \\* BIG [big][ref] <https://big.org> ~~one big bone~~ <!-- big -->

- A BIG item
  that is BIG too
\t1. A BIG step

    ```
    big code
    ```

> A BIG quotation
that is BIG

    big = indented()

| Size | Note |
|---|---|
| BIG | a \\| b BIG |
| `big` | BIG |

<div title="big">
A BIG block <code>big</code>
</div>

Another big heading
---

[ref]: big.html
[^big]: A BIG note.
"""
HTML = """<!DOCTYPE html>
<html><head><title>A big title</title><style>.big {}</style><script>if (a < big) x = "<p>big</p>";</script>
<body class=big><h2>A big heading</h2>
<P title="a big > b">A BIG dog &amp; a&nbsp;BIG cat &#8212; <a href="big.html">a big link</a>, <a name=x>BIG</a>
   <b>BIG</b> <code>big</code> <img alt="big"> <!-- big --> AT&T < BIG {{ big }}
<p>An unclosed <i>BIG <ins>big</ins> <del>big</del> <span hidden>big</span><br>BIG
<font face="Consolas">big</font> <span style="font-family: monospace">big</span>
<ul><li>BIG<li><p>BIG</ul><pre>big
  big</pre><table><tr><td>BIG<td>BIG<tr><td><button>big</button></table>
<blockquote><p>BIG</p></blockquote><textarea>big</textarea><svg><text>big</text></svg> It is BIG"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("source", "name"), [(MARKDOWN, "a.md"), (HTML, "a.html")], ids=["md", "html"])
def test_only_prose_changes(source, name, line_end):
    source = source.replace("\n", line_end)
    written = replaced(source.replace("BIG", "big").encode(), name, "big", "enormous")
    assert written.decode() == source.replace("BIG", "enormous")


def test_the_quick_start_case():
    source = "## Quick start\n\n- Run `make test` and read the **short** [guide](docs/start.md)."
    assert open_document(source.encode(), "a.md").text == "Quick start\n\nRun `make test` and read the short guide."
    assert replaced(source.encode(), "a.md", "[A-Za-z]+", "x").decode() == (
        "## Quick start\n\n- x `make test` x x x **short** [guide](docs/start.md)."
    )


def test_a_page_reads_as_a_browser_shows_it():
    source = b"<h1>T</h1>\n<p>\n  It&rsquo;s <b>un</b>usual,\n  <q>yes</q>.<br>No</p><blockquote>Hm.</blockquote>"
    assert open_document(source, "a.html").text == "T\n\nIt’s unusual,\n“yes”.\nNo\n\n> Hm."


@pytest.mark.parametrize(
    ("source", "name"),
    [(b"Own.\n\n> - Said\n>\n> Too\n\nOwn.", "a.md"), (b"Own <q>said</q><blockquote><p>Too</blockquote>own", "a.htm")],
)
def test_quotations_reach_the_rule_for_quotations(source, name):
    text = open_document(source, name).text
    assert [text[start:end].strip("> “”").lower() for start, end in quoted_spans(text)] == ["said", "too"]


def test_code_that_looks_like_an_open_tag_or_fence_hides_no_prose():
    text = open_document(b"Use `<script>` or\n\n````\n```\nx\n````\n\nthen stop", "a.md").text
    assert [text[start:end] for start, end in prose_words(text)] == ["Use", "or", "then", "stop"]


@pytest.mark.parametrize(
    ("source", "old", "new", "expected"),
    [
        ("a <b>big</b> dog", "a big", "an enormous", "an <b>enormous</b> dog"),
        ("<i>b</i>ig dog", "big", "huge", "<i>h</i>uge dog"),
        ("go <i>in order</i> to win", "in order to", "to", "go <i></i>to win"),
        ("I don&#39;t go", "don't", "do not", "I do not go"),
        ("a big dog", "big", "<b>&é", "a &#60;b&#62;&#38;&#233; dog"),
    ],
)
def test_an_edit_may_cross_tags_and_entities(source, old, new, expected):
    assert replaced(source.encode(), "a.html", old, new).decode() == expected


@pytest.mark.parametrize(
    ("start", "old", "new", "message"),
    [(0, "a great deal", "much", "is locked"), (13, "of\nit", "there", "not prose"), (0, "a", "x\ny", "line break")]
    + [(0, "the", "a", "do not belong")],
)
def test_an_edit_that_would_damage_the_markup_is_refused(start, old, new, message):
    document = open_document(b"a **great** deal of\nit", "a.md")
    with pytest.raises(ValueError, match=message):
        document.with_edits([Edit(start=start, end=start + len(old), old=old, new=new)])


MARKUP = [*"*_`[]()<>|#-\\&\t\n\n ", "**", "\r\n", "> ", "- ", "1. ", "    ", "~~", "](x)", "&amp;", "\n|-|-|\n", "é"]
TAGS = ["<p>", "</p>", "<b>", "</b>", "<br>", "<a href=x>", "</a>", "<!--x-->", "<td>", "&#39;", "&", "<", "\n", " "]
WORDS = ["big", " big dog ", " the big dog ran "]


@given(st.lists(st.sampled_from(MARKUP + TAGS + WORDS * 4), max_size=25), st.sampled_from(["a*b_[c]", "cat", "a b c"]))
def test_edited_markdown_keeps_its_structure(pieces, new):
    def tags(data):
        return re.findall(r"</?\w+", MarkdownIt().enable(["table", "strikethrough"]).render(data.decode()))

    source = "".join(pieces).encode()
    assert tags(replaced(source, "a.md", "(?<= )big dog(?= )", new)) == tags(source)


@given(st.lists(st.sampled_from(TAGS + WORDS + ["b", "ig"]), max_size=25), st.sampled_from(["<i>", "cat", "a b c"]))
def test_edited_html_reads_back_as_the_edited_text(pieces, new):
    source = "".join(pieces).encode()
    assert replaced(source, "a.html", "(?<= )big( dog)?", new).count(b"<") == source.count(b"<")


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (b"", "cp1252")]
    + [(b"", "utf-16-le"), (b"", "utf-16-be"), (codecs.BOM_UTF32_LE, "utf-32-le")],
)
def test_the_encoding_and_the_spacing_survive(name, mark, encoding):
    source = "  “Café” on a quiet road\r\n\tunder  heavy snow \n\n"
    assert "“Café” on" in open_document(mark + source.encode(encoding), name).text
    written = replaced(mark + source.encode(encoding), name, "heavy", "deep")
    assert written == mark + source.replace("heavy", "deep").encode(encoding)


@pytest.mark.parametrize(
    ("declared", "encoding", "word"),
    [("iso-8859-2", "iso8859-2", "Łódź"), ("ISO-8859-1", "cp1252", "“é”"), ("Shift_JIS", "sjis", "東京")]
    + [("shift_jis", "cp932", "①"), ("x-sjis", "cp932", "髙"), ("gb2312", "gbk", "镕"), ("euc-kr", "cp949", "똠")]
    + [("windows-1252", "utf-8", "é"), ("utf-16", "utf-8", "é"), ("iso-nonsense", "cp1252", "é")]
    + [("cp932", "cp932", "①"), ("iso-8859-2", "utf-8", "Łódź"), ("utf-8", "cp1252", "é"), ("hex", "cp1252", "é")],
)
def test_a_declared_charset(declared, encoding, word):
    source = f'<meta http-equiv="Content-Type" content="text/html; charset={declared}"><p>{word} is big'
    assert open_document(source.encode(encoding), "a.html").text == f"{word} is big"
    assert replaced(source.encode(encoding), "a.html", "big", "old") == source.replace("big", "old").encode(encoding)


def test_a_character_with_two_spellings_keeps_its_own():
    source = b"<meta charset=shift_jis>\xfb\xfc\xee\xe0 is big"
    assert replaced(source, "a.html", "big", "old") == source.replace(b"big", b"old")


@pytest.mark.parametrize("line", ["<font size=2>A big dog<br>", "<div><b>A big dog", "<span><i>A big dog <![odd[]]>"])
@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_tags_that_are_never_closed(line, name):
    source = f"{line}\n".encode() * 1100
    assert open_document(source, name).text.count("A big dog") == 1100
    assert replaced(source, name, "big", "old") == source.replace(b"big", b"old")


@pytest.mark.parametrize(
    ("source", "name", "warning"),
    [
        (b"Fine.\n\nLe plan est important pour la ville.\n\nThat is all that they said.", "a.md", "1 passage is not"),
        (b"Le plan est important pour la ville.", "a.txt", "a.txt is not in English"),
        (b"<p>Fine.<!-- open", "a.html", "ends inside"),
    ],
)
def test_warnings(source, name, warning):
    [given] = open_document(source, name).warnings
    assert warning in given
    assert replaced(source, name, "important", "vital") == source
