"""Propose a target's neighbours in WordNet, and score candidates by their links to it and by their frequency."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from os.path import commonprefix

import numpy as np

from ..models.checkpoints import Checkpoints
from ..text.inflection import frequency, lemmas_of
from ..text.lexicon import PARTS_OF_SPEECH, has_lemma, lemmas_in, sense_shares, synset, uses
from .slots import Candidate, Slot, SlotScorer

RELATIONS = ("synonym", "broader", "narrower", "similar", "sister", "two_steps", "opposite")
# How much a link says that two words can stand for each other.
_CLOSENESS = (1.0, 0.4, 0.1, 0.4, 0.02, 0.03, 0.0)
_DEFINITION_CLOSENESS = 0.4
_MOST_SISTERS = 60


def _groups(number: int, pos: str) -> list[Sequence[int]]:
    """The synsets near a sense, for each of RELATIONS."""
    sense = synset(number)
    parents = [synset(parent) for parent in sense.broader]
    similar = [synset(alike) for alike in sense.similar]
    # A satellite adjective has its opposite through its head.
    opposed = [*sense.opposite, *(other for alike in similar if len(similar) == 1 for other in alike.opposite)]
    return [
        [number],
        sense.broader,
        sense.narrower,
        sense.similar,
        [other for parent in parents if len(parent.narrower) <= _MOST_SISTERS for other in parent.narrower],
        [*(o for parent in parents for o in parent.broader), *(o for alike in similar for o in alike.similar)],
        [*opposed, *(o for other in opposed if pos in ("ADJ", "ADV") for o in synset(other).similar)],
    ]


@lru_cache(maxsize=16384)
def words_near(number: int, pos: str) -> dict[str, float]:
    """How close each lemma is to one sense, from 0 to 1."""
    near: list[tuple[float, Iterable[str]]] = [(_DEFINITION_CLOSENESS, synset(number).defined_by)]
    for weight, group in zip(_CLOSENESS, _groups(number, pos), strict=True):
        if weight:
            near.append((weight, chain.from_iterable(map(lemmas_in, group))))
    closeness: dict[str, float] = {}
    for weight, lemmas in sorted(near, key=itemgetter(0)):  # a word's closest link comes last, and stays
        closeness.update(dict.fromkeys(lemmas, weight))
    return closeness


@lru_cache(maxsize=1024)
def neighbourhood(lemma: str, pos: str) -> tuple[dict[int, np.ndarray], dict[str, float]]:
    """The synsets near a lemma and the words that define it, weighted by how common the linking senses are."""
    near: dict[int, np.ndarray] = defaultdict(lambda: np.zeros(len(RELATIONS)))
    defining: dict[str, float] = defaultdict(float)
    for number, share in sense_shares(lemma, pos).items():
        for relation, group in enumerate(_groups(number, pos)):
            for other in set(group):
                if other != number or not relation:
                    near[other][relation] += share
        for word in synset(number).defined_by:
            defining[word] += share
    return dict(near), dict(defining)


@lru_cache(maxsize=65536)
def links(target: str, lemma: str, pos: str) -> np.ndarray:
    """For each relation, the share of the target's uses that link to `lemma` (row 0), and the reverse (row 1)."""
    near, _ = neighbourhood(target, pos)
    shares = np.zeros((2, len(RELATIONS)))
    for number, share in sense_shares(lemma, pos).items():
        if number in near:
            shares[0] += near[number]
            shares[1] += share * (near[number] > 0)
    return shares


def _word_frequency(lemma: str) -> float:
    return frequency(lemma) if lemma.isalpha() else 0.0


@lru_cache(maxsize=65536)
def _profile(lemma: str, pos: str) -> tuple[float, ...]:
    counts = [uses(lemma, other) for other in PARTS_OF_SPEECH]
    senses = sense_shares(lemma, pos)
    return (
        _word_frequency(lemma),
        math.log1p(uses(lemma, pos)),
        uses(lemma, pos) / max(1, sum(counts)),
        math.log1p(len(senses)),
        float(not lemma.isalpha()),
        min(len(lemma), 14),
    )


