"""The manual's charts."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure


@contextmanager
def chart(path: Path, x_label: str, y_label: str, panels: int = 1) -> Iterator[Any]:
    """Axes to draw on, saved to `path` afterwards."""
    figure = Figure((5 * panels, 3.6), dpi=90, layout="constrained")
    axes = figure.subplots(1, panels, sharey=True)
    yield axes
    for panel in figure.axes:
        panel.set_xlabel(x_label)
        panel.grid(alpha=0.3)
    figure.axes[0].set_ylabel(y_label)
    figure.savefig(path)
