"""What every format offers: its prose as one string, and the file again with that prose edited."""

from collections.abc import Iterable
from pathlib import PurePath
from typing import ClassVar

from ..text.edits import Edit
from ..text.words import Span


class Document:
    """A file as `paralsw.read_document` opens it.

    Attributes:
        text: The words that a reader sees, with a blank line between blocks.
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
        self.text = ""
        self.locked: list[Span] = []
        self.warnings: list[str] = []

    def check_writable(self) -> None:
        """Raise a ValueError if this format can only be read."""

    def with_edits(self, edits: Iterable[Edit]) -> bytes:
        """The file's bytes after `edits`, whose offsets are into `text`. The document itself stays as it is."""
        raise NotImplementedError
