"""Plan the copies of a document, and show the plan."""

from typing import Any

from ..documents import Document
from ..text.edits import Edit
from ..text.words import Protect, protect_list
from ..tracing.plan import Plan
from .report import edits_page


def plan_document(pipe: Any, document: Document, protect: Protect = None, **options: Any) -> Plan:
    """Choose the words by which the document's copies will differ, outside what is locked in it."""
    document.check_writable()
    protected = [*protect_list(protect), *document.locked]
    return pipe.plan(document.text, protect=protected, seams=document.seams, **options)


def sites_page(title: str, plan: Plan) -> bytes:
    """The document with each site's substitutes beside its word."""
    edits = [
        Edit(
            start=start,
            end=end,
            old=plan.text[start:end],
            new=f"{' / '.join(site.substitutes)} [{site.number}{', ' * bool(site.flag)}{site.flag}]",
        )
        for site in plan.sites
        if site.substitutes
        for start, end in plan.spans(site)
    ]
    note = "Confidential. Each copy has the struck word or one of the highlighted ones. The numbers are the plan's."
    return edits_page(title, [*plan.limits().summary(), *plan.shortfalls(), note], plan.text, edits)
