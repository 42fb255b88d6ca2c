"""A light check of grammar, for the faults that rules make."""

import re
from collections import Counter
from collections.abc import Sequence

from ..text.inflection import frequency
from ..text.surface import indefinite_article

_FAULTS = re.compile(
    r"""\b(?:
        (?P<word>[a-z]+)\ (?P=word)
      | (?:a|an|the|my|your|our|their|its)\ (?:a|an|the|my|your|our|their|its|of|and|is|are|was)
      | (?:of|for|with|from|at|into)\ (?:of|for|with|from|at|into)
      | (?:he|she)\ (?:are|am) | (?:we|they|i)\ (?:is|has|does) | (?:we|they)\ (?:was|am)
      | (?:more|most)\ (?:better|best|worse|worst|more|most)
      | an?\ (?:many|several|numerous|various|people|children|men|women)
    )(?![\w'’-]) | ,\ ?[,.?!]""",
    re.VERBOSE,
)
_ARTICLE = re.compile(r"\b(an?) (?=([a-z]{2,}))")
# Zipf frequencies: below the first a word reads as misspelt, and above the second it can be repeated unnoticed.
_RARE, _COMMON = 1.5, 6.1


def count_faults(texts: Sequence[str]) -> list[int]:
    """Only a count above the source's own means anything: names, for one, count as misspelt."""
    return [_count(" ".join(text.lower().split())) for text in texts]


def _count(text: str) -> int:
    words = Counter(re.findall(r"[a-z]+", text))
    return (
        sum(1 for _ in _FAULTS.finditer(text))
        + sum(article != indefinite_article(word) for article, word in _ARTICLE.findall(text))
        + sum(frequency(word) < _RARE for word in words)
        + sum(count - 1 for word, count in words.items() if frequency(word) < _COMMON)
    )
