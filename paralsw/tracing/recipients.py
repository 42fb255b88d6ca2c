"""A list of recipients: one name a line, addresses from a mail program, or a table as a spreadsheet saves it.

A recipient is one person, and the key is applied to the name. So where a list could be read in a way that merges two
people, or gives a heading a copy, the error asks which is meant and says how to answer.
"""

import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import permutations
from typing import NamedTuple

from ..files.kinds import secret_kind
from ..files.tables import Record, Table, is_below_titles, read_records, table_suffix, unescape_formula
from . import headings
from .codes import check_count, spelling, tidy_name

_SHOWN = 5
_NOT_A_LIST = re.compile(
    r'\s*(?:\{\s*["}]|\[\s*["{\]]|-----BEGIN |BEGIN:VCARD|<(?:\?xml|!doctype|html))', re.IGNORECASE
)
_SECRET = re.compile(r'"secret"\s*:|^==== paralsw keeps', re.MULTILINE)
_TOTAL = re.compile(
    r"(?i)(?:(?:grand|sub)[ -]?)?(?:totals?|sum|summe|gesamt|count)\b[\W\d]*|\(?\d+ (?:row|record)s?\)?"
)
_TITLE = re.compile(r"(?i)\b(?:report|list|recipients|export(?:ed)?|draft|q[1-4]|\d{4})\b")
_FORMULA_ERROR = re.compile(r"#(?:N/A|REF!|NAME\?|VALUE!|DIV/0!|NULL!)")
_SUFFIX = re.compile(r"(?i)(?:jr|sr|i{2,3}|ph\.?d|md|esq|inc|ltd|ll[cp]|)\.?")
_ADDRESS = r"[^\s@<>,;\"]{1,200}@[^\s@<>,;\"]{1,200}"
_MAILBOX = re.compile(
    rf'[\s,;]*((?:"[^"]{{0,200}}"\s*|[^@<>;"]{{0,200}}|{_ADDRESS}\s*)<{_ADDRESS}>|{_ADDRESS})(?![^\s,;])'
)


class Recipients(NamedTuple):
    """A list's names, and sentences that say how it was read. Show them before the first copy is made."""

    names: list[str]
    summary: list[str]


def parse_recipients(text: str, source: str, column: str | None = None, recorded: Collection[str] = ()) -> Recipients:
    """Read the names in a list, or raise a ValueError that asks what an ambiguous list means.

    Args:
        source: The file's name, or what else to call the list in messages.
        column: A heading or a number from 1, or several with + between them. It overrules what is found.
        recorded: The plan's recipients. A row that was recorded under another reading gets no second copy unasked.
    """
    if (kind := secret_kind(text.encode(errors="replace"))) or _SECRET.search(text):
        raise ValueError(f"{source} is a paralsw {kind or 'key or plan'}, not a list of recipients; keep it secret.")
    if _NOT_A_LIST.match(text):
        raise ValueError(f"{source} is not a list of recipients; write one name a line, or save the list as CSV.")
    reading = _Reading(text, source, column, set(recorded))
    lines: dict[str, int] = {}
    for line, name in reading.names():
        if name in lines:
            raise ValueError(
                f"{source}: {name!r} is a duplicate name, on lines {lines[name]} and {line}. Delete one; or, if they "
                "are two people, tell them apart in the name or with further columns, as in --column Name+Email."
            )
        lines[name] = line
        check_count(len(lines))
    if not lines:
        raise ValueError(f"{source} lists no recipients; it takes one name a line.")
    return Recipients(list(lines), reading.summary(list(lines)))


