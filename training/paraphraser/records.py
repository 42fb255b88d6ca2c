"""Stream the records of a file, a folder or a Hub set, each with its line or row number."""

import glob
import gzip
import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import datasets
import fsspec

from paralsw.files.decoding import stream_encoding
from paralsw.files.tables import Table

# A record, or the reason why its line is not one.
Numbered = tuple[int, dict[str, Any] | str]

_SUFFIXES = (".tsv", ".txt", ".csv", ".jsonl", ".json")
_LINES_TO_TELL_FORMAT = 20


def read_records(source: str) -> Iterator[Numbered]:
    """A ParaBank 2 record has `score`, `reference` and a list of `paraphrases`; others have the source's columns."""
    path = Path(source)
    if not path.is_file():
        yield from _named_labels(_dataset(source))
    elif path.suffix.lower() == ".parquet":
        rows = datasets.load_dataset("parquet", data_files=glob.escape(source), split="train", streaming=True)
        yield from _named_labels(rows)
    else:
        try:
            yield from _text_records(path)
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise ValueError(f"{path} is damaged or cut short: {error}") from None


def _dataset(source: str) -> datasets.IterableDataset:
    if any((Path(source) / name).is_file() for name in ("state.json", "dataset_dict.json")):
        saved = datasets.load_from_disk(source)
        return (saved["train"] if isinstance(saved, datasets.DatasetDict) else saved).to_iterable_dataset()
    name, _, config = (source, "", "") if Path(source).is_dir() else source.partition(":")
    return datasets.load_dataset(name, config or None, split="train", streaming=True)


def _named_labels(rows: datasets.IterableDataset) -> Iterator[Numbered]:
    """A class is given by its name: in some sets, 0 is the paraphrase."""
    classes = {name: kind for name, kind in (rows.features or {}).items() if isinstance(kind, datasets.ClassLabel)}
    for number, row in enumerate(rows, 1):
        names = {name: kind.names[row[name]] for name, kind in classes.items() if row[name] not in (None, -1)}
        yield number, row | names


def _text_records(path: Path) -> Iterator[Numbered]:
    name, location = path.name.lower().removesuffix(".gz"), str(path.resolve())
    if name.endswith(".zip"):
        name = _largest_table(path)
        location = f"zip://{name}::{location}"
    lines = _Lines(location, "gzip" if path.suffix.lower() == ".gz" else None)
    if name.lower().endswith(".csv"):
        table = Table(lines, name, is_header=lambda _, at: at == 0)
        records = chain([table.header] if table.header else [], table)
        return _table((record.line, record.cells) for record in records if record.filled)
    filled = ((number, line.rstrip("\r\n")) for number, line in enumerate(lines, 1) if line.strip())
    if name.lower().endswith((".jsonl", ".json")):
        return ((number, _json_object(line)) for number, line in filled)
    return _table((number, line.split("\t")) for number, line in filled)  # a quotation mark is text


class _Lines:
    """The lines of a file that may lie inside a zip. Each iteration reads it again from the start."""

    def __init__(self, location: str, compression: str | None):
        self._open = partial(fsspec.open, location, compression=compression, expand=False)

    def __iter__(self) -> Iterator[str]:
        with self._open() as file:
            encoding = stream_encoding(file)
        # Lines with stray bytes are reported as malformed, and do not cost the user the rest.
        with self._open(mode="rt", encoding=encoding, errors="replace", newline="") as text:
            yield from text


def _largest_table(path: Path) -> str:
    with zipfile.ZipFile(path) as archive:
        tables = [member for member in archive.infolist() if member.filename.lower().endswith(_SUFFIXES)]
    if not tables:
        raise ValueError(f"{path} holds no TSV, CSV or JSON Lines file.")
    return max(tables, key=lambda member: member.file_size).filename


def _json_object(line: str) -> dict[str, Any] | str:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    return record if isinstance(record, dict) else "not a JSON object"


def _table(numbered: Iterable[tuple[int, list[str]]]) -> Iterator[Numbered]:
    rows = iter(numbered)
    head = list(islice(rows, _LINES_TO_TELL_FORMAT))
    if not head:
        return
    first = head[0][1]
    # A table with an id column also has rows that begin with a number, but whole ones.
    scores = [fields[0] for _, fields in head if len(fields) > 2 and _is_number(fields[0])]
    if _is_number(first[0]) or (len(first) < 3 and any("." in score for score in scores)):
        yield from ((number, _parabank(fields)) for number, fields in chain(head, rows))
    else:
        yield from ((number, _by_header(first, fields)) for number, fields in chain(head[1:], rows))


def _parabank(fields: list[str]) -> dict[str, Any] | str:
    if len(fields) < 3:
        return "needs a score, a reference and at least one paraphrase"
    return {"score": fields[0], "reference": fields[1], "paraphrases": fields[2:]}


def _by_header(header: list[str], fields: list[str]) -> dict[str, Any] | str:
    if len(fields) != len(header):
        return f"{len(fields)} fields where the header has {len(header)}"
    return dict(zip(map(str.strip, header), fields, strict=True))


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
