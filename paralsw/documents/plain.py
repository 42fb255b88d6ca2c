"""Plain text in the encodings that people save it in. Writing it back changes no byte but the edits."""

import codecs
from dataclasses import dataclass

MAX_BYTES = 20_000_000
# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


@dataclass(frozen=True)
class PlainText:
    """`text` has the file's own line ends, and no byte order mark."""

    text: str
    encoding: str
    mark: bytes = b""

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "PlainText":
        if len(data) > MAX_BYTES:
            raise ValueError(f"{name} is larger than the limit of {MAX_BYTES // 1_000_000} MB.")
        marked = [(mark, encoding) for mark, encoding in _MARKS if data.startswith(mark)]
        for mark, encoding in marked[:1] or [(b"", "utf-8"), (b"", "cp1252")]:
            try:
                text = data[len(mark) :].decode(encoding)
            except UnicodeDecodeError:
                continue
            if "\0" not in text and not text.startswith(("%PDF-", "{\\rtf")):
                return cls(text, encoding, mark)
        raise ValueError(f"{name} is not plain text in UTF-8, UTF-16 with a byte order mark, or Windows-1252.")

    def with_text(self, text: str) -> bytes:
        """The file's bytes with `text` in place of its own."""
        return self.mark + text.encode(self.encoding)
