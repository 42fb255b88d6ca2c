"""Time systems in turn, each in a process of its own, so that its start-up, caches and memory are its own too."""

import multiprocessing
import os
import resource
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple

import transformers
from torch.overrides import TorchFunctionMode

# It loads and warms up its models, and returns the work to be timed on one input.
System = Callable[[], Callable[[Any], Any]]
# Indexing, copying, sorting and building tensors do not count.
_ARITHMETIC = frozenset(
    """
    linear linear_dynamic_fp16 _linear_pointwise matmul scaled_dot_product_attention embedding layer_norm gelu silu
    tanh softmax log_softmax logsumexp add add_ mul pow mean rsqrt
    """.split()
)
_work: Callable[[Any], Any]  # that of this process's system


class Run(NamedTuple):
    system: System
    inputs: Sequence[Any]  # each is a text, a dict with one, or a list of those


@dataclass
class Measurement:
    words: int = 0
    seconds: float = 0
    start_up: float = 0
    peak_gigabytes: float = 0
    output: Any = None  # for the last input
    arithmetic_seconds: float = 0  # counted on request only, since counting takes time
    cpu_seconds: float = 0


class ArithmeticMeter(TorchFunctionMode):
    """Adds up the time inside the models' arithmetic."""

    def __init__(self, clock: Callable[[], float]):
        super().__init__()
        self.clock, self.seconds = clock, 0.0

    def __torch_function__(self, func: Callable, types: Any, args: tuple = (), kwargs: dict | None = None) -> Any:
        start = self.clock()
        result = func(*args, **kwargs or {})
        self.seconds += (self.clock() - start) * (func.__name__.partition(".")[0] in _ARITHMETIC)
        return result


def measure(runs: Mapping[str, Run], metered: bool = False) -> dict[str, Measurement]:
    """The systems take one input each in turn, so that a busy spell of the machine slows them all alike."""
    found, context = {}, multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        workers = {name: stack.enter_context(ProcessPoolExecutor(1, context)) for name in runs}
        for name, run in runs.items():
            launched = time.perf_counter()
            workers[name].submit(_load, run.system).result()
            found[name] = Measurement(start_up=time.perf_counter() - launched)
        for turn in range(max(len(run.inputs) for run in runs.values())):
            for name, run in runs.items():
                for given in run.inputs[turn : turn + 1]:
                    found[name] = workers[name].submit(_time, given, found[name], metered).result()
    return found


def _load(system: System) -> None:
    global _work
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    _work = system()


def _time(given: Any, total: Measurement, metered: bool) -> Measurement:
    meter, start, cpu_start = ArithmeticMeter(time.process_time), time.perf_counter(), _cpu_time()
    with meter if metered else nullcontext():
        total.output = _work(given)
    total.seconds += time.perf_counter() - start
    total.cpu_seconds += _cpu_time() - cpu_start
    total.arithmetic_seconds += meter.seconds
    total.words += _count_words(given)
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    total.peak_gigabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e9
    return total


def _cpu_time() -> float:
    """That of this process, and of the commands that it ran."""
    return time.process_time() + os.times().children_user + os.times().children_system


def _count_words(given: Any) -> int:
    if isinstance(given, list):
        return sum(map(_count_words, given))
    return len((given if isinstance(given, str) else given["text"]).split())
