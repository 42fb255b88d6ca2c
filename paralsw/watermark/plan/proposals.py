"""Substitutes from the whole substituter, for stretches that have too few vetted ones."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ...text.inflection import frequency, lemmas_of
from ...text.lexicon import PARTS_OF_SPEECH, sense_shares, synset, uses
from .candidates import Candidates

# A `lexical-substitution` pipeline, given a list of inputs.
Substituter = Callable[[list[dict[str, Any]]], Sequence[Sequence[Mapping[str, Any]]]]

_CONTEXT_CHARACTERS = 400
_TOP_K = 3
_LEAST_SYNONYMY = 0.25
_LEAST_FREQUENCY = 3.3


@lru_cache(maxsize=65536)
def synonyms(form: str) -> dict[str, float]:
    """For each lemma, how much of its use and of this form's is in senses that they share, from 0 to 1."""
    readings = {(lemma, pos): uses(lemma, pos) for pos in PARTS_OF_SPEECH for lemma in lemmas_of(form, pos)}
    found: dict[str, float] = {}
    for (lemma, pos), count in readings.items():
        own = sense_shares(lemma, pos)
        for other in {other for number in own for other in synset(number).lemmas if other != lemma}:
            shared = [(own[number], share) for number, share in sense_shares(other, pos).items() if number in own]
            forth, back = (sum(pair[side] for pair in shared) for side in (0, 1))
            if other.isalpha() and frequency(other) >= _LEAST_FREQUENCY:
                found[other] = max(found.get(other, 0.0), forth * count / sum(readings.values()) * back**0.5)
    return found


def promising_words(candidates: Candidates) -> list[int]:
    """The numbers of the words that may change and have a close synonym, the closest first. No model is asked."""
    words, draft = candidates.words, candidates.draft
    in_phrases = {at for site in draft.sites if site.stop > site.first + 1 for at in range(site.first, site.stop)}
    promise = {token: max(synonyms(token).values(), default=0.0) for token in set(words.tokens) if token.isalpha()}
    places = [
        place
        for place, token in enumerate(words.tokens)
        if promise.get(token, 0.0) >= _LEAST_SYNONYMY
        and place not in in_phrases
        and draft.manuscript.may_change(*words.span(place, place + 1), place, place + 1)
    ]
    return sorted(places, key=lambda place: -promise[words.tokens[place]])


def propose(candidates: Candidates, places: Sequence[int], substituter: Substituter) -> dict[int, list[str]]:
    words, inputs = candidates.words, []
    for place in places:
        start, end = words.span(place, place + 1)
        low = max(0, start - _CONTEXT_CHARACTERS)
        inputs.append({"text": words.text[low : end + _CONTEXT_CHARACTERS], "start": start - low, "end": end - low})
    return {
        place: [
            entry["substitute"].lower()
            for entry in ranking[:_TOP_K]
            if synonyms(words.tokens[place]).get(entry["lemma"], 0.0) >= _LEAST_SYNONYMY
        ]
        for place, ranking in zip(places, substituter(inputs), strict=True)
    }
