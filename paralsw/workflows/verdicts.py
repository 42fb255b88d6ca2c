"""Put what reading a watermark has found into words, for the terminal, the page, reports and lists of rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ..documents import Document
from ..documents.plain import PlainText
from ..watermark.keyed.detection import EXACT
from ..watermark.schemes import SCHEMES
from ..watermark.schemes.base import Evidence, ModelLoader, Request
from .report import Highlight, report_page

# The result of `Scheme.read`. A scheme with a key also gives a `p_value`, a passage and any `others` in the text.
Found = Mapping[str, Any]
_P_VALUE_MEANING = "p is the chance of such evidence in a text that this key never marked."
_QUOTED_WORDS, _QUOTED_CHARACTERS = 4, 200


@dataclass(frozen=True)
class MarkVerdict:
    """What was `found` in one `part` of a document, with all that it takes to show the evidence."""

    found: Found
    scheme: str
    request: Request
    part: Document
    models: ModelLoader = None
    is_aside: bool = False

    @property
    def marks(self) -> list[Found]:
        return [self.found, *self.found.get("others", [])]

    @property
    def origin(self) -> list[str]:
        """A line that names the part, if the mark is not in the document's own text."""
        return [f"In {self.part.name}:"] if self.is_aside and self.found["detected"] else []

    def lines(self) -> list[str]:
        """The verdict in sentences."""
        count = [f"The text holds {len(self.marks):,} marks."] if len(self.marks) > 1 else []
        return [*count, *(line for mark in self.marks for line in _sentences(mark, self.part))]

    def evidence(self) -> tuple[list[str], list[Highlight]]:
        """A legend, and the words that speak for the mark or against it."""
        found = self.found
        if not found["detected"]:
            return [], []
        if "p_value" in found and (not has_payload(found) or all(own["coding"] == EXACT for own in self.marks)):
            passages = [Highlight(own["start"], own["end"]) for own in self.marks]
            return ["The passage that holds the evidence is highlighted."], passages
        scheme = SCHEMES[self.scheme, found["format"]]
        evidence = scheme.evidence(self.request, found, self.models)
        if "p_value" in found:
            return tally(evidence, "the mark of their passage" if found["others"] else "this mark")
        return [f"The {len(evidence):,} highlighted words carry the mark's bits."], _highlights(evidence)

    def page(self) -> bytes:
        """A report that shows the evidence."""
        legend, highlights = self.evidence()
        notes = [*self.lines(), *legend, *[_P_VALUE_MEANING] * ("p_value" in self.found), *self.part.warnings]
        # `exchange_text` has capitals that the file lacks, but the same offsets as the text.
        is_other_text = highlights and self.request["text"] != self.part.exchange_text
        text = self.request["text"] if is_other_text else self.part.text
        return report_page(f"Evidence in {self.part.name}", notes, text, highlights)


def has_payload(found: Found) -> bool:
    return found["id"] is not None or found["message"] is not None


def _payload(found: Found) -> str:
    return f"id {found['id']}" if found["message"] is None else f"the message {found['message']!r}"


def headline(found: Found) -> str:
    """The verdict on one mark in a few words."""
    if not found["detected"]:
        return "No mark found"
    return f"Marked with your key: {_payload(found)}" if has_payload(found) else "Marked with your key"


def explanation(found: Found) -> str:
    """What to show under the `headline` of a verdict that has a p-value."""
    return f"p = {found['p_value']:.1g}, where {_P_VALUE_MEANING} {_caveat(found)}".strip()


def _caveat(found: Found) -> str:
    if found["detected"]:
        return "" if has_payload(found) else "No id or message was verified."
    doubt = "whether it was cut or edited from a marked one"
    return f"With {found['words']:,} words, the text is too short to tell {doubt}." if found["too_short"] else ""


def row_verdict(found: Found) -> str:
    """The verdict on one text of many, as part of a line."""
    if found["detected"]:
        marks = [found, *found.get("others", [])]
        verdict = ", and ".join(f"marked with {_payload(mark)}" if has_payload(mark) else "marked" for mark in marks)
    else:
        verdict = "too short to tell" if found.get("too_short") else "no mark found"
    if "p_value" not in found:
        return verdict
    return f"{verdict} (p = {found['p_value']:.1g}, corrected {found['corrected_p_value']:.1g})"


def _sentences(found: Found, document: Document) -> list[str]:
    """The verdict on one mark in full. Without a p-value it is the bare payload, which a script can use as it is."""
    if "p_value" not in found:
        if has_payload(found):
            return [found["message"] or _payload(found)]
        return ["Marked, with no message or id." if found["detected"] else "No mark found."]
    if not found["detected"]:
        return [f"No mark found (p = {found['p_value']:.1g}). {_caveat(found)}".strip()]
    payload = f"Id: {found['id']}" if found["message"] is None else f"Message: {found['message']}"
    where = _where(document, found["start"], found["end"])
    return [f"Marked with this key (p = {found['p_value']:.1g}). The evidence {where}.", _caveat(found) or payload]


def _where(document: Document, start: int, end: int) -> str:
    text = document.text
    if isinstance(document, PlainText):
        line_end = "\n" if "\n" in text else "\r"
        first, last = (text.count(line_end, 0, offset) + 1 for offset in (start, end))
        return f"is in lines {first:,} to {last:,} (characters {start:,} to {end:,})"
    # The other formats have no line numbers that a reader could use, but their words can be searched for.
    opening = " ".join(text[start:end][:_QUOTED_CHARACTERS].split()[:_QUOTED_WORDS])
    closing = " ".join(text[start:end][-_QUOTED_CHARACTERS:].split()[-_QUOTED_WORDS:])
    return f'runs from "{opening}" to "{closing}"'


def tally(evidence: list[Evidence], mark: str) -> tuple[list[str], list[Highlight]]:
    """A legend that counts the words that agree with the `mark` so described, and their highlights."""
    legend = (
        f"Of the {len(evidence):,} places that can carry a bit, {sum(own.agrees for own in evidence):,} agree with "
        f"{mark} (green) and the others do not (red). In an unmarked text about half agree."
    )
    return [legend], _highlights(evidence)


def _highlights(evidence: Iterable[Evidence]) -> list[Highlight]:
    return [Highlight(own.start, own.end, "for" if own.agrees else "against", own.note) for own in evidence]
