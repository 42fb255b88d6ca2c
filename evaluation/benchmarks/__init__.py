"""The lexical substitution benchmarks, read from local copies into one set of columns."""

from pathlib import Path

from datasets import Dataset

from . import coinco, ls07, swords
from .item import FEATURES

__all__ = ["SPLITS", "load_benchmark"]

SPLITS = {"ls07": ("trial", "test"), "coinco": ("fit", "test"), "swords": ("dev",)}
_READERS = {"ls07": ls07.read, "coinco": coinco.read, "swords": swords.read}


def load_benchmark(name: str, split: str, data_dir: str | Path) -> Dataset:
    """Load one split, a row for each target word. `Item` describes the columns.

    `data_dir` holds the folders `ls07`, `coinco` and `swords`. A labelled target that cannot be found in its text
    raises `ValueError`, because leaving it out would change the scores.

    Example:
        row = load_benchmark("ls07", "trial", "data")[0]
        row["text"][row["start"] : row["end"]]  # "bright"
    """
    if name not in SPLITS:
        raise ValueError(f"name must be one of {list(SPLITS)}, got {name!r}")
    if split not in SPLITS[name]:
        raise ValueError(f"split must be one of {list(SPLITS[name])} for {name}, got {split!r}")
    items = _READERS[name](split, Path(data_dir))
    return Dataset.from_dict({column: [getattr(item, column) for item in items] for column in FEATURES}, FEATURES)
