"""The vetted swaps between wordings. `training/editing/` makes the file."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..resources import DATA, read_lines
from ..text.edits import shared_ends

SWAPS_FILE = DATA / "swaps.tsv.gz"
# A swap's condition: the text must be older prose, or modern, or use the new form itself.
ONLY_OLD, ONLY_MODERN, ONLY_IF_USED = "O", "N", "S"


class Swap(NamedTuple):
    """One wording for another, in lower case, graded once for prose in general and once for workplace prose.

    A grade runs from 1 (often safe) to 3 (nearly always). It is 0 where the swap was not listed.
    """

    source: str
    target: str
    grade: int = 0
    condition: str = ""
    workplace_grade: int = 0

    @property
    def difference(self) -> tuple[str, str]:
        """The words that go and those that come, without any that both wordings begin or end with."""
        old, new = self.source.split(), self.target.split()
        head, tail = shared_ends(old, new)
        return " ".join(old[head : len(old) - tail]), " ".join(new[head : len(new) - tail])


def by_source(swaps: Iterable[Swap]) -> dict[str, list[Swap]]:
    grouped = defaultdict(list)
    for swap in swaps:
        grouped[swap.source].append(swap)
    return dict(grouped)


def read_swaps(path: Path) -> dict[str, list[Swap]]:
    rows = (line.split("\t") for line in read_lines(path))
    return by_source(Swap(old, new, int(grade), when, int(workplace)) for old, new, grade, when, workplace in rows)


@cache
def shipped_swaps() -> dict[str, list[Swap]]:
    return read_swaps(SWAPS_FILE)
