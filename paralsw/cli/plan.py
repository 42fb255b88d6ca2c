"""`paralsw plan`, `copies` and `trace`."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..documents.copies import write_copies
from ..documents.plan_pages import sites_page, trace_page
from ..documents.recipients import parse_recipients
from ..files.outputs import check_outputs, write_atomically
from ..watermark.gate import DEFAULT_STRENGTH, STRENGTHS
from ..watermark.key import Key
from ..watermark.keyed import DEFAULT_ALPHA
from ..watermark.plan import DEFAULT_COPIES
from ..watermark.plan.file import check_replaceable
from ..watermark.plan.limits import MERGING_COST
from ..watermark.plan.plan import Plan, check_request
from ..watermark.plan.tracing import Trace
from .common import (
    STANDARD_STREAM,
    add_command,
    load_pipeline,
    positive,
    print_json,
    printable,
    read_document,
    read_text,
)

NOT_TRACED = 1
_MOST_SITES_SHOWN = 60
_ADVICE = "It takes fewer sites with fewer --copies or a larger --alpha, and --edit-quotations may find more."


def add_commands(commands: Any) -> None:
    parser = add_command(commands, "plan", "Choose the words by which a document's copies will differ.")
    parser.set_defaults(run=plan)
    parser.add_argument("file", metavar="FILE", help="the original, or - for standard input")
    parser.add_argument("-o", "--output", metavar="PLAN", required=True, help="a text file to read and keep secret")
    parser.add_argument("--copies", type=positive, metavar="N", default=DEFAULT_COPIES, help="default: %(default)s")
    parser.add_argument("--excerpt", type=positive, metavar="WORDS", help="the shortest excerpt to be traced")
    parser.add_argument(
        "--merged", type=int, choices=list(MERGING_COST), default=1, help="trace a leak merged from this many copies"
    )
    parser.add_argument("--alpha", type=float, metavar="P", default=DEFAULT_ALPHA, help="default: %(default)s")
    parser.add_argument(
        "--strength", choices=list(STRENGTHS), help=f"default: {DEFAULT_STRENGTH}, and strong where that is too little"
    )
    parser.add_argument("--edit-quotations", action="store_true", help="as fiction needs")
    parser.add_argument("--report", metavar="FILE.html", help="also write a page that shows every site")

    parser = _add_plan_user(commands, copies, "Write a copy for each recipient, and record them in the plan.")
    parser.add_argument("file", metavar="FILE", help="the original, or - for standard input")
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="the folder for the copies")
    parser.add_argument("--report", metavar="FILE.html", help="also write a page that shows the sites in use")

    parser = _add_plan_user(commands, trace, "Say whose copy a leak came from.")
    parser.add_argument("file", metavar="LEAK", help="the leak, or - for standard input")
    parser.add_argument("--alpha", type=float, metavar="P", help="false-alarm rate (default: the plan's)")
    parser.add_argument("--report", metavar="FILE.html", help="also write a page that shows the evidence")


def _add_plan_user(commands: Any, run: Any, summary: str) -> argparse.ArgumentParser:
    parser = commands.add_parser(run.__name__, help=summary, description=summary)
    parser.set_defaults(run=run)
    parser.add_argument("--plan", metavar="PLAN", required=True, help="from `paralsw plan`")
    parser.add_argument("--key", metavar="KEYFILE", required=True, help="from `paralsw keygen`")
    who = "one name a line, or a CSV file" if run is copies else "names to test besides those that the plan records"
    parser.add_argument("--recipients", metavar="LIST", required=run is copies, help=who)
    parser.add_argument("--column", metavar="HEADING", help="the list's column of names, by heading or number")
    parser.add_argument("--json", action="store_true", help="print one JSON value")
    return parser


def _say(lines: Iterable[str], warning: bool = False) -> None:
    """Names must not drive the terminal, nor lose a verdict where its encoding lacks their letters."""
    stream = sys.stderr if warning else sys.stdout
    encoding = stream.encoding or "utf-8"
    for line in lines:
        shown = printable(line).encode(encoding, "backslashreplace").decode(encoding)
        print(f"paralsw: warning: {shown}" if warning else shown, file=stream)


def _read_names(arguments: argparse.Namespace) -> list[str]:
    if arguments.recipients == arguments.file == STANDARD_STREAM:
        raise ValueError("Only one of the document and the list can come from standard input.")
    source = "Standard input" if arguments.recipients == STANDARD_STREAM else arguments.recipients
    names, warnings = parse_recipients(read_text(arguments.recipients), source, arguments.column)
    _say(warnings, warning=True)
    return names


def _check_report(arguments: argparse.Namespace, plan_file: str) -> None:
    if arguments.report == STANDARD_STREAM:
        raise ValueError("--report takes the name of a file.")
    if arguments.report:
        if Path(arguments.report).resolve() == Path(plan_file).resolve():
            raise ValueError(f"{arguments.report} is the plan; write the report to another file.")
        others = vars(arguments)
        check_outputs(
            {"the report": arguments.report}, [arguments.file, plan_file, others.get("recipients"), others.get("key")]
        )


def _report_sites(arguments: argparse.Namespace, made: Plan) -> None:
    if arguments.report:
        write_atomically(Path(arguments.report), sites_page(f"The plan for {Path(arguments.file).name}", made))


def plan(arguments: argparse.Namespace) -> int:
    # Mistakes are reported now, not after the models have run.
    asked = {name: getattr(arguments, name) for name in ("copies", "excerpt", "merged", "alpha")}
    check_request(**asked)
    if arguments.output == STANDARD_STREAM:
        raise ValueError("A plan has to be kept, and `copies` adds to it: name a file.")
    document = read_document(arguments.file)
    document.check_writable()
    check_outputs({"the plan": arguments.output}, [arguments.file])
    check_replaceable(arguments.output)
    _check_report(arguments, arguments.output)
    made = load_pipeline("text-watermarking", arguments, scheme="keyed").plan(
        document.text,
        **asked,
        strength=arguments.strength,
        edit_quotations=arguments.edit_quotations,
        protect=[*(arguments.protect or []), *document.locked],
        progress=sys.stderr.isatty(),
    )
    made.save(arguments.output)
    _report_sites(arguments, made)
    limits, shortfalls = made.limits(), made.shortfalls()
    if arguments.json:
        print_json({"path": arguments.output, **asdict(limits), "shortfalls": shortfalls})
    else:
        _say([*limits.summary(), f"Wrote {arguments.output}. Read its sites before you make copies; keep it secret."])
    _say([f"{' '.join(shortfalls)} {_ADVICE}"] if shortfalls else [], warning=True)
    return 0


def copies(arguments: argparse.Namespace) -> int:
    if arguments.output == STANDARD_STREAM:
        raise ValueError("The copies are files: name a folder.")
    made, key, names = Plan.load(arguments.plan), Key.load(arguments.key), _read_names(arguments)
    document, earlier = read_document(arguments.file), made.recipients
    _check_report(arguments, arguments.plan)
    paths = write_copies(made, document, names, key, arguments.output, arguments.plan, sys.stderr.isatty())
    _report_sites(arguments, made)
    if arguments.json:
        print_json([{"recipient": name, "path": str(path)} for name, path in paths.items()])
    else:
        count = f"{len(paths):,} {'copy is' if len(paths) == 1 else 'copies are'} in {arguments.output}."
        _say([f"{count} {arguments.plan} records the recipients, {len(made.recipients):,} in all: back it up."])
    known = set(earlier)
    if again := [name for name in names if name in known]:
        _say([f"{len(again):,} of the names, such as {again[0]!r}, were on record and keep their copies."], True)
    _say(made.shortfalls(), warning=True)
    return 0


def trace(arguments: argparse.Namespace) -> int:
    made, key = Plan.load(arguments.plan), Key.load(arguments.key)
    names = _read_names(arguments) if arguments.recipients else None
    _check_report(arguments, arguments.plan)
    leak = read_document(arguments.file).text
    found = made.trace(leak, key, names, arguments.alpha)
    if arguments.report:
        write_atomically(Path(arguments.report), trace_page(f"Trace of {Path(arguments.file).name}", found, leak))
    _say(found.warnings, warning=True)
    if arguments.json:
        print_json(asdict(found))
    else:
        _say([*found.summary(), *_evidence(found)])
    return 0 if found.detected else NOT_TRACED


def _evidence(found: Trace) -> Iterator[str]:
    wordings = {reading.site: reading.wording for reading in found.readings}
    for match in found.matches:
        shown = ", ".join(f"{site} {wordings[site]}" for site in match.sites[:_MOST_SITES_SHOWN])
        more = len(match.sites) - _MOST_SITES_SHOWN
        rest = f", and {more:,} more; --report shows all." if more > 0 else "."
        yield f"Sites that speak for {match.recipient}: {shown}{rest}"
