"""A sentence's rewordings as an SVG plot whose points can be clicked."""

import math
from collections.abc import Mapping, Sequence

from markupsafe import Markup

from .markup import join, tag

Place = tuple[float, float]  # distance and similarity

# As wide as a phone, so that neither points nor labels shrink there.
_WIDTH, _HEIGHT = 340, 300
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 330, 8, 258
_SOURCE = (0.0, 1.0)
_RADIUS = 13
_PADDING = 0.08
_MOST_TICKS = 6
_STEPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)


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


def plot(choices: Mapping[str, Place], others: Sequence[Place], chosen: str) -> Markup:
    """`choices` are numbered in their order. One that would cover a better one is moved aside, on a line."""
    distances, similarities = zip(_SOURCE, *choices.values(), *others, strict=True)
    x, y = _Axis(distances, _LEFT, _RIGHT), _Axis(similarities, _BOTTOM, _TOP)
    dots = [tag("circle", class_="candidate", cx=x(across), cy=y(up), r=2) for across, up in others]
    source = tag("circle", r=4) + tag("text", "your sentence", x=8)
    dots.append(tag("g", source, class_="source", transform=f"translate({x(_SOURCE[0])} {y(_SOURCE[1])})"))
    taken: list[Place] = []
    points = []
    for number, (text, (across, up)) in enumerate(choices.items(), 1):
        taken.append(at := _free_place((x(across), y(up)), taken))
        dots.append(tag("path", class_="leader", d=f"M{x(across)} {y(up)}L{at[0]} {at[1]}"))
        shapes = tag("title", text) + tag("circle", r=_RADIUS) + tag("text", str(number))
        control = {"role": "button", "tabindex": -1, "data_action": "paraphrase.pick", "data_value": text}
        state = {"aria_pressed": str(text == chosen).lower(), "data_current": text == chosen}
        points.append(tag("g", shapes, transform=f"translate({at[0]} {at[1]})", **control, **state))
    frame = {"viewBox": f"0 0 {_WIDTH} {_HEIGHT}", "role": "group", "aria_label": "The rewordings, plotted"}
    return tag("svg", _axes(x, y), *dots, *points, class_="plot roving", **frame)


def _free_place(wanted: Place, taken: Sequence[Place]) -> Place:
    grid = [(x, y) for x in range(_LEFT + _RADIUS, _RIGHT, 6) for y in range(_TOP + _RADIUS, _BOTTOM, 6)]
    nearest = sorted([wanted, *grid], key=lambda place: math.dist(place, wanted))
    return next(place for place in nearest if all(math.dist(place, other) >= 2 * _RADIUS for other in taken))


def _axes(x: _Axis, y: _Axis) -> Markup:
    lines = [f"M{x(tick)} {_TOP}V{_BOTTOM}" for tick in x.ticks] + [f"M{_LEFT} {y(tick)}H{_RIGHT}" for tick in y.ticks]
    labels = [
        tag("text", "More of it changed →", x=(_LEFT + _RIGHT) / 2, y=_HEIGHT - 10),
        tag("text", "Closer in meaning →", transform=f"translate(8 {(_TOP + _BOTTOM) / 2}) rotate(-90)"),
        *(tag("text", f"{100 * tick:g}%", x=x(tick), y=_BOTTOM + 12) for tick in x.ticks),
        *(tag("text", f"{tick:g}", x=_LEFT - 17, y=y(tick)) for tick in y.ticks),
    ]
    return tag("g", tag("path", d="".join(lines)), join(labels), class_="axes")
