"""Turn raw proposals into candidates that can be pasted into a slot."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from ..text.inflection import INFLECTED_TAGS, all_lemmas, frequency, inflect, lemmas_of, listed_forms, split_head
from ..text.lexicon import has_lemma, uses
from ..text.surface import match_case
from ..text.tagging import OTHER
from ..text.words import is_wording
from .safeguards import CONNECTIVES, changes_a_fact, is_offensive
from .slots import Candidate, Slot

# Below about once in 30 million words, an entry in the lexicon reads as a misspelling.
_LEAST_FREQUENCY = 1.5
_PARTICLES = ("up", "down", "off", "out", "away", "back", "aside")
_PRONOUNS = ("me", "you", "him", "it", "us", "them")


@lru_cache(maxsize=131072)
def _fit(word: str, pos: str, tag: str) -> tuple[str, str] | None:
    """(form, lemma) of `word` for this inflection, or None if it is no word of this part of speech."""
    if pos == OTHER:
        return (word, word) if word in CONNECTIVES else None
    lemmas = lemmas_of(word, pos)
    if not lemmas and " " in word:
        before, head, after = split_head(word, pos)
        lemmas = tuple(before + lemma + after for lemma in lemmas_of(head, pos))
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
    if _spelling_key(lemma) == _spelling_key(slot.analysis.lemma) or _spelling_key(form) == _spelling_key(target):
        return True
    if " " in target:
        return form in target.split() or f" {target} " in f" {form} " or target.startswith(form + " ")
    own = all_lemmas(target) | {slot.analysis.lemma}
    return any(not own.isdisjoint(all_lemmas(word)) for word in [lemma, *form.split()])


_SPELLING_RULES = {
    r"[-' \u0300-\u036f]": "",
    r"(?<=..)our": "or",
    r"(?<=..[iy])s(?=[eai])": "z",
    r"(?<=[tb])re$": "er",
    r"(?<=..e)ll": "l",
    r"(?<=..)ence$": "ense",
    r"(?<=..)wards$": "ward",
    r"mme$": "m",
    r"dgement": "dgment",
    r"^scep": "skep",
    r"grey": "gray",
}
_ANY_SPELLING_RULE = re.compile("|".join(_SPELLING_RULES))


@lru_cache(maxsize=65536)
def _spelling_key(word: str) -> str:
    """The same for most spellings of one word."""
    word = unicodedata.normalize("NFD", word)
    if _ANY_SPELLING_RULE.search(word):
        for pattern, replacement in _SPELLING_RULES.items():
            word = re.sub(pattern, replacement, word)
    return word


def _clashes(form: str, pos: str, following: str) -> bool:
    """Whether the next word would be doubled ("rely on on"), or belongs before a particle ("turn down it")."""
    last = form.rpartition(" ")[2]
    return last == following or (pos == "VERB" and last != form and last in _PARTICLES and following in _PRONOUNS)


def admit(slot: Slot, proposals: Iterable[str]) -> list[Candidate]:
    """The proposals that are safe words of the slot's part of speech, in its inflection and case, each once."""
    analysis, admitted = slot.analysis, {}
    following = "".join(re.findall(r"^ ([a-z]+)", slot.right.lower()))
    for word in dict.fromkeys(proposal.lower() for proposal in proposals):
        fitted = _fit(word, analysis.pos, analysis.tag) if is_wording(word) else None
        if fitted is None:
            continue
        form, lemma = fitted
        key = _spelling_key(form)
        if (
            key not in admitted
            and len(form) > 1
            and frequency(form) >= _LEAST_FREQUENCY
            and not _clashes(form, analysis.pos, following)
            and not _is_form_of_target(slot, form, lemma)
            and not is_offensive(lemma, analysis.pos)
            and not changes_a_fact(analysis.lemma, lemma, analysis.pos)
        ):
            admitted[key] = Candidate(match_case(form, slot.word), lemma)
    return list(admitted.values())


def adopt(slot: Slot, given: str) -> Candidate:
    """A caller's own candidate: inflected where that is possible, and never refused."""
    word = " ".join(given.split())
    form, lemma = _fit(word.lower(), slot.analysis.pos, slot.analysis.tag) or (word, word.lower())
    as_it_is = (
        has_lemma(word.lower(), slot.analysis.pos) and slot.analysis.tag not in INFLECTED_TAGS[slot.analysis.pos]
    )
    if as_it_is or (word != word.lower() and slot.word.islower()):  # "better" is not "good", nor "Windows" "window"
        form = lemma = word.lower()
    return Candidate(match_case(word if form == word.lower() else form, slot.word), lemma, given)
