"""The arguments and pipelines that the tables share."""

import argparse
import time
from collections.abc import Sequence
from typing import Any

import torch
from tqdm import tqdm

from paralsw.batching import batches

from ..arguments import data_arguments
from ..cache import Store
from ..running import load_pipeline

_BATCH_SIZE = 16
_WARM_UP = "The first call also reads the large tables."


def paraphrasing_arguments(description: str | None) -> argparse.ArgumentParser:
    parser = data_arguments(description, cache="paraphrasing")
    parser.add_argument("--dtype", choices=["float32", "bfloat16"], default="float32")
    return parser


def warm_pipeline(task: str, dtype: str, **options: Any) -> Any:
    pipe = load_pipeline(task, dtype=getattr(torch, dtype), **options)
    pipe(_WARM_UP)
    return pipe


def stored_results(task: str, inputs: Sequence[Any], store: Store, dtype: str) -> tuple[list[Any], float]:
    """Each input's results at the task's defaults, and the mean processor seconds that they took."""
    if missing := [item for item in inputs if store.get([task, dtype, item]) is None]:
        pipe = warm_pipeline(task, dtype)
        for batch in tqdm(list(batches(missing, _BATCH_SIZE)), task, mininterval=30):
            start = time.process_time()
            results = pipe(batch)
            seconds = (time.process_time() - start) / len(batch)
            for item, result in zip(batch, results, strict=True):
                store.put([task, dtype, item], [result, seconds])
    stored = [store.get([task, dtype, item]) for item in inputs]
    return [result for result, _ in stored], sum(seconds for _, seconds in stored) / len(stored)
