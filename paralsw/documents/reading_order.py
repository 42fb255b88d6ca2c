"""Put the lines of a page in the order in which they are read: down each column, and columns from the left."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


def reading_order(boxes: Sequence[Box]) -> list[int]:
    """The indices of the boxes. The page is cut along its gaps, again and again."""

    def columns(lines: list[int]) -> list[list[int]]:
        return _between_gaps(lines, lambda at: (boxes[at].left, boxes[at].right))

    def from_the_top(pieces: list[list[int]]) -> list[list[int]]:
        """Columns that are not side by side, such as a letter's date and its greeting, are read downwards."""
        heights = [(min(boxes[at].top for at in own), max(boxes[at].bottom for at in own)) for own in pieces]
        bands = _between_gaps(list(range(len(pieces))), heights.__getitem__)
        return [pieces[number] for band in bands for number in sorted(band)]

    def sections(lines: list[int]) -> list[list[int]]:
        """Rows that share a gutter stay together, or the lines of two columns would alternate."""
        found: list[list[int]] = []
        for section in _between_gaps(lines, lambda at: (boxes[at].top, boxes[at].bottom)):
            while found and len(columns(found[-1] + section)) > 1:
                section = found.pop() + section
            found.append(section)
        return found

    order, waiting = [], [list(range(len(boxes)))]
    while waiting:
        lines = waiting.pop()
        if len(pieces := from_the_top(columns(lines))) > 1 or len(pieces := sections(lines)) > 1:
            waiting += reversed(pieces)
        elif all(boxes[at].top <= boxes[lines[0]].bottom and boxes[lines[0]].top <= boxes[at].bottom for at in lines):
            order += sorted(lines, key=lambda at: boxes[at].left)  # pieces of one line that overlap
        else:
            order += sorted(lines, key=lambda at: boxes[at].top)
    return order


def _between_gaps(lines: list[int], extent: Callable[[int], tuple[float, float]]) -> list[list[int]]:
    groups: list[list[int]] = []
    reached = float("-inf")
    for line in sorted(lines, key=extent):
        start, end = extent(line)
        if start > reached:
            groups.append([])
        groups[-1].append(line)
        reached = max(reached, end)
    return groups
