"""The `paralsw` command. Exit status: 0 done or found, 1 no mark found, 2 error."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from .. import __version__
from ..errors import first_line
from . import augment, completion, demo, embed, extract, keygen, paraphrase, plan, substitute, suggest, trace
from .common import offer_files
from .messages import printable

ERROR = 2
INTERRUPTED = 130


class _StoreOnce(argparse.Action):
    """argparse would keep an option's last value, and drop the others without a word."""

    def __init__(self, *args: Any, **kwargs: Any):
        super().__init__(*args, **kwargs)
        if not self.choices and self.type in (None, Path):
            offer_files(self)

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        given = vars(namespace).setdefault("_given", set())
        if self.dest in given and getattr(namespace, self.dest) != values:
            raise argparse.ArgumentError(self, "it takes one value, and was given two")
        given.add(self.dest)
        setattr(namespace, self.dest, values)


class _Parser(argparse.ArgumentParser):
    def __init__(self, *args: Any, **kwargs: Any):
        super().__init__(*args, **kwargs)
        self.register("action", None, _StoreOnce)

    def error(self, message: str) -> NoReturn:
        self.exit(ERROR, f"{self.prog}: error: {printable(message)}\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="paralsw", description="Change a text's words without changing its meaning.")
    parser.add_argument("--version", action="version", version=f"paralsw {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (substitute, suggest, paraphrase, augment, keygen, embed, extract, plan, trace, demo, completion):
        module.add_commands(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a letter that its encoding lacks must not cost the result
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = build_parser().parse_args(argv)
    try:
        return arguments.run(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # as under `| head`; Python would complain again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return ERROR
    except Exception as error:  # an uncaught one would exit with 1, which means "no mark found"
        print(f"paralsw: error: {printable(_describe(error))}", file=sys.stderr)
        return ERROR


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}."
    return first_line(error)
