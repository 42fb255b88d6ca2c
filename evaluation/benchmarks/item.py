"""The row that every benchmark is read into."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from datasets import Features, List, Value


@dataclass
class Item:
    """One target word in its context, with the substitutes that the benchmark's annotators gave or judged."""

    id: str
    document: str  # items that share it are not independent, so resample and cross-validate by it
    text: str
    start: int  # the target is text[start:end], in characters
    end: int
    lemma: str
    pos: str  # NOUN, VERB, ADJ or ADV
    gold: list[str]  # as published, stray spaces included
    counts: list[int]  # annotators in favour of each gold entry
    votes: list[int] = field(default_factory=list)  # SWORDS only: votes for or against each gold entry
    candidates: list[str] = field(default_factory=list)  # the words to rank for GAP; SWORDS has none


FEATURES = Features(
    id=Value("string"),
    document=Value("string"),
    text=Value("string"),
    start=Value("int32"),
    end=Value("int32"),
    lemma=Value("string"),
    pos=Value("string"),
    gold=List(Value("string")),
    counts=List(Value("int32")),
    votes=List(Value("int32")),
    candidates=List(Value("string")),
)


def require_all(ids: Iterable[str], found: Container[str], problem: str) -> None:
    """Name the items that a reader would otherwise have to drop."""
    if missing := [item_id for item_id in ids if item_id not in found]:
        more = f" and {len(missing) - 20} more" if len(missing) > 20 else ""
        raise ValueError(f"{problem}: {', '.join(missing[:20])}{more}")
