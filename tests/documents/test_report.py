from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from paralsw.text.edits import Edit
from paralsw.workflows.report import Highlight, edits_page, report_page

MARKUP = '</article><script>alert("x")</script><img src=x onerror=y> &amp; "'


class Page(HTMLParser):
    def __init__(self, data):
        super().__init__()
        self.tags, self.attributes, self.open, self.texts = set(), set(), [], {}
        self.feed(data.decode("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)
        self.open += [] if tag == "meta" else [tag]

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        for tag in self.open:
            self.texts.setdefault(tag, []).append(data)


def test_everything_that_a_caller_passes_stays_text():
    page = Page(report_page(MARKUP, [MARKUP], MARKUP, [Highlight(3, 20, "for", MARKUP)], [[MARKUP], [MARKUP]]))
    assert page.tags.isdisjoint({"script", "img", "link", "a"})
    assert page.attributes.isdisjoint({"src", "href", "onerror"})
    assert {"".join(page.texts[tag]) for tag in ("title", "h1", "p", "th", "td", "article")} == {MARKUP}


def test_edits_show_the_old_word_and_the_new():
    edits = [Edit(start=9, end=12, old="big", new="enormous"), Edit(start=7, end=8, old="a", new="an")]
    page = Page(edits_page("Edits", [], "It was a big error.", edits))
    assert (page.texts["del"], page.texts["mark"]) == (["a", "big"], ["an", "enormous"])
    assert "".join(page.texts["article"]) == "It was aan bigenormous error."


@given(st.text("ab<>&\"' \né", min_size=1), st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30))))
def test_no_highlights_lose_or_repeat_text(text, spans):
    page = Page(report_page("Evidence", [], text, [Highlight(*span) for span in spans]))
    assert "".join(page.texts["article"]) == text


def test_a_file_name_that_is_not_unicode_can_be_the_title():
    assert Page(report_page("caf\udce9\x1b.txt", [], "text")).texts["h1"] == ["caf\ufffd\ufffd.txt"]
