"""Parquet files and `datasets` sets. From one to another, columns are copied as Arrow arrays and keep their types."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..batching import batches
from ..extras import require
from .json_lines import as_json
from .layout import Layout
from .rows import Outcome, Row, Source

BATCH_ROWS = 128
_ROW_GROUP_BYTES = 16 << 20
_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
_UNFIT = (pa.ArrowException, OverflowError, UnicodeError, TypeError)


class _Fields(Mapping[str, Any]):
    """A row of a batch. Only the cells that are asked for become Python values."""

    def __init__(self, batch: Any, index: int):
        self.batch, self.index = batch, index

    def __getitem__(self, name: str) -> Any:
        return self.batch[name][self.index].as_py()

    def __iter__(self) -> Iterator[str]:
        return iter(self.batch.column_names)

    def __len__(self) -> int:
        return self.batch.num_columns


class ArrowSource(Source):
    """A Parquet file or a dataset. `read` gives its record batches from the start."""

    def __init__(self, name: str, schema: Any, read: Callable[[], Iterable[Any]], path: Path | None = None):
        self.name, self.schema, self._read, self.path = name, schema, read, path
        self.columns = schema.names
        if len(set(self.columns)) < len(self.columns):
            raise ValueError(f"{name} has two columns of one name.")

    def __iter__(self) -> Iterator[Row]:
        return (Row(_Fields(batch, index)) for batch in self._read() for index in range(len(batch)))


def open_parquet(path: Path) -> ArrowSource:
    def read() -> Iterator[Any]:
        with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            yield from file.iter_batches(BATCH_ROWS, use_threads=False)

    try:
        return ArrowSource(str(path), pq.read_schema(path), read, path)
    except pa.ArrowInvalid:
        raise ValueError(f"{path} is not a Parquet file, or is cut short.") from None


def open_dataset(dataset: Any, name: str, path: Path | None = None) -> ArrowSource:
    return ArrowSource(
        name, dataset.features.arrow_schema, lambda: dataset.with_format("arrow").iter(BATCH_ROWS), path
    )


def write_parquet(layout: Layout, path: Path, outcomes: Iterable[Outcome]) -> None:
    schema, tables = _tables(layout, outcomes)
    with pq.ParquetWriter(path, schema) as writer:
        group, size = [], 0
        for table in tables:
            group.append(table)
            size += table.nbytes
            if size >= _ROW_GROUP_BYTES:
                writer.write_table(pa.concat_tables(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.concat_tables(group))


def write_dataset(layout: Layout, folder: Path, outcomes: Iterable[Outcome]) -> None:
    schema, tables = _tables(layout, outcomes)
    stream = str(folder.with_name(f"{folder.name}.arrow"))
    with pa.ipc.new_stream(stream, schema) as writer:
        for table in tables:
            writer.write_table(table)
    require("datasets", "corpus").Dataset.from_file(stream).save_to_disk(str(folder))


def _tables(layout: Layout, outcomes: Iterable[Outcome]) -> tuple[Any, Iterator[Any]]:
    source = layout.source
    if isinstance(source, ArrowSource):
        schema = source.schema
        runs: Iterator[list[Outcome]] = (
            list(run) for _, run in groupby(outcomes, lambda outcome: id(_batch(outcome)))
        )
        parts = ((run, _batch(run[0]).columns) for run in runs)
    else:
        types = _column_types(source)
        schema = pa.schema({name: kind or pa.string() for name, kind in types.items()})
        runs = batches(outcomes, BATCH_ROWS)
        parts = ((run, [_array([o.row for o in run], name, kind) for name, kind in types.items()]) for run in runs)
    for name, shape in layout.shapes.items():
        schema = schema.append(pa.field(name, _arrow_type(shape)))
    return schema, (_with_results(layout, schema, run, columns) for run, columns in parts)


def _batch(outcome: Outcome) -> Any:
    assert isinstance(outcome.row.fields, _Fields)
    return outcome.row.fields.batch


def _with_results(layout: Layout, schema: Any, run: list[Outcome], columns: list[Any]) -> Any:
    if layout.rewrites:
        at = schema.get_field_index(layout.source.text_column)
        texts = [layout.new_text(outcome) or old for outcome, old in zip(run, columns[at].to_pylist(), strict=True)]
        columns[at] = pa.array(texts, schema[at].type)
    cells = [layout.cells(outcome) for outcome in run]
    added = [pa.array([row[name] for row in cells], schema.field(name).type) for name in layout.shapes]
    return pa.Table.from_arrays([*columns, *added], schema=schema)


def _arrow_type(shape: Any) -> Any:
    if isinstance(shape, list):
        return pa.list_(_arrow_type(shape[0]))
    if isinstance(shape, dict):
        return pa.struct({name: _arrow_type(inner) for name, inner in shape.items()})
    return _TYPES[shape]


def _column_types(source: Source) -> dict[str, Any]:
    """For each column, find a type that holds all its values as they are, or None where there is no such type."""
    types = dict.fromkeys(source.columns, pa.null())
    # The second pass finds values that fitted their own batch's type, but not the widened one.
    for checking in (False, True):
        for rows in batches(source, BATCH_ROWS):
            for name, known in types.items():
                values = [row.fields.get(name) for row in rows]
                if known is not None:
                    types[name] = _if_fits(values, known) if checking else _widened(values, known)
    return types


def _widened(values: list[Any], known: Any) -> Any:
    try:
        schemas = [pa.schema({"": kind}) for kind in (known, pa.array(values).type)]
        return pa.unify_schemas(schemas, promote_options="permissive")[0].type
    except _UNFIT:
        return None


def _if_fits(values: list[Any], kind: Any) -> Any:
    try:
        pa.array(values, kind)
    except _UNFIT:
        return None
    return None if "struct<>" in str(kind) else kind  # Parquet has no empty struct


def _array(rows: list[Row], name: str, kind: Any) -> Any:
    values = [row.fields.get(name) for row in rows]
    if kind is None:
        texts = (value if value is None or isinstance(value, str) else as_json(value) for value in values)
        return pa.array([text and text.encode(errors="backslashreplace") for text in texts], pa.string())
    return pa.array(values, kind)
