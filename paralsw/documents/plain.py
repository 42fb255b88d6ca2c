"""Plain text in the encodings that people save it in. Writing it back changes no byte but the edits."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from ..files.decoding import WINDOWS, decode
from ..text.edits import Edit, apply_edits
from ..text.words import Span
from ..text.wrapping import Wrapping, within_lines
from .base import Document


class TextBasedDocument(Document):
    """A format that is stored as text. `source` has the file's own line ends, and no byte order mark."""

    def _read(self, data: bytes) -> tuple[str, list[Span]]:
        self.source, self._encoding, self._bom = decode(data, self.name, self._legacy_codec(data))
        return self._parse()

    def _exchange_readings(self) -> list[str]:
        """Add the source, since the file may also have been marked as one string, markup and all."""
        return [*super()._exchange_readings(), self.source]

    def _legacy_codec(self, data: bytes) -> str:
        """Name the codec for a file that is not in Unicode."""
        return WINDOWS

    def _parse(self) -> tuple[str, list[Span]]:
        """Return the text of `source` and its locked spans. Without markup, the text is the source itself."""
        return self.source, []

    def _as_source_edits(self, edits: Iterable[Edit]) -> list[Edit]:
        """Turn edits of `text` into edits of the same words in `source`."""
        return list(edits)

    def source_edits(self, edits: Iterable[Edit]) -> list[Edit]:
        """Turn edits of `text` into edits of `source`, and of the extra text that repeats those words."""
        edits = list(edits)
        return self._with_repeats(self._as_source_edits(edits), edits)

    def _with_repeats(self, spelt: list[Edit], edits: list[Edit]) -> list[Edit]:
        edits = sorted(edits, key=lambda edit: edit["start"])
        mirrored = (own for repeat in self._repeats for own in repeat.mirrored(self.text, edits))
        return sorted([*spelt, *mirrored], key=lambda edit: edit["start"])

    def with_edits(self, edits: Iterable[Edit]) -> bytes:
        return self._written(self.source_edits(edits))

    def copy_with(self, edits: Iterable[Edit]) -> bytes:
        edits = list(edits)
        apply_edits(self.text, edits)  # refuses edits of another text
        spelt = self._with_repeats(self._as_source_edits(within_lines(self.text, edits)), edits)
        return self._written(self._wrapping.edits(self._tidied(spelt)))

    def is_copy(self, data: bytes, edits: Sequence[Edit]) -> bool:
        """Accept the first release's copies too, in which the words alone were changed."""
        if data == self.copy_with(edits):
            return True
        try:
            return data == self._written(self._as_source_edits(edits))
        except ValueError:
            return False

    def _tidied(self, edits: list[Edit]) -> list[Edit]:
        """Widen edits of `source` to take away the markup that they leave empty."""
        return edits

    @cached_property
    def _wrapping(self) -> Wrapping:
        return Wrapping(self.source, self._may_break)

    def _may_break(self, offset: int) -> bool:
        """Whether a space and a line break mean the same at this offset of `source`."""
        return True

    def _written(self, edits: list[Edit]) -> bytes:
        """Encode the edits, and copy the bytes between them: some encodings have two spellings for a character."""
        apply_edits(self.source, edits)  # refuses edits of another text
        pieces, position, byte = [self._bom], 0, len(self._bom)
        for edit in sorted(edits, key=lambda edit: edit["start"]):
            kept = len(self._encoded(self.source[position : edit["start"]]))
            pieces += [self._data[byte : byte + kept], self._encoded(edit["new"])]
            position, byte = edit["end"], byte + kept + len(self._encoded(edit["old"]))
        if byte + len(self._encoded(self.source[position:])) != len(self._data):
            raise ValueError(f"{self.name} cannot be written again in {self._encoding}; save it as UTF-8.")
        return b"".join([*pieces, self._data[byte:]])

    def _encoded(self, text: str) -> bytes:
        try:
            return text.encode(self._encoding)
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            raise ValueError(
                f"{self.name} is in {self._encoding}, which has no {letter!r}; save it as UTF-8."
            ) from None


class PlainText(TextBasedDocument):
    kind = "plain text"
    suffixes = (".txt", ".text")
    _reading_has_changed = False
