"""Cut a corpus into steps, and work one.

A step is a run of rows that go to the pipeline together. Where it ends depends on the rows and the batch size alone,
so the models see the same batches however many processes there are, and wherever a job was stopped.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from ..errors import first_line
from .folders import Folder
from .json_lines import as_string
from .rows import Outcome, Row, Source, match_column
from .tasks import Item, Task

_LEAST_ROWS = 16
_CHARACTERS_PER_ROW = 1000
_WHOLE_NUMBERS = ("id", "start", "end")
_NUMBER = re.compile(r"\d{1,20}(?:[.,]\d*)?(?:[eE]\+?\d\d?)?")
_THOUSANDS = re.compile(r"\d+(?:[.,'’\s]\d{2,3})*[.,'’\s]\d{3}(?:[.,]0+)?")
_AS_DIGITS = "Save the column as plain digits, such as 1000."
_DEVICE_FAILURE = re.compile("memory|CUDA|CUBLAS|cuDNN|MPS")

RowResult = dict[str, Any]  # a row's "result" or its "error", and its "warnings"


@dataclass
class Step:
    """Rows that are worked together. `digest` covers their input, and `errors` has those that hold no text."""

    number: int
    first: int
    rows: list[Row] = field(default_factory=list)
    errors: dict[int, str] = field(default_factory=dict)
    digest: Any = field(default_factory=hashlib.sha256)
    characters: int = 0


class Steps:
    """The steps of a task over a source. Each iteration reads the source again."""

    def __init__(self, source: Source, task: Task, id_column: str | None):
        self.source, self.task = source, task
        self.columns = {option: source.find(column) for option, column in task.columns.items()}
        usual_id = source.columns[0] if isinstance(source, Folder) else match_column("id", source.columns)
        self.id_column = usual_id if id_column is None else source.find(id_column)
        self.most_rows = 1 if isinstance(source, Folder) else max(_LEAST_ROWS, task.settings.get("batch_size") or 1)

    def __iter__(self) -> Iterator[Step]:
        step, column = Step(0, 1), self.source.text_column
        for row in self.source:
            try:
                seen = self.task.with_text(row, column).text_or_digest(column)
            except (ValueError, TypeError) as error:
                seen = step.errors[len(step.rows)] = str(error)
            own = [row.fields.get(name) for name in self.columns.values()]
            step.digest.update(json.dumps([seen, len(step.errors), *own], default=as_string).encode())
            step.rows.append(row)
            step.characters += len(seen)
            if len(step.rows) == self.most_rows or step.characters >= self.most_rows * _CHARACTERS_PER_ROW:
                yield step
                step = Step(step.number + 1, step.first + len(step.rows))
        if step.rows:
            yield step

    def work(self, step: Step) -> list[RowResult]:
        records: dict[int, RowResult] = {at: {"error": error} for at, error in step.errors.items()}
        items, warnings, column = {}, {}, self.source.text_column
        for at, row in enumerate(step.rows):
            if at not in records:
                try:
                    document = self.task.with_text(row, column).read(column)
                    items[at], warnings[at] = self.task.item(document, self._own_options(row)), document.warnings
                except Exception as error:
                    records[at] = _failure(error)
        if self.task.batched and len(items) > 1:
            try:
                records |= zip(items, [{"result": result} for result in self.task([*items.values()])], strict=True)
            except Exception as error:
                _failure(error)  # it may stop the job; if not, the rows run alone below to find the bad one
        for at, item in items.items():
            if at not in records:
                records[at] = self._alone(item)
        return [{**records[at], "warnings": warnings.get(at, [])} for at in range(len(step.rows))]

    def _own_options(self, row: Row) -> dict[str, Any]:
        values = {option: row.fields.get(column) for option, column in self.columns.items()}
        return {option: _option(option, value) for option, value in values.items() if value not in (None, "")}

    def _alone(self, item: Item) -> RowResult:
        try:
            (result,) = self.task([item])
        except Exception as error:
            return _failure(error)
        return {"result": result}

    def outcomes(self, step: Step, records: list[RowResult]) -> Iterator[Outcome]:
        for number, (row, record) in enumerate(zip(step.rows, records, strict=True), step.first):
            name = None if self.id_column is None else row.fields.get(self.id_column)
            yield Outcome(number, name, row, record.get("result", {}), record.get("error"), record["warnings"])


def _option(option: str, value: Any) -> Any:
    if option in _WHOLE_NUMBERS:
        return _whole_number(option, value)
    return str(value) if type(value) is int else value


def _whole_number(option: str, value: Any) -> int:
    """Read a cell as a whole number. CSV has only strings, and pandas makes floats of a column with a gap."""
    text = str(value).strip()[:40]
    if isinstance(value, str) and _THOUSANDS.fullmatch(text):
        raise ValueError(
            f"The {option} {text!r} is ambiguous: a point or a comma may mark thousands or decimals. {_AS_DIGITS}"
        )
    if _NUMBER.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        if number.as_tuple().exponent > 0:  # type: ignore[operator]
            raise ValueError(f"The {option} {text!r} may have been rounded by a spreadsheet. {_AS_DIGITS}")
        if number == int(number):
            return int(number)
    raise ValueError(f"The {option} must be a whole number of 0 or more, got {text!r}.")


def _failure(error: Exception) -> RowResult:
    """Record a row's error. A fault of the machine is raised again, so that the row is tried on resuming."""
    is_device = isinstance(error, RuntimeError) and _DEVICE_FAILURE.search(str(error))
    if is_device or isinstance(error, OSError | MemoryError | ImportError):
        raise error
    return {"error": first_line(error).encode(errors="backslashreplace").decode()}
