"""Let the first proposer's best words choose the target's sense, and vouch for the words that resemble them.

A lexicon knows rare synonyms but not the context; a language model knows the context but prefers common words.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForMaskedLM

from ..models.checkpoints import Checkpoints, mean_embeddings
from ..text.inflection import lemmas_of
from ..text.lexicon import sense_shares
from .habits import shipped_table
from .slots import Candidate, Slot, remembered
from .thesaurus import words_near

_PEERS = 20
_PEER_SENSES = 4
_UNSUPPORTED = 0.01  # keeps a sense that no peer speaks for in the running


def _peers(slot: Slot) -> dict[str, float]:
    """The lemmas of the best proposals, with weights that fall with their rank and sum to 1."""
    lemmas = (lemma for word in slot.peers[: 2 * _PEERS] for lemma in lemmas_of(word.lower(), slot.analysis.pos)[:1])
    best = [lemma for lemma in dict.fromkeys(lemmas) if lemma != slot.analysis.lemma][:_PEERS]
    return _normalised({lemma: 1 / (rank + 3) for rank, lemma in enumerate(best)})


def _normalised(weights: dict[Any, float]) -> dict[Any, float]:
    total = sum(weights.values())
    return {key: weight / total for key, weight in weights.items()}


def _near_senses(senses: dict[int, float], pos: str) -> dict[str, float]:
    closeness: dict[str, float] = defaultdict(float)
    for number, share in senses.items():
        for lemma, weight in words_near(number, pos).items():
            closeness[lemma] += share * weight
    return closeness


class Consensus:
    """Proposes the `count` lemmas nearest to the target's likely senses. Only the model's embeddings are used."""

    features = ("likely_sense", "usual_sense", "peer_synonym", "peer_habit", "peer_cosine", "best_peer_cosine")

    def __init__(self, checkpoints: Checkpoints, count: int = 30, **source: Any):
        self.checkpoint = checkpoints.load(AutoModelForMaskedLM, **source)
        self.count = count
        self.table = shipped_table()

    def _evidence(self, slot: Slot) -> list[dict[str, float]]:
        key = (Consensus, slot.analysis, tuple(slot.peers), id(self.table))
        return remembered([slot], key, lambda _: [self._weigh(slot)])[0]

    def _weigh(self, slot: Slot) -> list[dict[str, float]]:
        pos, peers = slot.analysis.pos, _peers(slot)
        usual = _normalised(
            {number: math.sqrt(share) for number, share in sense_shares(slot.analysis.lemma, pos).items()}
        )
        likely = {
            number: share
            * (_UNSUPPORTED + sum(w * words_near(number, pos).get(peer, 0) for peer, w in peers.items())) ** 2
            for number, share in usual.items()
        }
        synonyms: dict[str, float] = defaultdict(float)
        habits: dict[str, float] = defaultdict(float)
        for peer, weight in peers.items():
            senses = dict(list(sense_shares(peer, pos).items())[:_PEER_SENSES])
            for totals, related in (
                (synonyms, [_near_senses(senses, pos)]),
                (habits, self.table.both_ways(pos, peer)),
            ):
                for lemma, share in (entry for shares in related for entry in shares.items() if entry[0] != peer):
                    totals[lemma] += weight * share
        return [_near_senses(_normalised(likely), pos), _near_senses(usual, pos), synonyms, habits]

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

    def score(self, slots: Sequence[Slot], candidates: Sequence[Sequence[Candidate]]) -> list[np.ndarray]:
        scores = []
        for slot, options in zip(slots, candidates, strict=True):
            lemmas, evidence = [option.lemma for option in options], self._evidence(slot)
            shares = np.sqrt([[source.get(lemma, 0.0) for source in evidence] for lemma in lemmas])
            scores.append(np.column_stack([shares, self._peer_cosines(_peers(slot), lemmas)]))
        return scores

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
