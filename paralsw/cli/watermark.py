"""`paralsw keygen`, `capacity`, `embed` and `extract`."""

import argparse
import sys
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from ..documents import Document, open_document
from ..documents.files import write_atomically
from ..documents.formats import check_output_name
from ..documents.plain import TextFile
from ..documents.report import edits_page
from ..text.edits import apply_edits
from ..watermark import SCHEMES
from ..watermark.exchange import frame
from ..watermark.gate import DEFAULT_STRENGTH, STRENGTHS
from ..watermark.key import Key
from ..watermark.keyed import DEFAULT_ALPHA, checks
from ..watermark.keyed.detection import detect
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
from .verdicts import exchange_report, exchange_verdict, keyed_report, keyed_verdict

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
        parser.add_argument("file", metavar="FILE", help="text, Markdown, HTML, DOCX or PDF; - for standard input")
        parser.add_argument("--scheme", choices=SCHEMES, default=SCHEMES[0], help="default: %(default)s")
        parser.add_argument("--key", metavar="KEYFILE", help="from `paralsw keygen`; capacity needs none")
        parser.add_argument("--alpha", type=float, metavar="P", help=f"false-alarm rate (default: {DEFAULT_ALPHA})")
        if run is not extract:
            parser.add_argument("--strength", choices=list(STRENGTHS), help=f"default: {DEFAULT_STRENGTH}")
            parser.add_argument("--edit-quotations", action="store_true", default=None, help="as fiction needs")
        if run is not capacity:
            shows = "edits" if run is embed else "evidence"
            parser.add_argument("--report", type=Path, metavar="FILE.html", help=f"write a page with the {shows}")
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
    document, options = read_document(arguments.file), _keyed_options(arguments, needs_key=False)
    pipe = load_pipeline("text-watermarking", arguments, scheme=arguments.scheme)
    result = pipe.capacity(_input(document, arguments), **options, **call_options(arguments))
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
    payload, to_file = Payload(arguments.message, arguments.id), arguments.output != STANDARD_STREAM
    # Mistakes are reported now, not after minutes of work.
    (checks if arguments.scheme == "keyed" else frame).encode(payload)
    _check_destinations(document, arguments)
    pipe = load_pipeline("text-watermarking", arguments, scheme=arguments.scheme)
    result = pipe(_input(document, arguments), **asdict(payload), **options, **call_options(arguments))
    data = document.with_edits(result["edits"])
    _check_written(open_document(data, arguments.output if to_file else document.name), result, payload, options)
    result["text"] = apply_edits(document.text, result["edits"])
    if arguments.scheme == "keyed":
        summary = f"{len(result['edits']):,} words changed; p = {result['p_value']:.1g}."
    else:
        counts = f"{len(result['bits'])} bits, {len(result['edits'])} words changed"
        summary = f"{counts} among the first {result['words_used']:,}."
    if to_file:
        write_atomically(Path(arguments.output), data)
    if arguments.report:
        notes = [summary, "Keep this page secret: it shows how to remove the mark.", *document.warnings]
        page = edits_page(f"Edits to {document.name}", notes, document.text, result["edits"])
        write_atomically(arguments.report, page)
    if arguments.json:
        print_json(result)
    elif to_file:
        print(f"Wrote {arguments.output}: {summary}")
    else:
        sys.stdout.buffer.write(data)
    return 0


def _input(document: Document, arguments: argparse.Namespace) -> dict[str, Any]:
    """The pipeline's input, with the document's locked spans in the form that the scheme takes."""
    if arguments.scheme == "exchange":
        return {"text": document.exchange_text}
    return {"text": document.text, "protect": [*(arguments.protect or []), *document.locked]}


def _check_destinations(document: Document, arguments: argparse.Namespace) -> None:
    document.check_writable()
    _check_report(arguments)
    if arguments.output == STANDARD_STREAM:
        if not isinstance(document, TextFile) and sys.stdout.isatty() and not arguments.json:
            raise ValueError(f"A {document.kind} file cannot be shown on a terminal; name a file with -o.")
        return
    check_output(arguments.output, arguments.file, keyfile=arguments.key)
    check_output_name(document, arguments.output)
    if arguments.report and arguments.report.resolve() == Path(arguments.output).resolve():
        raise ValueError(f"{arguments.report} is named for both the marked file and the report.")


def _check_report(arguments: argparse.Namespace) -> None:
    if arguments.report == Path(STANDARD_STREAM):
        raise ValueError("--report needs the name of a file, such as report.html.")
    if arguments.report:
        check_output(arguments.report, arguments.file, keyfile=arguments.key)


def _check_written(written: Document, result: dict[str, Any], payload: Payload, options: dict[str, Any]) -> None:
    """The pipeline has read the mark in its own text. `extract` must find it in the file, too."""
    if result["scheme"] == "exchange":
        readable = result["text"] in written.exchange_readings
    else:
        found = detect(written.text, options["key"], options.get("alpha", DEFAULT_ALPHA))
        readable = found.detected and Payload(found.message, found.id) == payload
    if not readable:
        raise ValueError(f"The mark could not be read back as {written.kind}, so {written.name} was not written.")


def extract(arguments: argparse.Namespace) -> int:
    document, options = read_document(arguments.file), _keyed_options(arguments)
    _check_report(arguments)
    if arguments.scheme == "keyed":
        found = detect(document.text, **options)
        result, verdict = asdict(found), keyed_verdict(found, document)
        if arguments.report:
            write_atomically(arguments.report, keyed_report(found, document, options["key"]))
    else:
        result = _extract_exchange(document, arguments)
        verdict = exchange_verdict(result)
    if arguments.json:
        print_json(result)
    else:
        print(verdict)
    return 0 if result["detected"] else NO_MARK


def _extract_exchange(document: Document, arguments: argparse.Namespace) -> dict[str, Any]:
    pipe = load_pipeline("watermark-extraction", arguments)
    for text in document.exchange_readings:
        result = pipe(text, **call_options(arguments))
        if result["detected"]:
            break
    if arguments.report:
        from ..watermark.exchange.scheme import ExchangeScheme

        sites = ExchangeScheme(pipe.test, arguments.protect or []).sites(text)
        words = [site.place for site in islice(sites, len(result["bits"]) if result["detected"] else 0)]
        shown = text if words and text != document.exchange_text else document.text
        write_atomically(arguments.report, exchange_report(result, document.name, shown, words))
    return result
