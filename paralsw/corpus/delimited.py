"""CSV and TSV files as corpora and as outputs."""

import csv
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from ..files.decoding import WINDOWS
from ..files.streams import TextStream, create_text, encoding_fault
from ..files.tables import (
    Record,
    Table,
    escape_formula,
    is_below_titles,
    table_suffix,
    unescape_formula,
    usual_delimiter,
)
from .json_lines import as_json, as_string
from .layout import Layout
from .rows import TEXT_COLUMN, Outcome, Row, Source, match_column

_ROWS_FOR_COLUMNS = 20


class Delimited(Source):
    """A CSV or TSV file. Its header is the first row that names the text column."""

    def __init__(self, path: Path, text_column: str):
        self.path, self.name, self.file = path, str(path), TextStream(path)
        self.table = Table(self.file, self.name, partial(_names_column, text_column))
        if self.table.header is None:
            first = list(islice((record for record in self.table if record.filled), _ROWS_FOR_COLUMNS))
            if not first:
                raise ValueError(f"{path} is empty.")
            widest = max(first, key=lambda record: record.filled)
            self.columns = _column_names(widest)
            self.find(text_column)
            raise ValueError(f"{path}: line {widest.line} looks like the header; delete the lines above it.")
        self.header = self.table.header
        self.columns = _column_names(self.header)
        *self.preamble, first_line = islice(self.file, self.header.line)
        self.line_end = "\r\n" if first_line.endswith("\r\n") else "\n"
        self.passed_over = [f"line {title.line}, above the header" for title in self.table.titles]

    def __iter__(self) -> Iterator[Row]:
        width = len(self.columns)
        for record in self.table:
            if record.filled or record.text == '""':
                fields = dict(zip(self.columns, map(unescape_formula, record.cells), strict=False))
                unread = record.text if any(record.cells[width:]) else None
                yield Row(fields, _fault(record, width), unread, record.cells[:width])


def holds_bare_lines(path: Path) -> bool:
    """Whether a file that is named like a table has neither a header nor columns."""
    table = Table(TextStream(path), str(path), partial(_names_column, TEXT_COLUMN))
    return table.header is None and table.delimiter is None


def _names_column(name: str, records: list[Record], at: int) -> bool:
    return match_column(name, _column_names(records[at])) is not None and is_below_titles(records, at)


def _column_names(header: Record) -> list[str]:
    names: dict[str, None] = {}
    for place, name in enumerate(map(unescape_formula, header.cells), 1):
        while name in names:
            name = f"{name}.{place}"
        names[name] = None
    return list(names)


def _fault(record: Record, width: int) -> str | None:
    if record.stray_quote:
        return f"Line {record.line} has a quotation mark that is not closed or not doubled."
    if any(record.cells[width:]):
        return f"Line {record.line} has {len(record.cells)} cells, and the header has {width}."
    return encoding_fault(record.text, record.line)


def as_cell(value: Any) -> str:
    if isinstance(value, bool | list | dict):
        return as_json(value)
    text = "" if value is None else as_string(value)
    return escape_formula(text) if isinstance(value, str | bytes) else text


def write_delimited(layout: Layout, path: Path, outcomes: Iterable[Outcome]) -> None:
    """Write CSV or TSV. From an input of the same format, the cells are copied as they are, and in its style."""
    source = layout.source
    encoding, delimiter, line_end, preamble = "utf-8", usual_delimiter(path), "\n", []
    header, is_copy = [as_cell(name) for name in source.columns], False
    if isinstance(source, Delimited):
        # Results may not fit Windows-1252, and Excel knows UTF-8 by its byte order mark.
        encoding = "utf-8-sig" if source.file.encoding == WINDOWS else source.file.encoding
        header, line_end = [escape_formula(unescape_formula(cell)) for cell in source.header.cells], source.line_end
        if is_copy := table_suffix(path) == table_suffix(source.name):
            header, preamble = source.header.cells, source.preamble
            delimiter = source.table.delimiter or delimiter
    cells_of = _copied_cells if is_copy else _new_cells
    with create_text(path, encoding) as file:
        file.writelines(preamble)
        writer = csv.writer(_LineEnds(file, line_end), delimiter=delimiter)
        writer.writerow([*header, *layout.shapes])
        for outcome in outcomes:
            for changed, added in layout.rows(outcome):
                writer.writerow([*cells_of(source, outcome.row, changed), *map(as_cell, added.values())])


def _new_cells(source: Source, row: Row, changed: dict[str, Any]) -> list[str]:
    return [as_cell(changed.get(name, row.fields.get(name))) for name in source.columns]


def _copied_cells(source: Source, row: Row, changed: dict[str, Any]) -> list[str]:
    cells = [*row.raw, *[""] * (len(source.columns) - len(row.raw))]
    for name, value in changed.items():
        at, text = source.columns.index(name), value or ""
        # A text that begins with a dash or a bullet was no formula in the input, and keeps its opening.
        cells[at] = "'" * (cells[at] != row.fields[name] or text.lstrip().startswith("=")) + text
    return cells


class _LineEnds:
    """Changes the CRLF that ends each row. Told to write LF, `csv.writer` may leave a cell with a CR unquoted."""

    def __init__(self, file: Any, line_end: str):
        self.file, self.line_end = file, line_end

    def write(self, row: str) -> None:
        self.file.write(row.removesuffix("\r\n") + self.line_end)
