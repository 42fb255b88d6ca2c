"""Run a float32 model in float64, without a second copy of its weights."""

from collections.abc import Callable
from typing import Any

import torch
from torch.nn import functional
from torch.overrides import TorchFunctionMode


class DoublePrecision(TorchFunctionMode):
    """Widens each layer's weights as it is used. It affects the current thread only."""

    def __torch_function__(self, func: Callable, types: Any, args: tuple = (), kwargs: dict | None = None) -> Any:
        kwargs = kwargs or {}
        if func is functional.embedding:
            return func(*args, **kwargs).double()
        if func in (functional.linear, functional.layer_norm):
            return func(*map(_widen, args), **{name: _widen(value) for name, value in kwargs.items()})
        return func(*args, **kwargs)


def _widen(value: Any) -> Any:
    return value.double() if isinstance(value, torch.Tensor) else value
