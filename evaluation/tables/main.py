"""Accuracy on the test splits, with time per target and peak memory."""

import argparse
import multiprocessing
import resource
import sys
import time
from functools import partial
from pathlib import Path

from ..reporting import COLUMNS, gap_cell, generation_cells, p_at_1_gain, print_table
from ..running import SUBSAMPLE, Item, common_arguments, load_pipeline, parallel_map, sample
from ..systems import named, rank, request, suggest

QUICK_SYSTEMS = ("default", "fast", "ConCat")
SLOW_SYSTEM = "paper"
_WARM_UP = 4


def run(numbered: tuple[int, Item], gap_items: int, slow_items: int, cache_file: Path) -> dict[str, list[str]]:
    """Everything for one item, so that the systems share its model passes."""
    number, item = numbered
    answers = {}
    for name in (*QUICK_SYSTEMS, *([SLOW_SYSTEM] if number < slow_items else [])):
        answers[name] = list(suggest(named(name), item, cache_file))
        if number < gap_items:
            answers[f"{name} ranking"] = rank(named(name), item, cache_file)
    for name in QUICK_SYSTEMS[:2]:
        answers[f"{name}, inferred POS"] = list(suggest(named(name), item, cache_file, gold_pos=False))
    return answers


def measure_cost(name: str, items: list[Item]) -> tuple[float, float]:
    """Seconds per target and peak gigabytes, with no cache. It needs a process of its own."""
    pipe = load_pipeline(preset=named(name))
    pipe([request(item) for item in items[:_WARM_UP]])
    start = time.perf_counter()
    pipe([request(item) for item in items[_WARM_UP:]])
    seconds = (time.perf_counter() - start) / len(items[_WARM_UP:])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return seconds, peak / 1e9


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
    gap_items = max(arguments.gap_items, arguments.subsample)
    work = partial(run, gap_items=gap_items, slow_items=arguments.subsample, cache_file=arguments.cache)
    answers = list(parallel_map(work, list(enumerate(items)), arguments.jobs, benchmark))

    def row(name: str, size: int) -> list[object]:
        guesses, baseline = ([answer[key] for answer in answers[:size]] for key in (name, "ConCat"))
        ranked = [answer[key] for answer in answers[:size] if (key := f"{name} ranking") in answer]
        gap = gap_cell(ranked, items[: len(ranked)]) if ranked else ""
        gain = p_at_1_gain(guesses, baseline, items[:size]) if name != "ConCat" else ""
        return [name, len(guesses), *generation_cells(guesses, items[:size]), gap, gain]

    rows = [row(name, len(items)) for name in (*QUICK_SYSTEMS, "default, inferred POS", "fast, inferred POS")]
    rows += [row(name, arguments.subsample) for name in (*QUICK_SYSTEMS, SLOW_SYSTEM) if arguments.subsample]
    header = ["System", "Items", *COLUMNS.values(), "GAP", "P@1 over ConCat"]
    print_table(f"{benchmark} test (GAP on at most the first {gap_items} items)", header, rows)


def main() -> None:
    parser = common_arguments(__doc__)
    parser.add_argument("--benchmarks", nargs="*", choices=["LS07", "CoInCo"], default=["LS07", "CoInCo"])
    parser.add_argument("--coinco-items", type=int, default=2000)
    parser.add_argument("--subsample", type=int, default=SUBSAMPLE, help="items of each benchmark for the slow rows")
    parser.add_argument("--gap-items", type=int, default=200, help="items of each benchmark to rank")
    parser.add_argument("--timed-items", type=int, default=20, help="items of each benchmark to time")
    arguments = parser.parse_args()
    tests = {
        "LS07": sample("ls07", "test", arguments.data),
        "CoInCo": sample("coinco", "test", arguments.data, arguments.coinco_items),
    }
    for benchmark in arguments.benchmarks:
        report_accuracy(benchmark, tests[benchmark], arguments)
    if arguments.timed_items:
        size = arguments.timed_items + _WARM_UP // 2
        report_costs([item for pair in zip(*(items[:size] for items in tests.values()), strict=True) for item in pair])


if __name__ == "__main__":
    main()
