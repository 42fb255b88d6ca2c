"""What `extract` says about a mark, on the terminal and in a report."""

from typing import Any

from ..documents import Document
from ..documents.plain import PlainText
from ..watermark.exchange.words import Place
from ..watermark.key import Key
from ..watermark.keyed.detection import Detection
from ..workflows.report import Highlight, mark_highlights, report_page
from .messages import printable

_QUOTED_WORDS, _QUOTED_CHARACTERS = 4, 200


def keyed_verdict(found: Detection, document: Document) -> str:
    if found.start is None or found.end is None:
        doubt = f" With {found.words:,} words, the text is too short to tell." if found.too_short else ""
        return f"No mark found (p = {found.p_value:.1g}).{doubt}"
    if found.message is not None:
        payload = f"Message: {printable(found.message)}"
    else:
        payload = "No id or message was verified." if found.id is None else f"Id: {found.id}"
    where = _where(document, found.start, found.end)
    verdict = f"Marked with this key (p = {found.p_value:.1g}). The evidence {where}.\n{payload}"
    count = [f"The text holds {1 + len(found.others):,} marks."] if found.others else []
    return "\n".join([*count, verdict, *(keyed_verdict(other, document) for other in found.others)])


def _where(document: Document, start: int, end: int) -> str:
    text = document.text
    if isinstance(document, PlainText):
        line_end = "\n" if "\n" in text else "\r"
        first, last = (text.count(line_end, 0, offset) + 1 for offset in (start, end))
        return f"is in lines {first:,} to {last:,} (characters {start:,} to {end:,})"
    # The other formats have no line numbers that a reader could use, but their words can be searched for.
    opening = " ".join(text[start:end][:_QUOTED_CHARACTERS].split()[:_QUOTED_WORDS])
    closing = " ".join(text[start:end][-_QUOTED_CHARACTERS:].split()[-_QUOTED_WORDS:])
    return printable(f'runs from "{opening}" to "{closing}"')


def exchange_verdict(result: dict[str, Any]) -> str:
    if result["message"] is not None:
        return printable(result["message"])
    if result["id"] is not None:
        return f"id {result['id']}"
    return "Marked, with no message or id." if result["detected"] else "No mark found."


def keyed_report(found: Detection, document: Document, key: Key) -> bytes:
    summary, highlights = keyed_verdict(found, document).splitlines(), []
    if found.start is not None and found.end is not None and found.id is None and found.message is None:
        highlights = [Highlight(found.start, found.end)]
        summary.append("The passage that holds the evidence is highlighted.")
    elif found.start is not None and found.end is not None:
        highlights = mark_highlights(document.text, found, key)
        which = "the mark of their passage" if found.others else "this mark"
        agreeing = sum(highlight.kind == "for" for highlight in highlights)
        summary.append(
            f"Of the {len(highlights):,} places that can carry a bit, {agreeing:,} agree with {which} (green, solid "
            "line) and the others do not (red, dotted). In an unmarked text about half agree."
        )
    summary += ["p is the chance of such evidence in a text that this key never marked.", *document.warnings]
    return report_page(f"Evidence in {document.name}", summary, document.text, highlights)


def exchange_report(result: dict[str, Any], name: str, text: str, words: list[Place]) -> bytes:
    """`words` are those that carry the mark's bits, in order."""
    bits = zip(words, result["bits"], strict=False)
    highlights = [Highlight(word.start, word.start + len(word.word), note=f"bit {bit}") for word, bit in bits]
    summary = [exchange_verdict(result)]
    if words:
        summary = [f"Found an exchange mark: {summary[0]}", f"The {len(words):,} highlighted words carry its bits."]
    return report_page(f"Evidence in {name}", summary, text, highlights)
