"""What every format offers: its prose as one string, and the file again with that prose edited."""

import re
from collections.abc import Iterable
from pathlib import PurePath
from typing import ClassVar

from ..text.checks import MAX_CHARACTERS
from ..text.edits import Edit
from ..text.language import foreign_spans
from ..text.words import Span

MAX_DEPTH = 1000  # of elements in HTML and XML
_SMALL_LETTERS = re.compile("[a-z]+")


class Document:
    """A file as `paralsw.read_document` opens it.

    Attributes:
        text: The words that a reader sees, with a blank line between blocks. Code stands in backticks, and a block
            quotation starts with ">".
        locked: The (start, end) spans of `text` that must not change. Pass them as `protect`.
        warnings: Sentences for the user about parts that are left alone or could not be read.
        suffix: What the name of a file in this format ends with, such as ".docx".
    """

    kind: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]  # the first is the usual one

    def __init__(self, data: bytes, name: str):
        self.name = name
        own = PurePath(name).suffix
        self.suffix = own if own.lower() in self.suffixes else self.suffixes[0]
        self.warnings: list[str] = []
        self.text, locked = self._read(data)
        if len(self.text) > MAX_CHARACTERS:
            raise ValueError(f"{name} holds more than the limit of {MAX_CHARACTERS:,} characters.")
        foreign = foreign_spans(self.text)
        self.locked = merged([*locked, *foreign])
        if foreign:
            self.warnings.append(_not_english(name, self.text, foreign))

    def _read(self, data: bytes) -> tuple[str, list[Span]]:
        """The text, and its locked spans."""
        raise NotImplementedError

    def check_writable(self) -> None:
        """Raise a ValueError if this document can only be read."""

    def with_edits(self, edits: Iterable[Edit]) -> bytes:
        """The file's bytes after `edits`, whose offsets are into `text`. The document itself stays as it is."""
        raise NotImplementedError

    @property
    def exchange_text(self) -> str:
        """`text` for the exchange scheme, which takes no spans. What is locked is in capitals, which it skips."""
        pieces, position = [], 0
        for start, end in self.locked:
            capitals = _SMALL_LETTERS.sub(lambda letters: letters[0].upper(), self.text[start:end])
            pieces += [self.text[position:start], capitals]
            position = end
        return "".join([*pieces, self.text[position:]])

    @property
    def exchange_readings(self) -> list[str]:
        """The texts in which to look for an exchange mark, the likeliest first."""
        return [self.exchange_text]


def merged(spans: Iterable[Span]) -> list[Span]:
    """The same characters as spans that are in order and do not touch."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        elif start < end:
            result.append((start, end))
    return result


def too_deep(name: str, limit: int = MAX_DEPTH) -> ValueError:
    return ValueError(f"{name} is nested more deeply than the limit of {limit:,} levels.")


def _not_english(name: str, text: str, spans: list[Span]) -> str:
    if sum(end - start for start, end in spans) > 0.9 * len(text.strip()):
        return f"{name} is not in English. paralsw works on English only, and leaves other text alone."
    opening = " ".join(text[spans[0][0] : spans[0][1]][:50].split())
    count = "1 passage is" if len(spans) == 1 else f"{len(spans):,} passages are"
    return f"{name}: {count} not in English and left alone, starting at {opening!r}."
