"""Format 1 of the keyed scheme, which is only read. Its votes are counted as those of later formats are."""

from collections.abc import Mapping
from typing import Any

from ..keyed.detection import EXACT
from ..keyed.formats import FORMAT_1, FORMATS
from ..keyed.votes import Mark
from ..payload import Payload
from .base import Evidence, Format, ModelLoader, Request


class Keyed1(Format):
    name, format = "keyed", FORMAT_1.number

    def evidence(self, request: Request, found: Mapping[str, Any], models: ModelLoader) -> list[Evidence]:
        """Where a text holds several marks, each is compared with the words of its own passage."""
        text, key, evidence = request["text"], request["key"], list[Evidence]()
        for own in (found, *found["others"]):
            if own["coding"] == EXACT:  # all of its passage is the evidence
                evidence += [] if request.get("marked_text") else [Evidence(own["start"], own["end"])]
                continue
            bearer = request.get("marked_text") or text[own["start"] : own["end"]]
            format = next(format for format in FORMATS if format.number == own["format"])
            mark = Mark.found_in(bearer, format, key, Payload(own["message"], own["id"]))
            start, end = (own["start"], own["end"]) if found["others"] else (0, None)
            votes = mark.votes(text[start:end], key)
            evidence += [Evidence(start + site.start, start + site.end, agrees) for site, agrees in votes]
        return evidence
