"""CSV and TSV as spreadsheets save them. Every cell stays a string, so leading zeros survive."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from ..text.checks import MAX_CHARACTERS
from .json_lines import as_json, plain
from .layout import Layout
from .rows import Outcome, Row, Source, match_column
from .streams import TextFile, create_text, table_suffix

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
_HEADER_WITHIN = 20  # lines: a title may stand above it
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")


class Delimited(Source):
    """The header is the first line that names the text column, and the delimiter is the one that makes it do so."""

    def __init__(self, path: Path, text_column: str):
        csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
        self.path, self.name, self.file = path, str(path), TextFile(path)
        head = list(islice(self.file.lines(), _HEADER_WITHIN))
        if not "".join(head).strip():
            raise ValueError(f"{path} is empty.")
        delimiters = sorted(_DELIMITERS, key=lambda delimiter: delimiter != usual_delimiter(path))
        readings = [(at, delimiter) for at in range(len(head)) for delimiter in delimiters]
        cells = {(at, delimiter): next(csv.reader(head[at:], delimiter=delimiter)) for at, delimiter in readings}
        filled = {reading: sum(map(bool, cells[reading])) for reading in readings}
        naming = [
            (at, delimiter)
            for at, delimiter in readings
            if match_column(text_column, _unique(cells[at, delimiter]))
            and all(filled[above, delimiter] < filled[at, delimiter] for above in range(at))  # else it is data
        ]
        at, self.delimiter = min(naming or readings, key=lambda reading: (reading[0], -len(cells[reading])))
        self.preamble, self.header = head[:at], cells[at, self.delimiter]
        self.columns = _unique(self.header)
        self.line_end = "\r\n" if head[at].endswith("\r\n") else "\n"

    def __iter__(self) -> Iterator[Row]:
        lines = islice(enumerate(self.file.lines(), 1), len(self.preamble), None)
        width = len(self.columns)
        # A single column does not show its delimiter, and Excel quotes no comma where that is a semicolon.
        for number, line, cells in islice(_records(lines, self.delimiter if width > 1 else _NO_DELIMITER), 1, None):
            if cells is None and self.delimiter == "\t" and line.count("\t") == width - 1:
                cells = line.split("\t")  # much TSV has no quoting: its quotation marks are text
            if cells is None:
                fields = dict(zip(self.columns, line.split(self.delimiter), strict=False))
                yield Row(fields, f"Line {number} has a quotation mark that is not closed or not doubled.")
            elif any(map(str.strip, cells)) or line == '""':
                error = f"Line {number} has {len(cells)} cells, and the header has {width}."
                yield Row(dict(zip(self.columns, cells, strict=False)), error if any(cells[width:]) else None)


def _records(lines: Iterator[tuple[int, str]], delimiter: str) -> Iterator[tuple[int, str, list[str] | None]]:
    """Each record's first line and its number, and its cells, or None if its quotes are wrong.

    A stray quote would swallow the lines after it, so those are read again.
    """
    taken: list[tuple[int, str]] = []
    again: deque[tuple[int, str]] = deque()

    def take() -> str | None:
        numbered = again.popleft() if again else next(lines, None)
        if numbered is None:
            return None
        taken.append(numbered)
        return numbered[1]

    while True:
        taken.clear()
        try:
            cells: list[str] | None = next(csv.reader(iter(take, None), delimiter=delimiter, strict=True))
        except StopIteration:
            return
        except csv.Error:
            cells = None
            again.extendleft(reversed(taken[1:]))
        yield taken[0][0], taken[0][1].rstrip("\r\n"), cells


def _unique(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for place, name in enumerate(header, 1):
        while name in names:
            name = f"{name}.{place}"
        names[name] = None
    return list(names)


def usual_delimiter(path: Path) -> str:
    return "\t" if table_suffix(path) == ".tsv" else ","


def as_cell(value: Any) -> str:
    """An apostrophe stops a spreadsheet from running a text as a formula. Numbers need none."""
    if value is None:
        return ""
    text = value if isinstance(value, str) else as_json(value) if _is_json(value) else plain(value)
    return "'" + text if isinstance(value, str | bytes) and _FORMULA.match(text) else text


def _is_json(value: Any) -> bool:
    return isinstance(value, bool | list | dict)


def write_delimited(layout: Layout, path: Path, outcomes: Iterable[Outcome]) -> None:
    """Cells that come from such a file are copied as they are, and in its style."""
    source = layout.source
    encoding, delimiter, line_end, preamble = "utf-8", usual_delimiter(path), "\n", []
    header, copy = [as_cell(name) for name in source.columns], as_cell
    if isinstance(source, Delimited):
        # Results may not fit Windows-1252, and Excel knows UTF-8 by its byte order mark.
        encoding = "utf-8-sig" if source.file.encoding == "cp1252" else source.file.encoding
        header, line_end, copy = source.header, source.line_end, lambda value: value or ""
        if table_suffix(path) == table_suffix(source.name):
            delimiter, preamble = source.delimiter, source.preamble
    with create_text(path, encoding) as file:
        file.writelines(preamble)
        writer = csv.writer(_LineEnds(file, line_end), delimiter=delimiter)
        writer.writerow([*header, *layout.shapes])
        for outcome in outcomes:
            cells = {name: copy(outcome.row.fields.get(name)) for name in source.columns}
            if (text := layout.new_text(outcome)) is not None:
                cells[source.text_column] = as_cell(text)
            writer.writerow([*cells.values(), *map(as_cell, layout.cells(outcome).values())])


class _LineEnds:
    """Told to end rows with LF, `csv.writer` may leave a cell that holds CR unquoted; so its CRLF is changed here."""

    def __init__(self, file: Any, line_end: str):
        self.file, self.line_end = file, line_end

    def write(self, row: str) -> None:
        self.file.write(row.removesuffix("\r\n") + self.line_end)
