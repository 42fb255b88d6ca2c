"""Write the package's gzipped tables."""

import gzip
from collections.abc import Iterable, Sequence
from pathlib import Path

from paralsw.files.outputs import write_atomically
from paralsw.resources import lines_digest


def write_table(path: Path, lines: Iterable[str]) -> None:
    """Write one entry a line. The same lines always give the same bytes."""
    text = "".join(line + "\n" for line in lines)
    write_atomically(path, gzip.compress(text.encode("utf-8"), mtime=0))


def write_and_compare(path: Path, lines: Sequence[str], pinned: str, name: str) -> None:
    """Write a rebuilt table, and say whether it is the frozen one with the `pinned` digest."""
    write_table(path, lines)
    digest = lines_digest(lines)
    print(f"{len(lines)} forms, SHA-256 {digest}: {'the' if digest == pinned else 'NOT the'} {name}")
