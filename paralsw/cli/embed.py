"""`paralsw capacity` and `embed`."""

import argparse
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .. import corpus
from ..documents import Document
from ..documents.formats import check_output_name
from ..documents.plain import TextBasedDocument
from ..editing import DEFAULT_STRENGTH, STRENGTHS
from ..files.outputs import write_atomically
from ..text.edits import Edit, apply_edits
from ..tracing.plan_sets import load_plans
from ..watermark.payload import Payload
from ..watermark.schemes import newest
from ..workflows.marks import mark_document, measure_document
from . import jobs
from .common import STANDARD_STREAM, call_options, load_pipeline, offer_files, positive, read_document, show
from .messages import say
from .reports import add_report_option, check_with_report, write_report
from .schemes import add_scheme_command, scheme_options

NOT_ALL_MARKED = 1


def add_commands(commands: Any) -> None:
    add_editing_options(add_scheme_command(commands, capacity, "Say how much a text can hold."))
    parser = add_scheme_command(commands, embed, "Hide an id or a message in a text.")
    add_editing_options(parser)
    add_report_option(parser, "the edits")
    add = parser.add_argument
    add("-o", "--output", metavar="OUT", required=True, help="a file, or - for standard output")
    add("--min-excerpt", type=positive, metavar="N", help="edit just enough for every N words")
    offer_files(add("--plan", action="append", metavar="PLAN", help="FILE is a copy from this: keep it traceable"))
    payload = parser.add_mutually_exclusive_group()
    payload.add_argument("--id", type=int, metavar="N", help="a number of up to 32 bits; a small one needs less text")
    payload.add_argument("--message", metavar="TEXT", help="with neither this nor --id, only presence is marked")
    columns = {"id": "mark_id_column", "message": "message_column"}
    group = jobs.add_job_options(parser, f"FILE may be {jobs.KINDS}.", columns, output=False)
    group.add_argument("--keep-edits", action="store_true", default=None, help="add the edits as a column")


def add_editing_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--strength", choices=list(STRENGTHS), help=f"default: {DEFAULT_STRENGTH}")
    parser.add_argument("--edit-quotations", action="store_true", default=None, help="as fiction needs")


def _load(arguments: argparse.Namespace) -> Any:
    return load_pipeline("text-watermarking", arguments, scheme=arguments.scheme)


def _embedding_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """A mistake in them is reported now, not after minutes of work."""
    options, payload = scheme_options(arguments), Payload(arguments.message, arguments.id)
    newest(arguments.scheme).check_payload(payload)
    return {**asdict(payload), **options}


def capacity(arguments: argparse.Namespace) -> int:
    document, options = read_document(arguments.file, to_mark=True), scheme_options(arguments, needs_key=False)
    figures, summary = measure_document(_load(arguments), document, **options, **call_options(arguments))
    show(arguments, figures, [summary])
    return 0


def embed(arguments: argparse.Namespace) -> int:
    if jobs.file_is_corpus(arguments):
        return _embed_corpus(arguments)
    document, options = read_document(arguments.file, to_mark=True), _embedding_options(arguments)
    options["plan"] = list(load_plans(arguments.plan or []).values())
    _check_destinations(document, arguments)
    marked = mark_document(_load(arguments), document, **options, **call_options(arguments))
    to_file = arguments.output != STANDARD_STREAM
    data = marked.file(arguments.output if to_file else None)
    if to_file:
        write_atomically(Path(arguments.output), data, original=arguments.file)
    write_report(arguments.report, marked.page)
    if to_file or arguments.json:
        result = {**marked.result, **_as_in_the_file(document, marked.result["edits"])}
        show(arguments, result, [f"Wrote {arguments.output}: {marked.summary}"])
    else:
        sys.stdout.buffer.write(data)
    return 0


def _embed_corpus(arguments: argparse.Namespace) -> int:
    if arguments.plan:
        raise ValueError(f"--plan is for one copy, and {arguments.file} holds many texts: mark each by itself.")
    options, pipe = _embedding_options(arguments), jobs.deferred(_load, arguments, "scheme")
    task = corpus.Embed(
        pipe, jobs.columns(arguments), bool(arguments.keep_edits), protect=arguments.protect, **options
    )
    if arguments.output == STANDARD_STREAM and arguments.json:
        raise ValueError("With --json, the marked texts need a file: name one with -o.")
    summary = jobs.run_and_report(task, arguments.file, arguments, "marked")
    if summary and summary.failed and not summary.error_file:
        column = summary.renamed.get("marked", "marked")
        say([f"Rows that failed keep their unmarked text, and {column!r} is false for them."], aside=True)
    return NOT_ALL_MARKED if summary and summary.failed else 0


def _as_in_the_file(document: Document, edits: list[Edit]) -> dict[str, Any]:
    """A file that is text is given whole, markup included, so that `paralsw.undo` restores it."""
    original = document.text
    if isinstance(document, TextBasedDocument):
        original, edits = document.source, document.source_edits(edits)
    return {"text": apply_edits(original, edits), "edits": edits}


def _check_destinations(document: Document, arguments: argparse.Namespace) -> None:
    document.check_writable()
    inputs = [arguments.file, arguments.key, arguments.model]
    check_with_report(arguments.report, {"the marked file": arguments.output}, inputs)
    if arguments.output == STANDARD_STREAM:
        if not isinstance(document, TextBasedDocument) and (sys.stdout.isatty() or arguments.json):
            raise ValueError(f"A {document.kind} file cannot go to a terminal or into JSON; name a file with -o.")
    else:
        check_output_name(document, arguments.output)
