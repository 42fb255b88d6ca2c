"""`paralsw completion`."""

import argparse
from pathlib import Path
from typing import Any

SHELLS = ("bash", "zsh")


def add_commands(commands: Any) -> None:
    summary = 'Print a script for tab completion. To try it: eval "$(paralsw completion bash)"'
    parser = commands.add_parser("completion", help="Print a script for tab completion.", description=summary)
    parser.add_argument("shell", choices=SHELLS)
    parser.set_defaults(run=completion)


def completion(arguments: argparse.Namespace) -> int:
    """The script lists every command and option, so pressing Tab starts no Python."""
    import shtab

    from . import build_parser

    parser = build_parser()
    _offer_files(parser, shtab.FILE)
    print(shtab.complete(parser, arguments.shell))
    return 0


def _offer_files(parser: argparse.ArgumentParser, files: Any) -> None:
    """shtab completes nothing where it has no choices, while a shell's own habit is to offer files."""
    for action in parser._actions:  # argparse has no public list of them
        if isinstance(action.choices, dict):
            for command in action.choices.values():
                _offer_files(command, files)
        elif action.nargs != 0 and not action.choices and action.type in (None, Path):
            action.complete = files  # type: ignore[attr-defined]
