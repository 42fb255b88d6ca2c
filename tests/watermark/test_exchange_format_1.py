"""The parts of format 1 that need no model. The expected values are frozen: marked text depends on them."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from paralsw.watermark.exchange.format_1.words import find_places, table


def test_the_table_is_symmetric():
    assert all(form in table()[rival].rivals for form, entry in table().items() for rival in entry.rivals)


def words_tested(text, protect=()):
    return [place.word for place in find_places(text, protect)]


def test_names_code_and_links_are_never_tested():
    assert (
        words_tested("Mr Small and BIG x.org/big/ big-time `a big one` <a b big c> [x](a big b)\n```\na big one\n```")
        == []
    )
    assert words_tested("---\nsize: big\n---\n[a big one]: x <style> a big b </style> {% if big %} $$ a big $$") == []
    assert words_tested('She was "_big_," and he was (small).') == ["big", "small"]


def test_a_protected_phrase_is_neither_changed_nor_made():
    (place,) = find_places("The Big\nBang, the big bang's end--no, not so--and the large bang.", ["big bang"])
    assert place.word == "large"
    assert "big" not in place.rivals("large")


def test_the_article_never_has_to_change():
    (place,) = find_places("> It was so--a\n> huge wave.")
    assert "enormous" in table()["huge"].rivals
    assert "enormous" not in place.rivals("huge")


def what_the_models_see(text, protect=("begin the the big", "an idea")):
    return [replace(place, start=0, word="") for place in find_places(text, protect)]


@given(
    st.lists(
        st.sampled_from(["big", "small,", "(begin", "a", "an", "the", "dog.", "`", "<b", "c>", "\n\n", '"idea"'])
    ),
    st.data(),
)
def test_no_edit_changes_what_any_test_sees(chunks, data):
    text = edited = " ".join(chunks)
    for place in reversed(list(find_places(text, ["begin the the big", "an idea"]))):
        new = data.draw(st.sampled_from([place.word, *place.rivals(place.word)]))
        edited = edited[: place.start] + new + edited[place.start + len(place.word) :]
    assert what_the_models_see(edited) == what_the_models_see(text)


def test_wrapping_and_line_ends_do_not_matter(passage):
    assert len(what_the_models_see(passage)) > 50
    for variant in (
        "\ufeff" + passage.replace("\n", "\r\n"),
        "\u00a0".join(passage.split()),
        passage.replace('"', "“"),
    ):
        assert what_the_models_see(variant) == what_the_models_see(passage)


def test_decomposed_accents_do_not_matter():
    assert what_the_models_see("The cafe\u0301 was big.") == what_the_models_see("The caf\u00e9 was big.") != []
