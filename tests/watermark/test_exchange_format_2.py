"""The parts of format 2 that need no model. The expected values are frozen: marked text depends on them."""

import textwrap
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paralsw.editing.facts import is_fact
from paralsw.watermark.exchange.format_2.exchangeability import ExchangeabilityTest
from paralsw.watermark.exchange.format_2.places import find_sentences
from paralsw.watermark.exchange.format_2.words import may_replace, word_list
from paralsw.watermark.exchange.frame import FRAME_1, FRAME_2


def places(text, protect=()):
    return [place for sentence in find_sentences(text, protect) for place in sentence.places]


def test_the_two_checksums_keep_one_false_alarm_in_a_million():
    assert 2**-FRAME_1.checksum_bits + 2**-FRAME_2.checksum_bits < 1e-6


@pytest.mark.parametrize(
    "locked",
    [
        "\n\n    x = the big one\n    so big too\n\n",
        "\n\tthe big one\n",
        "\n```\nthe big one\n\nthe big one\n```\n",
        '`the " big one`',
        "<pre>\nthe big one</pre>",
        "<blockquote>The big one</blockquote>",
        "\\begin{verbatim} the big one \\end{verbatim}",
        '<a title="the big one">',
        "{{ the big one }} [[the big one]] ((the big one)) $a big b$",
        '"The big one. The big one,"',
        "“The big one”",
        "« the big one »",
        "'The dogs' big one isn't big,'",
        "‘the big one’",
        "``the big one''",
        '"The big one\n\n"The big one."',
        "\n\n> The big one\nand the big one\n\n",
        "Mr Small and BIG x.org/big/ big-time f(big) the forest's and the forests' and un-\nclear",
    ],
)
def test_code_quotations_names_and_possessives_are_never_tested(locked):
    assert [place.word for place in places(f"A huge one {locked} and a (_tiny_), one")] == ["huge", "tiny"]


def test_apostrophes_and_inches_open_no_quotation():
    assert [place.word for place in places("So 'tis huge, and Al's 12\" one from the '90s is tiny.")] == [
        "huge",
        "tiny",
    ]


def test_numbers_negations_and_modal_verbs_are_not_listed():
    assert len(word_list()) == 7875 and not any(map(is_fact, word_list()))


@pytest.mark.parametrize(
    ("text", "other", "admitted"),
    [
        ("It was huge.", "enormous", True),
        ("It was a\nhuge one.", "enormous", False),
        ("It was a huge one.", "big", True),
        ("It was huge.", "tiny", False),
        ("They survived.", "died", False),
        ("It was clear.", "unclear", False),
        ("It was historic.", "historical", False),
        ("The problems are.", "issue", False),
        ("We need it.", "require", True),
        ("We need to.", "require", False),
        ("We began to.", "started", True),
    ],
)
def test_the_filter_sees_to_grammar_and_opposites(text, other, admitted):
    (place,) = places(text)
    assert place.admits(place.word, other) == place.admits(other, place.word) == admitted


@given(st.data(), st.booleans(), st.booleans())
def test_the_filter_is_symmetric(data, after_article, before_to):
    forms = list(word_list())
    first = data.draw(st.integers(0, len(forms) - 9))
    word, other = forms[first], forms[first + data.draw(st.integers(1, 8))]  # neighbours are often related
    assert may_replace(word, other, after_article, before_to) == may_replace(other, word, after_article, before_to)
    assert not may_replace(word, word, after_article, before_to)


def test_a_protected_phrase_is_neither_changed_nor_made():
    (place,) = places("The Big\nOne, the big one's--no, not so--and the large one.", ["big one"])
    assert place.word == "large" and place.admits("large", "huge") and not place.admits("large", "big")


class Recorder:
    """First substitutes that pair the same words everywhere, and keep what they were shown."""

    PARTNERS = {"big": "enormous", "enormous": "big", "begin": "start", "start": "begin"}
    tokens = {*PARTNERS, "idea"}

    def __init__(self):
        self.shown = set()

    def prefix(self, left):
        return left.split()

    def __call__(self, questions):
        self.shown |= {(own.left, own.word, replace(own.place, start=0, word="")) for own in questions}
        firsts = [self.PARTNERS.get(own.word) for own in questions]
        return [
            new if new and own.place.admits(own.word, new) else None
            for own, new in zip(questions, firsts, strict=True)
        ]


def run(text):
    recorder = Recorder()
    return list(ExchangeabilityTest(recorder).sites(text, ["begin the the big"], 3)), recorder.shown


CHUNKS = [
    "big",
    "enormous,",
    "(begin",
    "_start_.",
    "idea",
    "an",
    "the",
    "the " * 9,
    "to",
    "`",
    "'",
    '"',
    "\n\n",
    "\n\t",
]


@given(st.lists(st.sampled_from(CHUNKS), min_size=8, max_size=30), st.data())
def test_no_edit_changes_what_any_test_sees(chunks, data):
    text = edited = " ".join(chunks)
    sites, shown = run(text)
    written = [data.draw(st.sampled_from([site.word, site.partner])) for site in sites]
    for site, new in reversed(list(zip(sites, written, strict=True))):
        edited = edited[: site.start] + new + edited[site.end :]
    assert [site.word for site in run(edited)[0]] == written
    assert run(edited)[1] == shown


def test_an_echo_is_neither_made_nor_broken():
    assert [site.word for site in run("So big and enormous. So big and big. So big, and we begin.")[0]] == [
        "big",
        "begin",
    ]


def what_the_model_sees(text):
    return [(own.chunks, [replace(place, start=0) for place in own.places]) for own in find_sentences(text)]


def test_wrapping_line_ends_and_typography_do_not_matter(passage):
    text = passage + '\n\nThe café was "so big", and huge.'
    assert len(places(text)) > 100
    for variant in (
        "\ufeff" + text.replace("\n", "\r\n"),
        "\u00a0".join(text.split()),
        "\n\n".join(textwrap.fill(own, 40, break_on_hyphens=False) for own in text.split("\n\n")),
        text.replace(' "', " “").replace('"', "”").replace("'", "’").replace("é", "e\u0301"),
    ):
        assert what_the_model_sees(variant) == what_the_model_sees(text)
