"""Options, input and output that the commands share."""

import argparse
import gc
import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import shtab

from .. import documents
from ..documents.formats import MAX_FILE_BYTES
from ..files.decoding import decode
from ..files.kinds import secret_kind
from ..files.outputs import STANDARD_STREAM
from ..watermark.key import LARGEST_KEY_FILE
from .messages import say, warn


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"need a whole number of at least 1, got {text!r}")
    return int(text)


def flag(name: str) -> str:
    """An option's name as it is typed on the command line."""
    return "--" + name.replace("_", "-")


def offer_files(option: Any) -> None:
    """Let Tab complete file names for this option. shtab otherwise offers only its choices."""
    option.complete = shtab.FILE


def add_command(
    commands: Any, run: Callable[[argparse.Namespace], int], summary: str, uses_models: bool = True, **settings: Any
) -> argparse.ArgumentParser:
    """Add the command that has the name of the function `run`."""
    parser = commands.add_parser(run.__name__.replace("_", "-"), help=summary, description=summary, **settings)
    parser.set_defaults(run=run)
    shared = parser.add_argument_group("shared options")
    if uses_models:
        add_model_options(shared)
        shared.add_argument("--batch-size", type=positive, metavar="N", help="words in one model pass")
        shared.add_argument("--protect", action="append", metavar="PHRASE", help="never change this; may be repeated")
    shared.add_argument("--json", action="store_true", help="print one JSON value")
    return parser


def add_model_options(parser: Any) -> None:
    parser.add_argument("--model", help="a Seq2Seq paraphraser or saved pipeline: a Hub id or a folder")
    parser.add_argument("--revision", help="the model's branch, tag or commit")
    parser.add_argument("--device", help="cpu, cuda, cuda:1, ... (default: a GPU if there is one)")


def chosen_device(arguments: argparse.Namespace) -> int | str | None:
    return int(arguments.device) if (arguments.device or "").lstrip("-").isdecimal() else arguments.device


def _read(name: str) -> tuple[bytes, str]:
    if name == STANDARD_STREAM:
        data, name = sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "Standard input"
    else:
        with Path(name).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    if len(data) <= LARGEST_KEY_FILE and secret_kind(data) == "key":  # its secret would be printed or reported
        raise ValueError(f"{name} is a key file, and only --key takes one.")
    return data, name


def read_document(name: str, to_mark: bool = False) -> documents.Document:
    document = documents.open_document(*_read(name), to_mark=to_mark)
    warn(document.warnings)
    return document


def read_text(name: str) -> str:
    """For input that is no document, such as a list of names: every character, whatever it looks like."""
    return decode(*_read(name))[0]


def _import_pipelines() -> None:
    """Modules live as long as the process, and searching them for garbage would add seconds to its start and end."""
    if "transformers.pipelines" not in sys.modules:
        gc.disable()
        import transformers.pipelines  # noqa: F401

        gc.freeze()
        gc.enable()


def load_pipeline(task: str, arguments: argparse.Namespace, **options: Any) -> Any:
    # Imported here so that --help and mistakes in the arguments are answered at once.
    _import_pipelines()
    import transformers

    from ..models.loading import LazyCheckpoint

    transformers.logging.set_verbosity_error()
    if not sys.stderr.isatty():
        transformers.logging.disable_progress_bar()
    if arguments.model:
        try:
            LazyCheckpoint.from_pretrained(arguments.model, revision=arguments.revision)
        except (OSError, ValueError) as error:  # the library takes a mistyped folder for a malformed Hub id
            places = "a folder, the cache or the Hub"
            raise OSError(f"Cannot load the model {arguments.model!r} from {places}: {error}") from error
    return transformers.pipeline(
        task,
        model=arguments.model or None,
        revision=arguments.revision,
        device=chosen_device(arguments),
        batch_size=arguments.batch_size,
        trust_remote_code=False,
        **options,
    )


def call_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {"protect": arguments.protect, "progress": sys.stderr.isatty()}


def print_json(value: Any) -> None:
    print(json.dumps(value))


def show(arguments: argparse.Namespace, value: Any, lines: Iterable[str]) -> None:
    """Print a command's result: `value` under --json, and otherwise `lines`."""
    if arguments.json:
        print_json(value)
    else:
        say(lines)
