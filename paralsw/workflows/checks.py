"""Look for a watermark in every part of a document: its text, its comments and metadata, and its attachments."""

from typing import Any

from ..documents import Document
from ..watermark.schemes import DEFAULT_SCHEME, read_mark
from .verdicts import MarkVerdict


def check_document(
    document: Document, pipe: Any = None, scheme: str = DEFAULT_SCHEME, **options: Any
) -> list[MarkVerdict]:
    """One verdict for each part that shows a payload of its own, or else the one that says most.

    Args:
        pipe: A `watermark-extraction` pipeline, if the scheme is read with a model.
        options: What reading takes, such as `key` and `alpha`.
    """
    if pipe is not None:
        return [_first_reading_with_a_mark(document, pipe, scheme, options)]
    verdicts = []
    for part in document.parts:  # each alone, since the words of the others would only drown its mark
        request = {**options, "text": part.text}
        verdicts.append(MarkVerdict(read_mark(scheme, request), scheme, request, part, is_aside=part is not document))
    verified = []
    seen: set[tuple[int | None, str | None]] = {(None, None)}
    for verdict in verdicts:
        if not (payloads := {(mark["id"], mark["message"]) for mark in verdict.marks}) <= seen:
            verified.append(verdict)
            seen |= payloads
    detected = [verdict for verdict in verdicts if verdict.found["detected"]]
    return verified or detected[:1] or [max(verdicts, key=lambda verdict: verdict.found["words"])]


def _first_reading_with_a_mark(document: Document, pipe: Any, scheme: str, options: dict[str, Any]) -> MarkVerdict:
    for text in document.exchange_readings:
        if (found := pipe(text, scheme=scheme, **options))["detected"]:
            break
    return MarkVerdict(found, scheme, {**options, "text": text}, document, pipe)
