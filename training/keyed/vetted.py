"""Read the vetted swaps in `swaps/`, and give each form its group and side."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from wordfreq import word_frequency

from paralsw.editing.swaps import ONLY_IF_USED, Swap
from paralsw.text.inflection import frequency
from paralsw.watermark.keyed.sites import normalise
from paralsw.watermark.keyed.table import Form, Table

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
_USABLE_BY_GRADE = {1: 0.15, 2: 0.45, 3: 0.85}


def _has_other_spelling(word: str) -> bool:
    variants = (re.sub(rf"(?<=...){old}", new, word) for pair in _SPELLINGS for old, new in (pair, pair[::-1]))
    return any(variant != word and frequency(variant) > max(2, frequency(word) - 1.3) for variant in variants)


def _read(path: Path) -> dict[str, list[Swap]]:
    entries: dict[str, list[Swap]] = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            source, _, targets = line.partition("\t")
            source = " ".join(map(normalise, source.split()))
            entries[source] += [_swap(source, entry) for entry in targets.split(",") if entry.strip() != "-"]
    return entries


def _swap(source: str, entry: str) -> Swap:
    target, grade, *condition = entry.strip().split(":")
    if any(map(_has_other_spelling, set(target.split()) - set(source.split()))):
        condition = [ONLY_IF_USED]
    return Swap(source, " ".join(map(normalise, target.split())), int(grade), "".join(condition))


def _touches_article(swap: Swap) -> bool:
    """Only the edit's own rule may change a/an."""
    old, new = swap.source.split(), swap.target.split()
    return "a" in new[1:] if old[0] == new[0] == "a" else "a" in new


@cache
def vetted() -> tuple[list[Swap], set[str]]:
    """The swaps, with the most cautious grade and condition that any file gives them; and the fixed expressions."""
    entries: dict[str, list[Swap]] = defaultdict(list)
    for path in sorted(FOLDER.glob("*.tsv")):
        for source, swaps in _read(path).items():
            entries[source] += swaps
    merged: dict[tuple[str, str], Swap] = {}
    for swap in (swap for swaps in entries.values() for swap in swaps if swap.source != swap.target):
        other = merged.get(swap[:2], swap)
        merged[swap[:2]] = Swap(*swap[:2], min(swap.grade, other.grade), max(swap.condition, other.condition))
    fixed = {source for source, swaps in entries.items() if " " in source and not swaps}
    return sorted(swap for swap in merged.values() if not _touches_article(swap)), fixed


def expected_use(swap: Swap) -> float:
    """A guess at how often the swap can be made, before any model has been asked."""
    rarity = 0.03 ** swap.source.count(" ")  # wordfreq overrates phrases
    return word_frequency(swap.source, "en") * rarity * _USABLE_BY_GRADE[swap.grade] ** 2


def assign_sides(worth: dict[Swap, float]) -> dict[str, tuple[str, int]]:
    """Each form's group and side. The worthiest swaps join forms first, so those left within a side matter least."""
    members: dict[str, dict[str, int]] = {}
    for swap in sorted(worth, key=lambda swap: (-worth[swap], swap)):
        one, other = (members.setdefault(form, {form: 0}) for form in (swap.source, swap.target))
        if one is not other:
            flip = one[swap.source] == other[swap.target]
            for form, side in other.items():
                one[form], members[form] = side ^ flip, one
    return {form: (min(group), group[form]) for form, group in members.items()}


def draft_table() -> Table:
    """Every vetted form as a site, for gathering examples."""
    swaps, fixed = vetted()
    sides = assign_sides({swap: expected_use(swap) for swap in swaps})
    forms = [Form(text, text, 0, (0, 0)) for text in fixed]
    return Table([*forms, *(Form(text, *sides[text], (1, 1)) for text in sides)])
