"""`paralsw completion`."""

import argparse
from typing import Any

import shtab

SHELLS = ("bash", "zsh")


def add_commands(commands: Any) -> None:
    summary = 'Print a script for tab completion. To try it: eval "$(paralsw completion bash)"'
    parser = commands.add_parser("completion", help="Print a script for tab completion.", description=summary)
    parser.add_argument("shell", choices=SHELLS)
    parser.set_defaults(run=completion)


def completion(arguments: argparse.Namespace) -> int:
    """The script lists every command and option, so pressing Tab starts no Python."""
    from . import build_parser

    print(shtab.complete(build_parser(), arguments.shell))
    return 0
