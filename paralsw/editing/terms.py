"""Find the words that a document uses in an exact sense, for which no synonym will do."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, pairwise

from ..text.inflection import frequency
from ..text.lexicon import PARTS_OF_SPEECH, sense_shares
from .fields import FIELDS, LEGAL_TERMS, Field
from .swaps import shipped_swaps
from .word_index import WordIndex, is_noticed, stem, usual_pos

_QUOTE = "[\"“”'‘’*_]{1,4}"
_TERM = rf"{_QUOTE}(\w[\w -]{{0,60}}){_QUOTE}"
_DEFINITIONS = re.compile(
    rf"(?:\((?:[a-z ,]{{0,40}} )?|\b(?:hereinafter|referred to as|known as|called|the term) (?:the |an? )?){_TERM}"
    rf"|(?<!\w){_TERM},? (?:means|shall mean|refers to|is defined as|has the meaning)"
)
# A pair of words, each rarer than this, is a term once the text has used it this often.
_PAIR_FREQUENCY, _PAIR_USES = 5.5, 4
# A noun is a term once the text has used it this often, and at so many times its rate in English.
_NOUN_USES, _NOUN_RATIO = 4, 30
# A field's cue counts this many words on each side. So many different cues, at this rate, count for the whole text.
_CUE_REACH, _LEAST_CUES, _CUE_RATE = 30, 3, 0.004
# After these words a term is part of an everyday phrase: "for instance".
_EVERYDAY_PAIRS = frozenset(
    [("for", "instance"), ("in", "case"), ("in", "order"), ("in", "return"), ("in", "response")]
)
_OPPOSING = frozenset(["versus", "vs"])
_JOINING = _OPPOSING | {"or", "nor", "and", "and/or", "than", "not"}
_BEFORE_AN_ITEM = frozenset(["a", "the", "to", "rather", "but"])
# Two words in a sentence with one of these are being told apart.
_CONTRASTING = frozenset(
    "whereas unlike differ differs difference distinct distinction distinguish contrast while but not isn't".split()
)


class Terms:
    """`number in terms` says whether that word of the text is a term. `reserved` words are never brought in."""

    def __init__(self, index: WordIndex, protected: Iterable[str]):
        self._index = index
        defined = {(found[1] or found[2]).lower() for found in _DEFINITIONS.finditer(" ".join(index.text.split()))}
        self.reserved = {
            word for term in defined if term.count(" ") < 3 for word in term.split() if frequency(word) < 6
        }
        self.reserved |= {entry.lower().strip() for entry in protected}
        self._stems = list(map(stem, index.words))
        counts = Counter(self._stems)
        self._always = set(_stems(LEGAL_TERMS))
        self._key_nouns = {word for word, count in counts.items() if self._is_key_noun(word, count)}
        self._local: list[Field] = []
        for field in (Field(*map(_stems, field)) for field in FIELDS):
            cues = [counts[cue] for cue in field.cues if counts[cue]]
            if len(cues) >= _LEAST_CUES and sum(cues) >= _CUE_RATE * len(index.words):
                self._always |= field.terms
            elif cues:
                self._local.append(field)
        self._contrasts: dict[str, set[int]] = defaultdict(set)  # for each stem, the lists and sentences it is in
        self._find_contrasts()

    def __contains__(self, number: int) -> bool:
        index, own = self._index, self._stems[number]
        pairs = pairwise(index.words[max(0, number - 1) : number + 2])
        if index.words[number] in self.reserved or any(
            index.pairs[pair] >= _PAIR_USES and max(map(frequency, pair)) < _PAIR_FREQUENCY for pair in pairs
        ):
            return True
        if (index.word(number - 1), index.words[number]) in _EVERYDAY_PAIRS:
            return False
        if own in self._key_nouns and usual_pos(index.words[number].removesuffix("'s")) == "NOUN":
            return True
        near = self._stems[max(0, number - _CUE_REACH) : number + _CUE_REACH + 1]
        return own in self._always or any(
            own in field.terms and not field.cues.isdisjoint(near) for field in self._local
        )

    def are_contrasted(self, one: str, other: str) -> bool:
        """Whether the text anywhere tells these two words apart, so that one cannot stand for the other."""
        one, other = stem(one), stem(other)
        return one != other and not self._contrasts.get(one, set()).isdisjoint(self._contrasts.get(other, ()))

    def _is_key_noun(self, word: str, count: int) -> bool:
        if count < _NOUN_USES or usual_pos(word) != "NOUN" or not is_noticed(word):
            return False
        return 9 + math.log10(count / len(self._stems) / _NOUN_RATIO) >= frequency(word)

    def _find_contrasts(self) -> None:
        index = self._index
        for number, word in enumerate(index.words):
            items = [index.words[at] for at in self._list_at(number)] if word in _JOINING else []
            # A text that lists near-synonyms, as in "pivot, pause or stop", means something else by each.
            is_opposed = word in _OPPOSING or "between" in index.words[max(0, number - 3) : number]
            if len(items) > 1 and (is_opposed or any(_are_close(*pair) for pair in combinations(items, 2))):
                self._always.update(map(stem, items))
            if word in _CONTRASTING:
                items += [index.words[at] for at in index.sentence_around(range(number, number + 1))]
            for item in filter(is_noticed, items):
                self._contrasts[stem(item)].add(number)

    def _list_at(self, joint: int) -> Iterator[int]:
        """The words that an "or" or the like joins: the one after it, and those before it that commas separate."""
        index, after, before = self._index, joint + 1, joint - 1
        while index.word(after) in _BEFORE_AN_ITEM:
            after += 1
        if not index.word(after) or not is_noticed(index.words[after]) or "." in index.gap_before(joint):
            return
        yield after
        while before >= max(0, joint - 12):
            if index.words[before] in _BEFORE_AN_ITEM:
                before -= 1
                continue
            if not is_noticed(index.words[before]):
                return
            yield before
            first = before - (index.word(before - 1) in _BEFORE_AN_ITEM)
            if index.gap_before(first).strip() != ",":
                return
            before = first - 1


@cache
def _stems(words: frozenset[str]) -> frozenset[str]:
    return frozenset(map(stem, words))


def _are_close(one: str, other: str) -> bool:
    """Whether two different words share a sense, or a vetted swap joins them."""
    pairs = ((one, other), (other, one), (stem(one), stem(other)), (stem(other), stem(one)))
    swapped = (swap.target == new for old, new in pairs for swap in shipped_swaps().get(old, ()))
    shared = (sense_shares(stem(one), pos).keys() & sense_shares(stem(other), pos).keys() for pos in PARTS_OF_SPEECH)
    return stem(one) != stem(other) and (any(swapped) or any(shared))
