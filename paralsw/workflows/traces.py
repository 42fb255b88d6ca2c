"""Say whose copy a leaked document came from, and show the evidence."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..documents import Document
from ..tracing.plan import Plan
from ..tracing.plan_sets import Traces, trace_among
from ..watermark.key import Key
from .report import Highlight, report_page

_HEADLINES = {"original": "The unmarked original", "too_short": "Too short to tell", "no_match": "Nobody is named"}
_MOST_SITES_LISTED = 60


@dataclass(frozen=True)
class Leak:
    """The whole `text` of a leaked document, and what the plans have `found` in it."""

    text: str
    found: Traces

    @property
    def headline(self) -> str:
        if names := " and ".join(match.recipient for _, match in self.found.matches):
            return f"From the copy for {names}"
        return _HEADLINES[next(iter(self.found.shown.values())).verdict]

    def agreeing_sites(self) -> Iterator[str]:
        """For each recipient who is named, a sentence that lists the evidence."""
        for _, match in self.found.matches:
            listed = ", ".join(f"{own.site} {own.wording}" for own in match.agreeing[:_MOST_SITES_LISTED])
            more = len(match.sites) - _MOST_SITES_LISTED
            rest = f", and {more:,} more; --report shows all." if more > 0 else "."
            yield f"Sites that speak for {match.recipient}: {listed}{rest}"

    def highlights(self) -> list[Highlight]:
        """The sites in the leak: for those who are named, against them all, or just found if nobody is named."""
        highlights = []
        for trace in self.found.shown.values():
            agreeing = {match.recipient: set(match.agreeing) for match in trace.matches}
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
        summary = [*self.found.summary(), *self.found.warnings]
        table = [
            [match.recipient, plan, f"{match.p_value:.1g}", ", ".join(map(str, match.sites))]
            for plan, match in self.found.matches
        ]
        if table:
            table.insert(0, ["Recipient", "Plan", "p", "Sites that speak for it"])
            summary.append(
                "p is the chance that any innocent recipient's copy agrees this well. Green words are as in a "
                "named copy; red ones are not. A match shows whose copy leaked, not who leaked it."
            )
        return report_page(title, summary, self.text, self.highlights(), table)


def trace_document(document: Document, plans: Mapping[str, Plan], key: Key, **options: Any) -> Leak:
    """Try each of the named plans on all the text in the document. `options` are `recipients` and `alpha`."""
    text = document.whole_text
    return Leak(text, trace_among(plans, text, key, **options))
