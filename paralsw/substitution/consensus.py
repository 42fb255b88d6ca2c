"""Propose and score the words that resemble a slot's peers, which are the first proposer's best words.

A lexicon knows rare synonyms but not the context; a language model knows the context but prefers common words.
So the model's words choose the target's sense, and the lexicon supplies the words of that sense.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForMaskedLM

from ..models.checkpoints import Checkpoints, mean_embeddings
from ..text.inflection import lemmas_of
from ..text.lexicon import normalised, sense_shares
from .habits import load_habit_table
from .shares import mixture, root_shares
from .slots import Candidate, Slot, SlotScorer, cached_in_slots
from .thesaurus import words_near

_PEER_SENSES = 4
_UNSUPPORTED = 0.01  # keeps a sense that no peer speaks for in the running


def _peers(slot: Slot, count: int) -> dict[str, float]:
    """The lemmas of the best proposals, with weights that fall with their rank and sum to 1."""
    lemmas = (lemma for word in slot.peers[: 2 * count] for lemma in lemmas_of(word.lower(), slot.analysis.pos)[:1])
    best = [lemma for lemma in dict.fromkeys(lemmas) if lemma != slot.analysis.lemma][:count]
    return normalised({lemma: 1 / (rank + 3) for rank, lemma in enumerate(best)})


def _near_senses(senses: dict[int, float], pos: str) -> dict[str, float]:
    return mixture((share, words_near(number, pos)) for number, share in senses.items())


def _without(word: str, shares: dict[str, float]) -> dict[str, float]:
    return {other: share for other, share in shares.items() if other != word}


@lru_cache(maxsize=4096)
def _near_peer(peer: str, pos: str) -> dict[str, float]:
    return _without(peer, _near_senses(dict(islice(sense_shares(peer, pos).items(), _PEER_SENSES)), pos))


class Consensus(SlotScorer):
    """Proposes the `count` lemmas nearest to the target's likely senses, as its best `peers` show them.

    Only the model's embeddings are used.
    """

    features = ("likely_sense", "usual_sense", "peer_synonym", "peer_habit", "peer_cosine", "best_peer_cosine")

    def __init__(self, checkpoints: Checkpoints, count: int = 30, peers: int = 20, **source: Any):
        self.checkpoint = checkpoints.load(AutoModelForMaskedLM, **source)
        self.count, self.peers = count, peers
        self.table = load_habit_table()

    def _evidence(self, slot: Slot) -> list[dict[str, float]]:
        key = (Consensus, slot.analysis, tuple(slot.peers), self.peers, id(self.table))
        return cached_in_slots([slot], key, lambda _: [self._weigh(slot)])[0]

    def _weigh(self, slot: Slot) -> list[dict[str, float]]:
        pos, peers = slot.analysis.pos, _peers(slot, self.peers)
        usual = normalised(
            {number: math.sqrt(share) for number, share in sense_shares(slot.analysis.lemma, pos).items()}
        )
        likely = {
            number: share
            * (_UNSUPPORTED + sum(w * words_near(number, pos).get(peer, 0) for peer, w in peers.items())) ** 2
            for number, share in usual.items()
        }
        synonyms = mixture((w, _near_peer(peer, pos)) for peer, w in peers.items())
        habits = mixture(
            (w, _without(peer, shares)) for peer, w in peers.items() for shares in self.table.both_ways(pos, peer)
        )
        return [_near_senses(normalised(likely), pos), _near_senses(usual, pos), synonyms, habits]

    def propose(self, slots: Sequence[Slot]) -> list[list[str]]:
        proposals = []
        for slot in slots:
            likely, _, synonyms, habits = self._evidence(slot)
            support = {
                lemma: (0.02 + likely.get(lemma, 0)) * (0.01 + synonyms.get(lemma, 0) + habits.get(lemma, 0))
                for lemma in (*likely, *habits)
            }
            proposals.append(sorted(support, key=lambda lemma: (-support[lemma], lemma))[: self.count])
        return proposals

    def score_slot(self, slot: Slot, options: Sequence[Candidate]) -> np.ndarray:
        lemmas, peers = [option.lemma for option in options], _peers(slot, self.peers)
        return np.column_stack([root_shares(self._evidence(slot), lemmas), self._peer_cosines(peers, lemmas)])

    def _peer_cosines(self, peers: dict[str, float], lemmas: list[str]) -> np.ndarray:
        if not peers:
            return np.zeros((len(lemmas), 2))
        vectors = torch.nn.functional.normalize(mean_embeddings(self.checkpoint, [*peers, *lemmas]), dim=1)
        cosines = (vectors[len(peers) :] @ vectors[: len(peers)].T).numpy()
        others = np.array([[lemma != peer for peer in peers] for lemma in lemmas])
        weights = others * np.array(list(peers.values()))
        return np.column_stack(
            [(cosines * weights).sum(1) / weights.sum(1).clip(1e-6), (cosines * others)[:, :5].max(1)]
        )
