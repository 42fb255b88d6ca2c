"""Format 1 of the keyed scheme: a secret key chooses between synonyms, and reading takes the key alone."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from ...editing import threshold_for
from ..key import require_key
from ..keyed import DEFAULT_ALPHA, FORMAT
from ..keyed.checks import encode
from ..keyed.detection import detect
from ..keyed.table import frozen_table
from ..keyed.votes import Mark
from ..payload import Payload
from ..significance import check_alpha
from .base import Evidence, ModelLoader, Request, Scheme


class Keyed1(Scheme):
    name, format = "keyed", FORMAT
    options = ("key", "strength", "min_excerpt", "edit_quotations", "alpha", "plan")

    def check_payload(self, payload: Payload) -> None:
        encode(payload)

    def capacity(self, request: Request, models: ModelLoader) -> dict[str, Any]:
        from ..keyed.capacity import capacity

        return capacity(**_editing_arguments(request, models))

    def embed(self, request: Request, payload: Payload, models: ModelLoader) -> dict[str, Any]:
        from ..keyed.embedding import embed

        key, excerpt = require_key(request.get("key")), request.get("min_excerpt")
        if excerpt is not None and (type(excerpt) is not int or excerpt < 1):
            raise ValueError(f"min_excerpt is a number of words, got {excerpt!r}.")
        return embed(key=key, payload=payload, min_excerpt=excerpt, **_editing_arguments(request, models))

    def read(self, request: Request, models: ModelLoader) -> dict[str, Any]:
        return asdict(detect(request["text"], request["key"], _alpha(request)))

    def evidence(self, request: Request, found: Mapping[str, Any], models: ModelLoader) -> list[Evidence]:
        """Where a text holds several marks, each is compared with the words of its own passage."""
        text, key, evidence = request["text"], request["key"], list[Evidence]()
        for own in (found, *found["others"]):
            bearer = request.get("marked_text") or text[own["start"] : own["end"]]
            mark = Mark.found_in(bearer, key, Payload(own["message"], own["id"]))
            start, end = (own["start"], own["end"]) if found["others"] else (0, None)
            votes = mark.votes(text[start:end], key)
            evidence += [Evidence(start + site.start, start + site.end, agrees) for site, agrees in votes]
        return evidence

    def describe_capacity(self, capacity: Mapping[str, Any]) -> str:
        if capacity["id_bits"]:
            message = f", or a {capacity['message_bytes']}-byte message" if capacity["message_bytes"] else ""
            room = f"Room for an id up to {2 ** capacity['id_bits'] - 1:,}{message}."
        else:
            room = "Room to mark presence, but for no id." if capacity["presence"] else "Too short for a mark."
        return f"{capacity['words']:,} words, of which about {capacity['usable_sites']:,} can change safely. {room}"

    def describe_marking(self, marked: Mapping[str, Any]) -> str:
        return f"{len(marked['edits']):,} words changed; p = {marked['p_value']:.1g}."


def _alpha(request: Request) -> float:
    return DEFAULT_ALPHA if request.get("alpha") is None else check_alpha(request["alpha"])


def _editing_arguments(request: Request, models: ModelLoader) -> dict[str, Any]:
    from ...editing.swaps import shipped_swaps
    from ..keyed.draft import Draft

    rules = (request.get("protect"), bool(request.get("edit_quotations")))
    return {
        "threshold": threshold_for(request.get("strength")),
        "alpha": _alpha(request),
        "draft": Draft(request["text"], frozen_table(), shipped_swaps(), *rules),
        "judge": lambda questions: models.gate(questions),  # a text that is too short loads no model
        "progress": request["progress"],
    }
