"""Read and write the rewordings. A source sentence that is not ours is stored as its place in a public file."""

import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import Any

from evaluation.benchmarks.files import read_bytes
from paralsw.text.edits import Edit, apply_edits

FOLDER = Path(__file__).with_name("data")
# Fitting splits whose terms allow any use. Of a novel, only the first half is one.
PUBLIC_FILES = (
    "workplace/fit.jsonl.gz",
    "intents/snips-train.jsonl.gz",
    "intents/banking77-train.jsonl.gz",
    "novels/dracula.txt",
    "novels/wuthering_heights.txt",
)
_PIECE = re.compile(r"\s?(?:[^\W_]+(?:[-'’][^\W_]+)*|\S)")


@dataclass(frozen=True)
class Rewordings:
    """A source sentence with its close rewordings and its free ones."""

    source: str
    close: tuple[str, ...]
    free: tuple[str, ...]


def edits_between(source: str, rewording: str) -> list[Edit]:
    """Edits of whole words, each with the space before it."""
    old, new = _PIECE.findall(source), _PIECE.findall(rewording)
    edits = []
    for kind, first, last, new_first, new_last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind != "equal":
            start, replaced = len("".join(old[:first])), "".join(old[first:last])
            edits.append(
                Edit(start=start, end=start + len(replaced), old=replaced, new="".join(new[new_first:new_last]))
            )
    return edits


@cache
def _public_text(data: Path, name: str) -> str:
    """A file's texts as one, with single spaces. Offsets count its characters."""
    content = read_bytes(data / name, "training/rewordings/README.md says where it is published.")
    if name.endswith(".txt"):
        novel = " ".join(content.decode("utf-8-sig").split())
        return novel[: len(novel) // 2]
    return " ".join(word for row in content.splitlines() for word in json.loads(row)["text"].split())


def to_record(entry: Rewordings, data: Path) -> dict[str, Any]:
    for name in PUBLIC_FILES:
        if (start := _public_text(data, name).find(entry.source)) >= 0:
            close = [
                [[e["start"], e["end"], e["new"]] for e in edits_between(entry.source, one)] for one in entry.close
            ]
            place = {"file": name, "start": start, "end": start + len(entry.source)}
            return {**place, "crc32": zlib.crc32(entry.source.encode()), "close_edits": close, "free": entry.free}
    return {"source": entry.source, "close": entry.close, "free": entry.free}


def from_record(record: dict[str, Any], data: Path) -> Rewordings:
    if "source" in record:
        return Rewordings(record["source"], tuple(record["close"]), tuple(record["free"]))
    source = _public_text(data, record["file"])[record["start"] : record["end"]]
    if zlib.crc32(source.encode()) != record["crc32"]:
        raise ValueError(f"{data / record['file']} has another text at offset {record['start']:,} than was reworded.")
    close = (
        apply_edits(source, [Edit(start=start, end=end, old=source[start:end], new=new) for start, end, new in edits])
        for edits in record["close_edits"]
    )
    return Rewordings(source, tuple(close), tuple(record["free"]))


def read_records() -> Iterator[dict[str, Any]]:
    for path in sorted(FOLDER.glob("*.jsonl")):
        yield from map(json.loads, path.read_bytes().splitlines())


def load_rewordings(data: Path) -> list[Rewordings]:
    """`data` is the folder that holds `PUBLIC_FILES`."""
    return [from_record(record, data) for record in read_records()]
