"""`substitute`, `paraphrase`, `embed` and `extract` on many texts."""

import argparse
import json
import os
import sys
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

from .. import corpus
from ..corpus.json_lines import as_json
from ..corpus.outputs import Writer
from ..corpus.processes import Processes
from ..corpus.sources import is_corpus
from ..corpus.tasks import Task
from . import embed, extract, jobs, paraphrase, substitute
from .common import STANDARD_STREAM, load_pipeline, print_json
from .schemes import keyed_options

NOT_ALL_MARKED = 1
_KINDS = "a folder of documents, a JSON Lines, CSV, TSV or Parquet file, a saved dataset, or a dataset's Hub id"
_OUTPUTS = "a .jsonl, .csv, .tsv or .parquet file, or a new folder for a dataset (default: standard output)"
_JOB_FLAGS = ("text_column", "id_column", "split", "subset", "restart", "keep_edits")
# For each option that a row can have its own value of, the flag that names the column.
_COLUMN_FLAGS = {
    "substitute": {name: f"{name}_column" for name in ("target", "start", "end", "pos")},
    "embed": {"id": "mark_id_column", "message": "message_column"},
}

Command = Callable[[argparse.Namespace], int]


def extend_commands(commands: Any) -> None:
    for name in _TASKS:
        parser = commands.choices[name]
        if name in ("substitute", "paraphrase"):
            group = jobs.add_job_options(parser, f"PATH may be {_KINDS}; or a .txt file with one text on each line.")
            group.add_argument("--input", metavar="PATH", help="in place of TEXT, which is also a PATH if -o is given")
        else:
            group = jobs.add_job_options(parser, f"FILE may be {_KINDS}.")
        if name == "embed":
            group.add_argument("--keep-edits", action="store_true", default=None, help="add the edits as a column")
        else:
            group.add_argument("-o", "--output", metavar="OUT", help=_OUTPUTS)
        for option, flag in _COLUMN_FLAGS.get(name, {}).items():
            group.add_argument(_flag(flag), metavar="NAME", help=f"each row's own --{option}")
        parser.set_defaults(run=partial(_dispatch, name, parser.get_default("run")))


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _dispatch(command: str, single: Command, arguments: argparse.Namespace) -> int:
    flags = [*_JOB_FLAGS, *_COLUMN_FLAGS.get(command, {}).values(), *(["output"] if command != "embed" else [])]
    given = [flag for flag in flags if getattr(arguments, flag, None) is not None]
    if command in ("embed", "extract"):
        if is_corpus(arguments.file):
            return _run(command, arguments.file, arguments)
        if given:
            os.stat(arguments.file if arguments.file != STANDARD_STREAM else 0)  # a missing file is the likelier cause
            raise ValueError(f"{_flag(given[0])} is for many texts: name {_KINDS}.")
    elif (arguments.text is None) == (arguments.input is None):
        raise ValueError("Give one of TEXT and --input PATH.")
    elif arguments.input is not None:
        return _run(command, arguments.input, arguments)
    elif os.path.isfile(arguments.text) and is_corpus(arguments.text):
        return _run(command, arguments.text, arguments)
    elif given:
        if not (os.path.exists(arguments.text) or is_corpus(arguments.text)):
            raise ValueError(f"{_flag(given[0])} is for many texts, and TEXT names no file, folder or dataset.")
        return _run(command, arguments.text, arguments)
    return single(arguments)


def _run(command: str, name: str, arguments: argparse.Namespace) -> int:
    for flag in ("plot", "report"):
        if getattr(arguments, flag, None):
            raise ValueError(f"{_flag(flag)} is for one text, and {name} holds many.")
    flags = _COLUMN_FLAGS.get(command, {}).items()
    columns = {option: column for option, flag in flags if (column := getattr(arguments, flag)) is not None}
    task = _TASKS[command](arguments, columns)
    writer: Writer | None = None
    if arguments.output in (None, STANDARD_STREAM) and arguments.json:
        if command == "embed":
            raise ValueError("With --json, the marked texts need a file: name one with -o.")
        writer = partial(jobs.write_json_list, task)
    elif arguments.output is None and command == "extract":
        writer = jobs.write_verdicts
    source = jobs.open_source(name, arguments)
    summary = jobs.run_job(task, source, arguments, writer)
    if not Processes.launched().is_main:
        return 0
    jobs.report(summary, {"embed": "marked", "extract": "read"}.get(command, "done"))
    if arguments.json and summary.output:
        print_json(json.loads(as_json(asdict(summary))))
    jobs.require_a_result(summary)
    if command == "embed" and summary.failed:
        if not summary.error_file:
            column = summary.renamed.get("marked", "marked")
            print(f"Rows that failed keep their unmarked text, and {column!r} is false for them.", file=sys.stderr)
        return NOT_ALL_MARKED
    if command != "extract":
        return 0
    correction = f"; p-values are corrected for {summary.texts:,}" if arguments.scheme == "keyed" else ""
    print(f"Texts with a mark: {summary.detected:,}{correction}.", file=sys.stderr)
    return 0 if summary.detected else extract.NO_MARK


def _substitution(arguments: argparse.Namespace, columns: dict[str, str]) -> Task:
    names = ("target", "start", "end", "pos", "top_k", "threshold", "protect")
    pipe = jobs.deferred(substitute.load, arguments, "preset", "phrases")
    return corpus.Substitute(pipe, columns, **{name: getattr(arguments, name) for name in names})


def _paraphrasing(arguments: argparse.Namespace, columns: dict[str, str]) -> Task:
    return paraphrase.corpus_task(arguments)


def _embedding(arguments: argparse.Namespace, columns: dict[str, str]) -> Task:
    options, pipe = embed.embedding_options(arguments), jobs.deferred(embed.load, arguments, "scheme")
    return corpus.Embed(pipe, columns, bool(arguments.keep_edits), protect=arguments.protect, **options)


def _extraction(arguments: argparse.Namespace, columns: dict[str, str]) -> Task:
    options = keyed_options(arguments)
    if arguments.scheme == "keyed":
        return corpus.Extract(**options)
    pipe = jobs.deferred(partial(load_pipeline, "watermark-extraction"), arguments, "scheme")
    return corpus.ExtractExchange(pipe, protect=arguments.protect)


_TASKS = {"substitute": _substitution, "paraphrase": _paraphrasing, "embed": _embedding, "extract": _extraction}
