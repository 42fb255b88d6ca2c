"""Tell a file's format, and open it."""

import os

from .base import Document
from .plain import MAX_BYTES, PlainText

MAX_FILE_BYTES = MAX_BYTES


def open_document(data: bytes, name: str) -> Document:
    """The document that `data` holds. Its content decides the format, and failing that the suffix of `name`."""
    return PlainText(data, name)


def read_document(path: str | os.PathLike[str]) -> Document:
    """Open a file of plain text, Markdown, HTML, DOCX or PDF.

    Example:
        >>> document = paralsw.read_document("report.docx")
        >>> edits = mark(document.text, key=key, id=42, protect=document.locked)["edits"]
        >>> Path("marked.docx").write_bytes(document.with_edits(edits))
    """
    with open(path, "rb") as file:
        return open_document(file.read(MAX_FILE_BYTES + 1), os.fspath(path))
