"""The data files that ship in the package."""

import gzip
import hashlib
from collections.abc import Iterable
from pathlib import Path

DATA = Path(__file__).parent / "data"


def read_lines(path: Path) -> list[str]:
    """The lines of a gzipped UTF-8 table."""
    return gzip.decompress(path.read_bytes()).decode("utf-8").splitlines()


def lines_digest(lines: Iterable[str]) -> str:
    """The SHA-256 by which a format pins a table. It does not depend on how the file was compressed."""
    return hashlib.sha256("\n".join(lines).encode("utf-8")).hexdigest()
