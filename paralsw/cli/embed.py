"""`paralsw capacity` and `embed`."""

import argparse
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..documents import Document
from ..documents.formats import check_output_name
from ..documents.plain import TextBasedDocument
from ..editing import DEFAULT_STRENGTH, STRENGTHS
from ..files.outputs import write_atomically
from ..text.edits import Edit, apply_edits
from ..tracing.plan_sets import load_plans
from ..watermark.exchange import frame
from ..watermark.keyed import checks
from ..watermark.payload import Payload
from ..workflows.marks import marked_file, marking_input
from ..workflows.report import edits_page
from .common import STANDARD_STREAM, call_options, load_pipeline, positive, print_json, read_document
from .messages import say
from .reports import add_report_option, check_with_report, write_report
from .schemes import add_scheme_command, keyed_options


def add_commands(commands: Any) -> None:
    _add_editing_options(add_scheme_command(commands, capacity, "Say how much a text can hold."))
    parser = add_scheme_command(commands, embed, "Hide an id or a message in a text.")
    _add_editing_options(parser)
    add_report_option(parser, "the edits")
    parser.add_argument("-o", "--output", metavar="OUT", required=True, help="a file, or - for standard output")
    parser.add_argument("--min-excerpt", type=positive, metavar="N", help="edit just enough for every N words")
    parser.add_argument("--plan", action="append", metavar="PLAN", help="FILE is a copy from this: keep it traceable")
    payload = parser.add_mutually_exclusive_group()
    payload.add_argument("--id", type=int, metavar="N", help="a number of up to 32 bits; a small one needs less text")
    payload.add_argument("--message", metavar="TEXT", help="with neither this nor --id, only presence is marked")


def _add_editing_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--strength", choices=list(STRENGTHS), help=f"default: {DEFAULT_STRENGTH}")
    parser.add_argument("--edit-quotations", action="store_true", default=None, help="as fiction needs")


def load(arguments: argparse.Namespace) -> Any:
    return load_pipeline("text-watermarking", arguments, scheme=arguments.scheme)


def embedding_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """For many texts."""
    if arguments.plan:
        raise ValueError(f"--plan is for one copy, and {arguments.file} holds many texts: mark each by itself.")
    return _options(arguments)


def _options(arguments: argparse.Namespace) -> dict[str, Any]:
    """A mistake in them is reported now, not after minutes of work."""
    if arguments.plan and arguments.scheme == "exchange":
        raise ValueError("The exchange scheme cannot keep a copy traceable, so it takes no --plan; use the keyed one.")
    options, payload = keyed_options(arguments), Payload(arguments.message, arguments.id)
    (checks if arguments.scheme == "keyed" else frame).encode(payload)
    return {**asdict(payload), **options}


def capacity(arguments: argparse.Namespace) -> int:
    document, options = read_document(arguments.file), keyed_options(arguments, needs_key=False)
    item = marking_input(document, arguments.scheme, arguments.protect or [])
    result = load(arguments).capacity(item, **options, **call_options(arguments))
    if arguments.json:
        print_json(result)
    elif arguments.scheme == "exchange":
        print("{words:,} words hold {bits:,} bits: room for a {message_bytes}-byte message.".format(**result))
    else:
        print("{words:,} words, of which about {usable_sites:,} can change safely.".format(**result), _room(result))
    return 0


def _room(result: dict[str, Any]) -> str:
    if not result["id_bits"]:
        return "Room to mark presence, but for no id." if result["presence"] else "Too short for a mark."
    message = f", or a {result['message_bytes']}-byte message" if result["message_bytes"] else ""
    return f"Room for an id up to {2 ** result['id_bits'] - 1:,}{message}."


def embed(arguments: argparse.Namespace) -> int:
    document, options = read_document(arguments.file), _options(arguments)
    plans = list(load_plans(arguments.plan or []).values())
    _check_destinations(document, arguments)
    to_file = arguments.output != STANDARD_STREAM
    item = marking_input(document, arguments.scheme, arguments.protect or [])
    result = load(arguments)(item, plan=plans, **options, **call_options(arguments))
    data = marked_file(document, result["edits"], arguments.scheme, options, arguments.output if to_file else None)
    if arguments.scheme == "keyed":
        summary = f"{len(result['edits']):,} words changed; p = {result['p_value']:.1g}."
    else:
        counts = f"{len(result['bits'])} bits, {len(result['edits'])} words changed"
        summary = f"{counts} among the first {result['words_used']:,}."
    if to_file:
        write_atomically(Path(arguments.output), data, original=arguments.file)
    if arguments.report:
        notes = [summary, "Keep this page secret: it shows how to remove the mark.", *document.warnings]
        page = edits_page(f"Edits to {document.name}", notes, document.text, result["edits"])
        write_report(arguments.report, page)
    if arguments.json:
        print_json({**result, **_as_in_the_file(document, result["edits"])})
    elif to_file:
        say([f"Wrote {arguments.output}: {summary}"])
    else:
        sys.stdout.buffer.write(data)
    return 0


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
