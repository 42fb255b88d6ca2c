"""Tell a caller how far a long step has come."""

from collections.abc import Callable, Iterable, Iterator
from operator import length_hint
from typing import TypeVar

T = TypeVar("T")

# A function is called with the step's name, the units done and their total. True shows a bar on the terminal.
Progress = bool | Callable[[str, int, int], object]


def track(items: Iterable[T], step: str, progress: Progress, total: int | None = None) -> Iterator[T]:
    """The items, each counted as done when the next is asked for."""
    total = length_hint(items) if total is None else total
    if progress is True:
        from tqdm.auto import tqdm  # slow to import, and many commands show no bar

        items = tqdm(items, step, total, leave=False)
    for done, item in enumerate(items):
        if callable(progress):
            progress(step, done, total)
        yield item
