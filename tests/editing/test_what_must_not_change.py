"""Each case is tried on every task that edits a text, beside a control in which the same edit is made."""

import re
from unittest.mock import patch

import pytest

from paralsw import read_document
from paralsw.editing.branches import Rewrite
from paralsw.editing.changes import Odds
from paralsw.editing.proposals import passages, propose
from paralsw.editing.rules import EditingRules
from paralsw.editing.swaps import Swap, by_source
from paralsw.search.draft_rules import align
from paralsw.search.lattice import Lattice
from paralsw.search.pattern_rules import pattern_rules
from paralsw.search.rules import replacement
from paralsw.search.sentences import read_sentences
from paralsw.text.edits import apply_edits
from paralsw.tracing.candidates import Candidates
from paralsw.watermark.keyed.draft import Draft


def spans(text, old):
    found = [match.span() for match in re.finditer(rf"(?<![a-z]){old}(?![a-z])", text)]
    assert found
    return found


def by_the_rules(text, old, new):
    return any(EditingRules(text).edits_for(*span, new) for span in spans(text, old))


def by_the_editor(text, old, new):
    class Proposing:
        def read(self, sentences, given, propose):
            found = (re.finditer(rf"(?<![a-z]){old}(?![a-z])", sentence) for sentence in sentences)
            return [{Rewrite(*match.span(), new): Odds(0, 0, 0, 0) for match in matches} for matches in found]

    rules = EditingRules(text)
    with patch("paralsw.editing.changes.shipped_swaps", dict):  # the table has conditions of its own
        return any(propose(rules, Proposing(), list(passages(rules))))


def by_marking(text, old, new):
    changes = Draft(text, swaps=by_source([Swap(old, new, 3)])).changes
    return any(new in apply_edits(text, change.edits).lower() for change in changes)


def by_a_plan(text, old, new):
    candidates = Candidates(text, models=None)
    with patch("paralsw.editing.changes.shipped_swaps", lambda: by_source([Swap(old, new, 3)])):
        changes = [change for sentence in candidates.sentences for change in candidates.swaps_in(sentence)]
    return any(change.edits[-1]["new"].lower() == new for change in changes)


def by_search(text, old, new):
    return any(
        Lattice(sentence, [replacement(sentence, start - sentence.offset, end - sentence.offset, new, 0.9)]).rules
        for sentence in read_sentences(text)
        for start, end in spans(text, old)
        if sentence.offset <= start < sentence.offset + len(sentence.text)
    )


every_task = pytest.mark.parametrize("changes", [by_the_rules, by_the_editor, by_marking, by_a_plan, by_search])
SHOP = "We sent it to your {} today."
PLACEHOLDERS = [
    *["%(shop)s", "{{ shop }}", "{shop name}", "[[shop]]", "[[ the shop ]]", "${ shop }", "$(shop)", "($shop)"],
    *["{% if shop %}", "<%= shop %>", "<?= shop ?>", "<<shop name>>", "%shop%", "%%shop name%%", "*|shop|*", ":shop"],
    *[
        "[shop name]",
        "((shop))",
        "#{shop}",
        "{n, plural, one {a shop} other {many}}",
        "{{{ shop }}}",
        r"\verb|a shop|",
    ],
    *["$x + shop$", r"\ref{shop}"],
]
BROKEN = ["work-\nshop", "work- \r\n  shop", "work\u00ad\nshop", "work‐\n\nshop", "work- shop", "work\u200bshop"]
BROKEN += ["shop-\nfront", "work**shop**", "well-work-\nshop", "work=\nshop"]
BLOCKS = [
    "I agree.\n\n> The firm closed a shop there.",
    "I agree.\n> > The firm closed\na shop there.",
    "I agree.\n\n- > The firm closed a shop there.",
    "I agree. <blockquote>The firm closed a shop there.</blockquote>",
    "---\ndate created: the shop opened\n---\nI agree.",
    "+++\n[params]\nnote = the shop opened\n+++\nI agree.",
    "See:\n\\begin{verbatim}\nopen the door\n\nor the shop later\n\\end{verbatim}\nI agree.",
    "See:\n\\begin{lstlisting}[language=C]\nopen the shop now\n\\end{lstlisting}\nI agree.",
]


