"""Format 2 of the keyed scheme: a secret key chooses between synonyms, and reading takes the key alone."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from ...editing import threshold_for
from ...text.words import Span, protect_list
from ..key import require_key
from ..keyed import DEFAULT_ALPHA
from ..keyed.checks import encode
from ..keyed.detection import detect
from ..keyed.formats import FORMAT_2
from ..payload import Payload
from ..significance import check_alpha
from .base import ModelLoader, Request, Scheme
from .keyed_1 import Keyed1


class Keyed2(Keyed1, Scheme):
    format = FORMAT_2.number
    options = ("key", "strength", "min_excerpt", "edit_quotations", "alpha", "plan", "refuse")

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

    def describe_capacity(self, capacity: Mapping[str, Any]) -> str:
        if capacity["id_bits"]:
            message = f", or a {capacity['message_bytes']}-byte message" if capacity["message_bytes"] else ""
            room = f"Room for an id up to {2 ** capacity['id_bits'] - 1:,}{message}."
        else:
            room = "Room to mark presence, but for no id." if capacity["presence"] else "Too short for a mark."
        return f"{capacity['words']:,} words, of which about {capacity['usable_sites']:,} can change safely. {room}"

    def describe_marking(self, marked: Mapping[str, Any]) -> str:
        share, excerpt, others = map(marked["withstands"].get, ("changed_share", "excerpt_words", "other_words"))
        passed = [f"with {share:.0%} of the words changed"] * bool(share)
        passed += [f"in excerpts of {excerpt:,} words"] if excerpt else []
        doubts = ["if a word is changed"] * (not share) + ["in an excerpt"] * (not excerpt)
        kept = "" if marked["withstands"]["no_punctuation"] else " that keeps its markup and punctuation"
        sentences = [
            f"{len(marked['edits']):,} words changed; p = {marked['p_value']:.1g}.",
            f"The mark survives reformatting{kept}, and {others:,} other words around the whole text.",
            *[f"In trials, it was read {', and '.join(passed)}."] * bool(passed),
            *[f"Do not count on it {', or '.join(doubts)}."] * bool(doubts),
        ]
        return " ".join(sentences)


def _alpha(request: Request) -> float:
    return DEFAULT_ALPHA if request.get("alpha") is None else check_alpha(request["alpha"])


def _refused_spans(request: Request) -> list[Span]:
    try:
        edits = [(edit["start"], edit["end"], edit["old"]) for edit in request.get("refuse") or ()]
    except (KeyError, TypeError):
        raise TypeError('refuse is a list of edits, such as [result["edits"][0]].') from None
    for start, end, old in edits:
        if request["text"][start:end] != old:
            raise ValueError(f"A refused edit is not of this text: expected {old!r} at offset {start}.")
    return [edit[:2] for edit in edits]


def _editing_arguments(request: Request, models: ModelLoader) -> dict[str, Any]:
    from ...editing.marking import marking_judge
    from ..keyed.draft import Draft

    threshold, alpha = threshold_for(request.get("strength")), _alpha(request)
    protect = [*protect_list(request.get("protect")), *_refused_spans(request)]
    draft = Draft(request["text"], protect, bool(request.get("edit_quotations")))
    draft.rules.warn_of_other_languages()
    return {
        "threshold": threshold,
        "alpha": alpha,
        "draft": draft,
        "judge": marking_judge(lambda questions: models.gate(questions), threshold),  # a short text loads no model
        "progress": request["progress"],
    }
