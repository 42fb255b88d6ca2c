"""Write a substitute into its sentence: the edits that it needs there, beyond its own."""

import re
from dataclasses import dataclass

from .agreement import is_plural
from .connectives import CONNECTIVES
from .edits import Edit
from .inflection import frequency, inflect, lemmas_of
from .phrasal import LAST_PARTICLES, PARTICLES
from .spelling import respell, variety_of
from .surface import match_case, word_edits
from .words import Span

_REACH = 120
_DEGREE_WORD = re.compile(r"\b(more|most|less|least)(?:[^\S\n]+|[^\S\n]*\n[^\S\n]*)\Z", re.IGNORECASE)
_NEXT_WORD = re.compile(r"\s+([^\W\d_]+)")
_DEFINITE = re.compile(r"(?:\b(?:the|my|your|his|her|its|our|their)|['’]s?)\s+\Z", re.IGNORECASE)
_DEGREE_TAGS = {"more": {"ADJ": "JJR", "ADV": "RBR"}, "most": {"ADJ": "JJS", "ADV": "RBS"}}
_SMALL_WORDS = frozenset("a an and as at but by for from in into nor of on or the to with".split())


@dataclass(frozen=True)
class Place:
    """The span of a text that a substitute will replace."""

    text: str
    start: int
    end: int
    pos: str | None = None
    particle: Span | None = None  # of a phrasal verb whose object comes before it: "turn it down"


def degree_before(text: str, start: int, end: int, pos: str | None) -> re.Match[str] | None:
    """The "more", "most", "less" or "least" that grades a word. In "most wise people" it counts the people."""
    found = _DEGREE_WORD.search(text, max(0, start - _REACH), start) if pos in ("ADJ", "ADV") else None
    degree = found[1].lower() if found else ""
    if not found or degree not in _DEGREE_TAGS or pos != "ADJ":
        return found
    if " " not in (inflect(text[start:end].lower(), pos, _DEGREE_TAGS[degree][pos]) or " "):
        return None  # "more big boxes" would have been "bigger boxes"
    following = _NEXT_WORD.match(text, end)
    noun = following[1].lower() if following else ""
    if noun in CONNECTIVES or noun in ("than", "or") or not lemmas_of(noun, "NOUN"):
        return found
    before = text[max(0, found.start() - _REACH) : found.start()]
    if degree == "most":
        return found if _DEFINITE.search(before) else None
    compares = re.match(r"[^.;!?]*\bthan\b", text[end : end + _REACH])
    return found if compares or not is_plural(noun) or _DEFINITE.search(before) else None


def graded(word: str, degree: str, pos: str) -> str | None:
    """What stands for `degree` and `word` together: "smarter" or "more capable". None if they cannot go together."""
    lemma = next(iter(lemmas_of(word, pos)), word)
    if degree not in _DEGREE_TAGS:
        return f"{degree} {word}" if lemma == word else None
    tag = _DEGREE_TAGS[degree][pos]
    form = inflect(lemma, pos, tag)
    if pos == "ADV" and form and " " in form and not lemma.endswith("ly"):  # "fast" is graded as its adjective is
        as_adjective = inflect(lemma, "ADJ", _DEGREE_TAGS[degree]["ADJ"])
        form = as_adjective if as_adjective and frequency(as_adjective) else form
    return form


def _in_title(place: Place) -> bool:
    text = place.text
    before = text[max(0, place.start - _REACH) : place.start].rpartition("\n")[2]
    after = text[place.end : place.end + _REACH].partition("\n")[0]
    others = [word for word in re.findall(r"[^\W\d_][\w'’]*", f"{before} {after}") if word.lower() not in _SMALL_WORDS]
    return bool(others) and all(word[0].isupper() for word in others)


def _written(place: Place, start: int, wording: str) -> str:
    """`wording` in the text's spelling, and in the case of what stands from `start` to the end of the place."""
    if variety := variety_of(place.text):
        wording = re.sub(r"\b[a-z]+\b", lambda word: respell(word[0], variety), wording)
    old = place.text[start : place.end]
    if old[0].isupper() and not old.isupper() and _in_title(place):
        wording = " ".join(word if word in _SMALL_WORDS else match_case(word, "A") for word in wording.split(" "))
    return match_case(wording, old)


def fit(place: Place, wording: str) -> tuple[str, list[Edit]]:
    """Write an inflected, lower-case `wording` into a place. Return it as it reads there, and all the edits."""
    text, start, end = place.text, place.start, place.end
    if degree := degree_before(text, start, end, place.pos):
        together = graded(wording, degree[1].lower(), place.pos or "") or f"{degree[1].lower()} {wording}"
        opening, _, rest = together.partition(" ")
        start, wording = (start, rest) if opening == degree[1].lower() else (degree.start(), together)
    new = _written(place, start, wording)
    if place.particle is None:
        return new, word_edits(text, start, end, new)
    first, last = place.particle
    old, (verb, _, particle) = text[first:last], new.rpartition(" ")
    if verb and particle.lower() in (*PARTICLES, *LAST_PARTICLES):  # it goes round the object, as the old one did
        moved = [] if particle == old else [Edit(start=first, end=last, old=old, new=particle)]
        return new, [*word_edits(text, start, end, verb), *moved]
    first = end + len(text[end:first].rstrip())
    return new, [*word_edits(text, start, end, new), Edit(start=first, end=last, old=text[first:last], new="")]
