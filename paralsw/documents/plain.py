"""Plain text in the encodings that people save it in. Writing it back changes no byte but the edits."""

from collections.abc import Iterable, Sequence

from ..files.decoding import WINDOWS, decode
from ..text.edits import Edit, apply_edits
from ..text.words import Span
from .base import Document


class TextFile(Document):
    """A format that is stored as text. `source` has the file's own line ends, and no byte order mark."""

    def _read(self, data: bytes) -> tuple[str, list[Span]]:
        self.source, self._encoding, self._mark = decode(data, self.name, self._legacy_encodings(data))
        return self._parse()

    @property
    def exchange_readings(self) -> list[str]:
        """The file may also have been marked as one string, markup and all."""
        return list(dict.fromkeys([self.exchange_text, self.source]))

    def _legacy_encodings(self, data: bytes) -> Sequence[str]:
        return WINDOWS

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
