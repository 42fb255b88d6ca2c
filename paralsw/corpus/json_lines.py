"""JSON Lines. A line is copied, not written anew, so that numbers such as 1.10 and 1e400 keep their spelling."""

import base64
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..files.streams import TextStream, create_text, encoding_fault
from .layout import Layout
from .rows import Outcome, Row, Source

_DECODER = json.JSONDecoder()
_ARRAY = re.compile(r"\s*\[\s*(?:\{|\Z)")
_PUNCTUATION = re.compile(r"\s*[{:,]\s*")


class JsonLines(Source):
    """One JSON object on each line that is not blank. Its columns are the members that any row has."""

    def __init__(self, path: Path):
        self.path, self.name, self._file = path, str(path), TextStream(path)
        if _ARRAY.match(next((line for line in self._file if line.strip()), "")):
            raise ValueError(f"{path} is one JSON array, and a corpus has one object on each line: see `jq -c .[]`.")
        self.columns = list(dict.fromkeys(name for row in self for name in row.fields))
        if not self.columns:
            raise ValueError(f"{path} holds no rows: JSON Lines has one whole object on each line.")

    def __iter__(self) -> Iterator[Row]:
        for number, padded in enumerate(self._file, 1):
            if line := padded.strip().lstrip("\ufeff"):  # files that were joined have byte order marks inside
                yield _parse(line, number)


def _parse(line: str, number: int) -> Row:
    if fault := encoding_fault(line, number):
        return Row({}, fault, line)
    try:
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        cause = f"is not JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    except (ValueError, RecursionError):
        cause = "is nested too deeply, or has a number that is too long"
    else:
        if isinstance(fields, dict):
            return Row(fields, raw=line)
        cause = "is not a JSON object"
    return Row({}, f"Line {number} {cause}.", line)


def as_string(value: Any) -> str:
    """Spell a value that JSON has no type for: bytes, times and decimals."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def as_json(value: Any) -> str:
    """Write `value` as one line of JSON. Only controls, and line breaks that some readers split on, are escaped."""
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=as_string)
    except ValueError:  # JSON has no NaN or infinity
        return as_json(json.loads(json.dumps(value, default=as_string), parse_constant=lambda _: None))
    return re.sub("[\x7f-\x9f\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", text)


def write_json_lines(layout: Layout, path: Path, outcomes: Iterable[Outcome]) -> None:
    with create_text(path) as file:
        for outcome in outcomes:
            row = outcome.row
            line = row.raw if isinstance(row.raw, str) else as_json(dict(row.fields))
            for changed, added in layout.rows(outcome):
                file.write(_with_values(line, changed)[:-1] + ", " * bool(row.fields) + as_json(added)[1:] + "\n")


def _with_values(line: str, changed: dict[str, Any]) -> str:
    spans = _value_spans(line) if changed else {}
    for name in sorted(changed, key=spans.__getitem__, reverse=True):
        start, end = spans[name]
        line = line[:start] + as_json(changed[name]) + line[end:]
    return line


def _value_spans(line: str) -> dict[str, tuple[int, int]]:
    """Find each member's value in a valid object. Of two with one name, the last counts, as when it was read."""
    spans, end = {}, 0
    while opening := _PUNCTUATION.match(line, end):
        key, end = _DECODER.raw_decode(line, opening.end())
        start = _PUNCTUATION.match(line, end).end()  # type: ignore[union-attr]
        end = _DECODER.raw_decode(line, start)[1]
        spans[key] = (start, end)
    return spans
