"""Say whose copy a leaked document came from, and show the evidence."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from textwrap import shorten
from typing import Any

from ..documents import Document
from ..tracing.plan import Plan
from ..tracing.plan_sets import Traces, trace_among
from ..watermark.key import Key
from .report import Highlight, report_page

_HEADLINES = {
    "original": "The unmarked original",
    "other_document": "Another document",
    "too_short": "Too short to tell",
    "no_match": "Nobody is named",
}
_BY_OCR = "Text in pictures was read by OCR, which can misread a word."
_MOST_SITES_LISTED, _LONGEST_WORDING = 60, 60


@dataclass(frozen=True)
class Leak:
    """The whole `text` of a leaked document, and what the plans have `found` in it."""

    text: str
    found: Traces
    by_ocr: bool = False

    @property
    def headline(self) -> str:
        if names := " and ".join(dict.fromkeys(match.recipient for _, match in self.found.matches)):
            return f"From the copy for {names}"
        if names := " or ".join(dict.fromkeys(lead.recipient for _, lead in self.found.leads)):
            return f"A lead, not proof: the copy for {names}"
        verdict = next(iter(self.found.shown.values())).verdict
        return _HEADLINES["no_match" if verdict == "other_document" and self.found.untried else verdict]

    def agreeing_sites(self) -> Iterator[str]:
        """For each recipient who is named, or else each lead, a sentence that lists the evidence."""
        for _, match in self.found.matches or self.found.leads:
            listed = ", ".join(
                f"{own.site} {shorten(own.wording, _LONGEST_WORDING)}" for own in match.agreeing[:_MOST_SITES_LISTED]
            )
            more = len(match.sites) - _MOST_SITES_LISTED
            rest = f", and {more:,} more; --report shows all." if more > 0 else "."
            yield f"Sites that speak for {match.recipient}: {listed}{rest}"

    def highlights(self) -> list[Highlight]:
        """The sites in the leak: for those who are named or else the leads, against them all, or just found."""
        highlights = []
        for trace in self.found.shown.values():
            agreeing = {match.recipient: set(match.agreeing) for match in trace.matches or trace.leads}
            for reading in trace.readings:
                names = [name for name, own in agreeing.items() if reading in own]
                note = f"Site {reading.site}" + (f": as in the copy for {'; '.join(names)}" if names else "")
                kind = "for" if names else "against" if agreeing else "edit"
                highlights.append(Highlight(reading.start, reading.end, kind, note))  # type: ignore[arg-type]
        # Where two plans have a site in one word, the plan that it speaks for keeps it.
        speaking = {(own.start, own.end) for own in highlights if own.kind == "for"}
        return [own for own in highlights if own.kind == "for" or (own.start, own.end) not in speaking]

    def page(self, title: str) -> bytes:
        """A report that shows the evidence."""
        summary = [*self.found.summary(), *self.found.warnings, *[_BY_OCR] * self.by_ocr]
        table = [
            [match.recipient, kind, plan, f"{match.p_value:.1g}", ", ".join(map(str, match.sites))]
            for kind, own in (("Named", self.found.matches), ("Only a lead", self.found.leads))
            for plan, match in own
        ]
        if table:
            table.insert(0, ["Recipient", "Finding", "Plan", "p", "Sites that speak for it"])
            summary.append(
                "p is the chance that any innocent recipient's copy agrees this well. Green words are as in "
                "such a copy; red ones are not. A match shows whose copy leaked, not who leaked it."
            )
        return report_page(title, summary, self.text, self.highlights(), table)


def trace_document(document: Document, plans: Mapping[str, Plan], key: Key, **options: Any) -> Leak:
    """Try each of the named plans on all the text in the document. `options` are `recipients` and `alpha`."""
    text = document.whole_text
    return Leak(text, trace_among(plans, text, key, **options), document.by_ocr)
