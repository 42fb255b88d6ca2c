"""Where a task's results go in an output's rows."""

from collections.abc import Collection
from typing import Any, NamedTuple

from .rows import Outcome, Source
from .tasks import Task

# A row's own id is another thing.
_COLUMN_NAMES = {"id": "mark_id", "message": "mark_message", "others": "other_marks"}


class OutputRow(NamedTuple):
    """An input row as it is written: the new values of its own columns, and the values of the added ones."""

    changed: dict[str, Any]
    added: dict[str, Any]


class Layout:
    """The source's columns, and then one for each result, one that says if a row was marked, and one for the error.

    If the task expands rows, the only added column is the number of the row that each came from.

    Attributes:
        names: The column of each result.
        shapes: The shape of each of those columns.
        renamed: The usual names that the source has taken, and the ones used in their place.
        emptied: The source's columns that have lost their value in any of the rows given so far.
    """

    def __init__(self, source: Source, task: Task):
        self.source, self.task, self.rewrites, self.expands = source, task, task.rewrites, task.expands
        self.emptied: set[str] = set()
        shapes = {**task.shapes, **({"marked": bool} if task.rewrites else {}), "error": str}
        if task.expands:
            shapes = {"source_row": int}
        usual = {field: _COLUMN_NAMES.get(field, field) for field in shapes}
        self.names = {field: unused_name(name, source.columns) for field, name in usual.items()}
        self.shapes = {self.names[field]: shape for field, shape in shapes.items()}
        self.renamed = {usual[field]: name for field, name in self.names.items() if name != usual[field]}

    def rows(self, outcome: Outcome) -> list[OutputRow]:
        if not self.expands:
            text = self.new_text(outcome)
            return [OutputRow({} if text is None else {self.source.text_column: text}, self._cells(outcome))]
        changes = [] if outcome.error else self.task.changes(outcome.row, outcome.result)
        self.emptied.update(name for changed in changes for name, value in changed.items() if value is None)
        return [OutputRow(changed, {self.names["source_row"]: outcome.number}) for changed in changes]

    def _cells(self, outcome: Outcome) -> dict[str, Any]:
        error = outcome.error
        if error and outcome.row.unread:  # so that the output still has it
            error += " It reads: " + outcome.row.unread.encode(errors="backslashreplace").decode()
        values = {**outcome.result, "marked": error is None, "error": error}
        return {name: values.get(field) for field, name in self.names.items()}

    def new_text(self, outcome: Outcome) -> Any:
        """Return the row's edited text or file, or None where it keeps its own."""
        if not self.rewrites or outcome.error:
            return None
        return outcome.row.edited(self.source.text_column, outcome.result["edits"])


def unused_name(name: str, columns: Collection[str]) -> str:
    taken = {column.strip().casefold() for column in columns}  # databases do not tell cases apart
    while name in taken:
        name = f"paralsw_{name}"
    return name
