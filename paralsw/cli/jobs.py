"""Run a corpus job for a command, and report on it."""

import argparse
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from .. import corpus
from ..corpus.json_lines import as_json
from ..corpus.outputs import Writer
from ..corpus.processes import Processes
from ..corpus.rows import TEXT_COLUMN, Outcome, Source
from ..corpus.tasks import Deferred, Task
from ..files.streams import create_text
from .common import STANDARD_STREAM
from .messages import printable

_NAME_LENGTH = 200
_PASSED_OVER_SHOWN = 5


def add_job_options(parser: argparse.ArgumentParser, description: str) -> Any:
    group = parser.add_argument_group("many texts", description)
    add = group.add_argument
    add("--text-column", metavar="NAME", help=f"default: {TEXT_COLUMN}")
    add("--id-column", metavar="NAME", help="names a row in reports (default: id, if there is one)")
    add("--split", metavar="NAME", help="a dataset's split, such as train")
    add("--subset", metavar="NAME", help="a Hub dataset's configuration")
    add("--restart", action="store_true", default=None, help="discard an unfinished job, which would be resumed")
    return group


def open_source(name: str, arguments: argparse.Namespace) -> Source:
    return corpus.open_source(name, arguments.text_column or TEXT_COLUMN, arguments.split, arguments.subset)


def deferred(load: Callable[[argparse.Namespace], Any], arguments: argparse.Namespace, *flags: str) -> Deferred:
    """`flags` are those, beside the shared ones, that `load` reads."""

    def on_own_device() -> Any:
        return load(argparse.Namespace(**{**vars(arguments), "device": Processes.launched().device(arguments.device)}))

    names = ("model", "revision", "batch_size", *flags)
    return Deferred(on_own_device, {name: getattr(arguments, name) for name in names})


def run_job(task: Task, source: Source, arguments: argparse.Namespace, writer: Writer | None = None) -> corpus.Summary:
    output = None if arguments.output == STANDARD_STREAM else arguments.output
    inputs = [arguments.model, getattr(arguments, "key", None), *(getattr(arguments, "rules", None) or [])]
    options = {"id_column": arguments.id_column, "restart": bool(arguments.restart), "writer": writer}
    return corpus.run(task, source, output, progress=True, inputs=inputs, **options)


def report(summary: corpus.Summary, done: str) -> None:
    """`done` says what became of the rows that did not fail."""
    lines = []
    for kind, entries, count in (
        ("warning", summary.warnings, summary.warned),
        ("error", summary.errors, summary.failed),
    ):
        lines += [f"{_row_name(entry['row'], entry['name'])}: {printable(entry[kind])}" for entry in entries]
        if count > len(entries):
            lines.append(f"... and {count - len(entries):,} more rows with {kind}s.")
    lines += [f"The input has a column {old!r}, so the new one is {new!r}." for old, new in summary.renamed.items()]
    if summary.passed_over:
        more = len(summary.passed_over) - _PASSED_OVER_SHOWN
        shown = "; ".join(summary.passed_over[:_PASSED_OVER_SHOWN]) + f"; and {more:,} more" * (more > 0)
        lines.append(f"Passed over: {printable(shown)}.")
    if summary.error_file:
        lines.append(f"Documents that failed are left out, and listed in {summary.error_file}.")
    counts = f"{summary.rows - summary.failed:,} of {summary.rows:,} {done}"
    counts += f", {summary.failed:,} failed" if summary.failed else ""
    counts += f" ({summary.resumed:,} resumed from an earlier run)" if summary.resumed else ""
    lines.append(f"Wrote {summary.output}: {counts}." if summary.output else f"{counts}.")
    print("\n".join(lines), file=sys.stderr)


def require_a_result(summary: corpus.Summary) -> None:
    if summary.failed == summary.rows:
        raise ValueError("Every row failed.")


def _row_name(number: int, name: Any) -> str:
    return f"Row {number:,}" + ("" if name in (None, "") else f" ({printable(str(name)[:_NAME_LENGTH])})")


def write_json_list(task: Task, path: Path, outcomes: Iterable[Outcome]) -> None:
    with create_text(path) as file:
        for outcome in outcomes:
            result = {name: outcome.result.get(name) for name in task.shapes}
            entry = {"row": outcome.number, "name": outcome.name, **result, "error": outcome.error}
            file.write(("[" if outcome.number == 1 else ",\n ") + as_json(entry))
        file.write("]\n")


def write_verdicts(path: Path, outcomes: Iterable[Outcome]) -> None:
    with create_text(path) as file:
        for outcome in outcomes:
            file.write(f"{_row_name(outcome.number, outcome.name)}: {printable(_verdict(outcome))}\n")


def _mark(found: dict[str, Any]) -> str:
    if found["message"] is not None:
        return f"marked with the message {found['message']!r}"
    return "marked" if found["id"] is None else f"marked with id {found['id']}"


def _verdict(outcome: Outcome) -> str:
    found = outcome.result
    if outcome.error:
        return f"not read. {outcome.error}"
    if not found["detected"]:
        verdict = "too short to tell" if found.get("too_short") else "no mark found"
    else:
        verdict = ", and ".join(map(_mark, [found, *found.get("others", [])]))
    if "p_value" not in found:
        return verdict
    return f"{verdict} (p = {found['p_value']:.1g}, corrected {found['corrected_p_value']:.1g})"
