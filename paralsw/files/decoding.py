"""Turn bytes into text: `decode` for a file that is read whole, and `stream_encoding` for one of any size."""

import codecs
import re
from contextlib import suppress
from typing import IO, NamedTuple

import chardet
import webencodings

from .kinds import refuse_other_kinds

MAX_BYTES = 20_000_000
WINDOWS = "cp1252"
STRAY_BYTE = re.compile("[\udc80-\udcff]")  # what "surrogateescape" makes of a byte that does not decode
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", WINDOWS)
_CHARSET_FAMILIES = tuple("iso windows cp koi mac latin shift euc gb big".split())
_SAMPLE_BYTES = 1 << 16
# Both chardet and charset_normalizer take UTF-8 with one stray byte for Windows-1252, which garbles every curly
# quote in silence. But nobody writes "Ã©" or "â€" in Windows-1252, and five bytes are not in it at all.
_NOT_WINDOWS = re.compile(
    rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\x84]|\xf0\x9f|(?:[\xc4-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}){2}"
    rb"|[\xc2\xc3\xe2]\Z|\A\xef\xbb\xbf|[\x81\x8d\x8f\x90\x9d]"
)
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")
_MOST_CONTROLS = 0.02


class Decoded(NamedTuple):
    """A file's text, and how to write it again: the file was `bom + text.encode(encoding)`."""

    text: str
    encoding: str
    bom: bytes


def decode(data: bytes, name: str, legacy: str = WINDOWS, limit: int = MAX_BYTES) -> Decoded:
    """Return the text of the file `name`, or raise a ValueError that says why it has none and what to do.

    `legacy` is the codec for a file that is not in Unicode, and `limit` is the most bytes that are accepted.
    """
    refuse_other_kinds(data, name)
    if len(data) > limit:
        raise ValueError(f"{name} is larger than the limit of {limit // 1_000_000} MB.")
    encoding = encoding_of(data, legacy).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):  # these would write the byte order of this machine
        encoding += "-le" if data.startswith(b"\xff") else "-be"
    try:
        whole = data.decode(encoding)
    except UnicodeDecodeError:
        raise _undecodable(data, name, encoding) from None
    text = whole.removeprefix("\ufeff")
    if _is_binary(text):
        raise _undecodable(data, name, encoding)
    if (nul := text.find("\0")) >= 0:
        line = text.count("\n", 0, nul) + 1
        raise ValueError(f"{name} is binary or damaged, not plain text: line {line:,} holds a NUL character.")
    return Decoded(text, encoding, whole[: len(whole) - len(text)].encode(encoding))


def encoding_of(data: bytes, legacy: str = WINDOWS) -> str:
    """Name the codec that reads `data`. Damaged or mixed bytes count as UTF-8, which then fails at the fault."""
    sample = data * 5 if len(data) < 10 else data  # chardet wants ten bytes to know UTF-16 by
    found = chardet.detect(sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS, compat_names=False)
    # chardet names nothing for a short text with one control character, such as the Ctrl-Z that ends a DOS file.
    named = found["encoding"] or ("ascii" if data.isascii() else WINDOWS)
    encoding = legacy if named == WINDOWS else named
    if encoding == "ascii" or (encoding == WINDOWS and _NOT_WINDOWS.search(data)):
        return "utf-8"
    return encoding


def stream_encoding(file: IO[bytes]) -> str:
    """Name the codec of a file of any size, by its first block that is more than ASCII. It moves the position."""
    while block := bytearray(file.read(_SAMPLE_BYTES)):
        if b"\0" in block or not block.isascii():
            while not block[-2:].isascii() and (rest := file.read(4)):  # the block must not end inside a character
                block += rest
            return encoding_of(bytes(block))
    return "utf-8"


def browser_codec(charset: str) -> str:
    """Name the codec that a browser uses for a declared charset. Unicode is known by its bytes, not by its label."""
    known = webencodings.lookup(charset)
    if known is None or known.name.startswith(("utf", "x-user", "replacement")):
        return python_codec(charset)
    return known.codec_info.name


def python_codec(charset: str) -> str:
    """Name Python's own codec for a declared charset, or Windows-1252 if it has none."""
    with suppress(LookupError, ValueError):
        if charset.startswith(_CHARSET_FAMILIES) and (codec := codecs.lookup(charset).name) != "iso8859-1":
            return codec
    return WINDOWS


def _undecodable(data: bytes, name: str, encoding: str) -> ValueError:
    if encoding.startswith(("utf-16", "utf-32")):
        return ValueError(f"{name} is in UTF-16 or UTF-32, but is cut short or damaged. Open it and save it as UTF-8.")
    text = data.decode(errors="surrogateescape")
    stray = STRAY_BYTE.search(text)
    if not stray or "\0" in text or _is_binary(text):
        return ValueError(f"{name} is not plain text in UTF-8, UTF-16 or Windows-1252: it is binary or damaged.")
    line = len(re.findall(r"\r\n?|\n", text[: stray.start()])) + 1
    strays = STRAY_BYTE.subn("", text)[1]
    if strays > 3 + len(text) - len(text.encode("ascii", "ignore")) - strays:
        return ValueError(f"{name} is in an unknown or mixed encoding (see line {line:,}). Save it again as UTF-8.")
    return ValueError(
        f"{name} is in UTF-8, but line {line:,} has another encoding mixed in or is cut inside a character. "
        "Open it as UTF-8, retype or delete that character, and save it again as UTF-8."
    )


def _is_binary(text: str) -> bool:
    sample = text[:4096]
    return len(_CONTROL.findall(sample)) > 1 + _MOST_CONTROLS * len(sample)
