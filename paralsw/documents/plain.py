"""Plain text in the encodings that people save it in. Writing it back changes no byte but the edits."""

import codecs
from collections.abc import Iterable

from ..text.edits import Edit, apply_edits
from .base import Document

MAX_BYTES = 20_000_000
# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class PlainText(Document):
    """`text` has the file's own line ends, and no byte order mark."""

    kind = "plain text"
    suffixes = (".txt", ".text", ".md")

    def __init__(self, data: bytes, name: str):
        super().__init__(data, name)
        if len(data) > MAX_BYTES:
            raise ValueError(f"{name} is larger than the limit of {MAX_BYTES // 1_000_000} MB.")
        marked = [(mark, encoding) for mark, encoding in _MARKS if data.startswith(mark)]
        for self.mark, self.encoding in marked[:1] or [(b"", "utf-8"), (b"", "cp1252")]:
            try:
                self.text = data[len(self.mark) :].decode(self.encoding)
            except UnicodeDecodeError:
                continue
            if "\0" not in self.text and not self.text.startswith(("%PDF-", "{\\rtf")):
                return
        raise ValueError(f"{name} is not plain text in UTF-8, UTF-16 with a byte order mark, or Windows-1252.")

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "PlainText":
        return cls(data, name)

    def with_edits(self, edits: Iterable[Edit]) -> bytes:
        return self.mark + apply_edits(self.text, edits).encode(self.encoding)
