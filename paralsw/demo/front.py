"""A sentence's candidates as an SVG plot whose points can be clicked."""

import math
from collections.abc import Sequence
from html import escape

from ..search.cloud import Point

_WIDTH, _HEIGHT = 560, 400
_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 540, 20, 350
_PADDING = 0.06
_MOST_TICKS = 8
_STEPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)


class _Axis:
    def __init__(self, values: Sequence[float], start: float, end: float):
        margin = _PADDING * ((max(values) - min(values)) or 0.1)
        self.low, self.high, self.start, self.end = min(values) - margin, max(values) + margin, start, end

    def __call__(self, value: float) -> float:
        return round(self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start), 1)

    @property
    def ticks(self) -> list[float]:
        step = next(step for step in _STEPS if self.high - self.low <= _MOST_TICKS * step)
        return [n * step for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]


def plot(source: Point, cloud: Sequence[Point], choices: Sequence[Point], numbered: int, chosen: int) -> str:
    """`choices` can be picked by their index. The first `numbered` show their rank, and the others are hollow."""
    x = _Axis([point.criteria.distance for point in (source, *cloud)], _LEFT, _RIGHT)
    y = _Axis([point.criteria.similarity for point in (source, *cloud)], _BOTTOM, _TOP)

    def dot(point: Point, kind: str, label: str = "", attributes: str = "") -> str:
        place = f"translate({x(point.criteria.distance)} {y(point.criteria.similarity)})"
        shapes = f"<title>{escape(point.text)}</title><circle/><text>{label}</text>"
        return f'<g class="{kind}" transform="{place}" {attributes}>{shapes}</g>'

    dots = [*(dot(point, "candidate") for point in cloud), dot(source, "source", "your sentence")]
    for number, point in reversed(list(enumerate(choices))):  # the best lies on top
        kind, label = ("ranked", str(number + 1)) if number < numbered else ("front", "")
        dots.append(dot(point, f"{kind} chosen" if number == chosen else kind, label, f'data-pick="{number}"'))
    frame = f'class="plot" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="The candidates and their front"'
    return f"<svg {frame}>{_axes(x, y)}{''.join(dots)}</svg>"


def _axes(x: _Axis, y: _Axis) -> str:
    parts = [
        f'<text x="{(_LEFT + _RIGHT) / 2}" y="{_HEIGHT - 10}">More different (share of characters changed) →</text>',
        f'<text transform="translate(12 {(_TOP + _BOTTOM) / 2}) rotate(-90)">Closer in meaning (BERTScore) →</text>',
    ]
    for tick in x.ticks:
        parts.append(f'<path d="M{x(tick)} {_TOP}V{_BOTTOM}"/><text x="{x(tick)}" y="{_BOTTOM + 14}">{tick:g}</text>')
    for tick in y.ticks:
        parts.append(f'<path d="M{_LEFT} {y(tick)}H{_RIGHT}"/><text x="{_LEFT - 18}" y="{y(tick)}">{tick:g}</text>')
    return f'<g class="axes">{"".join(parts)}</g>'
