"""`paralsw keygen`, `capacity`, `embed` and `extract`."""

import argparse
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..documents.files import write_atomically
from ..watermark import SCHEMES
from ..watermark.exchange import frame
from ..watermark.gate import DEFAULT_STRENGTH, STRENGTHS
from ..watermark.key import Key
from ..watermark.keyed import DEFAULT_ALPHA, checks
from ..watermark.keyed.detection import Detection, detect
from ..watermark.payload import Payload
from ..watermark.significance import check_alpha
from .common import (
    STANDARD_STREAM,
    add_command,
    call_options,
    check_output,
    load_pipeline,
    positive,
    print_json,
    read_document,
)

NO_MARK = 1
_KEYED_FLAGS = ("key", "strength", "min_excerpt", "edit_quotations", "alpha")


def add_commands(commands: Any) -> None:
    summary = "Make a secret key, and print its fingerprint."
    parser = commands.add_parser("keygen", help=summary, description=summary)
    parser.add_argument("keyfile", metavar="KEYFILE", help="a new file")
    parser.add_argument("--json", action="store_true", help="print one JSON value")
    parser.set_defaults(run=keygen)
    summaries = {
        capacity: "Say how much a text can hold.",
        embed: "Hide an id or a message in a text.",
        extract: "Read a mark. For the exchange scheme, name the --model and --protect that embedding had.",
    }
    for run, summary in summaries.items():
        parser = add_command(commands, run.__name__, summary)
        parser.set_defaults(run=run)
        parser.add_argument("file", metavar="FILE", help="plain text or Markdown, or - for standard input")
        parser.add_argument("--scheme", choices=SCHEMES, default=SCHEMES[0], help="default: %(default)s")
        parser.add_argument("--key", metavar="KEYFILE", help="from `paralsw keygen`; capacity needs none")
        parser.add_argument("--alpha", type=float, metavar="P", help=f"false-alarm rate (default: {DEFAULT_ALPHA})")
        if run is not extract:
            parser.add_argument("--strength", choices=list(STRENGTHS), help=f"default: {DEFAULT_STRENGTH}")
            parser.add_argument("--edit-quotations", action="store_true", default=None, help="as fiction needs")
        if run is embed:
            _add_embedding_options(parser)


def _add_embedding_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="OUT", required=True, help="a file, or - for standard output")
    parser.add_argument("--min-excerpt", type=positive, metavar="N", help="edit just enough for every N words")
    payload = parser.add_mutually_exclusive_group()
    payload.add_argument("--id", type=int, metavar="N", help="a number of up to 32 bits; a small one needs less text")
    payload.add_argument("--message", metavar="TEXT", help="with neither this nor --id, only presence is marked")


def _keyed_options(arguments: argparse.Namespace, needs_key: bool = True) -> dict[str, Any]:
    options = {name: value for name in _KEYED_FLAGS if (value := getattr(arguments, name, None)) is not None}
    if arguments.scheme == "exchange":
        if options:
            raise ValueError(f"The exchange scheme takes no --{next(iter(options)).replace('_', '-')}.")
        return {}
    if "key" in options:
        options["key"] = Key.load(options["key"])
    elif needs_key:
        raise ValueError("The keyed scheme needs --key KEYFILE; `paralsw keygen KEYFILE` makes one.")
    check_alpha(options.get("alpha", DEFAULT_ALPHA))
    return options


def keygen(arguments: argparse.Namespace) -> int:
    if arguments.keyfile == STANDARD_STREAM:
        raise ValueError("A key is never printed: name a file.")
    key = Key.generate()
    key.save(arguments.keyfile)
    if arguments.json:
        print_json({"path": arguments.keyfile, "fingerprint": key.fingerprint})
    else:
        print(f"Wrote {arguments.keyfile}. Keep it secret, and keep a copy: no mark can be read without it.")
        print(f"Fingerprint, safe to publish or timestamp: {key.fingerprint}")
    return 0


def capacity(arguments: argparse.Namespace) -> int:
    text, options = read_document(arguments.file).text, _keyed_options(arguments, needs_key=False)
    pipe = load_pipeline("text-watermarking", arguments, scheme=arguments.scheme)
    result = pipe.capacity(text, **options, **call_options(arguments))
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
    document, options = read_document(arguments.file), _keyed_options(arguments)
    to_file = arguments.output != STANDARD_STREAM
    # Mistakes are reported now, not after minutes of work.
    (checks if arguments.scheme == "keyed" else frame).encode(Payload(arguments.message, arguments.id))
    if to_file:
        check_output(arguments.output, arguments.file, keyfile=arguments.key)
    pipe = load_pipeline("text-watermarking", arguments, scheme=arguments.scheme)
    result = pipe(document.text, message=arguments.message, id=arguments.id, **options, **call_options(arguments))
    if to_file:
        write_atomically(Path(arguments.output), document.with_edits(result["edits"]))
    if arguments.json:
        print_json(result)
    elif not to_file:
        sys.stdout.buffer.write(document.with_edits(result["edits"]))
    elif arguments.scheme == "keyed":
        print(f"Wrote {arguments.output}: {len(result['edits']):,} words changed; p = {result['p_value']:.1g}.")
    else:
        counts = f"{len(result['bits'])} bits, {len(result['edits'])} words changed"
        print(f"Wrote {arguments.output}: {counts} among the first {result['words_used']:,}.")
    return 0


def extract(arguments: argparse.Namespace) -> int:
    text, options = read_document(arguments.file).text, _keyed_options(arguments)
    if arguments.scheme == "keyed":
        found = detect(text, **options)
        result, verdict = asdict(found), _keyed_verdict(found, text)
    else:
        result = load_pipeline("watermark-extraction", arguments)(text, **call_options(arguments))
        verdict = _exchange_verdict(result)
    if arguments.json:
        print_json(result)
    else:
        print(verdict)
    return 0 if result["detected"] else NO_MARK


def _printable(message: str) -> str:
    """A mark's text must not drive the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in message)


def _keyed_verdict(found: Detection, text: str) -> str:
    if not found.detected:
        doubt = f" With {found.words:,} words, the text is too short to tell." if found.too_short else ""
        return f"No mark found (p = {found.p_value:.1g}).{doubt}"
    if found.message is not None:
        payload = f"Message: {_printable(found.message)}"
    else:
        payload = "No id or message was verified." if found.id is None else f"Id: {found.id}"
    first, last = (text.count("\n", 0, offset) + 1 for offset in (found.start, found.end))
    where = f"lines {first:,} to {last:,} (characters {found.start:,} to {found.end:,})"
    return f"Marked with this key (p = {found.p_value:.1g}). The evidence is in {where}.\n{payload}"


def _exchange_verdict(result: dict[str, Any]) -> str:
    if result["message"] is not None:
        return _printable(result["message"])
    if result["id"] is not None:
        return f"id {result['id']}"
    return "Marked, with no message or id." if result["detected"] else "No mark found."
