"""Choose how an output is written, and put it in place in one step."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from ..extras import require
from ..files.outputs import check_destination
from .delimited import write_delimited
from .folders import Folder, write_mirror
from .json_lines import write_json_lines
from .layout import Layout
from .rows import Outcome, Source
from .sources import DELIMITED_SUFFIXES, JSON_SUFFIXES, TABLE_SUFFIXES, arrow_formats
from .streams import table_suffix

Writer = Callable[[Path, Iterable[Outcome]], None]


def is_mirror(layout: Layout) -> bool:
    return layout.rewrites and isinstance(layout.source, Folder)


def choose_writer(layout: Layout, output: Path | None) -> Writer:
    """By the output's name. None is standard output."""
    suffix = ".jsonl" if output is None else table_suffix(output)
    if is_mirror(layout):
        if suffix in TABLE_SUFFIXES:
            raise ValueError("A folder's marked documents go into a folder: name a new one as the output.")
        return partial(write_mirror, layout)
    if suffix in JSON_SUFFIXES:
        return partial(write_json_lines, layout)
    if suffix in DELIMITED_SUFFIXES:
        return partial(write_delimited, layout)
    if output and output.suffix.lower() == ".parquet":
        return partial(arrow_formats().write_parquet, layout)
    if not suffix:
        require("datasets", "corpus")
        return partial(arrow_formats().write_dataset, layout)
    raise ValueError(f"The output's name must end in {', '.join(TABLE_SUFFIXES)}, or have no suffix for a dataset.")


def check_job_output(output: Path, source: Source, is_folder: bool) -> None:
    if source.path is not None:
        if output.exists() and output.samefile(source.path):
            raise ValueError(f"{output} is the input; write to another place.")
        if is_folder and output.resolve().is_relative_to(source.path.resolve()):
            raise ValueError(f"{output} is inside the input folder; write to another place.")
    check_destination(output, is_folder)


def publish(staged: Path, output: Path | None) -> None:
    if output is None:
        with staged.open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)
        sys.stdout.flush()
        return
    for path in filter(Path.is_file, [staged, *staged.rglob("*")]):
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    output = output.resolve()
    if output.exists():
        shutil.copymode(output, staged)
    if output.is_dir():
        output.rmdir()  # it is empty, and Windows would not replace it
    staged.replace(output)
