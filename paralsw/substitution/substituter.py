"""Find and rank substitutes: proposers offer words, scorers give them features, and stages of rankers sort them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch

from ..text.surface import article_edit
from ..text.tagging import analyse
from ..text.windows import context_window, shared_window
from .candidates import given_candidate, usable_candidates
from .rankers import Ranker
from .slots import Candidate, Slot

Ranking = list[tuple[Candidate, float]]
# The one feature that no part provides: 1 where the candidate needs the other of a/an.
ARTICLE_CHANGES = "slot.article_changes"


@dataclass(frozen=True)
class Target:
    """The span of a text to be replaced, with the caller's part of speech and candidates if there are any."""

    text: str
    start: int
    end: int
    pos: str | None = None
    candidates: tuple[str, ...] | None = None


@dataclass
class Stage:
    """Rank the candidates, and pass on the best `keep` and the next best `keep_phrases` phrases.

    A proposal is dropped if any feature in `floors` is below its value there, whatever the ranker thinks of it.

    With a `margin`, the ranker is an estimate of the last stage's. Only the candidates whose scores lie within the
    margin of the best go on, and only if there are several. The others keep their estimates.
    """

    ranker: Ranker
    keep: int | None = None
    keep_phrases: int = 0
    floors: Mapping[str, float] = field(default_factory=dict)
    margin: float | None = None


@dataclass
class Pool:
    """A slot's candidates and what is known about them so far."""

    slot: Slot
    # The slot after the other of a/an, where an article precedes it: "a" would rule out "enormous".
    other_article: Slot | None
    proposed: bool  # else the candidates are the caller's
    candidates: list[Candidate] = field(default_factory=list)
    features: dict[str, np.ndarray] = field(default_factory=dict)
    settled: Ranking = field(default_factory=list)  # former candidates, with their last scores

    def variants(self) -> list[Slot]:
        return [self.slot, self.other_article] if self.other_article else [self.slot]

    def fill(self, candidates: list[Candidate]) -> None:
        left, word = self.slot.left + " ", self.slot.word
        changes = [bool(self.other_article and article_edit(left, len(left), word, one.form)) for one in candidates]
        self.candidates, self.features = candidates, {ARTICLE_CHANGES: np.array(changes, dtype=float)}

    def keep(self, rows: np.ndarray) -> None:
        self.candidates = [self.candidates[row] for row in rows.tolist()]
        self.features = {name: column[rows] for name, column in self.features.items()}

    def settle(self, scores: np.ndarray, first: int = 0) -> None:
        """Give the candidates from `first` on these scores for good."""
        self.settled += zip(self.candidates[first:], scores[first:].tolist(), strict=True)
        self.keep(np.arange(first))

    def matrix(self, names: Sequence[str]) -> np.ndarray:
        return np.array([self.features[name] for name in names]).T


@dataclass
class Shortcut:
    """A quicker substituter. Its answer stands if the best score is high enough, and far enough above the next."""

    substituter: "Substituter"
    least_score: float
    least_lead: float

    def answers(self, targets: Sequence[Target]) -> dict[Target, Ranking]:
        """The answers that stand. It is not asked about phrases, which it reads poorly, or a caller's candidates."""
        asked = [one for one in targets if one.candidates is None and len(one.text[one.start : one.end].split()) == 1]
        return {one: own for one, own in zip(asked, self.substituter(asked), strict=True) if self._is_sure(own)}

    def _is_sure(self, ranking: Ranking) -> bool:
        return len(ranking) > 1 and ranking[0][1] >= max(self.least_score, ranking[1][1] + self.least_lead)


