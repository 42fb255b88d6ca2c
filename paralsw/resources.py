"""The data files that ship in the package."""

import gzip
from pathlib import Path

DATA = Path(__file__).parent / "data"


def read_lines(path: Path) -> list[str]:
    """The lines of a gzipped UTF-8 table."""
    return gzip.decompress(path.read_bytes()).decode("utf-8").splitlines()
