"""Text files of any size, gzipped or not, a line at a time."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from .decoding import STRAY_BYTE, WINDOWS, stream_encoding
from .kinds import refuse_other_kinds, secret_kind

_HEAD_BYTES = 1 << 16


class TextStream:
    """The lines of a file, with their own line ends. Each iteration reads it again from the start.

    A byte that does not decode becomes a lone surrogate, so that it spoils its own line alone: see `encoding_fault`.
    """

    def __init__(self, path: Path):
        self.path = path
        with self._bytes() as file:
            head = file.read(_HEAD_BYTES)
            refuse_other_kinds(head, str(path))
            if kind := secret_kind(head):
                raise ValueError(f"{path} is a paralsw {kind}, which has to stay secret; name another file.")
            file.seek(0)
            self.encoding = stream_encoding(file)

    def __iter__(self) -> Iterator[str]:
        with self._bytes() as file, io.TextIOWrapper(file, self.encoding, "surrogateescape", newline="") as text:
            for number, line in enumerate(text, 1):
                # The encoding was told from an earlier part of the file, and would garble this one.
                if self.encoding == WINDOWS and not line.isascii() and _is_utf_8(line, self.encoding):
                    raise ValueError(
                        f"{self.path} has a mixed encoding: line {number:,} is in UTF-8, and an earlier one is not. "
                        "Open it as UTF-8, retype the characters that are wrong, and save it again as UTF-8."
                    )
                yield line

    @contextmanager
    def _bytes(self) -> Iterator[IO[bytes]]:
        try:
            with self.path.open("rb") as file:
                yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if file.peek(2).startswith(b"\x1f\x8b") else file
        except (EOFError, gzip.BadGzipFile, zlib.error, UnicodeError) as error:
            raise ValueError(f"{self.path} is damaged or incomplete: {error}.") from None


def _is_utf_8(line: str, encoding: str) -> bool:
    return not STRAY_BYTE.search(line.encode(encoding, "surrogateescape").decode(errors="surrogateescape"))


def encoding_fault(line: str, number: int) -> str | None:
    """What to tell the user, if this line of a `TextStream` did not decode."""
    if line.isascii() or not STRAY_BYTE.search(line):
        return None
    return (
        f"Line {number} has bytes that are not text: its encoding is mixed, unknown or cut inside a character. "
        "Retype that character, and save the file again as UTF-8."
    )


def create_text(path: Path, encoding: str = "utf-8") -> IO[str]:
    """Open a file for writing, gzipped if its name says so."""
    # Without a time stamp, the same rows give the same file.
    file = gzip.GzipFile(path, "wb", mtime=0) if path.suffix.lower() == ".gz" else path.open("wb")
    return io.TextIOWrapper(cast(IO[bytes], file), encoding, errors="backslashreplace", newline="")
