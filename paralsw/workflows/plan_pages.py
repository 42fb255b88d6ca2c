"""The HTML reports of a plan and of a trace."""

from ..text.edits import Edit
from ..tracing.plan import Plan
from ..tracing.plan_sets import Traces
from ..tracing.tracing import Trace
from .report import Highlight, edits_page, report_page

_DOUBT = ", less sure"


def sites_page(title: str, plan: Plan) -> bytes:
    """The document with each site's substitutes beside its word."""
    edits = [
        Edit(
            start=start,
            end=end,
            old=plan.text[start:end],
            new=f"{' / '.join(site.substitutes)} [{site.number}{_DOUBT * site.doubtful}]",
        )
        for site in plan.sites
        if site.substitutes
        for start, end in plan.spans(site)
    ]
    note = "Confidential. Each copy has the struck word or one of the highlighted ones. The numbers are the plan's."
    return edits_page(title, [*plan.limits().summary(), *plan.shortfalls(), note], plan.text, edits)


def trace_highlights(found: Trace) -> list[Highlight]:
    """The sites in the leak: for those who are named, against them all, or just found if nobody is named."""
    agreeing = {match.recipient: set(match.agreeing) for match in found.matches}
    highlights = []
    for reading in found.readings:
        names = [name for name, own in agreeing.items() if reading in own]
        note = f"Site {reading.site}" + (f": as in the copy for {'; '.join(names)}" if names else "")
        kind = "for" if names else "against" if agreeing else "edit"
        highlights.append(Highlight(reading.start, reading.end, kind, note))  # type: ignore[arg-type]
    return highlights


def trace_page(title: str, found: Traces, leak: str) -> bytes:
    summary = [*found.summary(), *found.warnings]
    table = [
        [match.recipient, plan, f"{match.p_value:.1g}", ", ".join(map(str, match.sites))]
        for plan, match in found.matches
    ]
    if table:
        table.insert(0, ["Recipient", "Plan", "p", "Sites that speak for it"])
        summary.append(
            "p is the chance that any innocent recipient's copy agrees this well. Green words are as in a "
            "named copy; red ones are not. A match shows whose copy leaked, not who leaked it."
        )
    highlights = [highlight for own in found.shown.values() for highlight in trace_highlights(own)]
    # Where two plans have a site in one word, the plan that it speaks for keeps it.
    agreeing = {(own.start, own.end) for own in highlights if own.kind == "for"}
    kept = [own for own in highlights if own.kind == "for" or (own.start, own.end) not in agreeing]
    return report_page(title, summary, leak, kept, table)
