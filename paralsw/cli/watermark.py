"""`paralsw embed`, `extract` and `capacity`."""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

from ..documents.files import write_atomically
from ..watermark.exchange.frame import Payload, encode
from .common import STANDARD_STREAM, add_command, call_options, load_pipeline, print_json, read_document

NO_MARK = 1


def add_commands(commands: Any) -> None:
    summaries = {
        capacity: "Say how much a text can hold.",
        embed: "Hide a message or an id in a text.",
        extract: "Read a mark. Name the --model and --protect that embedding had, if any.",
    }
    for run, summary in summaries.items():
        parser = add_command(commands, run.__name__, summary)
        parser.add_argument("file", metavar="FILE", help="plain text or Markdown, or - for standard input")
        parser.add_argument("--scheme", choices=["exchange"], default="exchange")
        parser.set_defaults(run=run)
        if run is embed:
            parser.add_argument(
                "-o", "--output", metavar="OUT", required=True, help="a file, or - for standard output"
            )
            payload = parser.add_mutually_exclusive_group()
            payload.add_argument(
                "--message", metavar="TEXT", help="with neither this nor --id, only presence is marked"
            )
            payload.add_argument("--id", type=int, metavar="N", help="a number of up to 32 bits")


def capacity(arguments: argparse.Namespace) -> int:
    text = read_document(arguments.file).text
    pipe = load_pipeline("text-watermarking", arguments, scheme=arguments.scheme)
    result = pipe.capacity(text, **call_options(arguments))
    if arguments.json:
        print_json(result)
    else:
        print("{words:,} words hold {bits:,} bits: room for a {message_bytes}-byte message.".format(**result))
    return 0


def embed(arguments: argparse.Namespace) -> int:
    document = read_document(arguments.file)
    to_file = arguments.output != STANDARD_STREAM
    # Mistakes are reported now, not after minutes of work.
    encode(Payload(arguments.message, arguments.id))
    if to_file:
        _check_output(Path(arguments.output), arguments.file)
    pipe = load_pipeline("text-watermarking", arguments, scheme=arguments.scheme)
    result = pipe(document.text, message=arguments.message, id=arguments.id, **call_options(arguments))
    if to_file:
        write_atomically(Path(arguments.output), document.with_text(result["text"]))
    if arguments.json:
        print_json(result)
    elif to_file:
        counts = f"{len(result['bits'])} bits, {len(result['edits'])} words changed"
        print(f"Wrote {arguments.output}: {counts} among the first {result['words_used']:,}.")
    else:
        sys.stdout.buffer.write(document.with_text(result["text"]))
    return 0


def _check_output(output: Path, source: str) -> None:
    if output.exists():
        if not output.is_file():
            raise ValueError(f"{output} is not a regular file; name a file, or - for standard output.")
        if os.path.samestat(output.stat(), os.fstat(0) if source == STANDARD_STREAM else os.stat(source)):
            raise ValueError(f"{output} is the input file; write the marked text to another.")
    if not output.parent.is_dir() or not os.access(output.parent, os.W_OK):
        raise ValueError(f"Cannot write {output}: its folder is missing or read-only.")


def extract(arguments: argparse.Namespace) -> int:
    text = read_document(arguments.file).text
    result = load_pipeline("watermark-extraction", arguments, scheme=arguments.scheme)(text, **call_options(arguments))
    if arguments.json:
        print_json(result)
    elif result["message"] is not None:
        # Anyone can write a mark, so its text must not drive the terminal.
        print("".join(c if c.isprintable() else repr(c)[1:-1] for c in result["message"]))
    elif result["id"] is not None:
        print(f"id {result['id']}")
    else:
        print("Marked, with no message or id." if result["detected"] else "No mark found.")
    return 0 if result["detected"] else NO_MARK
