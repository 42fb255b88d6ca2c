import re

import numpy as np
import pytest
from transformers import pipeline

from paralsw import detect
from paralsw.editing import STRENGTHS, threshold_for
from paralsw.editing.marking import marking_judge
from paralsw.editing.review import question
from paralsw.editing.swaps import Swap, by_source
from paralsw.text.edits import apply_edits
from paralsw.text.quotations import quoted_spans
from paralsw.watermark.keyed.draft import Draft
from paralsw.watermark.keyed.formats import FORMAT_2
from paralsw.watermark.keyed.sites import Words
from paralsw.watermark.keyed.table import Form, Table, frozen_table

PAIRS = [("big", "enormous"), ("perhaps", "maybe"), ("as if", "as though"), ("can", "may"), ("black", "dark")]
PAIRS += [("a number of", "several")]
TABLE = Table(
    [Form(form, pair[0], side, (4, 4)) for pair in PAIRS for side, form in enumerate(pair)]
    + [Form(phrase, phrase, 0, (0, 0)) for phrase in ("big bang", "dark horse")]
)
SWAPS = by_source(Swap(*pair, 3) for pair in PAIRS)


def all_swapped(text, swaps=SWAPS, **options):
    draft = Draft(text, swaps=swaps, table=TABLE, **options)
    changes = draft.choose(range(len(draft.sites)), lambda questions: [1.0] * len(questions), 0.5)
    return apply_edits(text, [edit for change in changes for edit in change.edits])


@pytest.mark.parametrize(
    "before, after",
    [
        ("It was a big error.", "It was an enormous error."),
        ("It rained. A number of men sat.", "It rained. Several men sat."),
        ("It was a big black dog.", "It was an enormous black dog."),
        ("It was a\r\n  big error.", "It was an\r\n  enormous error."),
        (f"Go. Perhaps not, {'so ' * 9} as\r\nif he knew.", f"Go. Maybe not, {'so ' * 9} as\r\nthough he knew."),
        ('He said "a big one" of the big dog.', 'He said "a big one" of the enormous dog.'),
        ("The boys' big dog isn't 'so big' now.", "The boys' enormous dog isn't 'so big' now."),
        (
            "Run `a big test` on the **big** [file](a/big.md).",
            "Run `a big test` on the **enormous** [file](a/big.md).",
        ),
    ],
)
def test_only_the_word_changes(before, after):
    assert all_swapped(before) == after


@pytest.mark.parametrize(
    "text",
    [
        "We saw Big Ben and the BIG sign, and met Mr. Black there.",
        "Black came. We met Black there.",
        "A big-time crook at big.example.com had big_number set.",
        "You can go.",
        '“He said "go" and a big dog went.” "It is “so” and a big one."',
        '\ufeff"A big one," he said,"a big one" or " a big one " or „a big one“ or ‘ a big one ’.',
        "It was a dark-\r\nblack sort of big-\n  time night.",
        "See [the big file] now.\n\n[the big file]: a.md",
        "\ufeff---\ntitle: the big one\n---\n",
        "It was a dark black night.",
        "After the big bang, a black horse ran.",
        'The box (the "black box") is a black thing.',
        "Such as, if you like.",
        "See:\n\n> a big error\n\n    x = big if y else z\n",
        "He said, “it is a big\nerror.\n\n“A big one.”",
        "The black hole, a black hole, one black hole and this black hole.",
    ],
)
def test_what_never_changes(text):
    assert all_swapped(text) == text


def swapped_by_the_shipped_table(text):
    draft = Draft(text)
    return {apply_edits(text, change.edits) for change in draft.changes}


@pytest.mark.parametrize(
    "owner",
    ["kids'", "kids’", "kids '", "**kids**'", "kids&rsquo;", "[children](a.md)'s", "*children*’s", "children 's"],
)
def test_a_possessive_is_not_spoilt(owner):
    assert any("children toys" in new for new in swapped_by_the_shipped_table("Then the kids toys broke."))
    text = f"Then the {owner} toys broke; kids."
    assert all(owner in new for new in swapped_by_the_shipped_table(text))


@pytest.mark.parametrize(
    "text",
    ["Option a seems fine.", "Then plan a seems fine.", "The value of a seems fine.", "Then team a nearly won it."],
)
def test_a_label_is_not_taken_for_an_article(text):
    text += " Thus he presently waited upon them."  # only older prose swaps "seems"
    others = swapped_by_the_shipped_table(text.replace(" a ", " b "))
    assert any(re.search(r" b (appears|almost) ", new) for new in others)
    assert all(" a " in new for new in swapped_by_the_shipped_table(text))


def test_protection_and_quotations():
    text = 'We found a black hole in a black box, "a big one".'
    assert all_swapped(text, protect=["black hole"]) == 'We found a black hole in a dark box, "a big one".'
    assert all_swapped(text, protect=[(0, 36)], edit_quotations=True).endswith('black box, "an enormous one".')
    assert all_swapped(text, protect="dark") == text


def test_a_swap_keeps_to_the_period_and_the_spelling():
    old, plain = "Thus I came upon him, whom I shall perhaps see.", "So I perhaps saw it."
    for condition, changed in {"N": [plain], "O": [old], "S": []}.items():
        swaps = by_source([Swap("perhaps", "maybe", 3, condition)])
        assert [text for text in (old, plain) if all_swapped(text, swaps) != text] == changed
    assert "perhaps" not in all_swapped(f"{plain} Or maybe not.", swaps)


