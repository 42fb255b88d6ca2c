"""Tell which words may be part of a name: by their capitals, or in a text that has none, by their grammar."""

import re
from itertools import pairwise

from ..text.connectives import CONNECTIVES
from ..text.inflection import lemmas_of
from .word_index import WordIndex, is_noticed, usual_pos

_CAPITAL_NEXT = re.compile(r"[\s*_]+(?!I\b)[A-Z]|[^\S\r\n]*(?::|[\r\n]|\Z)")
_LONGEST_ACRONYM = 4
_LONGEST_NAME = 3
_DETERMINERS = frozenset(
    "a the this that these those my your his her its our their some any no every each another what which whose".split()
)
_BEFORE_A_NAME = frozenset("at in near to from around via called named play watch visit".split())
# Names that are made of ordinary words, and that people often type without capitals. The list is model-written.
_KNOWN_NAMES = """
american airlines, american express, best buy, best western, big apple, big ben, big lots, big sur, black friday,
black sea, british airways, burger king, central park, dairy queen, dead sea, dollar general, dollar tree, five guys,
general electric, general motors, golden gate, good friday, grand canyon, grand central, grand rapids, great britain,
great falls, great lakes, green bay, holiday inn, home depot, hot springs, ivory coast, little rock, long beach,
long island, middle east, new england, new jersey, new mexico, new york, new zealand, office depot, old navy,
olive garden, palm beach, palm springs, pizza hut, red bull, red cross, red lobster, red sea, rolling stones,
salt lake, silicon valley, star wars, times square, united airlines, united kingdom, united nations, united states,
wall street, white house, whole foods
"""
_KNOWN_PAIRS = frozenset(tuple(name.split()) for name in _KNOWN_NAMES.split(","))


class Names:
    """`number in names` says whether that word of the text may be part of a name."""

    def __init__(self, index: WordIndex):
        self._index = index
        capitals = [
            at for at, start in enumerate(index.starts) if index.text[start].isupper() and not is_i(index.words[at])
        ]
        inner = [at for at in capitals if not index.starts_sentence(index.starts[at])]
        self._capitalised = set(map(index.written, inner))
        neighbours = (second for first, second in pairwise(inner) if second == first + 1)
        pairs = {tuple(index.words[at - 1 : at + 1]) for at in neighbours if index.gap_before(at) == " "}
        self._pairs = _KNOWN_PAIRS | {pair for pair in pairs if all(map(_is_content, pair))}
        self._has_capitals, self._is_shouted = bool(capitals), index.text.isupper()

    def __contains__(self, number: int) -> bool:
        index = self._index
        word, written = index.words[number], index.written(number)
        if is_i(word):
            return False
        if written.islower() or self._is_shouted:
            return self._is_known(number) or (not self._has_capitals and self._stands_as_name(number))
        if written.isupper() and len(word) > 1:  # capitals stress an adjective, but make a noun or a verb a term
            return len(word) <= _LONGEST_ACRONYM or usual_pos(word) != "ADJ"
        if written != written.capitalize() or written in self._capitalised:
            return True
        if not index.starts_sentence(index.starts[number]) or self._is_known(number):
            return True
        if index.gap_before(number + 1) == " " and index.written(number + 1).islower():
            return False
        return word not in CONNECTIVES and bool(_CAPITAL_NEXT.match(index.text, index.ends[number]))

    def _is_known(self, number: int) -> bool:
        """Whether the word is in a listed name, or in one that the text capitalises elsewhere."""
        word = self._index.word
        return any(
            (word(first), word(first + 1).removesuffix("'s")) in self._pairs and word(first - 1) != "a"
            for first in (number - 1, number)
        )

    def _stands_as_name(self, number: int) -> bool:
        """Ordinary words would need an article there: "at best buy", "is long beach warm"."""
        index, first = self._index, number
        if not _is_content(index.words[number]):
            return False
        while (
            number - first < _LONGEST_NAME and self._is_joined(first) and index.word(first - 1) not in _BEFORE_A_NAME
        ):
            first -= 1
        before, opening = index.word(first - 1), index.words[first]
        if number - first == _LONGEST_NAME or before in _DETERMINERS or before.endswith("'s"):
            return False
        if before in _BEFORE_A_NAME:
            return before != "to" or usual_pos(opening) != "VERB"
        head = index.word(first + 1)
        if number > first + 1 or not self._is_joined(first + 1) or lemmas_of(head, "NOUN")[:1] != (head,):
            return False
        return usual_pos(opening) == "ADJ" or usual_pos(opening) == usual_pos(head) == "NOUN"

    def _is_joined(self, number: int) -> bool:
        """Whether this word and the one before it are content words with only a space between them."""
        return self._index.gap_before(number) == " " and all(
            map(_is_content, self._index.words[number - 1 : number + 1])
        )


def is_i(word: str) -> bool:
    """Whether the lower-case word is "I" or a contraction of it, whose capital means nothing."""
    return word.partition("'")[0] == "i"


def _is_content(word: str) -> bool:
    is_open_class = bool(usual_pos(word)) and word not in CONNECTIVES and word not in _DETERMINERS
    return is_open_class and (is_noticed(word) or word == "new")
