"""`paralsw trace`."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..tracing.plan_sets import Traces, is_plan, load_plans
from ..watermark.key import Key
from ..workflows.traces import trace_document
from .common import add_command, offer_files, read_document, show
from .messages import say, warn
from .recipients import add_list_options, read_list
from .reports import add_report_option, check_with_report, write_report

NOT_TRACED = 1


def add_commands(commands: Any) -> None:
    usage = "%(prog)s LEAK --plan PLAN [PLAN ...] --key KEYFILE [options]"
    parser = add_command(commands, trace, "Say whose copy a leak came from.", uses_models=False, usage=usage)
    parser.add_argument("file", nargs="?", metavar="LEAK", help="the leak, or - for standard input")
    plans = "plans, or folders that hold plans"
    offer_files(parser.add_argument("--plan", action="extend", nargs="+", metavar="PLAN", required=True, help=plans))
    parser.add_argument("--key", metavar="KEYFILE", required=True, help="from `paralsw keygen`")
    add_list_options(parser, "names to test besides those that the plan records")
    parser.add_argument("--alpha", type=float, metavar="P", help="false-alarm rate (default: the plan's)")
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
    leak = trace_document(read_document(arguments.file), plans, key, recipients=names, alpha=arguments.alpha)
    write_report(arguments.report, lambda: leak.page(f"Trace of {Path(arguments.file).name}"))
    say(reading, aside=True)
    warn(leak.found.warnings)
    show(arguments, {**_as_json(leak.found), "by_ocr": leak.by_ocr}, [*leak.found.summary(), *leak.agreeing_sites()])
    return 0 if leak.found.named else NOT_TRACED


def _as_json(found: Traces) -> dict[str, Any]:
    """The likeliest plan's trace, with the matches, leads and warnings of them all."""
    name, likeliest = next(iter(found.by_plan.items()))
    return {
        **asdict(likeliest),
        "matches": [{**asdict(match), "plan": plan} for plan, match in found.matches],
        "leads": [{**asdict(lead), "plan": plan} for plan, lead in found.leads],
        "warnings": found.warnings,
        "plan": name,
        "plans": [{"plan": plan, "verdict": own.verdict} for plan, own in found.by_plan.items()],
    }
