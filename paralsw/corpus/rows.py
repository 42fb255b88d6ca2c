"""What passes from a source, through a task, to an output."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..documents.base import BareText, Document
from ..files.streams import TextStream, encoding_fault
from ..text.checks import check_text
from ..text.edits import Edit, apply_edits

TEXT_COLUMN = "text"


@dataclass
class Row:
    """One row of a corpus.

    Attributes:
        error: Why the source could not read it.
        unread: Its line, if `fields` lack some of that.
        raw: The row as its file spells it, for an output of the same format to copy.
    """

    fields: Mapping[str, Any]
    error: str | None = None
    unread: str | None = None
    raw: Any = None

    def text_or_digest(self, column: str) -> str:
        """Return the text or, where that is slow to get, a digest of it. Raise if the row plainly has no text."""
        if self.error:
            raise ValueError(self.error)
        text = self.fields.get(column)
        if text is None or (isinstance(text, str) and not text.strip()):
            raise ValueError(f"The column {column!r} is empty.")
        return check_text(text)

    def read(self, column: str) -> Document:
        """Open the text as a document, so that passages in other languages are locked as in a file."""
        return BareText(self.text_or_digest(column).encode(), "The text")

    def edited(self, column: str, edits: Sequence[Edit]) -> str | bytes:
        return apply_edits(self.fields[column], edits)


class Source:
    """Rows that can be read again from the start, in the same order, without being held in memory.

    Attributes:
        passed_over: The files or lines that give no row, each with the reason.
    """

    name: str
    columns: list[str]
    path: Path | None = None
    text_column = TEXT_COLUMN
    passed_over: Sequence[str] = ()

    def __iter__(self) -> Iterator[Row]:
        raise NotImplementedError

    def class_names(self, column: str) -> list[str] | None:
        """The names of the numbers in a column of lists, if the source has them."""
        return None

    def find(self, wanted: str) -> str:
        if found := match_column(wanted, self.columns):
            return found
        shown = ", ".join(repr(name[:40]) for name in self.columns[:12]) + ", ..." * (len(self.columns) > 12)
        raise ValueError(f"{self.name} has no column {wanted!r}; its columns are {shown or 'none'}.")


class Texts(Source):
    """Texts that are in memory already."""

    def __init__(self, texts: Sequence[str], path: Path | None = None):
        self.texts, self.path, self.name, self.columns = texts, path, str(path or "The list"), [TEXT_COLUMN]

    def __iter__(self) -> Iterator[Row]:
        return (Row({TEXT_COLUMN: text}) for text in self.texts)


class Lines(Source):
    """One text on each line that is not blank."""

    def __init__(self, path: Path):
        self.path, self.name, self.columns, self._file = path, str(path), [TEXT_COLUMN], TextStream(path)

    def __iter__(self) -> Iterator[Row]:
        for number, line in enumerate(self._file, 1):
            if line.strip():
                yield Row({TEXT_COLUMN: line.rstrip("\r\n")}, encoding_fault(line, number))


@dataclass(frozen=True)
class Outcome:
    """A row with its `result` or its `error`. `number` counts from 1, and `name` is the id column's value."""

    number: int
    name: Any
    row: Row
    result: dict[str, Any]
    error: str | None
    warnings: Sequence[str]


def match_column(wanted: str, columns: Sequence[str]) -> str | None:
    """Find the column of this name or else, as people type headings, the only one that differs by case or spaces."""
    if wanted in columns:
        return wanted
    alike = [name for name in columns if name.strip().casefold() == wanted.strip().casefold()]
    return alike[0] if len(alike) == 1 else None
