"""Read and write the rewordings. A source sentence that is not ours is stored as its place in a public file."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from evaluation.benchmarks.files import read_bytes
from paralsw.text.edits import Edit, apply_edits, edits_between

FOLDER = Path(__file__).with_name("data")
# Fitting splits whose terms allow any use. Of a novel, only the first half is one.
PUBLIC_FILES = (
    "workplace/fit.jsonl.gz",
    "intents/snips-train.jsonl.gz",
    "intents/banking77-train.jsonl.gz",
    "novels/dracula.txt",
    "novels/wuthering_heights.txt",
)


@dataclass(frozen=True)
class Rewordings:
    """A source sentence with its close rewordings and its free ones."""

    source: str
    close: tuple[str, ...]
    free: tuple[str, ...]


@cache
def _public_text(data: Path, name: str) -> str:
    """A file's texts as one, with single spaces. Offsets count its characters."""
    content = read_bytes(data / name, "training/rewordings/README.md says where it is published.")
    if name.endswith(".txt"):
        novel = " ".join(content.decode("utf-8-sig").split())
        return novel[: len(novel) // 2]
    return " ".join(word for row in content.splitlines() for word in json.loads(row)["text"].split())


def place_of(source: str, data: Path) -> dict[str, Any] | None:
    """Where a public file has the sentence, if one does."""
    for name in PUBLIC_FILES:
        if (start := _public_text(data, name).find(source)) >= 0:
            return {"file": name, "start": start, "end": start + len(source), "crc32": zlib.crc32(source.encode())}
    return None


def source_at(place: dict[str, Any], data: Path) -> str:
    source = _public_text(data, place["file"])[place["start"] : place["end"]]
    if zlib.crc32(source.encode()) != place["crc32"]:
        raise ValueError(f"{data / place['file']} has another text at offset {place['start']:,} than was reworded.")
    return source


def as_edits(source: str, rewording: str) -> list[list[Any]]:
    return [[edit["start"], edit["end"], edit["new"]] for edit in edits_between(source, rewording)]


def from_edits(source: str, edits: list[list[Any]]) -> str:
    return apply_edits(
        source, [Edit(start=start, end=end, old=source[start:end], new=new) for start, end, new in edits]
    )


def to_record(entry: Rewordings, data: Path) -> dict[str, Any]:
    if place := place_of(entry.source, data):
        return {**place, "close_edits": [as_edits(entry.source, one) for one in entry.close], "free": entry.free}
    return {"source": entry.source, "close": entry.close, "free": entry.free}


def from_record(record: dict[str, Any], data: Path) -> Rewordings:
    if "source" in record:
        return Rewordings(record["source"], tuple(record["close"]), tuple(record["free"]))
    source = source_at(record, data)
    return Rewordings(source, tuple(from_edits(source, own) for own in record["close_edits"]), tuple(record["free"]))


def read_records() -> Iterator[dict[str, Any]]:
    for path in sorted(FOLDER.glob("*.jsonl")):
        yield from map(json.loads, path.read_bytes().splitlines())


def load_rewordings(data: Path) -> list[Rewordings]:
    """`data` is the folder that holds `PUBLIC_FILES`."""
    return [from_record(record, data) for record in read_records()]
