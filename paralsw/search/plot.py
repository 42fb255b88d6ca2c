"""Draw each sentence's cloud of candidates and its front, as in the paper's Figure 1."""

import io
import textwrap
import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from ..extras import require
from .criteria import Weights, read_weights

if TYPE_CHECKING:
    from .exploration import Exploration
    from .searcher import SentenceSearch

FORMATS = ("png", "svg", "pdf")
MOST_SENTENCES = 8
_LABELS = ("BERTScore", "Levenshtein distance", "Log-perplexity")
_PANELS = ((1, 0), (2, 0), (1, 2))


def check_plotting(file_format: str) -> None:
    if file_format not in FORMATS:
        raise ValueError(f"A plot's name must end in {', '.join('.' + name for name in FORMATS)}.")
    require("matplotlib", "plot")


def draw(exploration: "Exploration", file_format: str = "png") -> bytes:
    """The bytes of an image with one row for each of the first sentences."""
    check_plotting(file_format)
    from matplotlib.figure import Figure

    searches = exploration.sentences[:MOST_SENTENCES]
    figure = Figure(figsize=(12, 3.8 * max(1, len(searches))), layout="constrained")
    if not searches:
        figure.suptitle("No rule applies to this text.")
    for search, row in zip(searches, figure.subfigures(max(1, len(searches)), squeeze=False).flat, strict=False):
        title = "".join(filter(str.isprintable, textwrap.shorten(search.source.text, 140)))
        row.suptitle(title, parse_math=False, usetex=False)
        panels = row.subplots(1, len(_PANELS))
        for axes, (x, y) in zip(panels, _PANELS, strict=True):
            _draw_panel(axes, search, x, y, read_weights(exploration.options.weights))
        panels[0].legend()
    image = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(image, format=file_format)
    return image.getvalue()


def _draw_panel(axes: Any, search: "SentenceSearch", x: int, y: int, weights: Weights) -> None:
    groups = [(search.cloud, "Candidates", "tab:blue", "."), (search.front, "Pareto front", "tab:orange", "o")]
    for points, label, color, marker in [*groups, ([search.source], "Source", "black", "*")]:
        values = np.array([point.criteria for point in points]).reshape(-1, len(search.source.criteria))
        axes.scatter(values[:, x], values[:, y], color=color, marker=marker, label=label)
    # Lines of equal score, with the other criteria held at the source's values.
    grid = [np.full((30, 30), value) for value in search.source.criteria]
    grid[x], grid[y] = np.meshgrid(*(np.linspace(low, high, 30) for low, high in (axes.get_xlim(), axes.get_ylim())))
    if np.ptp(scores := weights.score(grid)):
        axes.contour(grid[x], grid[y], scores, colors="gray", linestyles="dashed", linewidths=0.6)
    axes.set(xlabel=_LABELS[x], ylabel=_LABELS[y])
