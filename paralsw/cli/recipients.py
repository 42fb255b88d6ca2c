"""`--recipients`, for `copies` and `trace`."""

import argparse
from collections.abc import Collection

from ..tracing.recipients import Recipients, parse_recipients
from .common import STANDARD_STREAM, read_text


def add_list_options(parser: argparse.ArgumentParser, who: str, required: bool = False) -> None:
    parser.add_argument("--recipients", metavar="LIST", required=required, help=who)
    parser.add_argument("--column", metavar="HEADING", help="the names' column, by heading or number; 1+2 joins two")


def read_list(arguments: argparse.Namespace, recorded: Collection[str]) -> Recipients:
    if arguments.recipients == arguments.file == STANDARD_STREAM:
        raise ValueError("Only one of the document and the list can come from standard input.")
    source = "Standard input" if arguments.recipients == STANDARD_STREAM else arguments.recipients
    return parse_recipients(read_text(arguments.recipients), source, arguments.column, recorded)
