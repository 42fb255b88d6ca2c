"""File formats. Each gives a file's prose as one string, and writes the file again with that prose edited."""

from .base import Document
from .formats import open_document, read_document

__all__ = ["Document", "open_document", "read_document"]
