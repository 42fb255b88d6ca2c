"""Let one thread at a time use the models.

Attention hooks, fast tokenizers, caches and models that load on first use are all changed by a call. Pipelines share
loaded models with each other, so there is one lock for the process and not one for each pipeline.
"""

import os
import threading
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

_lock = threading.RLock()


def _renew_lock() -> None:
    global _lock
    _lock = threading.RLock()


if hasattr(os, "register_at_fork"):  # a child would wait for ever on a lock that another thread held
    os.register_at_fork(after_in_child=_renew_lock)


def exclusive(function: Callable[P, R]) -> Callable[P, R]:
    """Not for a generator function, whose body runs after the call has returned."""

    @wraps(function)
    def locked(*args: P.args, **kwargs: P.kwargs) -> R:
        with _lock:
            return function(*args, **kwargs)

    return locked
