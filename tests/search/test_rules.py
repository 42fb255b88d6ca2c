import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paralsw.search.draft_rules import align
from paralsw.search.index_rules import IndexRules
from paralsw.search.lattice import ROOT, Lattice
from paralsw.search.pattern_rules import pattern_rules, read_patterns
from paralsw.search.pattern_table import PATTERNS
from paralsw.search.request_patterns import REQUEST_PATTERNS
from paralsw.search.rule_index import RuleIndex
from paralsw.search.rules import Rule, replacement
from paralsw.search.sentences import read_sentences, sentence_spans
from paralsw.search.word_rules import log_odds


def everything(lattice):
    nodes, layer = set(), {ROOT}
    while layer := {node | {move} for node in layer for move in lattice.moves(node)}:
        nodes |= layer
    return set(map(lattice.text, nodes))


def rewrites(text, swaps=(), protect=None, patterns=True, least_confidence=0.0):
    (sentence,) = read_sentences(text, protect)
    rules = [
        replacement(sentence, *match.span(), new, 0.9)
        for old, new in dict(swaps).items()
        for match in re.finditer(rf"\b{old}\b", text, re.IGNORECASE)
    ]
    return everything(Lattice(sentence, rules + (next(pattern_rules(sentence)) if patterns else []), least_confidence))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The mill closed in 1911.", "In 1911, the mill closed."),
        ("In 1911, the mill closed.", "The mill closed in 1911."),
        ("Maria left because the rain stopped.", "Because the rain stopped, Maria left."),
        ("If the rain stops, we will leave.", "We will leave if the rain stops."),
        ("The bridge is safe, the mayor said.", "The mayor said that the bridge is safe."),
        ("What is the difference between frogs and toads?", "How do frogs and toads differ?"),
        ("The bridge was designed by a local firm.", "A local firm designed the bridge."),
        ('"We are late," he said.', 'He said, "We are late."'),
        ("How do I bake bread?", "What can I do to bake bread?"),
        ("The mill closed in 1911 .", "In 1911 , the mill closed ."),
        ("THE MILL CLOSED IN 1911.", "IN 1911, THE MILL CLOSED."),
        ("To learn more, read the guide.", "Read the guide to learn more."),
        ("Please write to us if you have questions.", "If you have questions, please write to us."),
    ],
)
def test_patterns(text, expected):
    assert expected in rewrites(text)


@pytest.mark.parametrize(
    "text",
    [
        "When Maria arrived, she sat down.",
        "Maria did not leave because the rain stopped.",
        "They decided to sell the mill in 1911.",
        "The crates hold apples and pears, respectively.",
        "Revenue fell in 1999.",
        "If the cost is 1,000 we stay at home.",
        'If he says "yes, we can" we stay at home.',
        "| If it rains, we stay at home | Rain |",
        "If it rains, we stay home\nBest wishes",
        "If it rains, the shop opens at 9 a.m.",
        "The book was written in 1950 and was printed much too late.",
        'He wrote "I think we are lost" twice.',
        "He wrote «I think we are lost» twice.",
        "He wrote ‘I think we are lost in the wood’ twice.",
    ],
)
def test_no_pattern_changes_a_scope_a_reference_or_a_quotation(text):
    assert not rewrites(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("book a table", "i would like to book a table"),
        ("Why did the payment fail?", "Can you tell me why the payment failed?"),
        ("WILL IT RAIN TODAY", "DO YOU KNOW IF IT WILL RAIN TODAY"),
    ],
)
def test_only_the_patterns_for_requests_put_one_another_way(text, expected):
    (sentence,) = read_sentences(text)
    assert expected in everything(Lattice(sentence, next(pattern_rules(sentence, REQUEST_PATTERNS)))) - rewrites(text)


def test_a_stray_quotation_mark_fixes_no_word():
    assert rewrites('Fine," he said, and I think we are lost.')


@pytest.mark.parametrize(
    ("text", "broken"),
    [
        ("Maria said the bridge was safe.", r"that\.$"),
        ("The bridge is safe, Maria said.", r"^Said|Maria that"),
        ("A dog drinking from a puddle.", "is drinks"),
    ],
)
def test_rules_that_lean_on_the_same_words_do_not_combine(text, broken):
    found = rewrites(text)
    assert len(found) > 1 and not any(re.search(broken, rewritten) for rewritten in found)


def test_every_template_names_only_parts_of_its_pattern():
    for pattern in read_patterns(PATTERNS + REQUEST_PATTERNS):
        named = {name for template in pattern.templates for name in re.findall(r"\{(\w+)", template)}
        assert named | {"core"} == pattern.matcher.groupindex.keys()


