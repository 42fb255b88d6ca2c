"""Filter, split and shuffle the pairs once, into a memory-mapped `datasets` set."""

import bisect
import hashlib
import json
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import datasets

from paralsw.batching import batches
from paralsw.digests import file_digest
from paralsw.files.outputs import write_atomically

from .arguments import DataArguments
from .pairs import load_pairs

# A `source`, its `target`, and the `manner` of the rewording.
Pair = dict[str, str]

_FEATURES = datasets.Features({name: datasets.Value("string") for name in ("source", "target", "manner")})
_SUMMARY, _PAIRS = "summary.json", "pairs"
_LISTED_PROBLEMS = 20
_MOST_HELD_OUT = 1 / 20
# ParaBank 2 is sorted by score, so the buffer is fed from shards all over the corpus.
_PAIRS_PER_SHARD, _SHUFFLE_BUFFER = 10_000, 100_000


class Corpus:
    """The training `pairs`, the `validation` pairs, and a `summary` of what was read and dropped."""

    def __init__(self, folder: Path):
        self.folder = folder
        self.summary: dict[str, Any] = json.loads((folder / _SUMMARY).read_bytes())
        self.validation: list[Pair] = self.summary["validation"]
        shards = [datasets.Dataset.from_file(str(folder / name)) for name in self.summary["files"]]
        self.pairs = datasets.concatenate_datasets(shards)

    def __len__(self) -> int:
        return len(self.pairs)


def data_recipe(arguments: DataArguments) -> dict[str, Any]:
    """All that decides the corpus. Files count by their content."""
    files = [[name, file_digest(Path(name)) if Path(name).is_file() else None] for name in arguments.data]
    return {**asdict(arguments), "data": files}


def prepare_corpus(arguments: DataArguments, folder: Path, recipe: dict[str, Any] | None = None) -> Corpus:
    """Read the data into `folder`, unless it is there already. A caller that has the `recipe` saves hashing again."""
    recipe, record = recipe or data_recipe(arguments), folder / _SUMMARY
    if record.exists() and (earlier := json.loads(record.read_bytes()))["recipe"] == recipe and "files" in earlier:
        return Corpus(folder)
    record.unlink(missing_ok=True)
    shutil.rmtree(folder / _PAIRS, ignore_errors=True)
    counts: dict[str, Counter[str]] = {name: Counter() for name in arguments.data}
    problems: list[str] = []
    validation = _choose_validation(_usable_pairs(arguments, counts, problems), arguments.validation_pairs)
    folder.mkdir(parents=True, exist_ok=True)
    files = _write_shuffled(_training_pairs(arguments, validation), folder)
    if not files:
        reasons = "; ".join([*(f"{name}: {dict(count)}" for name, count in counts.items()), *problems[:1]])
        raise ValueError(f"No pairs are left to train on ({reasons}).")
    summary = {"recipe": recipe, "files": files, "counts": counts, "problems": problems, "validation": validation}
    write_atomically(record, json.dumps(summary).encode())  # last, so that it vouches for the others
    return Corpus(folder)


def _usable_pairs(arguments: DataArguments, counts: dict[str, Counter[str]], problems: list[str]) -> Iterator[Pair]:
    for name in arguments.data:
        for row in load_pairs(name, arguments.columns):
            counts[name]["rows"] += 1
            if row["problem"]:
                counts[name]["malformed"] += 1
                if len(problems) < _LISTED_PROBLEMS:
                    problems.append(f"{name}, line {row['line']}: {row['problem']}")
            elif paraphrases := _passing(row, arguments):
                yield from ({"source": row["sentence"], "target": one, "manner": row["manner"]} for one in paraphrases)
            else:
                counts[name]["filtered"] += 1


def _passing(row: dict[str, Any], arguments: DataArguments) -> list[str]:
    if None not in (arguments.min_score, row["score"]) and row["score"] < arguments.min_score:
        return []
    if row["sentence"].count(" ") >= arguments.max_words:
        return []
    return [text for text in row["paraphrases"] if text != row["sentence"] and text.count(" ") < arguments.max_words]


def _identity(sentence: str) -> str:
    """Sentences that differ only in case, spacing or punctuation count as one."""
    return re.sub(r"\W+", "", sentence.casefold())


def _choose_validation(pairs: Iterator[Pair], size: int) -> list[Pair]:
    """The sentences with the smallest hashes: a choice that no seed, machine or order of rows can change."""
    digests: list[bytes] = []
    chosen: dict[bytes, Pair] = {}
    for pair in pairs:
        digest = hashlib.blake2b(_identity(pair["source"]).encode(), digest_size=8).digest()
        if digest in chosen:
            chosen[digest] = min(chosen[digest], pair, key=lambda one: sorted(one.items()))
        elif len(digests) < size or digest < digests[-1]:
            bisect.insort(digests, digest)
            chosen[digest] = pair
            if len(digests) > size:
                del chosen[digests.pop()]
    # The hashes are uniform, so a twentieth of the sentences lie in the lowest twentieth of their range.
    within_share = [digest for digest in digests if int.from_bytes(digest, "big") < _MOST_HELD_OUT * 2**64]
    return [chosen[digest] for digest in within_share or digests[:1]]


def _training_pairs(arguments: DataArguments, validation: list[Pair]) -> Iterator[Pair]:
    held_out = {_identity(pair[side]) for pair in validation for side in ("source", "target")}
    for pair in _usable_pairs(arguments, {name: Counter() for name in arguments.data}, []):
        if held_out.isdisjoint([_identity(pair["source"]), _identity(pair["target"])]):
            yield pair
            if arguments.both_directions:
                yield {**pair, "source": pair["target"], "target": pair["source"]}


def _write_shuffled(pairs: Iterator[Pair], folder: Path) -> list[str]:
    """The names of the files written. `Dataset.shuffle` would keep an index of every row in memory."""
    with tempfile.TemporaryDirectory(dir=folder) as name:
        shards = []
        for number, some in enumerate(batches(pairs, _PAIRS_PER_SHARD)):
            shards.append(f"{name}/{number}.jsonl")
            Path(shards[-1]).write_text("".join(json.dumps(pair) + "\n" for pair in some), encoding="ascii")
        if not shards:
            return []
        stream = datasets.IterableDataset.from_generator(_read_shards, gen_kwargs={"shards": shards})
        shuffled = stream.shuffle(seed=0, buffer_size=_SHUFFLE_BUFFER, max_buffer_input_shards=50)
        written = datasets.Dataset.from_generator(shuffled.__iter__, _FEATURES, str(folder / _PAIRS), fingerprint="0")
    return [str(Path(file["filename"]).resolve().relative_to(folder.resolve())) for file in written.cache_files]


def _read_shards(shards: list[str]) -> Iterator[Pair]:
    for shard in shards:
        with open(shard, encoding="ascii") as lines:
            yield from map(json.loads, lines)
