"""What a job tells its user: progress while it runs, and a summary at its end."""

import sys
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from .rows import Outcome

_ERRORS_KEPT = 5
_SECONDS_BETWEEN_LINES = 10


@dataclass
class Summary:
    """How a job went.

    Attributes:
        rows: All of them. Of these, `failed` have an error, and `resumed` were done by an earlier run.
        texts: The rows that hold a text: the number that p-values are corrected for.
        detected: The rows in which a mark was found.
        warned: The rows with a part that was left alone or could not be read.
        errors, warnings: The first few, each with its `row` number and `name`.
        renamed: The result columns whose usual name the input has, and their names in the output.
        error_file: Where the errors are listed, if there are any and the output leaves their rows out.
        passed_over: The files or lines of the input that gave no row, each with the reason.
        variants: The rows that `Augment` wrote. Of the rows that did not fail, `with_fewer` got fewer than were asked
            for, and of those `with_none` got none.
        emptied: The columns that are null in variants, because they describe the old text.
    """

    output: str | None
    rows: int = 0
    texts: int = 0
    failed: int = 0
    resumed: int = 0
    detected: int = 0
    warned: int = 0
    warnings: list[dict[str, Any]] = field(default_factory=list)
    errors: list[dict[str, Any]] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)
    error_file: str | None = None
    passed_over: list[str] = field(default_factory=list)
    variants: int = 0
    with_fewer: int = 0
    with_none: int = 0
    emptied: list[str] = field(default_factory=list)

    def count(self, outcomes: Iterable[Outcome], variants_wanted: int = 0) -> Iterator[Outcome]:
        for outcome in outcomes:
            if (variants := outcome.result.get("variants")) is not None:
                self.variants += len(variants)
                self.with_fewer += len(variants) < variants_wanted
                self.with_none += not variants
            self.failed += outcome.error is not None
            self.detected += bool(outcome.result.get("detected"))
            if outcome.error is not None and len(self.errors) < _ERRORS_KEPT:
                self.errors.append(error_entry(outcome))
            self.warned += bool(outcome.warnings)
            if outcome.warnings and len(self.warnings) < _ERRORS_KEPT:
                self.warnings.append(
                    {"row": outcome.number, "name": outcome.name, "warning": " ".join(outcome.warnings)}
                )
            yield outcome


def error_entry(outcome: Outcome) -> dict[str, Any]:
    return {"row": outcome.number, "name": outcome.name, "error": outcome.error}


class RowCounter:
    """Shows the rows done as a bar on a terminal. A log, or a terminal that processes share, gets lines."""

    def __init__(self, label: str, total: int, done: int, shown: bool, alone: bool):
        from tqdm import tqdm  # every command imports this module, and few need it

        self.label, self.total, self.done = label, total, done
        is_bar = shown and alone and sys.stderr.isatty()
        self._bar = tqdm(desc=label, total=total, initial=done, unit="row", leave=False, disable=not is_bar)
        self._in_lines, self._due = shown and not is_bar, 0.0
        self.advance(0)

    def advance(self, rows: int) -> None:
        self.done += rows
        self._bar.update(rows)
        if self._in_lines and time.monotonic() >= self._due:
            sys.stderr.write(f"{self.label}: {self.done:,} of {self.total:,} rows\n")
            self._due = time.monotonic() + _SECONDS_BETWEEN_LINES

    def close(self) -> None:
        self._bar.close()
