"""Choose a few candidates of a lattice that are safe and unlike each other, with no search by the criteria."""

import random
import re
from collections.abc import Callable

from rapidfuzz.distance import Indel

from ..text.words import plain_words
from .grammar import count_faults
from .lattice import ROOT, Lattice, Node

_COURTESY = re.compile(r"\b(?:please|pls|kindly|thanks|thank you|hi|hey|hello|(?:can|could|would|will) you)\b")
_CONTRACTIONS = {"can't|cannot": "can not", "won't": "will not", "n't": " not", "'m": " am", "'re": " are"}
_CONTRACTIONS |= {"'ve": " have", "'ll": " will", "'d": " would", "'s": " is"}
_GROWS = 0.5
# Against a difference from the others that runs from 0 to 1.
_CONFIDENCE_WEIGHT, _NOISE = 3.0, 0.2


def wording(text: str) -> tuple[str, ...]:
    """The words that make one variant differ from another: case, punctuation, contractions and courtesies do not."""
    words = " ".join(plain_words(text)).replace("-", " ")
    for short, full in _CONTRACTIONS.items():
        words = re.sub(rf"(?:{short})\b", full, words)
    return tuple(_COURTESY.sub("", words).split())


def choose_variants(lattice: Lattice, count: int, rng: random.Random, allows: Callable[[Node], bool]) -> list[Node]:
    """Up to `count` nodes. Each is the one that is surest and differs most from the source and from those before."""
    source = lattice.sentence.text
    [faults] = count_faults([source])
    pool: dict[tuple[str, ...], tuple[float, Node]] = {}
    for node in _sample(lattice, count, rng):
        text = lattice.text(node)
        if count_faults([text])[0] <= faults and allows(node):
            pool.setdefault(
                wording(text), (_CONFIDENCE_WEIGHT * lattice.confidence(node) + _NOISE * rng.random(), node)
            )
    last, chosen = wording(source), list[Node]()
    pool.pop(last, None)
    differences = dict.fromkeys(pool, 1.0)
    while pool and len(chosen) < count:
        differences = {own: min(differences[own], Indel.normalized_distance(own, last)) for own in pool}
        last = max(pool, key=lambda own: pool[own][0] + differences[own])
        chosen.append(pool.pop(last)[1])
    return chosen


def _sample(lattice: Lattice, count: int, rng: random.Random) -> list[Node]:
    """Every rule alone, and some random ways to add others to it."""
    singles = [frozenset([move]) for move in lattice.moves(ROOT)]
    nodes = dict.fromkeys(singles)
    for node in singles * count:
        while moves := lattice.moves(node):
            node |= {rng.choice(moves)}
            nodes[node] = None
            if rng.random() > _GROWS:
                break
    return list(nodes)
