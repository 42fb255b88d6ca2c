"""Merge the editor's vetted swaps with those in `swaps/`, and write them into the package."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from paralsw.editing.gate import promise
from paralsw.editing.marking import MARKING_SWAPS_FILE
from paralsw.editing.swaps import ONLY_MODERN, shipped_swaps

from ..editing.vetted import graded_swaps, lines_of
from ..tables import write_table

FOLDER = Path(__file__).with_name("swaps")
_BRACES = re.compile(r"\{([^{}]*)\}")
# A swap that is graded as safe only in some senses is kept if the editor's labels speak this well of it.
_LEAST_PROMISE = 0.8


def expanded(line: str) -> Iterator[str]:
    """`{a,b}` in a source stands for each of its alternatives, and `{1}` in a target for what the first matched."""
    source, _, targets = line.partition("\t")
    template = _BRACES.sub("{}", source)
    for choice in product(*(group.split(",") for group in _BRACES.findall(source))):
        yield f"{template.format(*choice)}\t{targets.format(None, *choice)}"


def main() -> None:
    swaps = {
        swap[:2]: swap
        for rivals in shipped_swaps().values()
        for swap in rivals
        if max(swap.grade, swap.workplace_grade) > 1 or promise(swap) >= _LEAST_PROMISE
    }
    mined, _ = graded_swaps(own for line in lines_of(FOLDER.glob("*.tsv")) for own in expanded(line))
    for pair, swap in mined.items():
        known = swaps.get(pair, swap._replace(grade=0, condition=swap.condition or ONLY_MODERN))
        swaps[pair] = known._replace(workplace_grade=known.workplace_grade or swap.grade)
    write_table(MARKING_SWAPS_FILE, ("\t".join(map(str, swap)) for swap in sorted(swaps.values())))


if __name__ == "__main__":
    main()