class Substituter:
    """Call it with targets to get a ranking of substitutes for each.

    `parts` are proposers and scorers by name. A scorer runs in the first stage that needs its features. With
    `shared_windows`, the words of a sentence get one window, which a model then has to read only once.
    `targets_at_once` is how many targets of a text the parts do well to get in one call.
    """

    def __init__(
        self,
        parts: Mapping[str, Any],
        proposers: Sequence[str],
        stages: Sequence[Stage],
        context_words: int,
        shared_windows: bool = False,
        targets_at_once: int = 1,
        shortcut: Shortcut | None = None,
    ):
        self.parts = dict(parts)
        self.proposers = list(proposers)
        self.stages = list(stages)
        self.context_words = context_words
        self.window = shared_window if shared_windows else context_window
        self.targets_at_once = targets_at_once
        self.shortcut = shortcut

    @torch.inference_mode()
    def __call__(self, targets: Sequence[Target]) -> list[Ranking]:
        """Each target's candidates with their scores, best first. A caller's own candidates are all kept."""
        answers = self.shortcut.answers(targets) if self.shortcut else {}
        if left := [target for target in targets if target not in answers]:
            answers.update(zip(left, self._rank(left), strict=True))
        return [answers[target] for target in targets]

    def _rank(self, targets: Sequence[Target]) -> list[Ranking]:
        pools = self.collect_candidates(targets)
        proposed = [pool for pool in pools if pool.proposed]
        for stage in self.stages[:-1]:
            for pool, scores in zip(proposed, self.apply_stage(proposed, stage), strict=True):
                if stage.margin is not None and pool.candidates:
                    rivals = int((scores >= scores[0] - stage.margin).sum())
                    pool.settle(scores, rivals if rivals > 1 else 0)
        for pool, scores in zip(pools, self.apply_stage(pools, self.stages[-1]), strict=True):
            pool.settle(scores)
        return [sorted(pool.settled, key=lambda entry: -entry[1]) for pool in pools]

    def collect_candidates(self, targets: Sequence[Target]) -> list[Pool]:
        """A pool for each target, with its candidates but no features yet."""
        pools = [self._empty_pool(target) for target in targets]
        open_slots = [slot for pool in pools if pool.proposed for slot in pool.variants()]
        # The first proposer's words settle what the tagger may get wrong: the part of speech and the tense.
        proposals = self._propose(self.proposers[0], open_slots + [pool.slot for pool in pools if not pool.proposed])
        for pool, target in zip(pools, targets, strict=True):
            peers = proposals[id(pool.slot)]
            analysis = analyse(pool.slot.left, pool.slot.word, pool.slot.right, target.pos, peers)
            for slot in pool.variants():
                slot.analysis, slot.peers = analysis, peers
        rounds = [proposals, *(self._propose(name, open_slots) for name in self.proposers[1:])]
        for pool, target in zip(pools, targets, strict=True):
            if target.candidates is None:
                words = (word for offered in rounds for slot in pool.variants() for word in offered[id(slot)])
                pool.fill(usable_candidates(pool.slot, words))
            else:
                pool.fill([given_candidate(pool.slot, word) for word in target.candidates])
        return pools

    def _propose(self, name: str, slots: Sequence[Slot]) -> dict[int, list[str]]:
        return dict(zip(map(id, slots), self.parts[name].propose(slots), strict=True))

    def _empty_pool(self, target: Target) -> Pool:
        left, right = self.window(target.text, target.start, target.end, self.context_words)
        word = " ".join(target.text[target.start : target.end].split())
        if word.isupper() and len(word) > 1:  # models know few words in capitals
            word = word.lower() if left else word.capitalize()
            left, right = (side.lower() if side.isupper() else side for side in (left, right))
        slot = Slot(left, word, right, analyse(left, word, right, target.pos))
        edits = (article_edit(left + " ", len(left) + 1, word, probe) for probe in ("a", "b"))
        edit = next(filter(None, edits), None)
        if edit is None:
            return Pool(slot, None, target.candidates is None)
        other_left = left[: edit["start"]] + edit["new"] + left[edit["end"] :]
        return Pool(slot, Slot(other_left, word, right, slot.analysis, written_left=left), target.candidates is None)

    def apply_stage(self, pools: Sequence[Pool], stage: Stage) -> list[np.ndarray]:
        """Sort and cut each pool by the stage's ranker, and return the scores that are left."""
        self.compute_features(pools, [*stage.ranker.features, *stage.floors])
        kept = []
        for pool in pools:
            if pool.proposed and pool.candidates and stage.floors:
                pool.keep(np.flatnonzero((pool.matrix(list(stage.floors)) >= list(stage.floors.values())).all(1)))
            scores = stage.ranker.rank(pool.matrix(stage.ranker.features)) if pool.candidates else np.empty(0)
            order = _survivors(pool, np.argsort(-scores, kind="stable"), stage)
            pool.keep(order)
            kept.append(scores[order])
        return kept

    def compute_features(self, pools: Sequence[Pool], features: Sequence[str]) -> None:
        """Run the scorers behind whichever of `features` the pools lack."""
        for feature in features:
            name = feature.partition(".")[0]
            lacking = [pool for pool in pools if pool.candidates and feature not in pool.features]
            if lacking:
                self._run_scorer(name, lacking)

    def _run_scorer(self, name: str, pools: Sequence[Pool]) -> None:
        scorer, jobs = self.parts[name], []
        for pool in pools:
            for changes, slot in enumerate(pool.variants()):
                rows = np.flatnonzero(pool.features[ARTICLE_CHANGES] == changes)
                if len(rows):
                    jobs.append((pool, slot, rows))
            pool.features.update({f"{name}.{feature}": np.zeros(len(pool.candidates)) for feature in scorer.features})
        scores = scorer.score([job[1] for job in jobs], [[pool.candidates[i] for i in rows] for pool, _, rows in jobs])
        for (pool, _, rows), values in zip(jobs, scores, strict=True):
            for feature, column in zip(scorer.features, values.T, strict=True):
                pool.features[f"{name}.{feature}"][rows] = column


def _survivors(pool: Pool, order: np.ndarray, stage: Stage) -> np.ndarray:
    best = order[: stage.keep].tolist()
    phrases = [row for row in order[len(best) :] if " " in pool.candidates[row].form]
    return np.array(best + phrases[: stage.keep_phrases], dtype=int)
