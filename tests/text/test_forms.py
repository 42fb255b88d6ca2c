import pytest

from paralsw.text.inflection import inflect
from paralsw.text.surface import indefinite_article, match_case, replace_word
from paralsw.text.tagging import analyse


@pytest.mark.parametrize(
    ("lemma", "pos", "tag", "form"),
    [
        ("choose", "VERB", "VBD", "chose"),
        ("choose", "VERB", "VBN", "chosen"),
        ("set up", "VERB", "VBG", "setting up"),
        ("child", "NOUN", "NNS", "children"),
        ("point of view", "NOUN", "NNS", "points of view"),
        ("smart", "ADJ", "JJS", "smartest"),
        ("beautiful", "ADJ", "JJR", "more beautiful"),
        ("new", "ADJ", "JJR", "newer"),
        ("bear", "VERB", "VBN", "borne"),
        ("equipment", "NOUN", "NNS", "equipment"),
        ("be", "VERB", "VBD", None),
    ],
)
def test_inflection(lemma, pos, tag, form):
    assert inflect(lemma, pos, tag) == form


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("She has|walked| home.", ("VERB", "VBN", "walk")),
        ("She|walked| home.", ("VERB", "VBD", "walk")),
        ("We took two long|walks|.", ("NOUN", "NNS", "walk")),
        ("Many|people| came.", ("NOUN", "NNS", "people")),
        ("We talked|about| it.", ("X", "X", "about")),
        ("We saw|several| birds.", ("ADJ", "JJ", "several")),
        ("He saw a|better| way.", ("ADJ", "JJR", "good")),
        ("She|puts up with| it.", ("VERB", "VBZ", "put up with")),
    ],
)
def test_analysis(sentence, expected):
    analysis = analyse(*sentence.split("|"))
    assert (analysis.pos, analysis.tag, analysis.lemma) == expected


def test_peers_and_the_caller_overrule_the_tagger():
    sentence = ("The old router at 192.0.2.7", "runs", " v3.10.2.")
    assert analyse(*sentence).pos == "NOUN"
    assert analyse(*sentence, peers=["operates", "executes", "receives"]).tag == "VBZ"
    assert analyse(*sentence, pos="VERB").tag == "VBZ"


def test_names_are_not_content_words():
    assert not analyse("We met Mr", "Brown", " there.").is_content
    assert analyse("We flew to", "London", ".").is_proper
    assert not analyse("", "Snow", " fell all night.").is_proper
    assert analyse("", "Huge", " waves hit the shore").is_content


def test_case():
    assert [match_case("huge", model) for model in ("big", "Big", "BIG")] == ["huge", "Huge", "HUGE"]


def test_the_article_follows_the_sound():
    assert {indefinite_article(w) for w in ["hour", "honest", "unusual", "unimportant", "upper", "onerous"]} == {"an"}
    assert {indefinite_article(w) for w in ["huge", "unique", "useful", "European", "one-off", "unanimous"]} == {"a"}


@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        ("It was a big error.", "big", "enormous", "It was an enormous error."),
        ("An odd day", "odd", "strange", "A strange day"),
        ("A big day", "big", "important", "An important day"),
        ("IT IS A BIG DAY", "BIG", "IMPORTANT", "IT IS AN IMPORTANT DAY"),
        ("a\r\n **big** one", "big", "immense", "an\r\n **immense** one"),
        ("bad--a <b>big</b> one", "big", "immense", "bad--an <b>immense</b> one"),
        ("> a\n> big one", "big", "immense", "> an\n> immense one"),
        ("Yes, A beats B", "beats", "outdoes", "Yes, A outdoes B"),
        ("Plan A works", "works", "operates", "Plan A operates"),
        ("the sofa looks fine", "looks", "appears", "the sofa appears fine"),
    ],
)
def test_the_article_is_mended(text, old, new, expected):
    assert replace_word(text, text.index(old), text.index(old) + len(old), new) == expected
