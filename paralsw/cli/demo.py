"""`paralsw demo`."""

import argparse
import threading
from typing import Any

from ..extras import require
from .common import add_model_options, chosen_device

_HIGHEST_PORT = 65535


def add_commands(commands: Any) -> None:
    summary = "Serve a page to try everything on, for this computer only."
    parser = commands.add_parser("demo", help=summary, description=summary)
    parser.add_argument("--port", type=_port, metavar="N", help="default: the first free one from 7860")
    add_model_options(parser)
    parser.set_defaults(run=demo)


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= _HIGHEST_PORT:
        raise argparse.ArgumentTypeError(f"need a number from 1 to {_HIGHEST_PORT}, got {text!r}")
    return int(text)


def demo(arguments: argparse.Namespace) -> int:
    require("gradio", "demo")
    from ..demo.app import Page
    from ..demo.models import Models

    models = Models(model=arguments.model, revision=arguments.revision, device=chosen_device(arguments))
    try:
        page = Page(models, port=arguments.port)
    except OSError as error:
        if arguments.port is None:
            raise
        raise OSError("The port is in use or not allowed; name another with --port.") from error
    print(f"Open {page.address} in a browser. Ctrl+C stops the server.", flush=True)
    try:
        threading.Event().wait()
    except KeyboardInterrupt:
        page.close()
    return 0
