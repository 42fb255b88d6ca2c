"""Tell from a file's first bytes which form of Unicode it is in."""

import codecs

HEAD_BYTES = 4096
# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def evident_encoding(head: bytes) -> tuple[bytes, str] | None:
    """The byte order mark and the encoding of what follows. None for bare UTF-8, which looks like any 8-bit text."""
    marked = [(mark, encoding) for mark, encoding in _MARKS.items() if head.startswith(mark)]
    # English in UTF-16 has a zero in most of its high bytes.
    halves = {"utf-16-be": head[:HEAD_BYTES:2], "utf-16-le": head[1:HEAD_BYTES:2]}
    marked += [(b"", encoding) for encoding, high in halves.items() if 2 * high.count(0) > len(high)]
    return next(iter(marked), None)


def stream_encoding(head: bytes) -> str | None:
    """The same as one codec, which drops the mark when it reads and adds one when it writes."""
    mark, encoding = evident_encoding(head) or (b"", None)
    if not mark or encoding is None:
        return encoding
    return "utf-8-sig" if encoding == "utf-8" else encoding.removesuffix("-le").removesuffix("-be")
