"""`--report`: a page that holds the document and shows which of its words matter."""

import argparse
from collections.abc import Callable
from pathlib import Path

from ..files.outputs import STANDARD_STREAM, AnyPath, check_outputs, write_atomically
from ..workflows.report import is_report


def add_report_option(parser: argparse.ArgumentParser, shows: str) -> None:
    parser.add_argument("--report", type=Path, metavar="FILE.html", help=f"also write a page that shows {shows}")


def check_with_report(report: Path | None, outputs: dict[str, AnyPath], inputs: list[AnyPath | None]) -> None:
    """`check_outputs`, for a command that may write a report besides its `outputs`."""
    if report == Path(STANDARD_STREAM):
        raise ValueError("--report needs the name of a file, such as report.html.")
    check_outputs({**outputs, "the report": report}, inputs)
    # The original, a copy or a marked file may be no input of this command, and nothing tells it from other files.
    if report and report.exists() and report.stat().st_size and not is_report(report):
        raise FileExistsError(f"{report} is not an earlier report, and a report replaces nothing else; name another.")


def write_report(report: Path | None, make_page: Callable[[], bytes]) -> None:
    """Write the page if one was asked for."""
    if report:
        write_atomically(report, make_page(), private=True)
