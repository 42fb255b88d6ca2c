"""`paralsw keygen`."""

import argparse
from typing import Any

from ..watermark.key import Key
from .common import STANDARD_STREAM, print_json
from .messages import say


def add_commands(commands: Any) -> None:
    summary = "Make a secret key, and print its fingerprint."
    parser = commands.add_parser("keygen", help=summary, description=summary)
    parser.add_argument("keyfile", metavar="KEYFILE", help="a new file")
    parser.add_argument("--json", action="store_true", help="print one JSON value")
    parser.set_defaults(run=keygen)


def keygen(arguments: argparse.Namespace) -> int:
    if arguments.keyfile == STANDARD_STREAM:
        raise ValueError("A key is never printed: name a file.")
    key = Key.generate()
    key.save(arguments.keyfile)
    if arguments.json:
        print_json({"path": arguments.keyfile, "fingerprint": key.fingerprint})
    else:
        say([f"Wrote {arguments.keyfile}. Keep it secret, and keep a copy: no mark can be read without it."])
        print(f"Fingerprint, safe to publish or timestamp: {key.fingerprint}")
    return 0
