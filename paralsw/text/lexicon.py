"""Look up a word's senses and their relations in WordNet 3.0, which ships without its names and examples.

`training/build_lexicon.py` writes the file and gives its format.
"""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar

from ..resources import DATA, read_lines

LEXICON_FILE = DATA / "lexicon.tsv.gz"
PARTS_OF_SPEECH = ("NOUN", "VERB", "ADJ", "ADV")
T = TypeVar("T")


class Synset(NamedTuple):
    """One sense. Other senses are named by number; `topic` is WordNet's lexicographer file."""

    topic: int
    offensive: bool
    lemmas: tuple[str, ...]
    broader: tuple[int, ...]
    narrower: tuple[int, ...]
    similar: tuple[int, ...]
    opposite: tuple[int, ...]
    defined_by: tuple[str, ...]


@cache
def _tables() -> tuple[list[str], dict[str, str]]:
    # Lines are parsed on demand: most are never needed.
    lines = read_lines(LEXICON_FILE)
    divide = lines.index("")
    return lines[:divide], dict(line.split("\t") for line in lines[divide + 1 :])


@lru_cache(maxsize=65536)
def synset(number: int) -> Synset:
    topic, offensive, lemmas, *links, defined_by = _tables()[0][number].split("\t")
    broader, narrower, similar, opposite = [
        tuple([number + int(step) for step in link.split()]) if link else () for link in links
    ]
    return Synset(
        int(topic), bool(offensive), _names(lemmas), broader, narrower, similar, opposite, _names(defined_by)
    )


@lru_cache(maxsize=131072)
def lemmas_in(number: int) -> tuple[str, ...]:
    """`synset(number).lemmas`, without the cost of reading its links."""
    return _names(_tables()[0][number].split("\t", 3)[2])


def _names(field: str) -> tuple[str, ...]:
    return tuple(field.split(",")) if field else ()


def has_lemma(lemma: str, pos: str) -> bool:
    return f"{pos} {lemma}" in _tables()[1]


@lru_cache(maxsize=65536)
def sense_counts(lemma: str, pos: str) -> dict[int, int]:
    """A lemma's senses, commonest first, with how often each was seen in WordNet's tagged corpus."""
    counts = {}
    for entry in _tables()[1].get(f"{pos} {lemma}", "").split():
        number, _, count = entry.partition(":")
        counts[int(number)] = int(count or 0)
    return counts


@lru_cache(maxsize=65536)
def sense_shares(lemma: str, pos: str) -> dict[int, float]:
    """The estimated share of a lemma's uses that each sense has."""
    counts = sense_counts(lemma, pos).items()
    return normalised({number: count + 2 / rank for rank, (number, count) in enumerate(counts, 1)})


def normalised(weights: Mapping[T, float]) -> dict[T, float]:
    """The weights, scaled so that they sum to 1."""
    total = sum(weights.values())
    return {key: weight / total for key, weight in weights.items()}


@lru_cache(maxsize=131072)
def uses(lemma: str, pos: str) -> int:
    """A rough count of the lemma's uses as this part of speech; 0 if it has none."""
    counts = sense_counts(lemma, pos)
    return sum(counts.values()) + len(counts)
