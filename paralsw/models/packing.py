"""Multiply by weights that are laid out once for the CPU, and stored in half precision.

A plain linear layer rearranges its whole matrix in every call, which for the few rows of one sentence costs as much as
the product. Sums stay in float32, and no row depends on another. roberta-base was trained in half precision, so it
loses nothing. Other weights are rounded to 11 significant bits, so frozen formats must not use this.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils.weak import WeakTensorKeyDictionary

# A smaller matrix stays in the cache, and gains nothing.
_LEAST_WEIGHTS = 2**18
_PACKED = WeakTensorKeyDictionary()


class PackedWeights(TorchFunctionMode):
    """Within the block, this thread's linear layers use packed copies of their weights, on an x86 CPU.

    The models stay as they are. A copy is made on first use, which takes a second or two for a whole model, and lives
    as long as its weights do.
    """

    def __torch_function__(self, func: Callable, types: Any, args: tuple = (), kwargs: dict | None = None) -> Any:
        if func is torch.nn.functional.linear and not kwargs and _suits(*args):
            return _linear(*args)
        return func(*args, **kwargs or {})


def _suits(rows: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> bool:
    return (
        type(weight) is torch.nn.Parameter
        and weight.numel() >= _LEAST_WEIGHTS
        and weight.is_cpu
        and rows.dtype == weight.dtype == torch.float32
        and not (torch.is_grad_enabled() or weight.is_inference())  # the one has no gradient, the other no version
        and torch.backends.quantized.engine in ("x86", "fbgemm")
    )


def _linear(rows: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    # Training changes weights in place, and merging an adapter does so without a new version.
    state = (weight.data_ptr(), weight._version, weight[0].sum().item())
    packed_state, packed = _PACKED.get(weight, (None, None))
    if packed_state != state:
        fits = max(map(abs, weight.aminmax())) <= torch.finfo(torch.float16).max
        packed = torch.ops.quantized.linear_prepack_fp16(weight, None) if fits else None
        _PACKED[weight] = state, packed
    if packed is None:
        return torch.nn.functional.linear(rows, weight, bias)
    product = torch.ops.quantized.linear_dynamic_fp16.default(rows, packed)
    return product if bias is None else product.add_(bias)
