"""Choose how an output is written, and put it in place in one step."""

import shutil
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from ..extras import require
from ..files.outputs import check_outputs, put_in_place
from ..files.tables import table_suffix
from .delimited import write_delimited
from .folders import Folder, write_mirror
from .json_lines import write_json_lines
from .layout import Layout
from .rows import Outcome
from .sources import DELIMITED_SUFFIXES, JSON_SUFFIXES, TABLE_SUFFIXES, arrow_formats

Writer = Callable[[Path, Iterable[Outcome]], None]
ERRORS_SUFFIX = ".paralsw-errors.jsonl"


def is_mirror(layout: Layout) -> bool:
    """Whether the output is a mirror: a folder with a marked copy of each document of the input."""
    return layout.rewrites and isinstance(layout.source, Folder)


def omits_failures(layout: Layout) -> bool:
    """Whether the output has no place for a row's error, so that the errors are listed beside it."""
    return layout.expands or is_mirror(layout)


def choose_writer(layout: Layout, output: Path | None) -> Writer:
    """Choose the format by the output's name. None is standard output."""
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


def beside(output: Path, suffix: str) -> Path:
    return Path(f"{output.resolve()}{suffix}")


def check_job_output(layout: Layout, output: Path, inputs: Iterable[str | Path | None]) -> None:
    """Refuse an output that would replace the corpus, or one of the other files that the job reads."""
    source = layout.source
    errors = beside(output, ERRORS_SUFFIX) if omits_failures(layout) else None
    if is_mirror(layout) or not table_suffix(output):
        check_outputs({"the list of errors": errors}, [source.path, *inputs], folder=output)
    else:
        # A table of results may lie among a folder's documents, and be written again.
        read = [source.root / name for name in source.documents] if isinstance(source, Folder) else [source.path]
        check_outputs({"the output": output, "the list of errors": errors}, [*read, *inputs])


def publish(layout: Layout, staged: Path, output: Path | None) -> None:
    if output is None:
        with staged.open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)
        sys.stdout.flush()
    else:
        undoes_marks = "edits" in layout.names and not is_mirror(layout)
        put_in_place(staged, output, private=undoes_marks, original=layout.source.path)