def _topic_overlap(target: str, lemma: str, pos: str) -> float:
    own = _topics(target, pos)
    return sum(share * own.get(topic, 0.0) for topic, share in _topics(lemma, pos).items())


@lru_cache(maxsize=65536)
def _topics(lemma: str, pos: str) -> dict[int, float]:
    topics: dict[int, float] = defaultdict(float)
    for number, share in sense_shares(lemma, pos).items():
        topics[synset(number).topic] += share
    return dict(topics)


_PROFILE = ("frequency", "uses", "pos_share", "senses", "is_phrase", "length")


class Thesaurus(SlotScorer):
    """Proposes the `count` nearest lemmas in WordNet, and describes how a candidate relates to the target."""

    features = (
        *RELATIONS,
        *(f"{relation}_back" for relation in RELATIONS),
        *("defines", "defined_by", "same_topic", "shared_start", "in_sentence", "makes_term", "target_makes_term"),
        *_PROFILE,
        *(f"target_{name}" for name in _PROFILE),
        *(f"is_{pos.lower()}" for pos in PARTS_OF_SPEECH),
    )

    def __init__(self, checkpoints: Checkpoints | None = None, count: int = 70):
        self.count = count

    def propose(self, slots: Sequence[Slot]) -> list[list[str]]:
        return [self._nearest(slot.analysis.lemma, slot.analysis.pos)[: self.count] for slot in slots]

    @staticmethod
    @lru_cache(maxsize=1024)
    def _nearest(target: str, pos: str) -> list[str]:
        near, defining = neighbourhood(target, pos)
        closeness = defaultdict(float, {word: share * _DEFINITION_CLOSENESS for word, share in defining.items()})
        weights = np.sqrt(np.reshape(list(near.values()), (-1, len(RELATIONS)))) @ _CLOSENESS
        for number, weight in zip(near, weights.tolist(), strict=True):
            for lemma in lemmas_in(number) if weight else ():
                closeness[lemma] += weight * math.sqrt(sense_shares(lemma, pos).get(number, 0.0))
        return sorted(closeness, key=lambda lemma: -closeness[lemma] * (1 + _word_frequency(lemma)) ** 2)

    def score_slot(self, slot: Slot, options: Sequence[Candidate]) -> np.ndarray:
        target, pos = slot.analysis.lemma, slot.analysis.pos
        _, defining = neighbourhood(target, pos)
        before, after = (
            side.lower().replace(",", " ,").replace(".", " .").split() for side in (slot.left, slot.right)
        )
        nearby = {lemma for word in before[-6:] + after[:6] for lemma in lemmas_of(word, pos)}

        def makes_term(lemma: str) -> bool:
            terms = [*(f"{word} {lemma}" for word in before[-1:]), *(f"{lemma} {word}" for word in after[:1])]
            return any(has_lemma(term, other) for term in terms for other in PARTS_OF_SPEECH)

        constants = [*_profile(target, pos), *(pos == other for other in PARTS_OF_SPEECH)]
        target_makes_term, rows = makes_term(target), []
        for lemma in (option.lemma for option in options):
            defined_by = sum(share for n, share in sense_shares(lemma, pos).items() if target in synset(n).defined_by)
            rows.append(
                [
                    *np.sqrt(links(target, lemma, pos)).flat,
                    math.sqrt(defining.get(lemma, 0.0)),
                    math.sqrt(defined_by),
                    _topic_overlap(target, lemma, pos),
                    min(len(commonprefix([target, lemma])), 6),
                    lemma in nearby,
                    makes_term(lemma),
                    target_makes_term,
                    *_profile(lemma, pos),
                    *constants,
                ]
            )
        return np.array(rows)
