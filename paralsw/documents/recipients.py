"""A list of recipients: one name a line, or a table as a spreadsheet saves it."""

import csv
import io
import re
from typing import NamedTuple

from ..watermark.plan.codes import check_count, tidy_name

# Headings that say which columns hold the names, the likeliest first.
_HEADINGS = (
    *(["recipient"], ["recipients"], ["recipientname"], ["fullname"], ["displayname"]),
    *(["firstname", "lastname"], ["firstname", "surname"], ["firstname", "name"]),
    *(["givenname", "familyname"], ["givenname", "surname"], ["forename", "surname"]),
    *(["name"], ["names"], ["email"], ["emailaddress"]),
)
_DELIMITERS = "\t;,"
_TITLE_ROWS = 10

Row = tuple[int, list[str]]


class Recipients(NamedTuple):
    names: list[str]
    warnings: list[str]


def parse_recipients(text: str, source: str, column: str | None = None) -> Recipients:
    """`source` is the file's name. `column` is a heading, or a number from 1, and overrules what is found."""
    rows = _rows(text, source, column)
    header, columns = _find_header(rows, column)
    body, warnings = rows[header + 1 :], []
    if header > 0:
        warnings.append(f"{source}: what is above the header on line {rows[header][0]} was skipped.")
    if column is not None and not columns:
        if not column.isdecimal() or not int(column):
            raise ValueError(f"{source} has no column headed {column!r}.")
        columns = [int(column) - 1]
    if not columns and any(any(cells[1:]) for _, cells in body):
        columns = [min(next(at for at, cell in enumerate(cells) if cell) for _, cells in body)]
        warnings.append(f"{source} has no header such as Name, so column {columns[0] + 1} was read; see --column.")
    lines: dict[str, int] = {}
    for line, cells in body:
        try:
            name = tidy_name(" ".join(cells[at] for at in columns or [0] if at < len(cells)))
        except ValueError as error:
            raise ValueError(f"{source}, line {line}: {error}") from None
        if lines.setdefault(name, line) != line:
            raise ValueError(f"{source}: {name!r} is a duplicate name, on lines {lines[name]} and {line}.")
    if not lines:
        raise ValueError(f"{source} lists no recipients; it takes one name a line.")
    check_count(len(lines))
    return Recipients(list(lines), warnings)


def _rows(text: str, source: str, column: str | None) -> list[Row]:
    """The rows that are not empty, with their line numbers."""
    is_table = source.lower().endswith((".csv", ".tsv")) or column is not None
    declared = re.match(r'"?sep=(.)"?[\r\n]', text)
    delimiter = declared[1] if declared else _delimiter(text, is_table, column)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows = [(reader.line_num, cells) for cells in reader][bool(declared) :]
    except csv.Error as error:
        if is_table or delimiter in text:
            raise ValueError(f"{source}, line {reader.line_num}: this is not valid CSV ({error}).") from None
        rows = [(line, [name]) for line, name in enumerate(re.split(r"\r\n?|\n", text), 1)]
    tidied = ((line, [cell.strip() for cell in cells]) for line, cells in rows)
    return [(line, cells) for line, cells in tidied if any(cells)]


def _delimiter(text: str, is_table: bool, column: str | None) -> str:
    """A tab, if nothing else divides the lines: "Smith, John" is one name, unless a header says otherwise."""
    lines = re.split(r"[\r\n]+", text.strip("\r\n"), maxsplit=2 * _TITLE_ROWS)[: 2 * _TITLE_ROWS]
    splits = {mark: list(csv.reader((line[:10_000] for line in lines), delimiter=mark)) for mark in _DELIMITERS}
    for mark, rows in splits.items():
        if any(len(cells) > 1 and _name_columns(cells, column) for cells in rows):
            return mark
    if not is_table or any(len(cells) == 1 and _name_columns(cells, column) for cells in splits["\t"]):
        return "\t"
    # A spreadsheet puts no space after a delimiter, and gives most rows several cells.
    counts = {
        mark: sum(len(cells) > 1 and not cells[1].startswith(" ") for cells in rows) for mark, rows in splits.items()
    }
    best = max(counts, key=lambda mark: counts[mark])
    return best if 2 * counts[best] > len(lines) else "\t"


def _find_header(rows: list[Row], column: str | None) -> tuple[int, list[int]]:
    """The header's index and the columns of the names; -1 and none if there is no header."""
    for index, (line, cells) in enumerate(rows[:_TITLE_ROWS]):
        # Below other rows, a lone "Name" is taken for a header only after an empty line.
        stands_out = not index or len(cells) > 1 or rows[index - 1][0] < line - 1
        if stands_out and (columns := _name_columns(cells, column)):
            return index, columns
    return -1, []


def _name_columns(cells: list[str], column: str | None) -> list[int]:
    headings = [_letters(cell) for cell in cells]
    numbered = column is not None and column.isdecimal() and int(column) > 0
    for wanted in _HEADINGS if column is None or numbered else [[_letters(column)]]:
        if set(wanted) <= set(headings):
            return [int(column) - 1] if column and numbered else [headings.index(heading) for heading in wanted]
    return []


def _letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())
