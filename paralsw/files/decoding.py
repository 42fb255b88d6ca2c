"""Bytes to text."""

from typing import IO

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_SAMPLE_BYTES = 1 << 16


def encoding_of(data: bytes) -> str | None:
    """The codec that reads `data` and drops its byte order mark, or None if no supported one does."""
    best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    return best and ("utf_8_sig" if best.encoding == "utf_8" and best.bom else best.encoding)


def stream_encoding(file: IO[bytes]) -> str | None:
    """The same for a file of any size, by its first block that is more than ASCII."""
    while block := file.read(_SAMPLE_BYTES):
        if b"\0" in block:
            return encoding_of(block)
        if not block.isascii():
            return encoding_of(block + file.readline(_SAMPLE_BYTES))
    return "utf_8"
