"""A keyed mark's verdict and evidence, as HTML."""

from ..documents.report import Highlight, vote_highlights
from ..watermark.key import Key
from ..watermark.keyed import DEFAULT_ALPHA
from ..watermark.keyed.detection import Detection, detect
from ..watermark.keyed.votes import Mark
from ..watermark.payload import Payload
from . import markup


def judge(text: str, key: Key, last_hidden: Mark | None) -> str:
    """Where no payload is verified, the words are compared with `last_hidden`, to show a mark as it fades."""
    found = detect(text, key)
    if found.id is not None or found.message is not None:
        mark = Mark.found_in(text[found.start : found.end], key, Payload(found.message, found.id))
        return _verdict(found) + _evidence(text, key, mark, "this mark")
    if last_hidden is not None:
        return _verdict(found) + _evidence(text, key, last_hidden, "the mark that you last made")
    if found.start is not None and found.end is not None:
        return _verdict(found) + markup.prose(text, [Highlight(found.start, found.end)])
    return _verdict(found)


def _verdict(found: Detection) -> str:
    chance = f"p = {found.p_value:.1g}"
    if not found.detected:
        doubt = " The text is too short to rule a mark out." if found.too_short else ""
        return markup.verdict("No mark found", f"{chance}, and a mark takes p ≤ {DEFAULT_ALPHA:g}.{doubt}", False)
    chance += ", the chance of such evidence in a text that your key never marked."
    if found.message is not None:
        return markup.verdict(f"Marked with your key: “{found.message}”", chance, True)
    if found.id is not None:
        return markup.verdict(f"Marked with your key: id {found.id}", chance, True)
    return markup.verdict("Marked with your key", f"{chance} No id or message was verified.", True)


def _evidence(text: str, key: Key, mark: Mark, name: str) -> str:
    fresh = vote_highlights(mark.votes(text, key))
    agreeing = sum(highlight.kind == "for" for highlight in fresh)
    count = f"{agreeing:,} of {len(fresh):,} words that can carry a bit agree with {name} (green)."
    return markup.note(f"{count} By chance, half would.") + markup.prose(text, fresh)
