"""Run a command over many texts, as a corpus job, and report on it."""

import argparse
import json
import os
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from .. import corpus
from ..corpus.json_lines import as_json
from ..corpus.outputs import Writer
from ..corpus.processes import Processes
from ..corpus.rows import TEXT_COLUMN, Outcome, Source
from ..corpus.sources import is_corpus
from ..corpus.tasks import Deferred, Task
from ..files.streams import create_text
from ..workflows.verdicts import row_verdict
from .common import STANDARD_STREAM, flag, print_json
from .messages import printable, say

KINDS = "a folder of documents, a JSON Lines, CSV, TSV or Parquet file, a saved dataset, or a dataset's Hub id"
_OUTPUTS = "a .jsonl, .csv, .tsv or .parquet file, or a new folder for a dataset (default: standard output)"
_JOB_OPTIONS = ("text_column", "id_column", "split", "subset", "restart", "keep_edits")
_NAME_LENGTH = 200
_PASSED_OVER_SHOWN = 5


def add_job_options(
    parser: argparse.ArgumentParser, description: str, columns: dict[str, str] | None = None, output: bool = True
) -> Any:
    """Add the group of options for many texts.

    Args:
        columns: For each option of which a row can have its own value, the option that names the column.
        output: Add `-o`, which the command lacks for one text.
    """
    columns = columns or {}
    group = parser.add_argument_group("many texts", description)
    add = group.add_argument
    add("--text-column", metavar="NAME", help=f"default: {TEXT_COLUMN}")
    add("--id-column", metavar="NAME", help="names a row in reports (default: id, if there is one)")
    add("--split", metavar="NAME", help="a dataset's split, such as train")
    add("--subset", metavar="NAME", help="a Hub dataset's configuration")
    add("--restart", action="store_true", default=None, help="discard an unfinished job, which would be resumed")
    if output:
        add("-o", "--output", metavar="OUT", help=_OUTPUTS)
    for option, name in columns.items():
        add(flag(name), metavar="NAME", help=f"each row's own --{option}")
    parser.set_defaults(column_options=columns, job_options=[*_JOB_OPTIONS, *columns.values(), *["output"] * output])
    return group


def add_text_input(parser: argparse.ArgumentParser, columns: dict[str, str] | None = None) -> None:
    """Let a command take either a text itself or the name of a corpus."""
    parser.add_argument("text", nargs="?", metavar="TEXT", help="the text itself, or - for standard input")
    group = add_job_options(parser, f"PATH may be {KINDS}; or a .txt file with one text on each line.", columns)
    group.add_argument("--input", metavar="PATH", help="in place of TEXT, which is also a PATH if -o is given")


def first_given(arguments: argparse.Namespace, names: Iterable[str]) -> str | None:
    return next((flag(name) for name in names if getattr(arguments, name, None) is not None), None)


def file_is_corpus(arguments: argparse.Namespace) -> bool:
    """Whether FILE holds many texts. If it does not, the options for many are refused."""
    if is_corpus(arguments.file):
        return True
    if given := first_given(arguments, arguments.job_options):
        os.stat(arguments.file if arguments.file != STANDARD_STREAM else 0)  # a missing file is the likelier cause
        raise ValueError(f"{given} is for many texts: name {KINDS}.")
    return False


def named_corpus(arguments: argparse.Namespace) -> str | None:
    """The corpus that --input or TEXT names, or None if TEXT is the text itself."""
    text = arguments.text
    if (text is None) == (arguments.input is None):
        raise ValueError("Give one of TEXT and --input PATH.")
    if text is None:
        return arguments.input
    given = first_given(arguments, arguments.job_options)
    if given and not (os.path.exists(text) or is_corpus(text)):
        raise ValueError(f"{given} is for many texts, and TEXT names no file, folder or dataset.")
    return text if given or (os.path.isfile(text) and is_corpus(text)) else None


def columns(arguments: argparse.Namespace) -> dict[str, str]:
    """For each option that the rows bring with them, its column."""
    names = arguments.column_options.items()
    return {option: column for option, name in names if (column := getattr(arguments, name)) is not None}


def open_source(name: str, arguments: argparse.Namespace, tagged: bool = False) -> Source:
    if given := first_given(arguments, ["plot", "report"]):
        raise ValueError(f"{given} is for one text, and {name} holds many.")
    text_column = arguments.text_column or TEXT_COLUMN
    return corpus.open_source(name, text_column, arguments.split, arguments.subset, tagged=tagged)