def test_words_change_inside_a_part_that_moves():
    assert rewrites("A big mill closed in 1911.", {"big": "enormous"}) == {
        "An enormous mill closed in 1911.",
        "In 1911, a big mill closed.",
        "In 1911, an enormous mill closed.",
    }
    assert "In 1911, giant trees fell." in rewrites("Huge trees fell in 1911.", {"huge": "giant"})


def test_a_word_rule_needs_more_from_the_ranker_the_less_else_speaks_for_it():
    pair, stranger, overstatement = (log_odds("big", word, 0.7, word != "loud") for word in ("large", "loud", "huge"))
    assert pair > stranger > overstatement == -math.inf


def test_confidences_multiply():
    swaps = {"old": "ancient", "big": "large"}
    assert len(rewrites("The old barn is big.", swaps, least_confidence=0.8)) == 3
    assert len(rewrites("The old barn is big.", swaps, least_confidence=0.85)) == 2


def test_names_numbers_and_negations_neither_go_nor_come():
    swaps = {
        "brown": "tan",
        "three": "several",
        "not": "hardly",
        "sell": "never buy",
        "hats": "two caps",
        "did": "does",
    }
    assert rewrites("Then Mr Brown didn't sell three hats, not here.", swaps) == set()


def test_a_protected_phrase_keeps_its_article_and_case():
    assert not rewrites("It was a big error.", {"big": "enormous"}, protect=[(7, 8)])
    assert not rewrites("The mill closed in 1911.", protect="The mill")
    assert not rewrites("The mill closed in 1911.", protect="closed in")


def test_opposites_and_inflections_in_a_table_are_ignored(tmp_path):
    (tmp_path / "table").write_text("big\tsmall\nbig\tlarge\nbarn\tbarns\nbarn\t-lrb-\nput up\terected\n")
    (sentence,) = read_sentences("They put up the big barn.")
    rules = [rule for found in IndexRules(RuleIndex(tmp_path / "table"))(sentence) for rule in found]
    assert [rule.parts for rule in rules] == [("erected",), ("large",)]


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("He praised the plan of the firm", {"He praised the plan of the firm."}),
        ("He praised the company's plan!", {"He praised the company's plan."}),
        ("He never praised the firm's plan.", set()),
        ("He praised the firm's 3 plans.", set()),
        ("He praised (the firm's plan).", set()),
        ("", set()),
    ],
)
def test_a_draft_keeps_the_ending_and_brings_no_fact_or_mark(draft, expected):
    (sentence,) = read_sentences("He praised the firm's plan.")
    assert everything(Lattice(sentence, filter(None, [align(sentence, draft)]))) == expected


def test_drafts_join_each_other_and_other_rules():
    (sentence,) = read_sentences("We got the big form and sent it off quickly.")
    drafts = ["We received the big form and sent it off quickly.", "We got the big form and quickly sent it off."]
    rules = [*(align(sentence, draft) for draft in drafts), replacement(sentence, 11, 14, "long", 0.9)]
    assert "We received the long form and quickly sent it off." in everything(Lattice(sentence, rules))


def test_sentences():
    text = "\ufeff# A title\nIt rains on the\nold road. Dr. Lee left.\n\n- one item\n- 42\n\n```\nx = y\n```\n"
    assert [text[slice(*span)] for span in sentence_spans(text)] == [
        "A title",
        "It rains on the\nold road.",
        "Dr. Lee left.",
        "one item",
    ]
    assert sentence_spans("As shown before.[101 202 303 404 505 606 707 808 909 110 220 330] It holds.")


PIECES = ["In", "1911", "the", "mill", "closed", "said", "A", "and", "İ", "n't", "'s", "many", "people", "é", "😀"]


@given(st.lists(st.sampled_from([*PIECES, *' \n,.?"<>/*_`-#']), max_size=25), st.sampled_from(["", " "]))
def test_any_text_is_read_and_rewritten_without_loss(pieces, joint):
    text = joint.join(pieces)
    for sentence in read_sentences(text):
        assert text[sentence.offset :].startswith(sentence.text)
        lattice = Lattice(sentence, [*next(pattern_rules(sentence)), Rule(0, 1, ((0, 1),))])
        assert lattice.text(ROOT) == sentence.text
        for rewritten in everything(lattice):
            assert rewritten.count("1911") == sentence.text.count("1911")


@pytest.mark.parametrize(
    ("text", "swap", "expected"),
    [
        ("He is more intelligent than me.", ("intelligent", "smart"), "He is smarter than me."),
        ("The neighbours journeyed there.", ("journeyed", "traveled"), "The neighbours travelled there."),
        ("The children's toys were new.", ("children", "kids"), "The kids' toys were new."),
    ],
)
def test_a_new_word_is_fitted_to_its_place(text, swap, expected):
    assert rewrites(text, [swap], patterns=False) == {expected}
