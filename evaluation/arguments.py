"""The command-line arguments that the scripts in evaluation/ and training/ share."""

import argparse
from pathlib import Path


def data_arguments(description: str | None, cache: str | None = None) -> argparse.ArgumentParser:
    """A parser with `--data` and, if `cache` names the default store of model outputs, with `--cache`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets that docs/results.md names")
    if cache:
        parser.add_argument("--cache", type=Path, default=Path(f".cache/{cache}.sqlite"), help="of model outputs")
    return parser
