"""Sentence pairs from MSRP, PAWS, QQP, MSCOCO and Opusparcus."""

import json
import random
from pathlib import Path
from typing import NamedTuple

from ..benchmarks.files import read_bytes

# For each set: the file to report on, the file to tune on, and where they are published.
FILES = {
    "MSRP": ("msrp/test.tsv.gz", "msrp/train.tsv.gz", "the Microsoft Research Paraphrase Corpus"),
    "PAWS": ("paws_wiki/test.tsv.gz", "paws_wiki/dev.tsv.gz", "PAWS-Wiki, Labeled (Final)"),
    "QQP": ("qqp/pairs.tsv.gz", "qqp/pairs.tsv.gz", "Quora Question Pairs"),
    "MSCOCO": ("mscoco/captions.jsonl.gz", "mscoco/captions.jsonl.gz", "the COCO 2017 validation captions"),
    "Opusparcus": ("opusparcus/en-test.txt", "opusparcus/en-dev.txt", "Opusparcus, urn.fi/urn:nbn:fi:lb-2018021221"),
}
# Opusparcus's annotators scored from 1 to 4, where 3 is "mostly good".
_LEAST_OPUSPARCUS_SCORE = 3.0


class Example(NamedTuple):
    source: str
    references: list[str]
    is_paraphrase: bool


def read_examples(name: str, path: Path) -> list[Example]:
    data = read_bytes(path, f"it is made from {FILES[name][2]}; docs/results-paraphrasing.md gives its form.")
    lines = [line.decode("utf-8-sig") for line in data.splitlines() if line.strip()]
    if name == "MSCOCO":
        return [Example(first, others[:4], True) for first, *others in (json.loads(x)["captions"] for x in lines)]
    rows = [line.split("\t") for line in lines]
    try:
        if name == "Opusparcus":
            return [Example(one, [other], float(score) >= _LEAST_OPUSPARCUS_SCORE) for _, one, other, score in rows]
        return [Example(one, [other], int(label) == 1) for one, other, label in rows[1:]]
    except ValueError as error:
        raise ValueError(f"{path} does not have the columns of {name}: {error}") from None


def shuffled(name: str, data: Path, tuning: bool = False) -> list[Example]:
    """In a seeded order, so that a smaller sample lies inside a larger one. A set with one file is halved."""
    reported, tuned_on, _ = FILES[name]
    examples = read_examples(name, data / (tuned_on if tuning else reported))
    random.Random(0).shuffle(examples)
    half = len(examples) // 2
    return examples if reported != tuned_on else examples[half:] if tuning else examples[:half]


def paraphrase_sample(name: str, data: Path, size: int, tuning: bool = False) -> list[Example]:
    return [example for example in shuffled(name, data, tuning) if example.is_paraphrase][:size]
