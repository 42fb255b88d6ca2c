"""Run a float32 model in float64, without a second copy of its weights."""

from collections.abc import Callable
from typing import Any

from torch.nn import functional
from torch.overrides import TorchFunctionMode

from ...models.arithmetic import in_double


class DoublePrecision(TorchFunctionMode):
    """Widens each layer's weights as it is used. It affects the current thread only."""

    def __torch_function__(self, func: Callable, types: Any, args: tuple = (), kwargs: dict | None = None) -> Any:
        kwargs = kwargs or {}
        if func is functional.embedding:
            return func(*args, **kwargs).double()
        if func in (functional.linear, functional.layer_norm):
            return in_double(func, args, kwargs)
        return func(*args, **kwargs)
