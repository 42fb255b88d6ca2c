"""Open a text file of any size, gzipped or not, in the encodings that people save it in."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO, cast

from ..text.encodings import HEAD_BYTES, stream_encoding
from .rows import TEXT_COLUMN, Row, Source

_HEAD_LINES = 2  # the first may be blank
_UNDECODED = re.compile("[\udc80-\udcff]")


def table_suffix(name: str | Path) -> str:
    """In lower case, and without a final .gz."""
    return Path(str(name).lower().removesuffix(".gz")).suffix


def _open(path: Path, mode: str) -> IO[bytes]:
    # Without a time stamp, the same rows give the same file.
    return cast(IO[bytes], gzip.GzipFile(path, mode, mtime=0) if path.suffix.lower() == ".gz" else path.open(mode))


def create_text(path: Path, encoding: str = "utf-8") -> IO[str]:
    return io.TextIOWrapper(_open(path, "wb"), encoding, errors="backslashreplace", newline="")


class TextFile:
    """A byte that does not decode becomes a lone surrogate, so it spoils its own row alone."""

    def __init__(self, path: Path):
        self.path = path

    def lines(self, encoding: str | None = None) -> Iterator[str]:
        """With their own line ends."""
        encoding = encoding or self.encoding
        try:
            with io.TextIOWrapper(_open(self.path, "rb"), encoding, errors="surrogateescape", newline="") as file:
                yield from file
        except (EOFError, gzip.BadGzipFile, zlib.error, UnicodeError) as error:
            raise ValueError(f"{self.path} is damaged or cut short: {error}.") from None

    @cached_property
    def encoding(self) -> str:
        head = "".join(islice(self.lines("latin-1"), _HEAD_LINES))
        if evident := stream_encoding(head[:HEAD_BYTES].encode("latin-1")):
            return evident
        decoded = undecoded = 0
        for line in self.lines("utf-8"):
            if not line.isascii():
                stray = len(_UNDECODED.findall(line))
                undecoded += stray
                decoded += len(line) - len(line.encode("ascii", "ignore")) - stray
        return "cp1252" if undecoded > decoded else "utf-8"


class Lines(Source):
    """One text on each line that is not blank."""

    def __init__(self, path: Path):
        self.path, self.name, self.columns, self._file = path, str(path), [TEXT_COLUMN], TextFile(path)

    def __iter__(self) -> Iterator[Row]:
        return (Row({TEXT_COLUMN: line.rstrip("\r\n")}) for line in self._file.lines() if line.strip())
