"""Put a keyed mark into a recipient's copy, and keep the copy traceable. This needs the plan, but not its key."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ..text.words import protect_list
from .alignment import CONTEXT_LETTERS
from .plan import Plan
from .tracing import Reading

_TRIES = 3


def sparing_sites(request: Mapping[str, Any], run: Callable[[Mapping[str, Any]], dict[str, Any]]) -> dict[str, Any]:
    """`run(request)`, with the words protected by which its `plan`, one or a list, traces its `text`."""
    given = request.get("plan") or []
    plans = list(given) if isinstance(given, list | tuple) else [given]
    if not all(isinstance(plan, Plan) for plan in plans):
        raise TypeError("plan is a paralsw.Plan, or a list of them; paralsw.Plan.load(path) opens one.")
    before = [(plan, plan.readings(request["text"])) for plan in plans]
    spans = [(own.start, own.end) for _, readings in before for own in readings]
    if not spans:
        return run(request)
    for _ in range(_TRIES):
        try:
            result = run({**request, "protect": [*protect_list(request.get("protect")), *spans]})
        except ValueError as error:
            error.args = (f"{error} To keep the copy traceable, {len(spans):,} of its words were left alone.",)
            raise
        if "text" not in result or not (lost := list(_lost(before, result["text"]))):  # capacity gives no text
            return result
        # A site is found by the letters around it.
        ends = ((own.start - CONTEXT_LETTERS, own.end + CONTEXT_LETTERS) for own in lost)
        spans += [(max(0, start), min(end, len(request["text"]))) for start, end in ends]
    raise ValueError(
        f"The mark would hide {lost[0].wording!r}, by which this copy is traced. Protect the words around it, or "
        "use a lighter strength."
    )


def _lost(before: list[tuple[Plan, list[Reading]]], marked: str) -> Iterator[Reading]:
    for plan, readings in before:
        after = {(own.site, own.wording) for own in plan.readings(marked)}
        yield from (own for own in readings if (own.site, own.wording) not in after)
