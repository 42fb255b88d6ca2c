"""The graded rewordings, with what the models make of each."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import torch
from tqdm import tqdm

from evaluation.cache import Store
from evaluation.running import load_pipeline
from paralsw.search.evidence import Evidence, EvidenceReader

from ..rewordings.store import from_edits, source_at

LABELS = Path(__file__).with_name("labels.jsonl")


class Example(NamedTuple):
    """`grade` is 2 for a faithful and natural rewording, 1 for a borderline one and 0 for a wrong one."""

    source: str
    rewording: str
    grade: int
    is_request: bool
    evidence: Evidence


@cache
def _reader(dtype: str) -> EvidenceReader:
    return load_pipeline("paraphrase-search", dtype=getattr(torch, dtype)).faithfulness.read


def read_labels() -> list[dict[str, Any]]:
    return list(map(json.loads, LABELS.read_bytes().splitlines()))


def load_examples(records: Iterable[dict[str, Any]], data: Path, store: Store, dtype: str) -> Iterator[Example]:
    for record in tqdm(records, "Reading", mininterval=30):
        source = source_at(record, data)
        texts = [from_edits(source, edits) for edits in record["edits"]]
        if store.get(key := ["evidence", dtype, source, texts]) is None:
            store.put(key, _reader(dtype)(source, texts))
        for text, grade, evidence in zip(texts, record["grades"], store.get(key), strict=True):
            yield Example(source, text, grade, record["file"].startswith("intents"), Evidence(*evidence))
