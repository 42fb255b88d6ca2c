"""Time a system in a process of its own, so that its start-up, caches and memory are its own too."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import torch
import transformers
from torch.overrides import TorchFunctionMode

CLOCKS = {"wall": time.time, "cpu": time.process_time}
# It loads and warms up its models, and returns the work to be timed on a text.
System = Callable[[], Callable[[str], Any]]
# Indexing, copying, sorting and building tensors do not count.
_ARITHMETIC = frozenset(
    """
    linear matmul scaled_dot_product_attention embedding layer_norm gelu silu tanh softmax log_softmax logsumexp
    add mul pow mean rsqrt
    """.split()
)


@dataclass
class Measurement:
    words: int
    seconds: float
    start_up: float
    peak_gigabytes: float
    output: Any
    arithmetic_seconds: float  # this and `operations` are 0 for a baseline, which is not slowed by counting
    operations: float

    @property
    def words_per_second(self) -> float:
        return self.words / self.seconds


class ArithmeticMeter(TorchFunctionMode):
    """Adds up the time inside the models' arithmetic, and the operations of their linear layers."""

    def __init__(self, clock: Callable[[], float]):
        super().__init__()
        self.clock, self.seconds, self.operations = clock, 0.0, 0

    def __torch_function__(self, func: Callable, types: Any, args: tuple = (), kwargs: dict | None = None) -> Any:
        if func.__name__ not in _ARITHMETIC:
            return func(*args, **kwargs or {})
        start = self.clock()
        result = func(*args, **kwargs or {})
        self.seconds += self.clock() - start
        if func is torch.nn.functional.linear:
            self.operations += 2 * result.numel() * args[0].shape[-1]
        return result


def measure(system: System, text: str, clock: str, metered: bool = False) -> Measurement:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, system, text, clock, metered, time.time() if clock == "wall" else 0).result()


def _measure(system: System, text: str, clock: str, metered: bool, launched: float) -> Measurement:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    work, meter = system(), ArithmeticMeter(CLOCKS[clock])
    start = meter.clock()
    with meter if metered else nullcontext():
        output = work(text)
    seconds = meter.clock() - start
    words = len(text.split())
    return Measurement(words, seconds, start - launched, _peak_bytes() / 1e9, output, meter.seconds, meter.operations)


def _peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def multiply_rate(clock: str) -> float:
    """Operations a second in the best of several large float32 matrix products."""
    left, right, seconds = torch.randn(2048, 768), torch.randn(768, 3072), []
    product = left @ right
    for _ in range(8):
        start = CLOCKS[clock]()
        torch.mm(left, right, out=product)
        seconds.append(CLOCKS[clock]() - start)
    return 2 * left.numel() * right.shape[1] / min(seconds)