@every_task
@pytest.mark.parametrize("text", [*map(SHOP.format, PLACEHOLDERS + BROKEN), *BLOCKS])
def test_only_the_writers_own_prose_changes(changes, text):
    assert not changes(text, "shop", "store")
    assert changes(f"{text}\n\n{SHOP.format('shop')}", "shop", "store")


@every_task
@pytest.mark.parametrize(
    ("old", "new", "text", "control"),
    [
        # Words that the document contrasts.
        ("paused", "stopped", "We may pivot, pause or stop it. Then we paused the work.", "Then we paused the work."),
        ("goals", "aims", "List the goals and objectives. Our goals are few.", "Our goals are few."),
        (
            "error",
            "mistake",
            "We found an error there. Errors are slips, whereas mistakes are not.",
            "We found an error there.",
        ),
        # Terms with legal force.
        ("consent", "permission", "Do not share it without consent from them.", None),
        ("employees", "staff", "It binds our employees, officers, and agents.", "We thank our employees for it."),
        ("terminate", "end", "We may terminate this agreement.", "The buses terminate here."),
        # Terms of the trade.
        ("instances", "cases", "Remove under-utilized instances of the database.", "We saw instances of it."),
        ("response", "reaction", "Read the vendor's response to this vulnerability.", "Her response was kind."),
        ("significant", "major", "The regression shows a significant gap.", "It left a significant gap."),
        ("trip", "journey", "Book a trip now. Each trip counts. One trip ended. My trip began.", "Book a trip now."),
        # Echoes, and new repetition.
        ("harmful", "damaging", "It is harmful or promotes harmful acts.", "It promotes harmful acts."),
        ("buy", "purchase", "They buy what we bought.", "They buy what we made."),
        ("enable", "allow", "They enable more flexibility and allow both.", "They enable more flexibility."),
        ("enable", "allow", "They enable it, allowing both.", "They enable it. We allow both."),
        # Wordings that are stiffer than the text.
        ("on", "upon", "It rests on trust.", "It rests on trust. We agreed upon it."),
        ("use", "utilize", "We use a map.", "We use a map. They utilized it."),
        ("that", "which", "It is a map that works.", "It is a map that works. Thus I came upon him whom I met."),
        ("start", "commence", "We start at noon.", "We start at noon. Talks commenced."),
        # Names in lower case.
        ("little", "small", "is it raining in little rock", "is the little dog here"),
        ("buy", "purchase", "meet me at best buy today", "i want to buy milk"),
        ("big", "large", "how far is big bear from here", "how far is the big hill from here"),
        ("quick", "fast", "find a table at quick bites tonight", "find a quick snack tonight"),
        ("little", "small", "Is it raining in little rock?", "Is it the little dog?"),
        ("quick", "fast", "We ate at Quick Bites. I like quick bites a lot.", "I like quick bites a lot."),
        # Numbers and modal verbs.
        ("thirty", "many", "We saw thirty boats.", None),
        ("has", "wants", "She has to pay.", "She has a pen."),
        ("must", "should", "She must pay.", None),
    ],
)
def test_a_word_stays_where_the_document_needs_it(changes, old, new, text, control):
    assert not changes(text, old, new)
    assert control is None or changes(control, old, new)


@pytest.mark.parametrize("changes", [by_marking, by_a_plan])
def test_a_swap_in_the_other_spelling_is_not_made(changes):
    assert not changes("The neighbours journeyed there.", "journeyed", "traveled")
    assert changes("The neighbors journeyed there.", "journeyed", "traveled")


def edited(text, old, new):
    edits = EditingRules(text).edits_for(*spans(text, old)[0], new)
    return apply_edits(text, edits) if edits else None


