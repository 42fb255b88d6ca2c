"""Put a keyed mark into a recipient's copy, and keep the copy traceable. This needs the plan, but not its key."""

from collections.abc import Callable, Mapping
from typing import Any

from ..text.words import protect_list
from .plan import Plan


def sparing_sites(request: Mapping[str, Any], run: Callable[[Mapping[str, Any]], dict[str, Any]]) -> dict[str, Any]:
    """`run(request)`, with the words protected by which its `plan`, one or a list, traces its `text`."""
    given = request.get("plan") or []
    plans = list(given) if isinstance(given, list | tuple) else [given]
    if not all(isinstance(plan, Plan) for plan in plans):
        raise TypeError("plan is a paralsw.Plan, or a list of them; paralsw.Plan.load(path) opens one.")
    before = [plan.readings(request["text"]) for plan in plans]
    spans = [(own.start, own.end) for readings in before for own in readings]
    if not spans:
        return run(request)
    try:
        result = run({**request, "protect": [*protect_list(request.get("protect")), *spans]})
    except ValueError as error:
        error.args = (f"{error} To keep the copy traceable, {len(spans):,} of its words were left alone.",)
        raise
    for plan, readings in zip(plans, before, strict=True) if "text" in result else []:  # capacity gives no text
        after = {(own.site, own.wording) for own in plan.readings(result["text"])}
        if lost := [own.wording for own in readings if (own.site, own.wording) not in after]:
            raise ValueError(
                f"The mark would hide {lost[0]!r}, by which this copy is traced. Protect the words around it, or "
                "use a lighter strength."
            )
    return result
