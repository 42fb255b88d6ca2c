"""Put a watermark into a document. `pipe` is a `text-watermarking` pipeline, and `options` are those of its call."""

from dataclasses import dataclass
from typing import Any

from ..documents import Document, open_document
from ..text.edits import apply_edits
from ..text.words import Protect, protect_list
from ..watermark.key import Key
from ..watermark.schemes.base import Evidence, Scheme
from .report import edits_page


@dataclass(frozen=True)
class MarkedDocument:
    """A document with the pipeline's `result` for it."""

    document: Document
    scheme: Scheme
    options: dict[str, Any]
    result: dict[str, Any]

    @property
    def summary(self) -> str:
        return self.scheme.describe_marking(self.result)

    def file(self, name: str | None = None) -> bytes:
        """The marked file, once the mark has been read back from it as from a file called `name`."""
        data = self.document.with_edits(self.result["edits"])
        written = open_document(data, name or self.document.name)
        if not self._is_readable_in(written):
            raise ValueError(f"The mark could not be read back as {written.kind}, so {written.name} was not written.")
        return data

    def _is_readable_in(self, written: Document) -> bool:
        if self.scheme.reads_with_model:  # that is slow, and the pipeline has checked this very text
            return (
                apply_edits(_text_for(self.scheme, self.document), self.result["edits"]) in written.exchange_readings
            )
        found = self.scheme.read({**self.options, "text": written.text}, None)
        payloads = [(own["id"], own["message"]) for own in (found, *found["others"]) if own["detected"]]
        return (self.options.get("id"), self.options.get("message")) in payloads

    def evidence_in(self, text: str, key: Key) -> list[Evidence]:
        """Compare the words of another text, such as an edited excerpt, with this mark. An exact one has no votes."""
        mark: dict[str, Any] = {"id": self.options.get("id"), "message": self.options.get("message"), "others": []}
        mark |= {name: self.result[name] for name in ("format", "coding")}
        return self.scheme.evidence({"text": text, "key": key, "marked_text": self.result["text"]}, mark, None)

    def page(self) -> bytes:
        """A report that shows the edits."""
        notes = [self.summary, "Keep this page secret: it shows how to remove the mark.", *self.document.warnings]
        return edits_page(f"Edits to {self.document.name}", notes, self.document.text, self.result["edits"])


def mark_document(pipe: Any, document: Document, protect: Protect = None, **options: Any) -> MarkedDocument:
    """Mark the document's prose, and leave what is locked in it alone."""
    document.check_writable()
    scheme = pipe.scheme_named(options.get("scheme") or pipe.scheme)
    return MarkedDocument(document, scheme, options, pipe(_input_for(scheme, document, protect), **options))


def measure_document(
    pipe: Any, document: Document, protect: Protect = None, **options: Any
) -> tuple[dict[str, Any], str]:
    """What the document can hold, as figures and in words."""
    scheme = pipe.scheme_named(options.get("scheme") or pipe.scheme)
    capacity = pipe.capacity(_input_for(scheme, document, protect), **options)
    return capacity, scheme.describe_capacity(capacity)


def _text_for(scheme: Scheme, document: Document) -> str:
    return document.text if scheme.protects_spans else document.exchange_text


def _input_for(scheme: Scheme, document: Document, protect: Protect) -> dict[str, Any]:
    locked = document.locked if scheme.protects_spans else []
    return {"text": _text_for(scheme, document), "protect": [*protect_list(protect), *locked]}
