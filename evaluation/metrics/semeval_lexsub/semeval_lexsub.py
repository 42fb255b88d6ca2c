"""The measures of SemEval-2007 task 10 (best, oot and their mode forms), and precision at 1.

The oddities of the task's scorer are kept on purpose, so that figures compare with published ones.
"""

import re
from typing import Any

import evaluate
from datasets import Features, List, Value

_INPUTS = """
Args:
    predictions: for each item, its guesses, best first. An empty list means the item was not attempted.
        As in the task's scorer, a repeated guess earns its credit again, so pass each guess once.
    references: for each item, `gold` (answers, as published) and `counts` (annotators for each).
    best_guesses: how many guesses best reads (default 1; None for all). oot reads the first ten.
Returns:
    best_precision, best_mode_precision, oot_precision, oot_mode_precision: means over attempted items, in percent.
    best_recall, best_mode_recall, oot_recall, oot_mode_recall: means over all items that count, in percent.
    p_at_1: the percentage of all items whose first guess is a gold answer, letter for letter.
    items, attempted, mode_items, mode_attempted: the denominators of recall and precision.
    per_item: a list for each of best, best_mode, oot, oot_mode and p_at_1, in percent, with None where an item
        does not count and 0 where it was not attempted. Their means are the recalls and p_at_1.
"""

_MEASURES = ("best", "best_mode", "oot", "oot_mode")
# What the scorer can read of an answer: "x" is too short for it, and "1.5 kilos" becomes "5 kilos".
_READABLE = re.compile(r"\w[\w'\s-]+$", re.ASCII)


class SemevalLexsub(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description="best, oot and their mode forms as the SemEval-2007 task 10 scorer computes them, and P@1.",
            citation="McCarthy and Navigli (2007), SemEval-2007 Task 10: English Lexical Substitution Task",
            inputs_description=_INPUTS,
            features=Features(
                predictions=List(Value("string")),
                references={"gold": List(Value("string")), "counts": List(Value("int32"))},
            ),
        )

    def _compute(
        self, *, predictions: list[list[str]], references: list[dict[str, Any]], best_guesses: int | None = 1
    ) -> dict[str, Any]:
        if best_guesses is not None and best_guesses < 1:
            raise ValueError(f"best_guesses must be at least 1, or None for all, got {best_guesses}")
        rows = [
            _score(guesses, list(zip(reference["gold"], reference["counts"], strict=True)), best_guesses)
            for guesses, reference in zip(predictions, references, strict=True)
        ]

        result: dict[str, Any] = {}
        for measure in _MEASURES:
            counted = [row[measure] for row in rows if measure in row]
            tried = sum(bool(guesses) for guesses, row in zip(predictions, rows, strict=True) if measure in row)
            prefix = "mode_" if measure.endswith("_mode") else ""
            result[f"{prefix}items"] = len(counted)
            result[f"{prefix}attempted"] = tried
            result[f"{measure}_precision"] = sum(counted) / max(tried, 1)
            result[f"{measure}_recall"] = sum(counted) / max(len(counted), 1)
        result["p_at_1"] = sum(row["p_at_1"] for row in rows) / max(len(rows), 1)
        result["per_item"] = {measure: [row.get(measure) for row in rows] for measure in (*_MEASURES, "p_at_1")}
        return result


def _score(guesses: list[str], gold: list[tuple[str, int]], best_guesses: int | None) -> dict[str, float]:
    """Score one item in percent, leaving out the measures for which it does not count."""
    gold = [(answer, count) for answer, count in gold if count]
    scores = {"p_at_1": 100.0 * any(answer.strip() in guesses[:1] for answer, _ in gold if answer != "pn")}

    # "pn" marks a proper name, but the scorer drops any answer with those letters, "sharpness" too.
    gold = [(answer, count) for answer, count in gold if "pn" not in answer]
    if sum(count for _, count in gold) < 2:
        return scores

    answers = [(match[0].replace("'", "", 1), count) for answer, count in gold if (match := _READABLE.search(answer))]
    credit = _credit(dict(answers))
    guesses = [_normalise(guess) for guess in guesses]
    best, oot = guesses[:best_guesses], guesses[:10]
    scores["best"] = sum(credit.get(guess, 0.0) for guess in best) / max(len(best), 1)
    scores["oot"] = sum((credit.get(guess, 0.0) for guess in oot), 0.0)

    top = max((count for _, count in answers), default=0)
    modes = [answer for answer, count in answers if count == top]
    if len(modes) == 1:
        # The mode gets no spaced form, so a hyphenated mode can never be matched.
        scores["best_mode"] = 100.0 * (modes[0] in best[:1])
        scores["oot_mode"] = 100.0 * (modes[0] in oot)
    return scores


def _credit(counts: dict[str, int]) -> dict[str, float]:
    """Give each answer its percentage of the annotators' responses."""
    total = sum(counts.values())
    shares = {answer: 100 * count / total for answer, count in counts.items()}
    # Where both spellings are gold, the scorer's choice depends on Perl's hash order. Here the spaced one wins.
    return {answer.replace("-", " "): share for answer, share in shares.items()} | shares


def _normalise(guess: str) -> str:
    return re.sub(r"^non[\s-]", "non", guess).replace("-", " ").replace("'", "", 1)
