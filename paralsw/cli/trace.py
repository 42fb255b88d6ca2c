"""`paralsw trace`."""

import argparse
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..tracing.plan_sets import Traces, is_plan, load_plans, trace_among
from ..tracing.tracing import Trace
from ..watermark.key import Key
from ..workflows.plan_pages import trace_page
from .common import print_json, read_document
from .messages import say, warn
from .recipients import add_list_options, read_list
from .reports import add_report_option, check_with_report, write_report

NOT_TRACED = 1
_MOST_SITES_SHOWN = 60


def add_commands(commands: Any) -> None:
    summary = "Say whose copy a leak came from."
    usage = "%(prog)s LEAK --plan PLAN [PLAN ...] --key KEYFILE [options]"
    parser = commands.add_parser("trace", help=summary, description=summary, usage=usage)
    parser.set_defaults(run=trace)
    parser.add_argument("file", nargs="?", metavar="LEAK", help="the leak, or - for standard input")
    parser.add_argument(
        "--plan", action="extend", nargs="+", metavar="PLAN", required=True, help="plans, or folders that hold plans"
    )
    parser.add_argument("--key", metavar="KEYFILE", required=True, help="from `paralsw keygen`")
    add_list_options(parser, "names to test besides those that the plan records")
    parser.add_argument("--alpha", type=float, metavar="P", help="false-alarm rate (default: the plan's)")
    parser.add_argument("--json", action="store_true", help="print one JSON value")
    add_report_option(parser, "the evidence")


def trace(arguments: argparse.Namespace) -> int:
    if arguments.file is None:  # in `--plan PLAN LEAK`, the option has taken both
        if len(arguments.plan) < 2 or is_plan(Path(arguments.plan[-1])) or Path(arguments.plan[-1]).is_dir():
            raise ValueError("Name the leak: paralsw trace LEAK --plan PLAN --key KEYFILE.")
        arguments.file = arguments.plan.pop()
    plans, key = load_plans(arguments.plan), Key.load(arguments.key)
    recorded = {name for plan in plans.values() for name in plan.recipients}
    names, reading = read_list(arguments, recorded) if arguments.recipients else (None, [])
    check_with_report(arguments.report, {}, [arguments.file, arguments.key, arguments.recipients, *plans])
    leak = read_document(arguments.file).whole_text
    found = trace_among(plans, leak, key, names, arguments.alpha)
    if arguments.report:
        write_report(arguments.report, trace_page(f"Trace of {Path(arguments.file).name}", found, leak))
    say(reading, aside=True)
    warn(found.warnings)
    if arguments.json:
        print_json(_as_json(found))
    else:
        say([*found.summary(), *(line for own in found.named.values() for line in _evidence(own))])
    return 0 if found.named else NOT_TRACED


def _as_json(found: Traces) -> dict[str, Any]:
    """The likeliest plan's trace, with the matches and warnings of them all."""
    name, likeliest = next(iter(found.by_plan.items()))
    return {
        **asdict(likeliest),
        "matches": [{**asdict(match), "plan": plan} for plan, match in found.matches],
        "warnings": found.warnings,
        "plan": name,
        "plans": [{"plan": plan, "verdict": own.verdict} for plan, own in found.by_plan.items()],
    }


def _evidence(found: Trace) -> Iterator[str]:
    for match in found.matches:
        shown = ", ".join(f"{own.site} {own.wording}" for own in match.agreeing[:_MOST_SITES_SHOWN])
        more = len(match.sites) - _MOST_SITES_SHOWN
        rest = f", and {more:,} more; --report shows all." if more > 0 else "."
        yield f"Sites that speak for {match.recipient}: {shown}{rest}"
