"""Parquet files and `datasets` sets. From one to another, columns are copied as Arrow arrays and keep their types."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..batching import batches
from ..extras import require
from .json_lines import as_json
from .layout import Layout, OutputRow
from .rows import Outcome, Row, Source

BATCH_ROWS = 128
_ROW_GROUP_BYTES = 16 << 20
_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
_UNFIT = (pa.ArrowException, OverflowError, UnicodeError, TypeError)
_Run = list[tuple[Row, OutputRow]]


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

    def class_names(self, column: str) -> list[str] | None:
        # `datasets` keeps its features in the schema, and has spelled a list's feature in two ways.
        with suppress(LookupError, TypeError, ValueError):
            feature = json.loads(self.schema.metadata[b"huggingface"])["info"]["features"][column]
            return (feature[0] if isinstance(feature, list) else feature["feature"])["names"]
        return None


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
    dataset = require("datasets", "corpus").Dataset.from_file(stream)
    # Left to itself, it saves a set of no rows in no files, and cannot load that.
    dataset.save_to_disk(str(folder), num_shards=None if len(dataset) else 1)


def _tables(layout: Layout, outcomes: Iterable[Outcome]) -> tuple[Any, Iterator[Any]]:
    source = layout.source
    rows = ((outcome.row, written) for outcome in outcomes for written in layout.rows(outcome))
    if isinstance(source, ArrowSource):
        schema = source.schema
        if layout.expands:  # a list with a value for each token may become null
            fields = [field.with_nullable(field.nullable or pa.types.is_nested(field.type)) for field in schema]
            schema = pa.schema(fields, schema.metadata)
        runs: Iterator[_Run] = (list(run) for _, run in groupby(rows, lambda pair: id(_fields(pair[0]).batch)))
        parts = ((run, _copied_columns(run)) for run in runs)
    else:
        types = _column_types(source)
        schema = pa.schema({name: kind or pa.string() for name, kind in types.items()})
        runs = batches(rows, BATCH_ROWS)
        parts = ((run, [_array(run, name, kind) for name, kind in types.items()]) for run in runs)
    for name, shape in layout.shapes.items():
        schema = schema.append(pa.field(name, _arrow_type(shape)))
    return schema, (_with_results(layout, schema, run, columns) for run, columns in parts)


def _fields(row: Row) -> _Fields:
    assert isinstance(row.fields, _Fields)
    return row.fields


def _copied_columns(run: _Run) -> list[Any]:
    """The columns of rows that come from one batch. Only those with a new value pass through Python."""
    table, places = pa.table(_fields(run[0][0]).batch), [_fields(row).index for row, _ in run]
    if places != list(range(len(table))):
        table = pa.concat_tables([table.slice(at, 1) for at in places]).combine_chunks()  # `take` lacks some types
    changed = {name for _, written in run for name in written.changed}
    columns = zip(table.column_names, table.columns, strict=True)
    return [pa.array(_values(run, name), column.type) if name in changed else column for name, column in columns]


def _values(run: _Run, name: str) -> list[Any]:
    return [changed[name] if name in changed else row.fields.get(name) for row, (changed, _) in run]


def _with_results(layout: Layout, schema: Any, run: _Run, columns: list[Any]) -> Any:
    added = [pa.array([row.added[name] for _, row in run], schema.field(name).type) for name in layout.shapes]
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


def _array(run: _Run, name: str, kind: Any) -> Any:
    values = _values(run, name)
    if kind is None:
        texts = (value if value is None or isinstance(value, str) else as_json(value) for value in values)
        return pa.array([text and text.encode(errors="backslashreplace") for text in texts], pa.string())
    return pa.array(values, kind)
