"""Fit a ranker's networks."""

from collections.abc import Sequence
from itertools import compress

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from paralsw.substitution.rankers import FittedRanker

from .ranker_examples import Example

_TARGETS_PER_STEP = 32
_LEARNING_RATE, _WEIGHT_DECAY = 4e-3, 2.0
_SHARPNESS = 1.5  # an answer's weight is its count to this power
_POINTWISE_WEIGHT = 0.2
_MEMBERS_WITHOUT_HABITS = 4
_RIDGE = 50.0


def fit_ranker(examples: Sequence[Example], epochs: int = 6) -> FittedRanker:
    """A listwise loss orders each target's candidates; a pointwise one makes scores comparable between targets."""
    torch.manual_seed(0)
    examples = [example for example in examples if example.lemmas]
    rows = [torch.tensor(example.values, dtype=torch.float32) for example in examples]
    counts = [torch.tensor(example.counts, dtype=torch.float32) for example in examples]
    ranker = FittedRanker(examples[0].features)
    ranker.mean.copy_(torch.cat(rows).mean(0))
    ranker.scale.copy_(torch.cat(rows).std(0).clamp(min=0.05))
    # Habits ignore the context. Members that lean on them do well on usual senses and badly on the others.
    ranker.visible[:_MEMBERS_WITHOUT_HABITS, 0, ["habit" in feature for feature in ranker.features]] = 0
    for weight in ranker.weights:
        torch.nn.init.normal_(weight, std=0.7 * weight.shape[1] ** -0.5)
    steps = -(-len(examples) // _TARGETS_PER_STEP)
    optimiser = torch.optim.AdamW(ranker.parameters(), weight_decay=_WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _LEARNING_RATE, total_steps=epochs * steps, pct_start=0.1
    )
    for _ in range(epochs):
        for batch in torch.randperm(len(examples)).split(_TARGETS_PER_STEP):
            loss = _loss(ranker, [rows[index] for index in batch], [counts[index] for index in batch])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    return ranker.eval()


@torch.no_grad()
def fit_estimate(ranker: FittedRanker, examples: Sequence[Example], costly: Sequence[str]) -> FittedRanker:
    """`ranker` without the features of the `costly` parts. It needs no labels.

    A ridge regression predicts those features from the others, and is folded into the networks' first layer.
    """
    rows = [torch.tensor(one.values[:, list(map(one.features.index, ranker.features))]) for one in examples]
    values = ranker.standardised(torch.cat(rows)).double()
    known = torch.tensor([feature.partition(".")[0] not in costly for feature in ranker.features])
    centre = values.mean(0)
    given = (values - centre)[:, known]
    slopes = torch.linalg.solve(given.T @ given + _RIDGE * torch.eye(given.shape[1]), given.T @ values[:, ~known])
    intercepts = centre[~known] - centre[known] @ slopes
    first, state = ranker.weights[0] * ranker.visible.mT, ranker.state_dict()
    estimate = FittedRanker(list(compress(ranker.features, known)), len(first), first.shape[2])
    folded = {
        "weights.0": first[:, known] + slopes.float() @ first[:, ~known],
        "biases.0": state["biases.0"] + intercepts.float()[None] @ first[:, ~known],
    }
    estimate.load_state_dict(
        {**state, **folded, "mean": ranker.mean[known], "scale": ranker.scale[known], "visible": estimate.visible}
    )
    return estimate.eval()


def _loss(ranker: FittedRanker, rows: list[torch.Tensor], counts: list[torch.Tensor]) -> torch.Tensor:
    scores = ranker(torch.cat(rows))
    given = (torch.cat(counts) > 0).float().expand_as(scores)
    pointwise = binary_cross_entropy_with_logits(scores, given, reduction="sum") / given.sum().clamp(min=1)
    lists = scores.split([len(row) for row in rows], dim=1)
    listwise = [
        -(own.log_softmax(1) * count**_SHARPNESS).sum(1).mean() / (count**_SHARPNESS).sum().clamp(min=1)
        for own, count in zip(lists, counts, strict=True)
    ]
    return torch.stack(listwise).mean() + _POINTWISE_WEIGHT * pointwise
