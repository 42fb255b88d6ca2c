"""Verbs whose meaning depends on a particle, next to them or after their object."""

import re
from itertools import pairwise

from .inflection import lemmas_of
from .lexicon import has_lemma
from .tagging import tags_after
from .words import Span

PARTICLES = ("up", "down", "off", "out", "away", "back", "aside")
PRONOUNS = ("me", "you", "him", "it", "us", "them")
# With these, the other particles make a verb of their own only at the end of a clause: "turn it on."
LAST_PARTICLES = ("on", "in", "over", "around", "through")
_OBJECT = r"(?P<object>(?:\s+[\w'’-]+){0,7}?)"
_PARTICLE = re.compile(
    rf"{_OBJECT}\s+(?P<particle>(?:{'|'.join(PARTICLES)})(?![\w-]| of\b)"
    rf"|(?:{'|'.join(LAST_PARTICLES)})(?=[.,;:!?]|$))",
    re.IGNORECASE,
)
_OBJECT_TAGS = ("AT0", "DT", "DPS", "AJ", "NN", "NP0", "PN", "CRD", "ORD", "POS", "PRF")
_REACH = 120


def particle_of(left: str, verb: str, right: str) -> Span | None:
    """Where in `right` the verb's particle is, if the lexicon lists the two as one verb."""
    found = _PARTICLE.match(right[:_REACH])
    if not found or not any(
        has_lemma(f"{v} {found['particle'].lower()}", "VERB") for v in lemmas_of(verb.lower(), "VERB")
    ):
        return None
    *between, own = tags_after(left, verb, right, found.end())
    # "ran up the hill" has a preposition.
    is_particle = own.startswith("AV") or not re.match(r"\s+\w", right[found.end() :])
    # The tagger takes some nouns for verbs, but no verb follows "of".
    is_object = all(tag.startswith(_OBJECT_TAGS) or before == "PRF" for before, tag in pairwise(["", *between]))
    return found.span("particle") if is_particle and is_object else None