@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        ("We do not know. It's late.", "do not", "don't", "We don't know. It's late."),
        ("We will not go. It’s late.", "will not", "won't", "We won’t go. It’s late."),
        ("Then I would go. It's late.", "I would", "i'd", "Then I'd go. It's late."),
        ("We cannot go. It's late.", "cannot", "can't", "We can't go. It's late."),
        ("We don't know.", "don't", "do not", "We do not know."),
        ("Don't go.", "Don't", "do not", "Do not go."),
        ("We met in order to agree.", "in order to", "to", "We met to agree."),
        ("In order to agree, we met.", "In order to", "to", "To agree, we met."),
        ("He said that Maria left.", "said that Maria", "said Maria", "He said Maria left."),
        ("He said that Maria left.", "that", "", "He said Maria left."),
        ("He said that we left.", "that", "", "He said we left."),
        ("It was a really odd day.", "really", "", "It was an odd day."),
        ("It took about three days.", "about three", "roughly three", "It took roughly three days."),
        ("So I think it works.", "I think", "in my view", "So in my view it works."),
        ("He is more intelligent than me.", "intelligent", "smart", "He is smarter than me."),
        ("The children's toys broke.", "children", "kids", "The kids' toys broke."),
        ("The neighbours journeyed there.", "journeyed", "traveled", "The neighbours travelled there."),
        ("We do not know Ann's plan.", "do not", "don't", None),
        ('We do not know. "It\'s late."', "do not", "don't", None),
        ("Yes, it is. We don't mind.", "it is", "it's", None),
        ("We do not know.", "do not", "do", None),
        ("We don't know.", "don't", "do", None),
        ("We can't go.", "can't", "won't", None),
        ("We may go.", "may go", "will go", None),
        ("We go now.", "go", "can go", None),
        ("She has to pay.", "has to", "must", None),
        ("It took three days.", "three days", "a few days", None),
        ("It took some days.", "some days", "3 days", None),
        ("We asked the firm.", "the firm", "Acme", None),
        ("We asked Maria today.", "asked Maria", "asked her", None),
        ("The colour is fine.", "colour", "color", None),
        ("The mill, which closed, is old.", "which", "that", None),
        ("will it rain tomorrow", "will it", "it will", None),
        ("what time is it", "is it", "it is", None),
        ("It will rain.", "It will", "will it", None),
    ],
)
def test_phrases_contractions_and_optional_words(text, old, new, expected):
    assert edited(text, old, new) == expected


@pytest.mark.parametrize(
    ("old", "expected"),
    [("do not", True), ("in order to", True), ("not", False), ("must", False), ("three", False), ("ask Ann", False)],
)
def test_what_may_change(old, expected):
    text = "We do not ask Ann in order to learn what three men must know."
    assert EditingRules(text).may_change(*spans(text, old)[0]) == expected


def paraphrases(text, draft=None):
    (sentence,) = read_sentences(text)
    rules = filter(None, [align(sentence, draft)]) if draft else next(pattern_rules(sentence))
    return Lattice(sentence, rules).single_texts()


def test_search_keeps_a_question_a_modal_verb_and_a_whole_placeholder():
    assert paraphrases("tomorrow we leave town", "we leave town tomorrow")
    assert not paraphrases("will it rain tomorrow", "it will rain tomorrow")
    assert not any("must" in text for text in paraphrases("She has to pay."))
    assert paraphrases("So I think we are lost.") and not paraphrases("So {{ I think we are lost }}.")


@pytest.mark.parametrize(
    "matter",
    ["---\ndate created: a big day\n---", "---\nms.topic: a big day\n---", '+++\n[params]\nx = "a big day"\n+++'],
)
def test_front_matter_is_no_part_of_a_document(tmp_path, matter):
    (tmp_path / "page.md").write_text(f"{matter}\nIt rained.\n")
    document = read_document(tmp_path / "page.md")
    assert document.text.strip() == "It rained." and "a big day" in document.first_reading.text
