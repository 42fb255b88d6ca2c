"""Put a watermark into a document, and read one from it, under either scheme."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ..documents.base import Document
from ..documents.formats import open_document
from ..text.edits import Edit, apply_edits
from ..text.words import Span
from ..watermark.keyed import DEFAULT_ALPHA
from ..watermark.keyed.detection import detect


def marking_input(document: Document, scheme: str, protect: Iterable[str | Span]) -> dict[str, Any]:
    """The pipeline's input, with the document's locked spans in the form that the scheme takes."""
    if scheme == "exchange":
        return {"text": document.exchange_text, "protect": list(protect)}
    return {"text": document.text, "protect": [*protect, *document.locked]}


def marked_file(
    document: Document, edits: Sequence[Edit], scheme: str, options: Mapping[str, Any], name: str | None = None
) -> bytes:
    """The edited file, once its mark has been read from it as from a file called `name`.

    The pipeline has only read the mark in its own text. `options` are those that it had.
    """
    data = document.with_edits(edits)
    written = open_document(data, name or document.name)
    if scheme == "exchange":
        readable = apply_edits(document.exchange_text, edits) in written.exchange_readings
    else:
        found = detect(written.text, options["key"], options.get("alpha") or DEFAULT_ALPHA)
        payloads = [(own.id, own.message) for own in (found, *found.others) if own.detected]
        readable = (options.get("id"), options.get("message")) in payloads
    if not readable:
        raise ValueError(f"The mark could not be read back as {written.kind}, so {written.name} was not written.")
    return data


def read_exchange_mark(document: Document, extract: Callable[[str], dict[str, Any]]) -> tuple[dict[str, Any], str]:
    """What `extract` finds in the first reading that holds a mark, or else in the last; and that reading."""
    for text in document.exchange_readings:
        if (found := extract(text))["detected"]:
            break
    return found, text
