"""F@10 and calibration on SWORDS dev. What is fitted on it, the calibration and the threshold, is cross-validated."""

from functools import partial

import numpy as np

from ..calibration import fit_calibration, labelled_scores, probability
from ..reporting import per_item, print_table, resamples, with_interval
from ..running import Item, sample, substitution_arguments
from ..systems import answers_of, named, suggest

FOLDS = 5
SETTINGS = ("strict_acceptable", "strict_conceivable", "lenient_acceptable", "lenient_conceivable")
_BINS = (0, 0.2, 0.35, 0.5, 0.65, 1)
Scores = dict[str, float]


def f_counts(suggestions: list[Scores], items: list[Item], threshold: float) -> dict[str, np.ndarray]:
    """For each setting, F's numerator and denominator, shape (2, items)."""
    values = per_item(
        "swords_f", [[w for w, score in own.items() if score >= threshold] for own in suggestions], items
    )
    return {
        setting: np.array([np.multiply(counts["hits"], 200), np.add(counts["guesses"], counts["gold"])])
        for setting, counts in values.items()
    }


def f_cell(counts: np.ndarray) -> str:
    return with_interval(np.divide(*counts.sum(1)), np.divide(*counts[:, resamples(counts.shape[1])].sum(2)))


def f_rows(name: str, suggestions: list[Scores], items: list[Item], folds: np.ndarray) -> list[list[str]]:
    # The shipped calibration only names the thresholds: it keeps the order of all scores.
    by_threshold = [f_counts(suggestions, items, threshold) for threshold in np.arange(0, 0.7, 0.025)]
    cells = []
    for setting in SETTINGS:
        counts = np.stack([own[setting] for own in by_threshold])
        held_out = np.zeros_like(counts[0])
        for fold in range(FOLDS):
            best = np.divide(*counts[..., folds != fold].sum(2).T).argmax()
            held_out[:, folds == fold] = counts[best][:, folds == fold]
        cells.append(f_cell(held_out))
    plain = [f_cell(by_threshold[0][setting]) for setting in SETTINGS]
    return [[f"{name}, top ten", *plain], [f"{name}, threshold chosen on the other folds", *cells]]


def calibration_row(name: str, suggestions: list[Scores], items: list[Item], folds: np.ndarray) -> list[str]:
    owners, scores, accepted, votes = labelled_scores(suggestions, items)
    logits, predicted = np.log(scores / (1 - scores)), np.zeros(len(scores))
    for fold in range(FOLDS):
        out = folds[owners] == fold
        predicted[out] = probability(logits[out], fit_calibration(logits[~out], accepted[~out], votes[~out]))
    cells, error = [], 0.0
    for low, high in zip(_BINS, _BINS[1:], strict=False):
        inside = (low <= predicted) & (predicted < high)
        if not inside.any():
            cells.append("none")
            continue
        said, seen = np.average(predicted[inside], weights=votes[inside]), accepted[inside].sum() / votes[inside].sum()
        error += abs(said - seen) * votes[inside].sum() / votes.sum()
        cells.append(f"{said:.2f} / {seen:.2f} ({inside.sum()})")
    return [name, *cells, f"{error:.3f}", f"{len(scores) / sum(map(len, suggestions)):.0%}"]


def main() -> None:
    arguments = substitution_arguments(__doc__).parse_args()
    items = sample("swords", "dev", arguments.data)
    folds = np.arange(len(items)) % FOLDS
    f_table, calibration_table = [], []
    for name in ("default", "fast"):
        system = partial(suggest, named(name), cache_file=arguments.cache)
        suggestions = answers_of({name: system}, items, arguments.jobs, name)[name]
        f_table += f_rows(name, suggestions, items, folds)
        calibration_table.append(calibration_row(name, suggestions, items, folds))
    print_table(
        f"SWORDS dev F@10, {len(items)} targets", ["System", *(s.replace("_", " ") for s in SETTINGS)], f_table
    )
    header = [
        "System",
        *(f"{low} to {high}" for low, high in zip(_BINS, _BINS[1:], strict=False)),
        "Error",
        "Labelled",
    ]
    print_table("Held-out score / share of readers who accepted (substitutes)", header, calibration_table)


if __name__ == "__main__":
    main()
