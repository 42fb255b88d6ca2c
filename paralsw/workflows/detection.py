"""Look for a keyed mark in every part of a file: its text, its comments and metadata, and a message's attachments."""

from ..documents.base import Document
from ..watermark.key import Key
from ..watermark.keyed import DEFAULT_ALPHA
from ..watermark.keyed.detection import Detection, detect


def detect_in_parts(document: Document, key: Key, alpha: float = DEFAULT_ALPHA) -> list[tuple[Detection, Document]]:
    """The parts that show a payload of their own; or else one that shows a mark; or else the longest.

    Each is tested as a file of its own would be, since the words of the others would only drown its mark.
    """
    findings = [(detect(part.text, key, alpha), part) for part in document.parts]
    verified = []
    seen: set[tuple[int | None, str | None]] = {(None, None)}
    for found, part in findings:
        if not (payloads := {(own.id, own.message) for own in (found, *found.others)}) <= seen:
            verified.append((found, part))
            seen |= payloads
    detected = [finding for finding in findings if finding[0].detected]
    return verified or detected[:1] or [max(findings, key=lambda finding: finding[0].words)]
