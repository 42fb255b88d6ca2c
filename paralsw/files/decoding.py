"""Bytes to text: `decode` for a file that is read whole, and `stream_encoding` for one of any size."""

import codecs
import math
import re
from collections.abc import Sequence
from typing import IO, NamedTuple

from charset_normalizer import CharsetMatch, from_bytes

from .kinds import refuse_other_kinds

MAX_BYTES = 20_000_000
WINDOWS = ("cp1252",)
_UNMARKED = ("utf_16_le", "utf_16_be")
_UNICODE = ("utf_8", "utf_16", "utf_32", *_UNMARKED)
_SAMPLE_BYTES = 1 << 16
# Windows-1252 can spell nearly any bytes, but nobody writes "Ã©", "â€" or "ÿþ" in it.
_UNICODE_BYTES = re.compile(
    rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\x84]|\xf0\x9f|(?:[\xc4-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}){2}"
    rb"|[\xc2\xc3\xe2]\Z|\A(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)"
)
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")
_MOST_CONTROLS = 0.02


class Decoded(NamedTuple):
    """The file was `mark + text.encode(encoding)`, where `mark` is its byte order mark, if it had one."""

    text: str
    encoding: str
    mark: bytes


def decode(data: bytes, name: str, legacy: Sequence[str] = WINDOWS, limit: int = MAX_BYTES) -> Decoded:
    """The text in `data`, or a ValueError that says why there is none. `legacy` names the codecs besides Unicode."""
    refuse_other_kinds(data, name)
    if len(data) > limit:
        raise ValueError(f"{name} is larger than the limit of {limit // 1_000_000} MB.")
    encoding = encoding_of(data, legacy)
    if encoding is None:
        raise undecodable(data, name)
    if encoding in ("utf_16", "utf_32"):  # these would write the byte order of this machine
        encoding += "_le" if data.startswith(b"\xff") else "_be"
    encoding = encoding.removesuffix("_sig")
    whole = data.decode(encoding)
    text = whole.removeprefix("\ufeff")
    if _is_binary(text):
        raise undecodable(data, name)
    if (nul := text.find("\0")) >= 0:
        line = text.count("\n", 0, nul) + 1
        raise ValueError(f"{name} is binary or damaged, not plain text: line {line:,} holds a NUL character.")
    return Decoded(text, encoding, whole[: len(whole) - len(text)].encode(encoding))


def encoding_of(data: bytes, legacy: Sequence[str] = WINDOWS) -> str | None:
    """The codec that reads `data` and drops its byte order mark, or None if no supported one does."""
    candidates = [*_UNICODE, *legacy]
    found = from_bytes(data, cp_isolation=candidates, threshold=math.inf, preemptive_behaviour=False)
    matches = [own for match in found for own in (match, *match.submatch)]  # it merges those whose hashes collide
    # The library's own ranking is for any language, and takes "€5 ©2020" for Chinese in UTF-16.
    likely = [match for match in matches if match.encoding not in _UNMARKED or _ascii_share(match) > 0.2]
    best = min(likely, key=lambda match: ("\0" in str(match), candidates.index(match.encoding)), default=None)
    if best is None or (best.encoding in WINDOWS and _UNICODE_BYTES.search(data)):
        return None
    return "utf_8_sig" if best.encoding == "utf_8" and best.bom else best.encoding


def stream_encoding(file: IO[bytes]) -> str | None:
    """The same for a file of any size, by its first block that is more than ASCII. It moves the file's position."""
    while block := bytearray(file.read(_SAMPLE_BYTES)):
        if b"\0" in block or not block.isascii():
            while not block[-2:].isascii() and (rest := file.read(4)):  # the block must not end inside a character
                block += rest
            return encoding_of(bytes(block))
    return "utf_8"


def undecodable(data: bytes, name: str) -> ValueError:
    """Why a file that begins with `data` is not text, and what to do about it."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        return ValueError(f"{name} is in UTF-16 or UTF-32, but is cut short or damaged. Open it and save it as UTF-8.")
    text = data.decode(errors="surrogateescape")
    stray = _STRAY_BYTE.search(text)
    if not stray or "\0" in text or _is_binary(text):
        return ValueError(f"{name} is not plain text in UTF-8, UTF-16 or Windows-1252: it is binary or damaged.")
    line = len(re.findall(r"\r\n?|\n", text[: stray.start()])) + 1
    strays = _STRAY_BYTE.subn("", text)[1]
    if strays > 3 + len(text) - len(text.encode("ascii", "ignore")) - strays:
        return ValueError(f"{name} is in an unknown or mixed encoding (see line {line:,}). Save it again as UTF-8.")
    return ValueError(
        f"{name} is in UTF-8, but line {line:,} has another encoding mixed in or is cut inside a character. "
        "Open it as UTF-8, retype or delete that character, and save it again as UTF-8."
    )


def _ascii_share(match: CharsetMatch) -> float:
    text = str(match)
    return (len(text.encode("ascii", "ignore")) - text.count("\0")) / max(1, len(text))


def _is_binary(text: str) -> bool:
    sample = text[:4096]
    return len(_CONTROL.findall(sample)) > 1 + _MOST_CONTROLS * len(sample)
