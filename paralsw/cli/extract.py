"""`paralsw extract`."""

import argparse
from dataclasses import asdict
from functools import partial
from itertools import islice
from typing import Any

from ..documents import Document
from ..workflows.detection import detect_in_parts
from ..workflows.marks import read_exchange_mark
from .common import call_options, load_pipeline, print_json, read_document
from .messages import printable
from .reports import add_report_option, check_with_report, write_report
from .schemes import add_scheme_command, keyed_options
from .verdicts import exchange_report, exchange_verdict, keyed_report, keyed_verdict

NO_MARK = 1


def add_commands(commands: Any) -> None:
    summary = "Read a mark. For the exchange scheme, name the --model and --protect that embedding had."
    add_report_option(add_scheme_command(commands, extract, summary), "the evidence")


def extract(arguments: argparse.Namespace) -> int:
    document, options = read_document(arguments.file), keyed_options(arguments)
    check_with_report(arguments.report, {}, [arguments.file, arguments.key, arguments.model])
    if arguments.scheme == "keyed":
        result, verdict = _extract_keyed(document, arguments, options)
    else:
        result = _extract_exchange(document, arguments)
        verdict = exchange_verdict(result)
    if arguments.json:
        print_json(result)
    else:
        print(verdict)
    return 0 if result["detected"] else NO_MARK


def _extract_keyed(
    document: Document, arguments: argparse.Namespace, options: dict[str, Any]
) -> tuple[dict[str, Any], str]:
    findings, results, lines = detect_in_parts(document, **options), list[dict[str, Any]](), []
    for found, part in findings:
        is_aside = found.detected and part is not document
        results.append(asdict(found) | ({"part": part.name} if is_aside else {}))
        lines += [printable(f"In {part.name}:")] * is_aside + [keyed_verdict(found, part)]
    if arguments.report:
        write_report(arguments.report, keyed_report(*findings[0], options["key"]))
    results[0]["others"] += results[1:]
    return results[0], "\n".join(lines)


def _extract_exchange(document: Document, arguments: argparse.Namespace) -> dict[str, Any]:
    pipe = load_pipeline("watermark-extraction", arguments)
    result, text = read_exchange_mark(document, partial(pipe, **call_options(arguments)))
    if arguments.report:
        from ..watermark.exchange.coder import ExchangeCoder

        sites = ExchangeCoder(pipe.test, arguments.protect or []).sites(text)
        words = [site.place for site in islice(sites, len(result["bits"]) if result["detected"] else 0)]
        shown = text if words and text != document.exchange_text else document.text
        write_report(arguments.report, exchange_report(result, document.name, shown, words))
    return result
