"""The options that `capacity`, `embed` and `extract` share."""

import argparse
from typing import Any

from ..watermark.key import Key
from ..watermark.keyed import DEFAULT_ALPHA
from ..watermark.schemes import DEFAULT_SCHEME, SCHEME_OPTIONS, newest, scheme_names
from ..watermark.significance import check_alpha
from .common import add_command, flag


def add_scheme_command(commands: Any, run: Any, summary: str) -> argparse.ArgumentParser:
    parser = add_command(commands, run, summary)
    kinds = "text, Markdown, HTML, DOCX or e-mail, and to read a mark also PDF or a picture; - for standard input"
    parser.add_argument("file", metavar="FILE", help=kinds)
    parser.add_argument("--scheme", choices=scheme_names(), default=DEFAULT_SCHEME, help="default: %(default)s")
    parser.add_argument("--key", metavar="KEYFILE", help="from `paralsw keygen`; capacity needs none")
    parser.add_argument("--alpha", type=float, metavar="P", help=f"false-alarm rate (default: {DEFAULT_ALPHA})")
    return parser


def scheme_options(arguments: argparse.Namespace, needs_key: bool = True) -> dict[str, Any]:
    """The options that were given for the chosen scheme, checked, and with the key loaded."""
    scheme = newest(arguments.scheme)
    options = {name: value for name in SCHEME_OPTIONS if (value := getattr(arguments, name, None)) is not None}
    if foreign := [name for name in options if name not in scheme.options]:
        raise ValueError(f"The {scheme.name} scheme takes no {flag(foreign[0])}.")
    if "key" in options:
        options["key"] = Key.load(options["key"])
    elif needs_key and "key" in scheme.options:
        raise ValueError(f"The {scheme.name} scheme needs --key KEYFILE; `paralsw keygen KEYFILE` makes one.")
    check_alpha(options.get("alpha", DEFAULT_ALPHA))
    return options
