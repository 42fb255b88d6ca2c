"""`paralsw keygen`."""

import argparse
from typing import Any

from ..watermark.key import Key
from .common import STANDARD_STREAM, add_command, show


def add_commands(commands: Any) -> None:
    parser = add_command(commands, keygen, "Make a secret key, and print its fingerprint.", uses_models=False)
    parser.add_argument("keyfile", metavar="KEYFILE", help="a new file")


def keygen(arguments: argparse.Namespace) -> int:
    if arguments.keyfile == STANDARD_STREAM:
        raise ValueError("A key is never printed: name a file.")
    key = Key.generate()
    key.save(arguments.keyfile)
    lines = [
        f"Wrote {arguments.keyfile}. Keep it secret, and keep a copy: no mark can be read without it.",
        f"Fingerprint, safe to publish or timestamp: {key.fingerprint}",
    ]
    show(arguments, {"path": arguments.keyfile, "fingerprint": key.fingerprint}, lines)
    return 0
