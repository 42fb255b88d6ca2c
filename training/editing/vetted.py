"""Merge the graded swaps in `swaps/`, and write them and the set phrases into the package."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from paralsw.editing.changes import SET_PHRASES_FILE
from paralsw.editing.swaps import ONLY_IF_USED, SWAPS_FILE, Swap
from paralsw.text.inflection import frequency
from paralsw.text.words import plain_words

from ..tables import write_table

FOLDER = Path(__file__).with_name("swaps")
_SPELLINGS = [
    ("our", "or"),
    ("ise", "ize"),
    ("isi", "izi"),
    ("isa", "iza"),
    ("yse", "yze"),
    ("tre", "ter"),
    ("lled", "led"),
]


def _has_other_spelling(word: str) -> bool:
    variants = (re.sub(rf"(?<=...){old}", new, word) for pair in _SPELLINGS for old, new in (pair, pair[::-1]))
    return any(variant != word and frequency(variant) > max(2, frequency(word) - 1.3) for variant in variants)


def _swap(source: str, entry: str) -> Swap:
    written, grade, *condition = entry.strip().split(":")
    target = plain_words(written)
    if any(map(_has_other_spelling, set(target) - set(source.split()))):
        condition = [ONLY_IF_USED]
    return Swap(source, " ".join(target), int(grade), "".join(condition))


def _touches_article(swap: Swap) -> bool:
    """Only the edit's own rule may change a/an."""
    old, new = swap.source.split(), swap.target.split()
    return "a" in new[1:] if old[0] == new[0] == "a" else "a" in new


def graded_swaps(lines: Iterable[str]) -> tuple[dict[tuple[str, str], Swap], set[str]]:
    """The swaps, with the most cautious grade and condition that any line gives them; and the set phrases."""
    entries: dict[str, list[Swap]] = defaultdict(list)
    for line in lines:
        if line and not line.startswith("#"):
            written, _, targets = line.partition("\t")
            source = " ".join(plain_words(written))
            entries[source] += [_swap(source, entry) for entry in targets.split(",") if entry.strip() != "-"]
    merged: dict[tuple[str, str], Swap] = {}
    for swap in (swap for swaps in entries.values() for swap in swaps if swap.source != swap.target):
        other = merged.get(swap[:2], swap)
        merged[swap[:2]] = Swap(*swap[:2], min(swap.grade, other.grade), max(swap.condition, other.condition))
    fixed = {source for source, swaps in entries.items() if " " in source and not swaps}
    return {pair: swap for pair, swap in merged.items() if not _touches_article(swap)}, fixed


def lines_of(paths: Iterable[Path]) -> list[str]:
    return [line for path in sorted(paths) for line in path.read_text(encoding="utf-8").splitlines()]


def main() -> None:
    swaps, phrases = graded_swaps(lines_of(FOLDER.glob("general/*.tsv")))
    phrases |= {form for pair in swaps for form in pair if " " in form}
    workplace, fixed = graded_swaps(lines_of([FOLDER / "workplace.tsv"]))
    for pair, swap in workplace.items():
        swaps[pair] = swaps.get(pair, swap._replace(grade=0))._replace(workplace_grade=swap.grade)
    write_table(SWAPS_FILE, ("\t".join(map(str, swap)) for swap in sorted(swaps.values())))
    write_table(SET_PHRASES_FILE, sorted(phrases | fixed))


if __name__ == "__main__":
    main()
