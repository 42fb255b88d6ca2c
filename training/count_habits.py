"""Count which substitutes people gave for each lemma in the fitting split of CoInCo."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from evaluation.arguments import data_arguments
from evaluation.benchmarks import load_benchmark
from paralsw.substitution.habits import HABIT_FILES
from paralsw.text.lexicon import has_lemma

from .tables import write_table


def count_habits(items: Iterable[dict[str, Any]]) -> list[tuple[str, str, str, int]]:
    """(part of speech, target, substitute, count) rows, for substitutes that the lexicon knows."""
    counts: Counter[tuple[str, str, str]] = Counter()
    for item in items:
        for substitute, count in zip(item["gold"], item["counts"], strict=True):
            if has_lemma(substitute, item["pos"]):
                counts[item["pos"], item["lemma"].lower(), substitute] += count
    return [(*key, count) for key, count in sorted(counts.items())]


def main() -> None:
    rows = count_habits(load_benchmark("coinco", "fit", data_arguments(__doc__).parse_args().data))
    write_table(HABIT_FILES["coinco"], ("\t".join(map(str, row)) for row in rows))


if __name__ == "__main__":
    main()
