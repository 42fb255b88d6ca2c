"""Accuracy on the test splits, with time per target and peak memory."""

import argparse
import multiprocessing
import time
from collections.abc import Iterable
from functools import partial
from typing import Any

from ..reporting import COLUMNS, gap_cell, generation_cells, p_at_1_gain, print_table
from ..running import Item, load_pipeline, peak_gigabytes, sample, substitution_arguments
from ..systems import answers_of, named, rank, request, suggest

QUICK_SYSTEMS = ("default", "fast", "paraphraser", "ConCat")
SLOW_SYSTEM = "paper"
_WARM_UP = 4


def measure_cost(name: str, items: list[Item]) -> tuple[float, float]:
    """Seconds per target and peak gigabytes, with no cache. It needs a process of its own."""
    pipe = load_pipeline(preset=named(name))
    pipe([request(item) for item in items[:_WARM_UP]])
    start = time.perf_counter()
    pipe([request(item) for item in items[_WARM_UP:]])
    seconds = (time.perf_counter() - start) / len(items[_WARM_UP:])
    return seconds, peak_gigabytes()


def report_costs(items: list[Item]) -> None:
    costs = {}
    for name in (*QUICK_SYSTEMS, SLOW_SYSTEM):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            costs[name] = pool.apply(measure_cost, [name, items])
    rows = [
        [name, f"{seconds:.2f}", f"{seconds / costs['ConCat'][0]:.1f}", f"{peak:.1f}"]
        for name, (seconds, peak) in costs.items()
    ]
    header = ["System", "Seconds per target", "Times ConCat", "Peak GB"]
    print_table(f"Cost, one target at a time over {len(items) - _WARM_UP} test items", header, rows)


def report_accuracy(benchmark: str, items: list[Item], arguments: argparse.Namespace) -> None:
    def answers(task: Any, names: Iterable[str], size: int, **options: Any) -> dict[str, list[Any]]:
        systems = {name: partial(task, named(name), cache_file=arguments.cache, **options) for name in names}
        return answers_of(systems, items[:size], arguments.jobs, benchmark) if systems and size else {}

    quick = [name for name in arguments.systems if name != SLOW_SYSTEM]
    slow = [name for name in arguments.systems if name == SLOW_SYSTEM]
    guesses = answers(suggest, quick, len(items)) | answers(suggest, slow, arguments.slow_items)
    rankings = answers(rank, [name for name in quick if name in arguments.ranked], arguments.gap_items)
    inferred = answers(suggest, ["default"] if arguments.inferred_pos else [], len(items), gold_pos=False)
    rows = []
    for name, own in (guesses | {f"{name}, inferred POS": own for name, own in inferred.items()}).items():
        scored, baseline = items[: len(own)], guesses.get(arguments.baseline, [])[: len(own)]
        gap = gap_cell(rankings[name], items[: arguments.gap_items]) if name in rankings else ""
        gain = p_at_1_gain(own, baseline, scored) if baseline and name != arguments.baseline else ""
        rows.append([name, len(own), *generation_cells(own, scored), gap, gain])
    header = ["System", "Items", *COLUMNS.values(), "GAP", f"P@1 over {arguments.baseline}"]
    print_table(f"{benchmark} test (GAP on at most the first {arguments.gap_items} items)", header, rows)


def main() -> None:
    parser = substitution_arguments(__doc__)
    parser.add_argument("--benchmarks", nargs="*", choices=["LS07", "CoInCo"], default=["LS07", "CoInCo"])
    parser.add_argument("--ls07-items", type=int, help="all of them by default")
    parser.add_argument("--coinco-items", type=int, default=2000)
    parser.add_argument("--systems", nargs="+", default=[*QUICK_SYSTEMS, SLOW_SYSTEM])
    parser.add_argument("--baseline", default="fast", help="the system that the others' P@1 is paired with")
    parser.add_argument("--ranked", nargs="*", default=["default"], help="the systems that get a GAP")
    parser.add_argument("--inferred-pos", action="store_true", help="also run default without the part of speech")
    parser.add_argument("--slow-items", type=int, default=500, help="items of each benchmark for paper")
    parser.add_argument("--gap-items", type=int, default=2000, help="items of each benchmark to rank")
    parser.add_argument("--timed-items", type=int, default=0, help="items of each benchmark to time")
    arguments = parser.parse_args()
    tests = {
        "LS07": sample("ls07", "test", arguments.data, arguments.ls07_items),
        "CoInCo": sample("coinco", "test", arguments.data, arguments.coinco_items),
    }
    for benchmark in arguments.benchmarks:
        report_accuracy(benchmark, tests[benchmark], arguments)
    if arguments.timed_items:
        size = arguments.timed_items + _WARM_UP // 2
        report_costs([item for pair in zip(*(items[:size] for items in tests.values()), strict=True) for item in pair])


if __name__ == "__main__":
    main()
