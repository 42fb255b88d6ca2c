"""Sentences for the user, which may quote names and texts."""

import sys
from collections.abc import Iterable


def printable(line: str) -> str:
    """Neither a mark's text, nor a document's, nor a file's name may drive the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in line)


def say(lines: Iterable[str], aside: bool = False) -> None:
    """`aside` keeps them out of a result that a program may read."""
    for line in lines:
        print(printable(line), file=sys.stderr if aside else sys.stdout, flush=True)


def warn(lines: Iterable[str]) -> None:
    say((f"paralsw: warning: {line}" for line in lines), aside=True)
