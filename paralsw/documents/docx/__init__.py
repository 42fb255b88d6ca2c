"""Word documents."""

from .document import Docx

__all__ = ["Docx"]
