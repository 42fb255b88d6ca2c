"""Multiply by a float32 model's large matrices in the way that suits an x86 CPU, without changing the model.

A plain linear layer rearranges its whole matrix in every call, which for the few rows of one sentence costs as much as
the product. So the modes that may round keep a packed copy, which is made on first use and lives as long as its
weights do. Frozen formats must not run under those. Every mode affects the current thread only, and sums in float32.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch.nn.functional import linear, scaled_dot_product_attention
from torch.overrides import TorchFunctionMode
from torch.utils.weak import WeakTensorKeyDictionary

# A smaller matrix stays in the cache, and gains nothing.
_LEAST_WEIGHTS = 2**18
_CPU = torch.device("cpu")


def exact_arithmetic(device: torch.device) -> AbstractContextManager:
    """The quickest mode that rounds nothing. torch's usual library leaves AVX-512 unused on AMD's processors."""
    cpu = _x86_features(device)
    return OneDnn() if cpu.get("avx512_f") and "AMD" in cpu["cpu_name"] else nullcontext()


def rounded_arithmetic(device: torch.device) -> AbstractContextManager:
    """The quickest mode that moves a probability by about 0.001."""
    if has_bfloat16(device):
        return Bfloat16()
    return half_weights(device)


def half_weights(device: torch.device = _CPU) -> AbstractContextManager:
    """The quickest mode that rounds only weights, so that a threshold is seldom crossed."""
    return HalfWeights() if _x86_features(device).get("avx2") else nullcontext()


def has_bfloat16(device: torch.device) -> bool:
    # oneDNN can be told to do without instructions that the processor has.
    return bool(_x86_features(device).get("avx512_bf16")) and torch.ops.mkldnn._is_mkldnn_bf16_supported()


def _x86_features(device: torch.device) -> dict[str, Any]:
    usable = device.type == "cpu" and torch.backends.quantized.engine == "x86" and torch.backends.mkldnn.is_available()
    return dict(torch.cpu.get_capabilities()) if usable else {}


class OneDnn(TorchFunctionMode):
    """Linear layers run in oneDNN, as they are."""

    def __torch_function__(self, func: Callable, types: Any, args: tuple = (), kwargs: dict | None = None) -> Any:
        if func is linear and not kwargs and _suits(*args):
            rows, *layer = args
            return self.multiply(rows.reshape(-1, rows.shape[-1]), *layer).view(*rows.shape[:-1], -1)
        return func(*args, **kwargs or {})

    def multiply(self, rows: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
        return _one_dnn(rows, weight, bias)


class _Packing(OneDnn):
    copies: WeakTensorKeyDictionary

    def pack(self, weight: torch.Tensor) -> Any:
        raise NotImplementedError

    def packed(self, weight: torch.Tensor) -> Any:
        # Training changes weights in place, and merging an adapter does so without a new version.
        state = (weight.data_ptr(), weight._version, weight[0].sum().item())
        if (known := self.copies.get(weight)) is None or known[0] != state:
            known = self.copies[weight] = state, self.pack(weight)
        return known[1]


class HalfWeights(_Packing):
    """Weights are rounded to float16. roberta-base was trained in that, so it loses nothing."""

    copies = WeakTensorKeyDictionary()

    def pack(self, weight: torch.Tensor) -> Any:
        fits = max(map(abs, weight.aminmax())) <= torch.finfo(torch.float16).max
        return torch.ops.quantized.linear_prepack_fp16(weight, None) if fits else None

    def multiply(self, rows: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
        if (packed := self.packed(weight)) is None:
            return linear(rows, weight, bias)
        product = torch.ops.quantized.linear_dynamic_fp16.default(rows, packed)
        return product if bias is None else product.add_(bias)


class Bfloat16(_Packing):
    """Weights, inputs and products are rounded to bfloat16. All else stays in float32 or better.

    Rounding would blow up the last-bit differences that a row's batch mates cause, so those are kept from arising.
    """

    copies = WeakTensorKeyDictionary()

    def __torch_function__(self, func: Callable, types: Any, args: tuple = (), kwargs: dict | None = None) -> Any:
        if func is scaled_dot_product_attention:  # padding changes the order of its sums
            return in_double(func, args, kwargs or {}).to(args[0].dtype)
        return super().__torch_function__(func, types, args, kwargs)

    def pack(self, weight: torch.Tensor) -> Any:
        return torch.ops.mkldnn._reorder_linear_weight(weight.bfloat16())

    def multiply(self, rows: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
        several = rows.repeat(2, 1) if len(rows) == 1 else rows  # a lone row would be summed in another order
        product = _one_dnn(several.bfloat16(), self.packed(weight))[: len(rows)].float()
        return product if bias is None else product.add_(bias)


def in_double(func: Callable, args: tuple, kwargs: dict[str, Any]) -> torch.Tensor:
    """Call `func` with its floating-point tensors widened to float64."""

    def widen(value: Any) -> Any:
        return value.double() if isinstance(value, torch.Tensor) and value.is_floating_point() else value

    return func(*map(widen, args), **{name: widen(value) for name, value in kwargs.items()})


def _suits(rows: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> bool:
    return (
        type(weight) is torch.nn.Parameter
        and weight.numel() >= _LEAST_WEIGHTS
        and rows.numel() > 0
        and weight.is_cpu
        and rows.dtype == weight.dtype == torch.float32
        and not torch.is_autocast_enabled("cpu")
        and (bias is None or bias.is_contiguous())
        and not (torch.is_grad_enabled() or weight.is_inference())  # the one has no gradient, the other no version
    )


def _one_dnn(rows: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    # torch.compile calls this operator too. No public one takes a packed matrix, or float32 in a plain tensor.
    return torch.ops.mkldnn._linear_pointwise.default(rows, weight, bias, "none", [], "")
