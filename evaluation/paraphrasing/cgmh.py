"""A compact CGMH (Miao et al., 2019): a Metropolis chain that replaces, inserts and deletes words.

It samples by our objective and leaves our fixed words alone. A masked model stands in for the authors' forward and
backward language models, and the proposal is taken as symmetric.
"""

import math
import random
import re
from dataclasses import dataclass

import torch

from paralsw.models.checkpoints import Checkpoint, prediction_head
from paralsw.search.cloud import Point, Score
from paralsw.search.criteria import Weights
from paralsw.search.sentences import Sentence
from paralsw.text.surface import match_case

PROPOSALS = 4
# One changed word moves the objective by about this much, so the chain takes most such steps and few worse ones.
TEMPERATURE = 0.1


@dataclass(frozen=True)
class Word:
    space: str
    text: str
    fixed: bool = False


def _join(words: list[Word]) -> str:
    return "".join(word.space + word.text for word in words).strip()


@torch.inference_mode()
def _fillers(masked: Checkpoint, left: list[Word], right: list[Word], old: str) -> list[str]:
    codec = masked.codec
    head = codec.opening + codec.encode(_join(left))
    ids = [*head, masked.tokenizer.mask_token_id, *codec.right(" " + _join(right)), *codec.closing]
    state = masked.model.base_model(torch.tensor([ids], device=masked.model.device)).last_hidden_state[0, len(head)]
    best = prediction_head(masked)(state)[codec.word_start_ids].topk(5 * PROPOSALS).indices.cpu()
    found = dict.fromkeys(codec.word_starts[token].lower() for token in codec.word_start_ids[best].tolist())
    return [word for word in found if word != old.lower()][:PROPOSALS]


def _propose(masked: Checkpoint, words: list[Word], rng: random.Random) -> list[list[Word]]:
    free = [index for index, word in enumerate(words) if not word.fixed]
    at, action = rng.choice(free), rng.choice(["replace", "insert", "delete"])
    left, old, right = words[:at], words[at], words[at + 1 :]
    if action == "delete" and len(free) > 1:
        return [left + right]
    if action == "insert":
        return [[*left, old, Word(" ", new), *right] for new in _fillers(masked, [*left, old], right, "")]
    fillers = _fillers(masked, left, right, old.text)
    return [[*left, Word(old.space, match_case(new, old.text)), *right] for new in fillers]


def cgmh(
    sentence: Sentence, masked: Checkpoint, score: Score, weights: Weights, evaluations: int, seed: int = 0
) -> list[Point]:
    """Every candidate that the chain scored."""
    rng, state = random.Random(seed), list[Word]()
    for token in sentence.tokens:
        space = " " * sentence.text[: token.start][-1:].isspace()
        state.append(Word(space, token.text, token.fixed or not re.fullmatch(r"[^\W\d]+", token.text)))
    value = weights.score(score([_join(state)])[0])
    seen: dict[str, Point] = {}
    for _ in range(4 * evaluations if not all(word.fixed for word in state) else 0):
        if len(seen) >= evaluations:
            break
        proposals = _propose(masked, state, rng)[: evaluations - len(seen)]
        texts = [_join(proposal) for proposal in proposals]
        points = list(map(Point, texts, score(texts)))
        seen.update({point.text: point for point in points if point.text != sentence.text})
        ratios = [math.exp((weights.score(point.criteria) - value) / TEMPERATURE) for point in points]
        chosen = rng.choices(range(len(points)), ratios)[0]
        if rng.random() < ratios[chosen]:
            state, value = proposals[chosen], weights.score(points[chosen].criteria)
    return list(seen.values())
