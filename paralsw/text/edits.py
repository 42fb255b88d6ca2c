"""Edits applied to a string. Offsets count characters of the text before any edit."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any, TypedDict

_PIECE = re.compile(r"\s*(?:[^\W_]+(?:[-'’][^\W_]+)*|\S)|\s+")


class Edit(TypedDict):
    start: int
    end: int
    old: str
    new: str


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Make the edits, leaving every other character as it is."""
    pieces, position = [], 0
    for edit in sorted(edits, key=lambda edit: edit["start"]):
        start, end = edit["start"], edit["end"]
        if start < position or text[start:end] != edit["old"]:
            raise ValueError(f"The edits do not belong to this text: expected {edit['old']!r} at offset {start}.")
        pieces += [text[position:start], edit["new"]]
        position = end
    return "".join([*pieces, text[position:]])


def edited_span(text: str, start: int, end: int, edits: Iterable[Edit]) -> str:
    """`text[start:end]`, with those of the edits made that lie inside it."""
    inside = (edit for edit in edits if start <= edit["start"] and edit["end"] <= end)
    moved = [Edit(start=e["start"] - start, end=e["end"] - start, old=e["old"], new=e["new"]) for e in inside]
    return apply_edits(text[start:end], moved)


def edits_between(old: str, new: str, offset: int = 0) -> list[Edit]:
    """Edits of whole words and marks that turn the sentence `old`, which stands at `offset`, into `new`."""
    before, after = _PIECE.findall(old), _PIECE.findall(new)
    edits = []
    for kind, first, last, new_first, new_last in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if kind != "equal":
            lost, added = "".join(before[first:last]), "".join(after[new_first:new_last])
            space = int(lost[:1] == added[:1] == " ")
            start = offset + sum(map(len, before[:first]))
            edits.append(Edit(start=start + space, end=start + len(lost), old=lost[space:], new=added[space:]))
    return edits


def shared_ends(one: Sequence[object], other: Sequence[object]) -> tuple[int, int]:
    """How many items two sequences share at the start, and how many more at the end."""
    shortest = min(len(one), len(other))
    head = next((at for at in range(shortest) if one[at] != other[at]), shortest)
    return head, next((at for at in range(shortest - head) if one[-1 - at] != other[-1 - at]), shortest - head)


def undo(marked_text: str, edits: Iterable[Mapping[str, Any]]) -> str:
    """Restore the original from a marked text and the edits that embedding returned."""
    inverse, shift = [], 0
    for edit in sorted(edits, key=lambda edit: edit["start"]):
        start = edit["start"] + shift
        inverse.append(Edit(start=start, end=start + len(edit["new"]), old=edit["new"], new=edit["old"]))
        shift += len(edit["new"]) - len(edit["old"])
    return apply_edits(marked_text, inverse)
