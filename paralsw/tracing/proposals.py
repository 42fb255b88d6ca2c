"""Substitutes from the whole substituter, for stretches that have too few vetted ones."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ..editing.swaps import shipped_swaps
from ..progress import Progress, track
from ..text.inflection import frequency, lemmas_of
from ..text.lexicon import PARTS_OF_SPEECH, sense_shares, synset, uses
from .candidates import Candidates

# A `lexical-substitution` pipeline.
Substituter = Callable[[dict[str, Any]], Sequence[Mapping[str, Any]]]

_CONTEXT_CHARACTERS = 400
# A substitute is about as safe as a swap of the lowest grade if it scores this much. It gets a little more if WordNet
# has it as a close synonym.
_SYNONYM_BONUS, _LEAST_SCORE = 0.1, 0.68
_LEAST_SYNONYMY = 0.2
_LEAST_FREQUENCY, _FUNCTION_WORD_FREQUENCY = 3.3, 6.0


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
    """The numbers of the words that may change and have a close synonym, the likeliest first. No model is asked."""
    words, rules = candidates.words, candidates.rules
    closeness = {word: max(synonyms(word).values(), default=0.0) for word in set(rules.words) if word.isalpha()}
    places = [
        (word in shipped_swaps(), -closeness[word], words.number_at(start))
        for start, end, word in candidates.places
        if closeness.get(word, 0.0) >= _LEAST_SYNONYMY
        and frequency(word) < _FUNCTION_WORD_FREQUENCY
        and rules.may_change(start, end)
    ]
    # A word with vetted swaps has had its best substitutes tried.
    return [place for *_, place in sorted(places)]


def propose(
    candidates: Candidates, places: Sequence[int], substituter: Substituter, progress: Progress = False
) -> dict[int, list[str]]:
    """For each word, its good substitutes in lower case."""
    words, proposals = candidates.words, {}
    for place in track(places, "Substituting", progress):
        (start, end), close = words.span(place, place + 1), synonyms(words.tokens[place])
        low = max(0, start - _CONTEXT_CHARACTERS)
        item = {"text": words.text[low : end + _CONTEXT_CHARACTERS], "start": start - low, "end": end - low}
        scores = {
            entry["substitute"].lower(): entry["score"]
            + _SYNONYM_BONUS * (close.get(entry["lemma"], 0.0) >= _LEAST_SYNONYMY)
            for entry in substituter(item)
            # A site is one word, so it cannot take a particle or a "more" with it.
            if (entry["edits"][-1]["start"], entry["edits"][-1]["end"]) == (item["start"], item["end"])
        }
        proposals[place] = [word for word, score in scores.items() if score >= _LEAST_SCORE]
    return proposals
