"""F@10 of the SWORDS benchmark: strict and lenient, against acceptable and conceivable substitutes."""

from collections import Counter
from functools import lru_cache
from typing import Any

import evaluate
from datasets import Features, List, Value
from lemminflect import getAllLemmas

_INPUTS = """
Args:
    predictions: for each target, its guesses, best first. Repeats of a lemma and the target's own are dropped.
    references: for each target, `gold` (judged substitutes), `counts` (TRUE votes for each), `votes` (TRUE and FALSE
        votes for each), `pos` (NOUN, VERB, ADJ or ADV) and `lemma`.
Returns:
    For each SETTING of strict_acceptable, strict_conceivable, lenient_acceptable and lenient_conceivable:
    SETTING_precision, SETTING_recall, SETTING_f: pooled over all targets, in percent.
    per_item: {SETTING: {"hits": [...], "guesses": [...], "gold": [...]}}. Over any sample of targets, precision is
        sum(hits) / sum(guesses), recall sum(hits) / sum(gold), and F 2 * sum(hits) / (sum(guesses) + sum(gold)).
"""

_K = 10
_POS = ("NOUN", "VERB", "ADJ", "ADV")
_SETTINGS = ("strict_acceptable", "strict_conceivable", "lenient_acceptable", "lenient_conceivable")


class SwordsF(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description="SWORDS F@10. Lemmas come from LemmInflect, so figures may differ a little from the authors'.",
            citation="Lee, Donahue, Jia, Iyabor and Liang (2021), Swords: A Benchmark for Lexical Substitution",
            inputs_description=_INPUTS,
            features=Features(
                predictions=List(Value("string")),
                references={
                    "gold": List(Value("string")),
                    "counts": List(Value("int32")),
                    "votes": List(Value("int32")),
                    "pos": Value("string"),
                    "lemma": Value("string"),
                },
            ),
        )

    def _compute(self, *, predictions: list[list[str]], references: list[dict[str, Any]]) -> dict[str, Any]:
        rows = [_tally(guesses, **reference) for guesses, reference in zip(predictions, references, strict=True)]
        per_item = {
            setting: {key: [row[setting][key] for row in rows] for key in ("hits", "guesses", "gold")}
            for setting in _SETTINGS
        }
        result = {}
        for setting, columns in per_item.items():
            hits, guesses, gold = map(sum, columns.values())
            result[f"{setting}_precision"] = 100 * hits / max(guesses, 1)
            result[f"{setting}_recall"] = 100 * hits / max(gold, 1)
            result[f"{setting}_f"] = 200 * hits / max(guesses + gold, 1)
        return {**result, "per_item": per_item}


def _tally(
    guesses: list[str], gold: list[str], counts: list[int], votes: list[int], pos: str, lemma: str
) -> dict[str, dict[str, int]]:
    """Count one target's hits and its shares of the two denominators, in each setting."""
    if pos not in _POS:
        raise ValueError(f"pos must be one of {list(_POS)}, got {pos!r}")
    if not len(gold) == len(counts) == len(votes):
        raise ValueError(f"gold, counts and votes must be equally long, got {len(gold)}, {len(counts)}, {len(votes)}")

    # Substitutes with one lemma pool their votes. One with only UNSURE votes is as good as unlabelled.
    target = _lemmatise(lemma, pos)
    in_favour: Counter[str] = Counter()
    cast: Counter[str] = Counter()
    for substitute, count, total in zip(gold, counts, votes, strict=True):
        if total and (word := _lemmatise(substitute, pos)) != target:
            in_favour[word] += count
            cast[word] += total
    levels = {
        "acceptable": {word for word in cast if 2 * in_favour[word] > cast[word]},
        "conceivable": {word for word in cast if 10 * in_favour[word] >= cast[word]},
    }

    ranked = [word for word in dict.fromkeys(_lemmatise(guess, pos) for guess in guesses) if word != target]
    # Lenient scoring drops unlabelled guesses before the cut, so later ones move up.
    tops = {"strict": ranked[:_K], "lenient": [word for word in ranked if word in cast][:_K]}
    return {
        f"{mode}_{level}": {"hits": len(good.intersection(top)), "guesses": len(top), "gold": min(len(good), _K)}
        for mode, top in tops.items()
        for level, good in levels.items()
    }


@lru_cache(maxsize=2**16)
def _lemmatise(word: str, pos: str) -> str:
    """Look the lemma up. A word that is a lemma itself stays, or the verb "lay" would merge with "lie"."""
    word = word.strip().lower()
    lemmas = getAllLemmas(word, pos).get(pos, ())
    return word if not lemmas or word in lemmas else lemmas[0].lower()
