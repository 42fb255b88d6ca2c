"""Reading and writing users' files."""

from .base import Document
from .formats import open_document, read_document

__all__ = ["Document", "open_document", "read_document"]