class _Reading:
    """How a list is read. `columns` is None where each line is one name; `left_out` has rows that name nobody."""

    def __init__(self, text: str, source: str, column: str | None, recorded: set[str]):
        self.source, self.column, self.recorded = source, column, recorded
        self.is_spreadsheet = table_suffix(source) in (".csv", ".tsv")
        lines = list(io.StringIO(text, newline=""))
        table = Table(lines, source, self._is_header)
        if not table.delimiter and not table.header and column not in (None, "1"):
            table.delimiter = ","  # the columns that are asked for show that ", " is no punctuation
        self.header, self.left_out = table.header, list(table.titles)
        self.headings = [cell.strip() for cell in table.header.cells] if table.header else []
        self.delimiter = table.delimiter
        self.rows = self._body(list(table))
        self.columns = self._chosen_columns() if column else self._found_columns()
        if self.columns is None and table.delimiter:
            self.left_out = []
            self.rows = self._body(list(read_records(lines, None)))
        if not self.header and not column and len(self.rows) > 1:
            self._check_first_row()

    def _is_header(self, records: list[Record], at: int) -> bool:
        named = [part for part in self._parts(records[at].cells) if not part.isdecimal()]
        if not named:
            return headings.is_header(records, at)
        present = set(map(headings.letters, records[at].cells))
        return all(headings.letters(part) in present for part in named) and is_below_titles(records, at)

    def _parts(self, cells: list[str]) -> list[str]:
        """What `column` lists, unless the + is part of a heading."""
        if not self.column or ("+" in self.column and self.column in cells):
            return [self.column] if self.column else []
        return [part.strip() for part in self.column.split("+")]

    def _body(self, records: list[Record]) -> list[Record]:
        """The rows that name someone, with their cells tidied."""
        tidied = (row._replace(cells=[unescape_formula(cell).strip() for cell in row.cells]) for row in records)
        rows = [row for row in tidied if spelling("".join(row.cells))]
        last = max((row.line for row in rows if not row.is_remark), default=0)
        body = []
        for row in rows:
            if row.stray_quote and self.is_spreadsheet and row.text.count('"') % 2:
                raise self._error(row, "this is not valid CSV: a quotation mark is not closed.")
            if self.headings[1:] and any(row.cells[len(self.headings) :]):
                cause = f"it has {len(row.cells)} cells, and the header has {len(self.headings)}"
                raise self._error(row, f"{cause}. Put a name that holds a comma in quotation marks.")
            if spelling(row.text) not in self.recorded and self._names_nobody(row, row.line == last):
                self.left_out.append(row)
            else:
                body.append(row)
        return body

    def _names_nobody(self, row: Record, is_last: bool) -> bool:
        first, *others = [cell for cell in row.cells if cell]
        if row.is_remark or row.cells == self.headings or not re.search(r"[^\s|,;:=_*$€£%-]", row.text):
            return True
        is_total = _TOTAL.fullmatch(first) and all(map(headings.is_number, others))
        return bool(is_total) and (is_last or bool(others) or first.lower().startswith("sub"))

    def _chosen_columns(self) -> list[int]:
        columns, plain = [], [headings.letters(heading) for heading in self.headings]
        for part in self._parts(self.headings):
            if part.isdecimal() and 0 < int(part) <= max((len(row.cells) for row in self.rows), default=1):
                columns.append(int(part) - 1)
            elif headings.letters(part) in plain:
                columns.append(plain.index(headings.letters(part)))
            else:
                raise ValueError(f"{self.source} has no column {part!r}.")
        return columns

    def _found_columns(self) -> list[int] | None:
        if columns := headings.name_columns(self.headings):
            return columns
        if not self.header and (not self.delimiter or self._is_address_list()):
            return None
        width = max((len(row.cells) for row in self.rows), default=0)
        values = {at: [cell for row in self.rows if (cell := _cell(row, at))] for at in range(width)}
        filled = [at for at in values if values[at]]
        worded = [at for at in filled if not _mostly(map(_is_code, values[at]))]
        plain = [at for at in worded if not _mostly("@" in cell for cell in values[at])]
        full = [at for at in plain if _mostly(" " in cell for cell in values[at])]
        if len(filled) < 2:
            return filled or [0]
        if len(plain) == 1 and (full or not worded[1:] or not self.header):
            return plain
        # A single word may be half a name, and a typed line of full names may be several people.
        is_export = self.is_spreadsheet and len(self.rows) > 1 and not self.header
        if full and full[0] == plain[0] and (len(full) == 1 or is_export):
            return plain[:1]
        if len(addresses := [at for at in worded if at not in plain]) == 1:
            return addresses
        if all(spelling(row.text) in self.recorded for row in self.rows):
            return None
        if self.delimiter == "," and not (self.header or self.is_spreadsheet or full) and len(filled) == 2:
            return None  # "Lee,Ann"
        shown = ", ".join(f"{at + 1} {_short(_cell(self.header or self.rows[0], at))}" for at in filled[:_SHOWN])
        raise ValueError(
            f"Which column of {self.source} holds the names: {shown}? Say so with --column 1, or with --column 1+2 "
            "if a name takes two. If a line holds several recipients, put each on a line of their own."
        )

    def _is_address_list(self) -> bool:
        """Whether each line is a To field. In a spreadsheet, two addresses may be a person's and their manager's."""
        lists = [_mailboxes(row.text) for row in self.rows]
        is_grid = self.is_spreadsheet and len(lists) > 1 and not any("<" in row.text for row in self.rows)
        return all(lists) and not is_grid

    def _check_first_row(self) -> None:
        """Ask about a first row that may be a heading, though it is not certain to be one."""
        first, *others = [_cell(row, (self.columns or [0])[0]) for row in self.rows]
        top, *below = self.rows
        if first in self.recorded:
            return
        is_set_off = below[0].line > top.line + 1
        is_title = is_set_off and (_TITLE.search(first) or all(top.filled == 1 < row.filled for row in below))
        unlike = len(others) > 1 and all(" " in name or "@" in name or _is_code(name) for name in others)
        is_heading = headings.column_kind(first) or (self.is_spreadsheet and first.isalpha() and unlike)
        if is_title or first.endswith(":") or (is_heading and not any(map(headings.is_group, others))):
            question = f"is {_short(first)} a heading or a recipient?"
            raise self._error(top, f"{question} Delete a heading; above a recipient, add the heading Name.")

    def names(self) -> Iterator[tuple[int, str]]:
        read = [(row, self._name(row)) for row in self.rows]
        taken = {name for _, name in read}
        for row, name in read:
            if (several := _mailboxes(name)) and several != [name]:
                keeps = len(several) == 1 and name in self.recorded
                yield from ((row.line, self._tidy(row, one)) for one in ([name] if keeps else several))
                continue
            if name not in self.recorded:
                name = self._as_recorded(row, name, taken)
            if name not in self.recorded:
                self._check_one_person(row, name)
            yield row.line, self._tidy(row, name)

    def _name(self, row: Record) -> str:
        if self.columns is None:
            return spelling(_cell(row, 0))
        parts = [spelling(_cell(row, at)) for at in self.columns]
        # Beside "Surname", the column "Name" may hold the whole name.
        kept = [part for part in parts if not any(part != other and f" {part} " in f" {other} " for other in parts)]
        return spelling(" ".join(kept))

    def _as_recorded(self, row: Record, name: str, taken: set[str]) -> str:
        """The name under which the plan already has this row, or else `name`."""
        if self.column or not self.recorded:
            return name
        if spelling(row.text) in self.recorded:
            return spelling(row.text)
        named = [at for at, heading in enumerate(self.headings) if headings.column_kind(heading) not in (None, "body")]
        first = next(at for at, cell in enumerate(row.cells) if cell)
        for columns in [*permutations(named[:_SHOWN], 2), *((at,) for at in (*named, first))]:
            other = spelling(" ".join(_cell(row, at) for at in columns))
            if other in self.recorded and other not in taken:
                if "@" in other:  # unlike a first name or a row's number, it is nobody else's
                    return other
                old, new = ("+".join(str(at + 1) for at in ats) for ats in (columns, self.columns or [0]))
                raise self._error(
                    row,
                    f"is {_short(name)} the {_short(other)} whom the plan records? Give --column {old} to keep the "
                    f"recorded names and their copies, or --column {new} to make new copies under these names.",
                )
        return name

    def _check_one_person(self, row: Record, name: str) -> None:
        if not name:
            raise self._error(row, f"{_short(row.text)} has no name in it. Fill it in, or delete the row.")
        if headings.is_sure_heading(name):
            raise self._error(row, f"{_short(name)} looks like a heading. Delete it, or the lines above it.")
        if _FORMULA_ERROR.search(name):
            raise self._error(row, f"{_short(name)} is a spreadsheet's error, and no name.")
        if self._joins_lines(row):
            raise self._error(row, "a quotation mark joins it to the next line. Write each name on one line.")
        is_typed = self.columns is None and (row.stray_quote or not row.text.startswith('"'))
        addresses = set(re.findall(_ADDRESS, name.lower()))
        if len(addresses) > 1 or (is_typed and _is_enumeration(name, is_only_line=len(self.rows) == 1)):
            raise self._error(
                row,
                f"is {_short(name)} one recipient or several? Put each on a line of their own, "
                "or a single name in quotation marks.",
            )

    def _joins_lines(self, row: Record) -> bool:
        """Whether a quoted name has swallowed further rows. A name that is only wrapped in its cell is fine."""
        further = [line for at in self.columns or [0] for line in _cell(row, at).splitlines()[1:]]
        return any(not self.delimiter or self.delimiter in line for line in further)

    def _tidy(self, row: Record, name: str) -> str:
        try:
            return tidy_name(name)
        except ValueError as error:
            raise self._error(row, str(error)) from None

    def _error(self, row: Record, message: str) -> ValueError:
        return ValueError(f"{self.source}, line {row.line}: {message}")

    def summary(self, names: list[str]) -> list[str]:
        columns = [
            repr(self.headings[at]) if "".join(self.headings[at : at + 1]) else str(at + 1)
            for at in self.columns or []
        ]
        where = f"from column{'s' * (len(columns) > 1)} {' and '.join(columns)}" if columns else "from whole lines"
        header = f"line {self.header.line} is the header" if self.header else "there is no header"
        count = "1 recipient was" if len(names) == 1 else f"{len(names):,} recipients were"
        lines = [f"{self.source}: {count} read {where}, and {header}: {_first_few(list(map(repr, names)))}."]
        if self.left_out:
            skipped = [f"line {row.line} {_short(row.text)}" for row in self.left_out]
            lines.append(f"Left out as a title, a remark or a total: {_first_few(skipped)}.")
        return lines


