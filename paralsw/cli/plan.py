"""`paralsw plan` and `copies`."""

import argparse
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..editing import DEFAULT_STRENGTH, STRENGTHS
from ..tracing import DEFAULT_COPIES
from ..tracing.file import check_replaceable
from ..tracing.limits import MERGING_COST
from ..tracing.plan import Plan, check_request
from ..watermark.key import Key
from ..watermark.keyed import DEFAULT_ALPHA
from ..watermark.schemes import DEFAULT_SCHEME
from ..workflows.copies import copy_paths, write_copies
from ..workflows.plans import plan_document, sites_page
from .common import STANDARD_STREAM, add_command, call_options, load_pipeline, positive, read_document, show
from .messages import say, warn
from .recipients import add_list_options, read_list
from .reports import add_report_option, check_with_report, write_report

_ADVICE = (
    "It takes fewer sites with fewer --copies or a larger --alpha, and --edit-quotations may find more. "
    "To try again, delete this plan or name another."
)


def add_commands(commands: Any) -> None:
    parser = add_command(commands, plan, "Choose the words by which a document's copies will differ.")
    parser.add_argument("file", metavar="FILE", help="the original, or - for standard input")
    parser.add_argument(
        "-o", "--output", metavar="PLAN", required=True, help="a new text file, to read and keep secret"
    )
    parser.add_argument("--copies", type=positive, metavar="N", default=DEFAULT_COPIES, help="default: %(default)s")
    parser.add_argument("--excerpt", type=positive, metavar="WORDS", help="the shortest excerpt to be traced")
    parser.add_argument(
        "--merged", type=int, choices=list(MERGING_COST), default=1, help="trace a leak merged from this many copies"
    )
    parser.add_argument("--alpha", type=float, metavar="P", default=DEFAULT_ALPHA, help="default: %(default)s")
    parser.add_argument(
        "--strength",
        choices=list(STRENGTHS),
        help=f"default: {DEFAULT_STRENGTH}, and less sure wordings where that is too little",
    )
    parser.add_argument("--edit-quotations", action="store_true", help="as fiction needs")
    add_report_option(parser, "every site")

    summary = "Write a copy for each recipient, and record them in the plan."
    parser = add_command(commands, copies, summary, uses_models=False)
    parser.add_argument("file", metavar="FILE", help="the original, or - for standard input")
    parser.add_argument("--plan", metavar="PLAN", required=True, help="from `paralsw plan`")
    parser.add_argument("--key", metavar="KEYFILE", required=True, help="from `paralsw keygen`")
    add_list_options(parser, "one name a line, or a CSV file", required=True)
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="the folder for the copies")
    add_report_option(parser, "the sites in use")


def _report_sites(arguments: argparse.Namespace, made: Plan) -> None:
    write_report(arguments.report, lambda: sites_page(f"The plan for {Path(arguments.file).name}", made))


def plan(arguments: argparse.Namespace) -> int:
    # Mistakes are reported now, not after the models have run.
    asked = {name: getattr(arguments, name) for name in ("copies", "excerpt", "merged", "alpha")}
    check_request(**asked)
    if arguments.output == STANDARD_STREAM:
        raise ValueError("A plan has to be kept, and `copies` adds to it: name a file.")
    document = read_document(arguments.file, to_mark=True)
    document.check_writable()
    check_with_report(arguments.report, {"the plan": arguments.output}, [arguments.file, arguments.model])
    check_replaceable(arguments.output)
    pipe = load_pipeline("text-watermarking", arguments, scheme=DEFAULT_SCHEME)
    editing = {"strength": arguments.strength, "edit_quotations": arguments.edit_quotations}
    made = plan_document(pipe, document, **asked, **editing, **call_options(arguments))
    made.save(arguments.output)
    _report_sites(arguments, made)
    limits, shortfalls = made.limits(), made.shortfalls()
    lines = [*limits.summary(), f"Wrote {arguments.output}. Read its sites before you make copies; keep it secret."]
    show(arguments, {"path": arguments.output, **asdict(limits), "shortfalls": shortfalls}, lines)
    warn([f"{' '.join(shortfalls)} {_ADVICE}"] if shortfalls else [])
    return 0


def copies(arguments: argparse.Namespace) -> int:
    if arguments.output == STANDARD_STREAM:
        raise ValueError("The copies are files: name a folder.")
    made, key = Plan.load(arguments.plan), Key.load(arguments.key)
    earlier = set(made.recipients)
    (names, reading), document = read_list(arguments, earlier), read_document(arguments.file, to_mark=True)
    if arguments.report:
        copy_paths(made, names, document.suffix, Path(arguments.output), {"the report": arguments.report})
    check_with_report(arguments.report, {}, [arguments.file, arguments.plan, arguments.key, arguments.recipients])
    say(reading, aside=arguments.json)
    with _tidy_when_terminated():
        paths = write_copies(made, document, names, key, arguments.output, arguments.plan, sys.stderr.isatty())
        _report_sites(arguments, made)
    count = f"{len(paths):,} {'copy is' if len(paths) == 1 else 'copies are'} in {arguments.output}."
    summary = f"{count} {arguments.plan} records the recipients, {len(made.recipients):,} in all: back it up."
    show(arguments, [{"recipient": name, "path": str(path)} for name, path in paths.items()], [summary])
    if again := [name for name in names if name in earlier]:
        warn([f"{len(again):,} of the names, such as {again[0]!r}, were on record and keep their copies."])
    if renamed := [name for name, path in paths.items() if path.stem != name]:
        example = f"{paths[renamed[0]].name!r} is for {renamed[0]!r}"
        warn(
            [f"{len(renamed):,} of the files could not take the recipient's exact name: {example}. --json lists all."]
        )
    if made.replacements:
        numbers = ", ".join(str(site.number) for site in made.replacements)
        warn([f"These spares took the place of what was struck out, and are sites now: {numbers}."])
    warn(made.shortfalls())
    return 0


@contextmanager
def _tidy_when_terminated() -> Iterator[None]:
    """`kill` and `timeout` then unwind the stack as Ctrl+C does, and leave no half-written copy among the others."""
    if threading.current_thread() is not threading.main_thread():  # only that one may handle signals
        yield
        return
    usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)
