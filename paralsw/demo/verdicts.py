"""A keyed mark's verdict and evidence, as HTML."""

from ..documents import Document
from ..watermark.key import Key
from ..watermark.keyed import DEFAULT_ALPHA
from ..watermark.keyed.detection import Detection
from ..watermark.keyed.votes import Mark
from ..workflows.detection import detect_in_parts
from ..workflows.report import Highlight, mark_highlights, vote_highlights
from . import markup


def judge(document: Document, key: Key, last_hidden: Mark | None) -> str:
    """Where no payload is verified, the words are compared with `last_hidden`, to show a mark as it fades."""
    return "".join(
        (markup.note(f"In {part.name}:") if part is not document else "") + _judged(part.text, found, key, last_hidden)
        for found, part in detect_in_parts(document, key)
    )


def _judged(text: str, found: Detection, key: Key, last_hidden: Mark | None) -> str:
    if found.id is not None or found.message is not None:
        verdicts = "".join(map(_verdict, [found, *found.others]))
        name = "the mark of their passage" if found.others else "this mark"
        return verdicts + _evidence(text, mark_highlights(text, found, key), name)
    if last_hidden is not None:
        votes = vote_highlights(last_hidden.votes(text, key))
        return _verdict(found) + _evidence(text, votes, "the mark that you last made")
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


def _evidence(text: str, fresh: list[Highlight], name: str) -> str:
    agreeing = sum(highlight.kind == "for" for highlight in fresh)
    count = f"{agreeing:,} of {len(fresh):,} words that can carry a bit agree with {name} (green)."
    return markup.note(f"{count} By chance, half would.") + markup.prose(text, fresh)