def _mailboxes(text: str) -> list[str]:
    """The addresses in a mail program's To field, each with its name. Empty if the text is anything else."""
    text, found, position = re.sub(r"(?i)\A(?:to|b?cc):", "", text).rstrip(" ,;"), [], 0
    while match := _MAILBOX.match(text, position):
        found.append(match[1])
        position = match.end()
    return found if position == len(text) else []


def _is_enumeration(line: str, is_only_line: bool) -> bool:
    """Whether a line may list several people. "Lee, Ann" is one, as is "Ann Lee, Head of Sales" among its like."""
    parts = [part.strip() for part in line.split(",") if not _SUFFIX.fullmatch(part.strip())]
    full = sum(" " in part for part in parts)
    if ";" in line.rstrip(";") or full > 2:
        return True
    return is_only_line and len(parts) > 1 and (full > 1 or len(parts) > 2 or all(map(headings.is_group, parts)))


def _cell(row: Record, at: int) -> str:
    return row.cells[at] if at < len(row.cells) else ""


def _is_code(cell: str) -> bool:
    return headings.is_number(cell) or bool(re.fullmatch(r"[A-Z]{1,4}[-_]?\d+", cell))


def _mostly(answers: Iterable[bool]) -> bool:
    counts = Counter(answers)
    return counts[True] > counts[False]


def _short(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def _first_few(items: list[str]) -> str:
    return ", ".join(items[:_SHOWN]) + f" and {len(items) - _SHOWN:,} more" * (len(items) > _SHOWN)
