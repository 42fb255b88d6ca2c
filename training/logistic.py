"""Logistic regression on named features, for the gate and for the check of faithfulness."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np
from scipy.special import expit, logit
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from paralsw.editing.features import Features
from paralsw.editing.gate import probability

from .tables import write_table

FOLDS = 5
_PRIOR_VARIANCE = 0.5
_LEAST_WEIGHT = 0.02

Weights = dict[str, float]


def fit(rows: Sequence[Features], fine: np.ndarray) -> Weights:
    """A borderline example counts as half a good one and half a wrong one."""
    vectoriser = DictVectorizer()
    values = vectoriser.fit_transform([*rows, *rows])
    model = LogisticRegression(C=_PRIOR_VARIANCE, fit_intercept=False, max_iter=2000)
    model.fit(values, np.repeat([1, 0], len(rows)), sample_weight=np.concatenate([fine, 1 - fine]))
    return dict(zip(vectoriser.feature_names_, model.coef_[0], strict=True))


def fit_calibrated(
    rows: Sequence[Features], fine: np.ndarray, passes: np.ndarray, folds: np.ndarray
) -> tuple[Weights, np.ndarray]:
    """The weights, and for each example a probability from weights that never saw its fold.

    Both are calibrated to `passes`, the chance of passing a blind reading, which is kinder than the labels are.
    """
    logits = np.zeros(len(rows))
    for fold in range(FOLDS):
        weights = fit(list(compress(rows, folds != fold)), fine[folds != fold])
        logits[folds == fold] = logit([probability(row, weights) for row in compress(rows, folds == fold)])
    line = fit([{"slope": own, "shift": 1} for own in logits], passes)
    weights = {name: line["slope"] * weight for name, weight in fit(rows, fine).items()}
    weights["intercept"] += line["shift"]
    return weights, expit(line["slope"] * logits + line["shift"])


def write_weights(path: Path, columns: Sequence[Weights]) -> None:
    names = sorted({name for weights in columns for name in weights if abs(weights[name]) >= _LEAST_WEIGHT})
    write_table(path, ("\t".join([name, *(f"{weights.get(name, 0):.3f}" for weights in columns)]) for name in names))
