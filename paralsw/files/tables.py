"""Delimited tables as people and spreadsheets save them. Every cell stays a string, so leading zeros survive."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import PurePath
from typing import NamedTuple

DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
_HEAD_LINES, _HEAD_CHARACTERS = 50, 200_000
# Far above the limit for a text, so that an overlong cell ends where it should. It bounds what a stray quote takes in.
_CELL_CHARACTERS = 200_000_000
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]')
_REMARK = re.compile(r"\s*(?:# |// |```)")
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
# A negative number; or a rule of dashes, as Markdown has, with no call of a function or a program after it.
_HARMLESS = re.compile(r"-[\d.,]+(?:[eE][+-]?\d+)?%?\Z|---(?!.*\w\()(?![^|]*\|.*!)", re.DOTALL)


class Record(NamedTuple):
    """A row of a table.

    Attributes:
        line: The number of its first line.
        text: The row as it was written, without its last line end.
        stray_quote: A quotation mark is not closed or not doubled, so `cells` is the line cut at every delimiter.
    """

    line: int
    text: str
    cells: list[str]
    stray_quote: bool = False

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    @property
    def is_remark(self) -> bool:
        """A comment, or the fence of a code block."""
        return bool(_REMARK.match(self.text))


class Table:
    """A table whose header and delimiter are found in its first lines. Iterating reads the records below them.

    The header is the first record that `is_header` accepts, and the delimiter is the one that cuts it into most cells.

    Args:
        lines: With their line ends. They are iterated more than once.
        name: The file's name, whose suffix says which delimiter is likeliest.
        is_header: Takes the first records that are not empty, and the index of one of them.

    Attributes:
        delimiter: None for a single column, where a comma is text: Excel quotes none if it separates by semicolons.
        titles: The records above the header.
    """

    def __init__(self, lines: Iterable[str], name: str, is_header: Callable[[list[Record], int], bool]):
        self._lines = lines
        head = list(_head(lines))
        declared = _DECLARED_DELIMITER.match(head[0]) if head else None
        self._first = int(bool(declared))
        marks = [declared[1]] if declared else sorted(DELIMITERS, key=lambda mark: mark != usual_delimiter(name))
        readings = {
            mark: [record for record in read_records(head, mark, skip=self._first) if record.filled] for mark in marks
        }
        headers = [
            (records[at].line, -len(records[at].cells), rank, at)
            for rank, records in enumerate(readings.values())
            for at in range(len(records))
            if is_header(records, at)
        ]
        self.header: Record | None = None
        self.titles: list[Record] = []
        self.delimiter: str | None
        self._spaced = False
        if not headers:
            self.delimiter = _dividing_most(readings)
            return
        *_, rank, at = min(headers)
        self.header, self.titles = readings[marks[rank]][at], readings[marks[rank]][:at]
        self.delimiter = marks[rank] if len(self.header.cells) > 1 else None
        self._spaced = bool(self.delimiter) and all(cell.startswith(" ") for cell in self.header.cells[1:])
        self._first = self.header.line - 1
        self.header = next(self._records())

    def __iter__(self) -> Iterator[Record]:
        return islice(self._records(), int(bool(self.header)), None)

    def _records(self) -> Iterator[Record]:
        width = len(self.header.cells) if self.header else None
        return read_records(self._lines, self.delimiter, width, self._spaced, self._first)


def _head(lines: Iterable[str]) -> Iterator[str]:
    room = _HEAD_CHARACTERS
    for line in islice(lines, _HEAD_LINES):
        yield line[:room]
        if (room := room - len(line)) <= 0:
            return


def is_below_titles(records: list[Record], at: int) -> bool:
    """Whether all that is above this record can be a title: it is narrower, a remark, or set off by an empty line."""
    if at and records[at - 1].line + len(records[at - 1].text.splitlines()) < records[at].line:
        return True
    return all(above.filled < records[at].filled or above.is_remark for above in records[:at])


def _dividing_most(readings: dict[str, list[Record]]) -> str | None:
    """With no header, choose the delimiter that most rows have. A comma before a space is only punctuation."""
    shares = {
        mark: sum(len(row.cells) > 1 and not (mark == "," and row.cells[1].startswith(" ")) for row in rows)
        / (sum(not row.is_remark for row in rows) or 1)
        for mark, rows in readings.items()
    }
    best = max(shares, key=lambda mark: shares[mark])
    return best if shares[best] > 0.5 else "\t" if shares.get("\t") else None


def read_records(
    lines: Iterable[str], delimiter: str | None, width: int | None = None, spaced: bool = False, skip: int = 0
) -> Iterator[Record]:
    """Yield every record after the first `skip` lines. A stray quotation mark swallows none of those that follow it.

    `width` is the header's number of cells, and `spaced` says that a space follows each delimiter.
    """
    csv.field_size_limit(max(csv.field_size_limit(), _CELL_CHARACTERS))
    numbered = islice(enumerate(lines, 1), skip, None)
    again = deque[tuple[int, str]]()

    def taking(taken: list[tuple[int, str]]) -> Iterator[str]:
        for more in numbered:
            taken.append(more)
            yield more[1]

    while first := again.popleft() if again else next(numbered, None):
        number, line = first
        text = line.rstrip("\r\n")
        if '"' not in line:
            yield Record(number, text, _cut(text, delimiter, spaced))
            continue
        taken = [first]
        # A quote that opens in lines that are read again would end as badly as the one that took them in.
        cells = _unquoted(chain([line], () if again else taking(taken)), delimiter, spaced)
        quotes_are_text = delimiter == "\t" and _are_whole_rows([line for _, line in taken], cells, width)
        if cells is None or quotes_are_text:
            again.extend(taken[1:])
            yield Record(number, text, _cut(text, delimiter, spaced), stray_quote=not quotes_are_text)
        else:
            yield Record(number, "".join(line for _, line in taken).rstrip("\r\n"), cells)


def _cut(text: str, delimiter: str | None, spaced: bool) -> list[str]:
    cells = text.split(delimiter) if delimiter else [text]
    return [cell.lstrip(" ") for cell in cells] if spaced else cells


def _unquoted(lines: Iterable[str], delimiter: str | None, spaced: bool) -> list[str] | None:
    try:
        cells = next(csv.reader(lines, delimiter=delimiter or _NO_DELIMITER, skipinitialspace=spaced, strict=True))
    except csv.Error:
        return None
    return cells if delimiter else [_NO_DELIMITER.join(cells)]


def _are_whole_rows(lines: list[str], cells: list[str] | None, width: int | None) -> bool:
    """Whether these lines of TSV are rows as they stand, so that their quotation marks are only text."""
    tabs = lines[0].count("\t")
    if not tabs or tabs + 1 != (width or tabs + 1):
        return False
    if cells is None:
        return True
    if len(lines) == 1:
        return len(cells) < (width or 0)
    # Inside a cell, a tab at the start of a line indents a paragraph.
    indented = any(line.startswith("\t") for line in lines) and not lines[0].startswith("\t")
    return not indented and all(line.count("\t") == tabs for line in lines if line.strip())


def table_suffix(name: str | PurePath) -> str:
    """Return the name's suffix in lower case, looking past a final .gz."""
    return PurePath(str(name).lower().removesuffix(".gz")).suffix


def usual_delimiter(name: str | PurePath) -> str:
    return "\t" if table_suffix(name) == ".tsv" else ","


def is_formula(text: str) -> bool:
    """Whether a spreadsheet would try to compute a cell with this text, or `unescape_formula` would change it."""
    return bool(_FORMULA.match(text)) and not _HARMLESS.match(text)


def escape_formula(text: str) -> str:
    """Put an apostrophe before a text that a spreadsheet would otherwise run as a formula."""
    return "'" + text if is_formula(text) else text


def unescape_formula(cell: str) -> str:
    """Return the text in a cell, undoing `escape_formula`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
