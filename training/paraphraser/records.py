"""Stream the records of a ParaBank 2, TSV, CSV or JSON Lines file, each with its line number."""

import codecs
import csv
import gzip
import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from paralsw.text.encodings import HEAD_BYTES, stream_encoding

# A record, or the reason why its line is not one.
Numbered = tuple[int, dict[str, Any] | str]

_SUFFIXES = (".tsv", ".txt", ".csv", ".jsonl", ".json")
_LINES_TO_TELL_FORMAT = 20


def _read_as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("windows-1252", _read_as_windows_1252)


def read_records(path: Path) -> Iterator[Numbered]:
    """A ParaBank 2 record has `score`, `reference` and a list of `paraphrases`; others have the file's columns."""
    try:
        with _open_text(path) as (name, file):
            if name.endswith((".jsonl", ".json")):
                yield from _json_lines(file)
            else:
                yield from _csv(file) if name.endswith(".csv") else _tsv(file)
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise ValueError(f"{path} is damaged or cut short: {error}") from None


@contextmanager
def _open_text(path: Path) -> Iterator[tuple[str, IO[str]]]:
    name = path.name.lower()
    with ExitStack() as stack:
        file: Any
        if name.endswith(".zip"):
            archive = stack.enter_context(zipfile.ZipFile(path))
            tables = [member for member in archive.infolist() if member.filename.lower().endswith(_SUFFIXES)]
            if not tables:
                raise ValueError(f"{path} holds no TSV, CSV or JSON Lines file.")
            largest = max(tables, key=lambda member: member.file_size)
            name, file = largest.filename.lower(), archive.open(largest)
        elif name.endswith(".gz"):
            name, file = name.removesuffix(".gz"), stack.enter_context(gzip.open(path))
        else:
            file = stack.enter_context(path.open("rb"))
        encoding = stream_encoding(file.peek(HEAD_BYTES)) or "utf-8"
        yield name, stack.enter_context(io.TextIOWrapper(file, encoding, errors="windows-1252"))


def _json_lines(lines: Iterable[str]) -> Iterator[Numbered]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            yield number, record if isinstance(record, dict) else "not a JSON object"


def _csv(file: IO[str]) -> Iterator[Numbered]:
    first = file.readline()
    reader = csv.reader(chain([first], file), delimiter=max(",;\t", key=first.count), strict=True)
    header = None
    while True:
        number = reader.line_num + 1
        try:
            fields = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield number, f"{error} (lines {number} to {reader.line_num} are left out)"
            continue
        if not any(fields):
            continue
        if header is None:
            header = fields
        else:
            yield number, _by_header(header, fields)


def _tsv(lines: Iterable[str]) -> Iterator[Numbered]:
    """Splits at tabs alone: a quotation mark is text."""
    rows = ((number, line.rstrip("\n").split("\t")) for number, line in enumerate(lines, 1) if line.strip())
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
