"""Fit the marking gate on `labels.tsv`, write its weights into the package, and report cross-validated scores."""

import zlib

import numpy as np
from sklearn.metrics import roc_auc_score

from evaluation.arguments import data_arguments
from evaluation.blind_reading import read_verdicts
from evaluation.cache import CachedReader, Store
from evaluation.reporting import print_table
from paralsw.editing import STRENGTHS
from paralsw.editing.gate import Gate
from paralsw.editing.marking import MARKING_GATE_FILE, reading_features, screen_features

from ..logistic import FOLDS, fit_calibrated, write_weights
from .examples import LABELS_FILE, labelled

BLIND_FILE = LABELS_FILE.with_name("blind.tsv")
# The second stage has three weights, so the masked model reads only this many of the more hopeful changes.
_READ, _LEAST_SCREEN = 2500, 0.7


def main() -> None:
    arguments = data_arguments(__doc__, cache="gate").parse_args()
    names, questions, grades = zip(*labelled(arguments.data), strict=True)
    blind, fine = read_verdicts(BLIND_FILE), np.array(grades) / 2
    verdicts = np.array([min(blind.get(name, [np.nan])) for name in names])
    passes = np.array([np.nanmean(verdicts[fine == grade / 2]) for grade in range(3)])[list(grades)]
    folds = np.array([zlib.crc32(name[0].encode()) % FOLDS for name in names])
    screen, screens = fit_calibrated(list(map(screen_features, questions)), fine, passes, folds)
    own = np.flatnonzero(screens >= _LEAST_SCREEN)[:_READ]
    readings = np.array(Gate(CachedReader(Store(arguments.cache), progress=True))([questions[at] for at in own]))
    own, readings = own[readings > 0], readings[readings > 0]
    rows = [reading_features(questions[at], screens[at], reading) for at, reading in zip(own, readings, strict=True)]
    read, scores = fit_calibrated(rows, fine[own], passes[own], folds[own])
    write_weights(MARKING_GATE_FILE, [screen, read])
    table = [
        [name, f"{roc_auc_score(fine[own] == 1, values):.3f}"]
        + [f"{(values >= t).mean():.0%} / {passes[own][values >= t].mean():.1%}" for t in STRENGTHS.values()]
        for name, values in {"screen": screens[own], "read": scores}.items()
    ]
    title = f"{len(own):,} screened changes of {len(names):,}: let through / expected to pass a blind reading"
    print_table(title, ["Evidence", "AUC", *STRENGTHS], table)


if __name__ == "__main__":
    main()