def test_the_gate_sees_the_other_edits_of_the_sentence():
    draft, seen = Draft("So perhaps it was a big error. It is black now.", swaps=SWAPS, table=TABLE), []
    draft.choose(range(3), lambda questions: seen.extend(questions) or [1.0] * len(questions), 0.5)
    assert sorted((q.left, q.old, q.new, q.right) for q in seen) == [
        ("It is", "black", "dark", " now."),
        ("So", "perhaps", "maybe", " it was a big error."),
        ("So", "perhaps", "maybe", " it was an enormous error."),
        ("So maybe it was", "a big", "an enormous", " error."),
    ]


def test_quotations_are_found_in_each_style():
    text = "'Tis \"one\", “two ‘inner’”, 'it's three,' «four» and ``five'' too."
    assert [text[a:b] for a, b in quoted_spans(text)] == [
        '"one"',
        "“two ‘inner’”",
        "'it's three,'",
        "«four»",
        "``five''",
    ]


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("The *Titanic*'s hull was big.", []),
        ("He played 'King of Fools'. It was big.", ["'King of Fools'"]),
        ("The 'betting events' were a big bore.", ["'betting events'"]),
        ("'The boys' boat is big, and I go on", ["'The boys' boat is big, and I go on"]),
    ],
)
def test_an_apostrophe_does_not_hide_the_rest_of_a_paragraph(text, quoted):
    assert [text[a:b] for a, b in quoted_spans(text)] == quoted


def test_other_languages_are_left_alone_with_a_warning(tiny_marker):
    french = "Il est dans la big maison avec le chien et les enfants."
    assert all_swapped(f"It is a big error.\n\n{french}", SWAPS) == f"It is an enormous error.\n\n{french}"
    with pytest.warns(UserWarning, match="not English"):
        tiny_marker.capacity(french)


def test_every_swap_on_offer_turns_its_site(passage):
    draft = Draft(passage)
    options = {number: own for number in range(len(draft.sites)) if (own := draft.options(number))}
    assert len(options) > 100 and options == draft.turning(draft.changes)
    for number, (change, *_) in list(options.items())[::20]:
        texts = (passage, apply_edits(passage, change.edits))
        old, new = (Words(text).sites_by(frozen_table(FORMAT_2), weightless=True) for text in texts)
        assert [site.context for site in old] == [site.context for site in new]
        assert [one for one, other in zip(old, new, strict=True) if one.form.side != other.form.side] == [
            draft.sites[number]
        ]


def test_a_swap_beside_a_site_may_turn_it():
    table = Table([Form("said", "said", 0, (4, 4)), Form("said that", "said", 1, (4, 4))])
    draft = Draft("So she said we left.", swaps=by_source([Swap("we", "that we", 3)]), table=table)
    assert [change.form.text for change in draft.options(0)] == ["said that"]


@pytest.fixture
def tiny_marker(tiny, monkeypatch):
    monkeypatch.setattr("paralsw.pipelines.planning.GATE_MODEL", (tiny("roberta"), None))
    return pipeline("text-watermarking", model=tiny("t5"))


def test_readings_do_not_depend_on_the_batch(tiny_marker, passage):
    draft = Draft(passage)
    questions = [question(draft.rules, change) for change in draft.changes[:60]]
    read = tiny_marker.gate.reader.read
    assert len({len(q.new) for q in questions}) > 3
    assert np.allclose(read(questions), np.vstack([read([one]) for one in questions]), atol=1e-3)


def test_the_pipeline_marks_with_a_key_and_saves_none(tiny_marker, tiny, prose, key, tmp_path, monkeypatch):
    monkeypatch.setitem(STRENGTHS, "normal", 0.0)
    marker = pipeline("text-watermarking", model=tiny("t5"), key=key)
    results = marker([{"text": prose(300), "id": 1}, {"text": prose(300), "id": 2}])
    assert [detect(result["text"], key=key).id for result in results] == [1, 2]
    marker.save_pretrained(tmp_path)
    assert pipeline("text-watermarking", model=str(tmp_path)).scheme == "keyed"
    secret = bytes(range(32))
    assert not any(
        form in path.read_bytes() for path in tmp_path.iterdir() for form in (secret, secret.hex().encode())
    )


@pytest.mark.parametrize("sites", [45, 150])
def test_a_refused_edit_is_left_out_of_a_new_mark(tiny_marker, prose, key, sites):
    text, tiny_marker.gate = prose(sites), lambda questions: [1.0] * len(questions)
    refused = tiny_marker(text, key=key)["edits"][:3]
    again = tiny_marker(text, key=key, refuse=refused)
    assert detect(again["text"], key).detected
    assert {edit["start"] for edit in refused}.isdisjoint(edit["start"] for edit in again["edits"])


@pytest.mark.parametrize(
    "options, message",
    [
        ({"key": None}, "needs key="),
        ({"key": "owner.key"}, "needs key="),
        ({"strength": "extreme"}, "Unknown strength"),
        ({"min_excerpt": 0}, "number of words"),
        ({"refuse": [3]}, "a list of edits"),
        ({"refuse": [{"start": 2, "end": 5, "old": "red"}]}, "not of this text"),
        ({"alpha": 2}, "between 0 and 1"),
        ({"message": "x" * 33}, "limit is 32"),
        ({"scheme": "exchange"}, "takes no key"),
    ],
)
def test_bad_options_are_named(tiny_marker, key, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        tiny_marker("A big dog.", **{"key": key, **options})


@pytest.mark.real_models
def test_the_real_gate_tells_senses_apart(real):
    threshold = threshold_for(None)

    def passed(text):
        draft = Draft(text)
        changes = draft.safe(draft.changes, marking_judge(real("text-watermarking").gate, threshold), threshold)
        return {change.edits[-1]["old"] for change in changes}

    assert "almost" in passed("The work took almost three years to finish.")
    assert "begin" in passed("They will begin to build the road in spring.")
    assert "big" not in passed("She went there with her big sister last week.")
    assert "answer" not in passed("They will have to answer for their crimes in court.")
