"""Filter and split the pairs once, into files from which any pair can be read without loading the rest."""

import bisect
import hashlib
import json
import re
import struct
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from paralsw.digests import file_digest
from paralsw.documents.files import write_atomically

from .arguments import DataArguments
from .pairs import load_pairs

Pair = tuple[str, str]

_SUMMARY, _PAIRS, _OFFSETS = "summary.json", "pairs.tsv", "offsets.bin"
_OFFSET = struct.Struct("<Q")
_LISTED_PROBLEMS = 20
_MOST_HELD_OUT = 1 / 20


class Corpus:
    """The training pairs as a sequence, the `validation` pairs, and a `summary` of what was read and dropped."""

    def __init__(self, folder: Path):
        self.folder = folder
        self.summary: dict[str, Any] = json.loads((folder / _SUMMARY).read_bytes())
        self.validation: list[Pair] = [tuple(pair) for pair in self.summary["validation"]]

    def __len__(self) -> int:
        return self.summary["pairs"]

    def read(self, indices: list[int]) -> list[Pair]:
        pairs = []
        with (self.folder / _OFFSETS).open("rb", 0) as offsets, (self.folder / _PAIRS).open("rb", 0) as texts:
            for index in indices:
                offsets.seek(index * _OFFSET.size)
                (start,), (end,) = _OFFSET.iter_unpack(offsets.read(2 * _OFFSET.size))
                texts.seek(start)
                source, target = texts.read(end - start).decode().rstrip("\n").split("\t")
                pairs.append((source, target))
        return pairs


def data_recipe(arguments: DataArguments) -> dict[str, Any]:
    """All that decides the corpus. Files count by their content."""
    files = [[name, file_digest(Path(name)) if Path(name).is_file() else None] for name in arguments.data]
    return {**asdict(arguments), "data": files}


def prepare_corpus(arguments: DataArguments, folder: Path, recipe: dict[str, Any] | None = None) -> Corpus:
    """Read the data into `folder`, unless it is there already. A caller that has the `recipe` saves hashing again."""
    recipe = recipe or data_recipe(arguments)
    if (folder / _SUMMARY).exists() and (corpus := Corpus(folder)).summary["recipe"] == recipe:
        return corpus
    (folder / _SUMMARY).unlink(missing_ok=True)
    counts: dict[str, Counter[str]] = {name: Counter() for name in arguments.data}
    problems: list[str] = []
    validation = _choose_validation(_usable_rows(arguments, counts, problems), arguments.validation_pairs)
    held_out = {_identity(sentence) for pair in validation for sentence in pair}
    pairs = (
        (sentence, paraphrase)
        for sentence, paraphrases in _usable_rows(arguments, {name: Counter() for name in arguments.data}, [])
        if _identity(sentence) not in held_out
        for paraphrase in paraphrases
        if _identity(paraphrase) not in held_out
    )
    folder.mkdir(parents=True, exist_ok=True)
    written = _write_pairs(pairs, folder)
    if not written:
        reasons = "; ".join([*(f"{name}: {dict(count)}" for name, count in counts.items()), *problems[:1]])
        raise ValueError(f"No pairs are left to train on ({reasons}).")
    summary = {"recipe": recipe, "pairs": written, "counts": counts, "problems": problems, "validation": validation}
    write_atomically(folder / _SUMMARY, json.dumps(summary).encode())  # last, so that it vouches for the others
    return Corpus(folder)


def _usable_rows(
    arguments: DataArguments, counts: dict[str, Counter[str]], problems: list[str]
) -> Iterator[tuple[str, list[str]]]:
    for name in arguments.data:
        for row in load_pairs(name, arguments.columns):
            counts[name]["rows"] += 1
            if row["problem"]:
                counts[name]["malformed"] += 1
                if len(problems) < _LISTED_PROBLEMS:
                    problems.append(f"{name}, line {row['line']}: {row['problem']}")
            elif paraphrases := _passing(row, arguments):
                yield row["sentence"], paraphrases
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


def _choose_validation(rows: Iterator[tuple[str, list[str]]], size: int) -> list[Pair]:
    """The sentences with the smallest hashes: a choice that no seed, machine or order of rows can change."""
    digests: list[bytes] = []
    chosen: dict[bytes, Pair] = {}
    for sentence, paraphrases in rows:
        digest = hashlib.blake2b(_identity(sentence).encode(), digest_size=8).digest()
        pair = (sentence, min(paraphrases))
        if digest in chosen:
            chosen[digest] = min(chosen[digest], pair)
        elif len(digests) < size or digest < digests[-1]:
            bisect.insort(digests, digest)
            chosen[digest] = pair
            if len(digests) > size:
                del chosen[digests.pop()]
    # The hashes are uniform, so a twentieth of the sentences lie in the lowest twentieth of their range.
    within_share = [digest for digest in digests if int.from_bytes(digest, "big") < _MOST_HELD_OUT * 2**64]
    return [chosen[digest] for digest in within_share or digests[:1]]


def _write_pairs(pairs: Iterator[Pair], folder: Path) -> int:
    count = position = 0
    with (folder / _PAIRS).open("wb") as texts, (folder / _OFFSETS).open("wb") as offsets:
        offsets.write(_OFFSET.pack(0))
        for source, target in pairs:
            position += texts.write(f"{source}\t{target}\n".encode())
            offsets.write(_OFFSET.pack(position))
            count += 1
    return count
