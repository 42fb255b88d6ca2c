"""Write the package's gzipped tables."""

import gzip
from collections.abc import Iterable
from pathlib import Path

from paralsw.files.outputs import write_atomically


def write_table(path: Path, lines: Iterable[str]) -> None:
    """Write one entry a line. The same lines always give the same bytes."""
    text = "".join(line + "\n" for line in lines)
    write_atomically(path, gzip.compress(text.encode("utf-8"), mtime=0))
