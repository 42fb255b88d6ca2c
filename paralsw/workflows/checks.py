"""Look for a watermark in every part of a document: its text, its comments and metadata, and its attachments."""

from typing import Any

from ..documents import Document
from ..watermark.keyed import DEFAULT_ALPHA
from ..watermark.schemes import DEFAULT_SCHEME, read_mark
from ..watermark.significance import check_alpha
from .verdicts import MarkVerdict


def check_document(
    document: Document, pipe: Any = None, scheme: str = DEFAULT_SCHEME, **options: Any
) -> list[MarkVerdict]:
    """One verdict for each part that shows a payload of its own, or else the one that says most.

    Args:
        pipe: A `watermark-extraction` pipeline, if the scheme is read with a model.
        options: What reading takes, such as `key`, and `alpha` for the chance of a false alarm in any part.
    """
    if pipe is not None:
        return [_first_reading_with_a_mark(document, pipe, scheme, options)]
    alpha = DEFAULT_ALPHA if options.get("alpha") is None else check_alpha(options["alpha"])
    sizes, verdicts = [max(1, len(part.text.split())) for part in document.parts], []
    # Each is read alone, since the words of the others would only drown its mark. The parts share the false-alarm rate
    # by their length, so that a header or a comment takes next to nothing from the text.
    for part, size in zip(document.parts, sizes, strict=True):
        share = size / sum(sizes)
        request = {**options, "text": part.text, "alpha": alpha * share}
        found = _for_the_whole_file(read_mark(scheme, request), share)
        verdicts.append(MarkVerdict(found, scheme, request, part, is_aside=part is not document))
    verified = []
    seen: set[tuple[int | None, str | None]] = {(None, None)}
    for verdict in verdicts:
        if not (payloads := {(mark["id"], mark["message"]) for mark in verdict.marks}) <= seen:
            verified.append(verdict)
            seen |= payloads
    detected = [verdict for verdict in verdicts if verdict.found["detected"]]
    return verified or detected[:1] or [max(verdicts, key=lambda verdict: verdict.found["words"])]


def _for_the_whole_file(found: dict[str, Any], share: float) -> dict[str, Any]:
    """Allow in each p-value for the other parts that were tried."""
    others = [_for_the_whole_file(other, share) for other in found["others"]]
    return {**found, "p_value": min(1.0, found["p_value"] / share), "others": others}


def _first_reading_with_a_mark(document: Document, pipe: Any, scheme: str, options: dict[str, Any]) -> MarkVerdict:
    for text in document.exchange_readings:
        if (found := pipe(text, scheme=scheme, **options))["detected"]:
            break
    return MarkVerdict(found, scheme, {**options, "text": text}, document, pipe)
