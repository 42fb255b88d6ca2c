"""Where a document's formatting may change."""

from .base import Document
from .prose import Prose


def seams_of(document: Document) -> list[int]:
    """Offsets of `text`, in order. Words that move between two of them keep their look, and their repeats follow."""
    prose: Prose | None = vars(document).get("_prose")
    return sorted({*(prose._starts if prose else ()), *(edge for own in document._repeats for edge in own.span)})