def deferred(load: Callable[[argparse.Namespace], Any], arguments: argparse.Namespace, *flags: str) -> Deferred:
    """`flags` are those, beside the shared ones, that `load` reads."""

    def on_own_device() -> Any:
        return load(argparse.Namespace(**{**vars(arguments), "device": Processes.launched().device(arguments.device)}))

    names = ("model", "revision", "batch_size", *flags)
    return Deferred(on_own_device, {name: getattr(arguments, name) for name in names})


def run_job(
    task: Task, source: Source, arguments: argparse.Namespace, writer: Writer | None = None
) -> corpus.Summary | None:
    """Of several processes, only the main one gets the summary, and so only that one reports."""
    output = None if arguments.output == STANDARD_STREAM else arguments.output
    inputs = [arguments.model, getattr(arguments, "key", None), *(getattr(arguments, "rules", None) or [])]
    options = {"id_column": arguments.id_column, "restart": bool(arguments.restart), "writer": writer}
    summary = corpus.run(task, source, output, progress=True, inputs=inputs, **options)
    return summary if Processes.launched().is_main else None


def run_and_report(
    task: Task, name: str, arguments: argparse.Namespace, done: str = "done", writer: Writer | None = None
) -> corpus.Summary | None:
    """Run the job on the corpus with this name, and tell the user how it went."""
    if arguments.output in (None, STANDARD_STREAM) and arguments.json:
        writer = partial(_write_json_list, task)
    if summary := run_job(task, open_source(name, arguments), arguments, writer):
        if arguments.json and summary.output:
            print_summary(summary)
        report(summary, done)
    return summary


def print_summary(summary: corpus.Summary) -> None:
    print_json(json.loads(as_json(asdict(summary))))


def report(summary: corpus.Summary, done: str) -> None:
    """Say how a job went, and raise an error if every row failed. `done` says what became of the others."""
    lines = []
    for kind, entries, count in (
        ("warning", summary.warnings, summary.warned),
        ("error", summary.errors, summary.failed),
    ):
        lines += [f"{_row_name(entry['row'], entry['name'])}: {entry[kind]}" for entry in entries]
        if count > len(entries):
            lines.append(f"... and {count - len(entries):,} more rows with {kind}s.")
    lines += [f"The input has a column {old!r}, so the new one is {new!r}." for old, new in summary.renamed.items()]
    if summary.passed_over:
        more = len(summary.passed_over) - _PASSED_OVER_SHOWN
        shown = "; ".join(summary.passed_over[:_PASSED_OVER_SHOWN]) + f"; and {more:,} more" * (more > 0)
        lines.append(f"Passed over: {shown}.")
    if summary.error_file:
        lines.append(f"Those that failed are left out, and listed in {summary.error_file}.")
    counts = f"{summary.rows - summary.failed:,} of {summary.rows:,} {done}"
    counts += f", {summary.failed:,} failed" if summary.failed else ""
    counts += f" ({summary.resumed:,} resumed from an earlier run)" if summary.resumed else ""
    lines.append(f"Wrote {summary.output}: {counts}." if summary.output else f"{counts}.")
    say(lines, aside=True)
    if summary.failed == summary.rows:
        raise ValueError("Every row failed.")


def _row_name(number: int, name: Any) -> str:
    return f"Row {number:,}" + ("" if name in (None, "") else f" ({str(name)[:_NAME_LENGTH]})")


def _write_json_list(task: Task, path: Path, outcomes: Iterable[Outcome]) -> None:
    with create_text(path) as file:
        for outcome in outcomes:
            result = {name: outcome.result.get(name) for name in task.shapes}
            entry = {"row": outcome.number, "name": outcome.name, **result, "error": outcome.error}
            file.write(("[" if outcome.number == 1 else ",\n ") + as_json(entry))
        file.write("]\n")


def write_verdicts(path: Path, outcomes: Iterable[Outcome]) -> None:
    with create_text(path) as file:
        for outcome in outcomes:
            verdict = f"not read. {outcome.error}" if outcome.error else row_verdict(outcome.result)
            file.write(printable(f"{_row_name(outcome.number, outcome.name)}: {verdict}") + "\n")
