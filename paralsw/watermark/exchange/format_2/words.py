"""The word filter: which words may be replaced or written, and which two of them may never replace each other."""

import re
from functools import cache
from typing import NamedTuple

from ....resources import DATA
from ..chunks import pinned_lines

WORDS_FILE = DATA / "exchange-2-words.tsv.gz"
WORDS_SHA256 = "93b0eb4165a45f73d9a2e3e37b8ba24f417727642451bc764fd5d514d6acc27c"

_STEM_LETTERS = 6
_REVERSING_PREFIX = re.compile("un|in|im|il|ir|dis|non|mis|de|re")


class Entry(NamedTuple):
    article: str
    tags: frozenset[str]
    takes_infinitive: bool
    unlike: frozenset[str]  # its opposites and other forms, of those that come later in the alphabet


@cache
def word_list() -> dict[str, Entry]:
    rows = (line.split("\t") for line in pinned_lines(WORDS_FILE, WORDS_SHA256))
    return {
        form: Entry(article, frozenset(tags.split()), to == "to", frozenset(unlike.split()))
        for form, article, tags, to, unlike in rows
    }


def may_replace(word: str, other: str, after_article: bool, before_to: bool) -> bool:
    """Whether two listed words fit the same frame, and are neither related in form nor opposed. It is symmetric."""
    first, last = (word_list()[form] for form in sorted((word, other)))
    if first.tags.isdisjoint(last.tags) or max(word, other) in first.unlike:
        return False
    if (after_article and first.article != last.article) or (
        before_to and first.takes_infinitive != last.takes_infinitive
    ):
        return False
    short, long = sorted((word, other), key=len)
    return not (long.startswith(short[:_STEM_LETTERS]) or _REVERSING_PREFIX.fullmatch(long.removesuffix(short)))
