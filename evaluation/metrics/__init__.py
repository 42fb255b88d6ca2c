"""Lexical substitution metrics as `evaluate` modules.

`evaluate` copies a module to its cache and imports it from there, so the modules share no code.
"""

from pathlib import Path

import evaluate

__all__ = ["METRICS", "load_metric"]

METRICS = ("gap", "semeval_lexsub", "swords_f")


def load_metric(name: str) -> evaluate.EvaluationModule:
    """Load one of `METRICS`, offline and from any working directory.

    A reference must have exactly the keys in the metric's `features["references"]`.

    Example:
        references = [{"gold": ["icy", "cool"], "counts": [3, 1]}]
        load_metric("gap").compute(predictions=[["icy", "cool"]], references=references)["gap"]  # 100.0
    """
    if name not in METRICS:
        raise ValueError(f"name must be one of {list(METRICS)}, got {name!r}")
    # In memory, parallel runs do not compete for one cache file.
    return evaluate.load(str(Path(__file__).parent / name), keep_in_memory=True)
