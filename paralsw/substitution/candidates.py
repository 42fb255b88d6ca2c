"""Turn raw proposals into candidates that can be pasted into a slot."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ..text.agreement import noun_agrees
from ..text.connectives import CONNECTIVES, PREPOSITIONS, can_stand_for, equivalents
from ..text.fitting import degree_before, graded
from ..text.inflection import (
    INFLECTED_TAGS,
    all_lemmas,
    frequency,
    inflect,
    lemmas_of,
    listed_forms,
    regular_stems,
    split_head,
)
from ..text.lexicon import PARTS_OF_SPEECH, has_lemma, uses
from ..text.phrasal import PARTICLES, PRONOUNS
from ..text.spelling import spelling_key
from ..text.surface import match_case
from ..text.tagging import OTHER, tag_alone
from ..text.words import is_wording
from .habits import load_habit_table
from .safeguards import changes_a_fact, is_offensive
from .slots import Candidate, Slot

# Below about once in 30 million words, an entry in the lexicon reads as a misspelling.
_LEAST_FREQUENCY = 1.5
# A word that the lexicon lacks needs to be commoner, or it may be a slip or a fragment.
_LEAST_NEW_FREQUENCY, _LEAST_NEW_LETTERS = 2.8, 5
_NEW_WORD_TAGS = {"NOUN": "NN", "VERB": "VV", "ADJ": "AJ", "ADV": "AV0"}


@lru_cache(maxsize=65536)
def is_new_word(word: str) -> bool:
    """Whether people write this word though WordNet 3.0 lacks it, as with "smartphone". Function words are not new."""
    return (
        word.isascii()
        and word.isalpha()
        and len(word) >= _LEAST_NEW_LETTERS
        and frequency(word) >= _LEAST_NEW_FREQUENCY
        and not any(lemmas_of(word, pos) for pos in PARTS_OF_SPEECH)
        and tag_alone(word).startswith(tuple(_NEW_WORD_TAGS.values()))
    )


def _lemmas_beyond_the_lexicon(word: str, pos: str) -> tuple[str, ...]:
    """The lemmas under which our rewordings use a word or phrase, or that its shape suggests."""
    guesses = [word, *regular_stems(word, pos)]
    if used := tuple(lemma for lemma in guesses if (pos, lemma) in load_habit_table("rewordings").given_for):
        return used
    first, *others = word.split()
    if others:  # "on the internet"
        return (word,) if pos == "ADV" and first in PREPOSITIONS and lemmas_of(others[-1], "NOUN") else ()
    fits = is_new_word(word) and tag_alone(word).startswith(_NEW_WORD_TAGS[pos])
    return (max(guesses[1:] or guesses, key=frequency),) if fits else ()


@lru_cache(maxsize=131072)
def _fit(word: str, pos: str, tag: str) -> tuple[str, str] | None:
    """(form, lemma) of `word` for this inflection, or None if it is no word of this part of speech."""
    if pos == OTHER:
        return (word, word) if word in CONNECTIVES else None
    lemmas = lemmas_of(word, pos)
    if not lemmas and " " in word:
        before, head, after = split_head(word, pos)
        lemmas = tuple(before + lemma + after for lemma in lemmas_of(head, pos))
    lemmas = lemmas or _lemmas_beyond_the_lexicon(word, pos)
    if not lemmas:
        return None
    if tag in INFLECTED_TAGS[pos]:
        lemma = next((lemma for lemma in lemmas if word in listed_forms(lemma, pos, tag)), lemmas[0])
    else:
        # "found" is nearly always a form of "find", but "lay" is a verb of its own.
        commoner = [lemma for lemma in lemmas if pos == "VERB" and uses(lemma, pos) > 5 * uses(word, pos)]
        stands_alone = word in lemmas and (pos in ("VERB", "ADV") or word.endswith(("ed", "ing")))
        lemma = commoner[0] if commoner else word if stands_alone else lemmas[0]
    form = inflect(lemma, pos, tag)
    return (form, lemma) if form else None


def _is_form_of_target(slot: Slot, form: str, lemma: str) -> bool:
    target = slot.word.lower()
    if spelling_key(lemma) == spelling_key(slot.analysis.lemma) or spelling_key(form) == spelling_key(target):
        return True
    if slot.analysis.pos == OTHER:  # "to" can stand for "in order to"
        return False
    if " " in target:
        return form in target.split() or f" {target} " in f" {form} " or target.startswith(form + " ")
    own = all_lemmas(target) | {slot.analysis.lemma}
    return any(not own.isdisjoint(all_lemmas(word)) for word in [lemma, *form.split()])


def _clashes(form: str, pos: str, following: str) -> bool:
    """Whether the next word would be doubled ("rely on on"), or belongs before a particle ("turn down it")."""
    last = form.rpartition(" ")[2]
    return last == following or (pos == "VERB" and last != form and last in PARTICLES and following in PRONOUNS)


def _suits(slot: Slot, form: str, lemma: str) -> bool:
    """Whether the word is of the kind that its neighbours call for."""
    analysis, target = slot.analysis, slot.word.lower()
    if analysis.pos == OTHER:
        return can_stand_for(form, target, analysis.before_clause)
    if analysis.pos == "NOUN":
        return noun_agrees(form, target, analysis.tag == "NNS", slot.left, slot.right)
    left = f"{slot.left} "
    if degree := degree_before(f"{left}{target}{slot.right}", len(left), len(left + target), analysis.pos):
        form = graded(form, degree[1].lower(), analysis.pos) or ""
    return bool(form) and not (
        form.startswith(("more ", "most ")) and form != lemma and (lemma in CONNECTIVES or len(lemma) < 4)
    )


def usable_candidates(slot: Slot, proposals: Iterable[str]) -> list[Candidate]:
    """The proposals that are safe words of the slot's part of speech, in its inflection and case, each once."""
    analysis, admitted = slot.analysis, {}
    following = "".join(re.findall(r"^ ([a-z]+)", slot.right.lower()))
    listed = equivalents(slot.word.lower(), analysis.before_clause) if analysis.pos == OTHER else []
    # A capital that the target lacks marks a name, which only the lexicon can vouch for as a common word.
    common = (word for word in proposals if word.islower() or slot.word[0].isupper() or not is_new_word(word.lower()))
    for word in dict.fromkeys([*map(str.lower, common), *listed]):
        fitted = _fit(word, analysis.pos, analysis.tag) if is_wording(word) else None
        if fitted is None:
            continue
        form, lemma = fitted
        key = spelling_key(form)
        if (
            key not in admitted
            and len(form) > 1
            and frequency(form) >= _LEAST_FREQUENCY
            and not _clashes(form, analysis.pos, following)
            and _suits(slot, form, lemma)
            and not _is_form_of_target(slot, form, lemma)
            and not is_offensive(lemma, analysis.pos)
            and (form in listed or not changes_a_fact(analysis.lemma, lemma, analysis.pos))
        ):
            admitted[key] = Candidate(match_case(form, slot.word), lemma, pos=analysis.pos)
    return list(admitted.values())


def given_candidate(slot: Slot, given: str) -> Candidate:
    """A caller's own candidate: inflected where that is possible, and never refused."""
    word = " ".join(given.split())
    form, lemma = _fit(word.lower(), slot.analysis.pos, slot.analysis.tag) or (word, word.lower())
    as_it_is = (
        has_lemma(word.lower(), slot.analysis.pos) and slot.analysis.tag not in INFLECTED_TAGS[slot.analysis.pos]
    )
    if as_it_is or (word != word.lower() and slot.word.islower()):  # "better" is not "good", nor "Windows" "window"
        form = lemma = word.lower()
    return Candidate(match_case(word if form == word.lower() else form, slot.word), lemma, given, slot.analysis.pos)
