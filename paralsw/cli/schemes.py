"""The options that `capacity`, `embed` and `extract` share."""

import argparse
from typing import Any

from ..watermark.key import Key
from ..watermark.keyed import DEFAULT_ALPHA
from ..watermark.schemes import DEFAULT_SCHEME, scheme_names
from ..watermark.significance import check_alpha
from .common import add_command

_KEYED_FLAGS = ("key", "strength", "min_excerpt", "edit_quotations", "alpha")


def add_scheme_command(commands: Any, run: Any, summary: str) -> argparse.ArgumentParser:
    parser = add_command(commands, run.__name__, summary)
    parser.set_defaults(run=run)
    parser.add_argument("file", metavar="FILE", help="text, Markdown, HTML, DOCX, PDF or e-mail; - for standard input")
    parser.add_argument("--scheme", choices=scheme_names(), default=DEFAULT_SCHEME, help="default: %(default)s")
    parser.add_argument("--key", metavar="KEYFILE", help="from `paralsw keygen`; capacity needs none")
    parser.add_argument("--alpha", type=float, metavar="P", help=f"false-alarm rate (default: {DEFAULT_ALPHA})")
    return parser


def keyed_options(arguments: argparse.Namespace, needs_key: bool = True) -> dict[str, Any]:
    options = {name: value for name in _KEYED_FLAGS if (value := getattr(arguments, name, None)) is not None}
    if arguments.scheme == "exchange":
        if options:
            raise ValueError(f"The exchange scheme takes no --{next(iter(options)).replace('_', '-')}.")
        return {}
    if "key" in options:
        options["key"] = Key.load(options["key"])
    elif needs_key:
        raise ValueError("The keyed scheme needs --key KEYFILE; `paralsw keygen KEYFILE` makes one.")
    check_alpha(options.get("alpha", DEFAULT_ALPHA))
    return options
