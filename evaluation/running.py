"""Build pipelines for a run, and spread its items over processes."""

import argparse
import json
import multiprocessing
import os
import random
import resource
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import torch
import transformers
from tqdm import tqdm

import paralsw  # noqa: F401
from paralsw.defaults import PARAPHRASER
from paralsw.models.loading import LazyCheckpoint

from .arguments import data_arguments
from .benchmarks import load_benchmark
from .cache import Store, cache_parts

# Worker processes inherit the precision through the environment.
_DTYPE_VARIABLE = "PARALSW_EVALUATION_DTYPE"

Item = dict[str, Any]
T = TypeVar("T")
U = TypeVar("U")

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def _use_dtype(name: str) -> str:
    os.environ[_DTYPE_VARIABLE] = name
    return name


def substitution_arguments(description: str | None) -> argparse.ArgumentParser:
    parser = data_arguments(description, cache="features")
    parser.add_argument("--jobs", type=int, default=2, help="processes, with one thread each")
    parser.add_argument(
        "--dtype", type=_use_dtype, choices=["float32", "bfloat16", "float16"], help="of the substitution models"
    )
    return parser


def sample(name: str, split: str, data: Path, size: int | None = None) -> list[Item]:
    """The first `size` items of a seeded shuffle, so that a smaller sample lies inside a larger one."""
    items = load_benchmark(name, split, data).to_list()
    random.Random(0).shuffle(items)
    return [{**item, "benchmark": name} for item in items[:size]]


def load_pipeline(task: str = "lexical-substitution", **options: Any) -> Any:
    return transformers.pipeline(task, **{"model": PARAPHRASER[0], **options})


def cached_pipeline(
    cache_file: Path, task: str = "lexical-substitution", paraphraser: str | None = None, **options: Any
) -> Any:
    """A pipeline behind the cache. All of a process's pipelines share their models."""
    return _cached_pipeline(cache_file, task, paraphraser, json.dumps(options))


@cache
def _cached_pipeline(cache_file: Path, task: str, paraphraser: str | None, options: str) -> Any:
    pipe = load_pipeline(task, model=_paraphraser(paraphraser), **json.loads(options))
    cache_parts(pipe, Store(cache_file))
    return pipe


@cache
def _paraphraser(name: str | None) -> LazyCheckpoint:
    dtype = getattr(torch, os.environ.get(_DTYPE_VARIABLE, "float32"))
    return LazyCheckpoint.from_pretrained(name or PARAPHRASER[0], dtype=dtype)


def peak_gigabytes() -> float:
    """The most memory that this process has held."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def parallel_map(function: Callable[[T], U], items: Sequence[T], jobs: int, label: str) -> Iterator[U]:
    """Small matrices keep one core busy better than two, so each process gets one thread."""
    if jobs == 1:
        yield from tqdm(map(function, items), label, len(items), mininterval=10)
        return
    with multiprocessing.get_context("spawn").Pool(jobs, torch.set_num_threads, [1]) as pool:
        yield from tqdm(pool.imap(function, items, chunksize=2), label, len(items), mininterval=10)
        pool.close()
        pool.join()
