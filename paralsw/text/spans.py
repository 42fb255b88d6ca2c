"""Lists of (start, end) spans of a text."""

from bisect import bisect_right
from collections.abc import Iterable

from .words import Span


def merged(spans: Iterable[Span]) -> list[Span]:
    """Cover the same characters with spans that are in order and do not touch."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        elif start < end:
            result.append((start, end))
    return result


def lies_in(spans: list[Span], offset: int) -> bool:
    """Tell whether `offset` is inside one of `spans`, which are in order and do not overlap."""
    nearest = bisect_right(spans, offset, key=lambda span: span[0]) - 1
    return nearest >= 0 and offset < spans[nearest][1]
