"""The task that writes a row for each variant of a labelled text."""

import json
from collections.abc import Mapping
from copy import copy
from typing import Any

from ..documents import Document
from ..text.labels import TAG_COLUMNS, LabelledText, TaggedTokens, variant_row
from .folders import Folder
from .json_lines import as_json
from .rows import Row, Source, match_column
from .tasks import Item, Task


class Augment(Task):
    """Writes up to `count` variants of each row with a `text-augmentation` pipeline, each in a row of its own.

    Columns named `spans`, or `tokens` beside their tags, are found without being named. `columns={"spans": name}`
    names another column of spans, and these are then the labels even if the rows have tags too.
    """

    name, batched, expands = "augment", True, True
    row_options = ("spans",)
    shapes = {}
    _source: Source
    # The columns of these names describe the old text, so they are emptied unless they are the labels that move.
    _tokens: str | None
    _spans: str | None

    def __init__(self, pipe: Any, columns: Mapping[str, str] | None = None, *, count: int, **options: Any):
        super().__init__(pipe, columns, count=count, **options)

    def for_source(self, source: Source) -> "Augment":
        if isinstance(source, Folder):
            raise ValueError(f"{source.name} is a folder of documents, and variants need a table or a file of lines.")
        found = {name: column for name in ("spans", "tokens") if (column := match_column(name, source.columns))}
        tags = next(filter(None, (match_column(name, source.columns) for name in TAG_COLUMNS)), None)
        task = copy(self)  # the same task may be run on a source with other columns
        vars(task).pop("settings", None)
        task._source, task._tokens, task._spans = source, found.get("tokens"), found.get("spans")
        if "spans" in self.columns:
            found = {"spans": source.find(self.columns["spans"])}
        elif tags and "tokens" in found:
            found["tags"] = tags
            if names := source.class_names(tags):
                task.options = {"tag_names": names, **self.options}
        task.columns = found
        return task

    def _cells(self, row: Row) -> dict[str, Any]:
        return {name: row.fields.get(column) for name, column in self.columns.items()}

    def _labels(self, own: Mapping[str, Any]) -> dict[str, Any]:
        """A row's tokens and tags, or else its spans, under the names that the pipeline reads."""
        names = ("tokens", "tags") if _is_list(own.get("tokens")) and _is_list(own.get("tags")) else ("spans",)
        return {name: _decoded(own[name], self.columns[name]) for name in names if own.get(name) not in (None, "")}

    def with_text(self, row: Row, column: str) -> Row:
        if row.error:
            return row
        if "tokens" in (labels := self._labels(self._cells(row))):
            return Row({column: TaggedTokens.from_row(labels, self.options.get("tag_names")).text})
        if column == self._tokens and "tags" in self.columns:
            raise ValueError(f"The columns {column!r} and {self.columns['tags']!r} must both hold lists.")
        return row

    def item(self, document: Document, own: dict[str, Any]) -> Item:
        labels = self._labels(own)
        if "spans" in labels:
            # A bad span must not cost the step its batch, and the journal cannot store every type of label.
            labels["spans"] = LabelledText.of(document.text, labels["spans"]).spans
        return document, labels

    def __call__(self, items: list[Item]) -> list[dict[str, Any]]:
        return [
            {"variants": [{name: variant[name] for name in ("text", *labels)} for variant in variants]}
            for (_, labels), variants in zip(items, self._outputs(items), strict=True)
        ]

    def changes(self, row: Row, result: dict[str, Any]) -> list[dict[str, Any]]:
        text_column, labels = self._source.text_column, self._labels(self._cells(row))
        stale, rows = self._stale(row), []
        for variant in result["variants"]:
            changed = dict.fromkeys(stale) | ({text_column: variant["text"]} if text_column in row.fields else {})
            if "spans" in labels:
                labelled = LabelledText.of(row.fields[text_column], labels["spans"])
                variant = variant_row(labels, labelled.variant(variant["text"], variant["spans"], []))
            for name in labels:
                column = self.columns[name]
                changed[column] = as_json(variant[name]) if isinstance(row.fields[column], str) else variant[name]
            rows.append(changed)
        return rows

    def _stale(self, row: Row) -> list[str]:
        """The columns that would be wrong for another text: spans, tokens, and those with a value for each token."""
        stale = [name for name in (self._spans, self._tokens) if name and row.fields.get(name) not in (None, "")]
        if self._tokens and (count := _length(row.fields.get(self._tokens))):
            stale += [name for name in row.fields if _length(row.fields[name]) == count]
        return stale


def _is_list(cell: Any) -> bool:
    """Columns of these names may also hold a count of tokens, or a class. A list in bad JSON must fail its row."""
    return isinstance(cell, list) or (isinstance(cell, str) and cell.lstrip().startswith("["))


def _decoded(cell: Any, column: str) -> Any:
    """CSV has only strings, so there a list is JSON."""
    try:
        return json.loads(cell) if isinstance(cell, str) else cell
    except (ValueError, RecursionError):
        raise ValueError(f"The column {column!r} must hold a list, or one in JSON; got {cell!r:.60}.") from None


def _length(cell: Any) -> int | None:
    try:
        value = _decoded(cell, "")
    except ValueError:
        return None
    return len(value) if isinstance(value, list) else None
