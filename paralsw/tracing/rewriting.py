"""Write a reworded sentence with as few edits as it takes, so that its line breaks and formatting stay."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from ..text.edits import Edit
from ..text.words import Span

_CHUNK = re.compile(r"\S+")
_LINE_END = re.compile(r"[\r\n]")


def rewriting_edits(text: str, start: int, end: int, new: str) -> list[Edit]:
    """Edits that put `new` in place of `text[start:end]`. Each lies within a line, and has words on both sides."""
    spans, words = [chunk.span() for chunk in _CHUNK.finditer(text, start, end)], new.split()
    old = [text[slice(*span)] for span in spans]
    edits = []
    for (first, new_first), (stop, new_stop) in pairwise(_line_starts(text, spans, words)):
        for low, high, wording in _differences(old[first:stop], words[new_first:new_stop]):
            start, end = spans[first + low][0], spans[first + high - 1][1]
            edits.append(Edit(start=start, end=end, old=text[start:end], new=wording))
    return edits


def _line_starts(text: str, spans: Sequence[Span], words: Sequence[str]) -> list[tuple[int, int]]:
    """The old and the new word at which each line starts, and then the numbers of both. No line is left empty."""
    breaks = [at for at in range(1, len(spans)) if _LINE_END.search(text, spans[at - 1][1], spans[at][0])]
    blocks = SequenceMatcher(None, [text[slice(*span)] for span in spans], words, autojunk=False).get_opcodes()
    matching = [min(low + at - first, high) for _, first, stop, low, high in blocks for at in range(first, stop)]
    starts, breaks = [(0, 0)], breaks[: len(words) - 1]
    for done, at in enumerate(breaks):
        starts.append((at, min(max(matching[at], starts[-1][1] + 1), len(words) - len(breaks) + done)))
    return [*starts, (len(spans), len(words))]


def _differences(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """(first, stop, wording) for each run of old words that changes. An added or dropped word takes a neighbour."""
    blocks: list[list[int]] = []
    for kind, first, stop, low, high in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "equal":
            continue
        if kind != "replace":
            first, stop, low, high = (first - 1, stop, low - 1, high) if first else (first, stop + 1, low, high + 1)
        if blocks and first < blocks[-1][1]:
            blocks[-1][1::2] = stop, high
        else:
            blocks.append([first, stop, low, high])
    return ((first, stop, " ".join(new[low:high])) for first, stop, low, high in blocks)
