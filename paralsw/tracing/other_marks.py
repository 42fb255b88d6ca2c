"""A plan's copies and a keyed mark change the same kind of words, so making one can erase the other."""

from collections.abc import Iterable
from functools import lru_cache

from ..watermark.key import Key
from ..watermark.keyed.detection import detect
from ..watermark.payload import Payload


def check_marks_survive(original: str, copies: Iterable[str], key: Key) -> None:
    """Refuse copies that would lose a mark of this key. Only if the original has one are they looked at."""
    marks = _marks_of_original(original, key)
    if marks and not all(marks <= _marks(copy, key) for copy in copies):
        raise ValueError(
            "This key has marked the document, and the copies would erase that mark. Make a plan and copies from the "
            "unmarked original; `paralsw embed COPY --plan PLAN` can then mark a copy and keep it traceable."
        )


def _marks(text: str, key: Key) -> frozenset[Payload]:
    """The empty payload stands for the presence of any mark."""
    found = detect(text, key)
    payloads = (Payload(mark.message, mark.id) for mark in (found, *found.others))
    return frozenset([Payload(), *payloads] if found.detected else [])


_marks_of_original = lru_cache(maxsize=1)(_marks)  # `Plan.copy_for` asks once for each recipient
