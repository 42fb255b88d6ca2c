"""The vetted swaps between forms. `training/keyed/` makes the file."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from ..resources import DATA, read_lines

SWAPS_FILE = DATA / "swaps.tsv.gz"
# A swap's condition: the text must be older prose, or modern, or use the new form itself.
ONLY_OLD, ONLY_MODERN, ONLY_IF_USED = "O", "N", "S"


class Swap(NamedTuple):
    """`grade` runs from 1 (often safe) to 3 (nearly always). `bias` is what the gate learned about this pair."""

    source: str
    target: str
    grade: int
    condition: str = ""
    bias: float = 0.0


def by_source(swaps: Iterable[Swap]) -> dict[str, list[Swap]]:
    grouped = defaultdict(list)
    for swap in swaps:
        grouped[swap.source].append(swap)
    return dict(grouped)


@cache
def shipped_swaps() -> dict[str, list[Swap]]:
    rows = (line.split("\t") for line in read_lines(SWAPS_FILE))
    return by_source(Swap(old, new, int(grade), condition, float(bias)) for old, new, grade, condition, bias in rows)
