"""Plain text in the encodings that people save it in. Writing it back changes no byte but the edits."""

import re
from collections.abc import Iterable

from ..text.edits import Edit, apply_edits
from ..text.encodings import evident_encoding
from ..text.words import Span
from .base import Document

MAX_BYTES = 20_000_000
_NOT_TEXT = re.compile(r"%PDF-|\{\\rtf")
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")
_SAMPLE, _MOST_CONTROLS = 4096, 0.02


def decode(data: bytes, name: str, legacy: str = "cp1252") -> tuple[str, str, bytes]:
    """The text, its encoding and its byte order mark. `legacy` is the encoding of what is not Unicode."""
    if len(data) > MAX_BYTES:
        raise ValueError(f"{name} is larger than the limit of {MAX_BYTES // 1_000_000} MB.")
    marked = evident_encoding(data)
    for mark, encoding in [marked] if marked else [(b"", "utf-8"), (b"", legacy)]:
        try:
            text = data[len(mark) :].decode(encoding)
        except UnicodeDecodeError:
            continue
        controls = len(_CONTROL.findall(text, 0, _SAMPLE))
        if "\0" not in text and controls <= 1 + _MOST_CONTROLS * len(text[:_SAMPLE]) and not _NOT_TEXT.match(text):
            return text, encoding, mark
    if not marked and (nul := data.find(b"\0")) > 0 and not _CONTROL.search(data[:nul].decode("latin-1")):
        line = data.count(b"\n", 0, nul) + 1
        raise ValueError(f"{name} is binary or damaged, not plain text: line {line:,} holds a NUL character.")
    raise ValueError(f"{name} is not plain text in UTF-8, UTF-16 or Windows-1252: it is binary or damaged.")


class TextFile(Document):
    """A format that is stored as text. `source` has the file's own line ends, and no byte order mark."""

    def _read(self, data: bytes) -> tuple[str, list[Span]]:
        self.source, self._encoding, self._mark = decode(data, self.name, self._legacy_encoding(data))
        if self._encoding == "cp1252" and "â€" in self.source:
            self.warnings.append(f"{self.name} mixes UTF-8 with another encoding, so some characters are misread.")
        return self._parse()

    @property
    def exchange_readings(self) -> list[str]:
        """The file may also have been marked as one string, markup and all."""
        return list(dict.fromkeys([self.exchange_text, self.source]))

    def _legacy_encoding(self, data: bytes) -> str:
        return "cp1252"

    def _parse(self) -> tuple[str, list[Span]]:
        raise NotImplementedError

    def source_edits(self, edits: Iterable[Edit]) -> list[Edit]:
        """Edits of `text` as edits of `source`."""
        raise NotImplementedError

    def with_edits(self, edits: Iterable[Edit]) -> bytes:
        source = apply_edits(self.source, self.source_edits(edits))
        try:
            return self._mark + source.encode(self._encoding)
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            raise ValueError(
                f"{self.name} is in {self._encoding}, which has no {letter!r}; save it as UTF-8."
            ) from None


class PlainText(TextFile):
    """`text` is the source itself."""

    kind = "plain text"
    suffixes = (".txt", ".text")

    def _parse(self) -> tuple[str, list[Span]]:
        return self.source, []

    def source_edits(self, edits: Iterable[Edit]) -> list[Edit]:
        return list(edits)
