import re

import pytest

from paralsw.substitution.candidates import usable_candidates
from paralsw.substitution.slots import Slot
from paralsw.text.edits import apply_edits
from paralsw.text.fitting import Place, fit
from paralsw.text.phrasal import particle_of
from paralsw.text.spelling import respell, variety_of
from paralsw.text.tagging import analyse


def pieces(marked):
    return re.split(r"[][]", marked)


@pytest.mark.parametrize(
    ("marked", "pos", "wording", "expected"),
    [
        ("The [children]'s toys.", "NOUN", "kids", "The kids' toys."),
        ("The [kids]’ toys.", "NOUN", "children", "The children’s toys."),
        ("The [chief]'s desk.", "NOUN", "boss", "The boss's desk."),
        ("He said 'the [kids]' twice.", "NOUN", "children", "He said 'the children' twice."),
        ("She ran more [quickly] than I.", "ADV", "fast", "She ran faster than I."),
        ("She ran more [quickly] than I.", "ADV", "faster", "She ran faster than I."),
        ("She ran more [quickly] than I.", "ADV", "rapidly", "She ran more rapidly than I."),
        ("Most [intelligent] of all was Jo.", "ADJ", "smart", "Smartest of all was Jo."),
        ("It is a more [difficult] job.", "ADJ", "easy", "It is an easier job."),
        ("Most [intelligent] people agree.", "ADJ", "smart", "Most smart people agree."),
        ("She is our most [intelligent] pupil.", "ADJ", "smart", "She is our smartest pupil."),
        ("Read more\n\n[Intelligent] design.", "ADJ", "smart", "Read more\n\nSmart design."),
        ("We need more [big] boxes.", "ADJ", "large", "We need more large boxes."),
        ("The neighbours [journeyed] on.", "VERB", "traveled", "The neighbours travelled on."),
        ("The neighbors [like] it.", "VERB", "favour", "The neighbors favor it."),
        ("A [Prettier] Garden", "ADJ", "more beautiful", "A More Beautiful Garden"),
        ("[Prettier] gardens sell.", "ADJ", "more beautiful", "More beautiful gardens sell."),
        ("It is in part a [big] error.", "ADJ", "enormous", "It is in part an enormous error."),
        ("Option a [seems] fine.", "VERB", "appears", "Option a appears fine."),
        ("It is the option a [user] has.", "NOUN", "operator", "It is the option an operator has."),
    ],
)
def test_a_substitute_is_written_to_fit(marked, pos, wording, expected):
    left, word, right = pieces(marked)
    text = left + word + right
    assert apply_edits(text, fit(Place(text, len(left), len(left + word), pos), wording)[1]) == expected


@pytest.mark.parametrize(
    ("wording", "expected"), [("declined", "She declined it, sadly."), ("threw out", "She threw it out, sadly.")]
)
def test_a_far_particle_goes_with_its_verb(wording, expected):
    text = "She turned it down, sadly."
    assert apply_edits(text, fit(Place(text, 4, 10, "VERB", (14, 18)), wording)[1]) == expected


@pytest.mark.parametrize(
    ("marked", "particle"),
    [
        ("She [gave] up smoking.", "up"),
        ("She [turned] the new offer down.", "down"),
        ("Please [turn] it on.", "on"),
        ("She [turned] the offer of help down.", "down"),
        ("She [walked] to the shop down the road.", None),
        ("We [ran] out of time.", None),
    ],
)
def test_particles_are_told_from_prepositions(marked, particle):
    left, word, right = pieces(marked)
    span = particle_of(left.strip(), word, right)
    assert (span and right[slice(*span)]) == particle


@pytest.mark.parametrize(
    ("marked", "proposals", "expected"),
    [
        ("These [facts] are wrong.", "information,detail", "details"),
        ("I have a [job] in town.", "work,position", "position"),
        ("I have a [job] offer.", "employment", "employment"),
        ("I got a [job] yesterday.", "work,position", "position"),
        ("The [staff] seem friendly.", "employee", "employees"),
        ("Does the [team] have a plan?", "group", "group"),
        ("I have lived here [since] 2010.", "because", ""),
        ("I need [advice] on it.", "tip,guidance", "guidance"),
        ("The [staff] are friendly.", "employee", "employees"),
        ("Prices are [higher] than before.", "up,great", "greater"),
        ("It is less [difficult] now.", "harder,tough", "hard,tough"),
        ("He drives [faster] than I do.", "slowly,quickly", "more quickly"),
        ("His argument was [specious].", "plausible,misleading", "misleading"),
        ("We began [the] job.", "to,with", ""),
        ("We met [in order to] agree.", "and", "to,so as to"),
        ("Send it [prior to] the deadline.", "after", "before,ahead of,in advance of"),
        ("Call me [before] you leave.", "prior to,after", ""),
        ("We sell it [online].", "on the internet", "on the internet"),
        ("I left my [phone] at home.", "smartphone,Samsung,smartphoen", "smartphone"),
    ],
)
def test_only_words_that_suit_their_neighbours_are_admitted(marked, proposals, expected):
    left, word, right = pieces(marked)
    slot = Slot(left.strip(), word, right, analyse(left.strip(), word, right))
    assert ",".join(candidate.form for candidate in usable_candidates(slot, proposals.split(","))) == expected


@pytest.mark.parametrize(
    "pair", "colours:colors favourite:favorite organised:organized centre:center cancelled:canceled grey:gray".split()
)
def test_words_are_respelt_both_ways(pair):
    british, american = pair.split(":")
    assert (respell(american, "British"), respell(british, "American")) == (british, american)


def test_words_with_one_spelling_show_no_variety_and_keep_it():
    text = "we advise four hours of exercise and promise to supervise the enterprise whose size is otherwise humorous"
    assert variety_of(text) is None
    assert all(respell(word, variety) == word for word in text.split() for variety in ("British", "American"))
