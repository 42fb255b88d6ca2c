"""A text as numbered words, with the counts and sentence boundaries that the editing rules look up."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cached_property, lru_cache
from itertools import pairwise

from ..text.inflection import all_lemmas, frequency, lemmas_of
from ..text.lexicon import PARTS_OF_SPEECH, uses
from ..text.words import TOKEN, plain_words

_SENTENCE_START = re.compile(
    r"(?:\A|[.!?][\"”'’)*_]*\s|[\n\r]\s*[\n\r]|[\"“‘]|(?:\A|\n)[ \t]*(?:[-*+]|#+|\d+\)) )[\s\"“'‘(*_\ufeff]*\Z"
)
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Dr|St|Prof|[A-Z])\.\s+\Z")
_SENTENCE_BREAK = re.compile(r"[.!?][\"”'’)*_]*\s|\n\s*[\n*+#|-]")
_LONGEST_GAP = 40
_LINE_BREAK = re.compile(r" ?\r?\n[ \t]*")
_SHORTEST_WRAPPED_LINE = 40
_SENTENCE_REACH = 20  # words on each side
# Zipf frequency. Commoner words, such as "the" and "have", are repeated unnoticed.
_UNNOTICED = 6.2


@lru_cache(maxsize=131072)
def stem(word: str) -> str:
    """One name for all the forms of a lower-case word: "pause" for "paused" and for "pause's"."""
    return min(all_lemmas(word.removesuffix("'s")), key=lambda lemma: (len(lemma), lemma))


@lru_cache(maxsize=65536)
def usual_pos(word: str) -> str | None:
    """The part of speech that a word mostly has, if the lexicon knows it."""
    counts = {pos: sum(uses(lemma, pos) for lemma in lemmas_of(word, pos)) for pos in PARTS_OF_SPEECH}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None


def is_noticed(word: str) -> bool:
    """Whether a reader would notice this word coming twice in a sentence."""
    return "'" not in word.removesuffix("'s") and frequency(stem(word)) < _UNNOTICED


class WordIndex:
    """`words` are in lower case, with "a" for "an". Word number n is `text[starts[n] : ends[n]]`."""

    def __init__(self, text: str):
        self.text, self.words = text, plain_words(text)
        spans = [word.span() for word in TOKEN.finditer(text)]
        self.starts, self.ends = [start for start, _ in spans], [end for _, end in spans]
        self.counts, self.pairs = Counter(self.words), Counter(pairwise(self.words))
        self._is_lower_case = text.islower()

    def uses(self, wording: str) -> bool:
        """Whether the text has this word or phrase anywhere."""
        words = plain_words(wording)
        return all(self.counts[word] for word in words) and all(self.pairs[pair] for pair in pairwise(words))

    def numbers(self, start: int, end: int) -> range:
        """The numbers of the words that a span touches."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def word(self, number: int) -> str:
        """Empty beyond either end of the text."""
        return self.words[number] if 0 <= number < len(self.words) else ""

    def written(self, number: int) -> str:
        return self.text[self.starts[number] : self.ends[number]]

    def gap_before(self, number: int) -> str:
        """What stands between a word and the one before it. At either end of the text, that is a blank line.

        A line break that only wraps a sentence counts as a space.
        """
        if not 0 < number < len(self.words):
            return "\n\n"
        end = self.ends[number - 1]
        gap = self.text[end : min(self.starts[number], end + _LONGEST_GAP)]
        return " " if _LINE_BREAK.fullmatch(gap) and self._wraps_before(number) else gap

    def _wraps_before(self, number: int) -> bool:
        """Whether a long line runs on in lower case. A text without capitals may have a request on each line."""
        end = self.ends[number - 1]
        is_long = end >= _SHORTEST_WRAPPED_LINE and "\n" not in self.text[end - _SHORTEST_WRAPPED_LINE : end]
        return is_long and self.written(number).islower() and not self._is_lower_case

    def starts_sentence(self, start: int) -> bool:
        """Whether the word at this offset would have a capital whatever it is."""
        before = self.text[max(0, start - 12) : start]
        return bool(_SENTENCE_START.search("x" * (start > 12) + before)) and not _TITLE.search(before)

    def sentence_around(self, own: range) -> range:
        """The numbers of these words and of those near them in their sentence."""
        before, after = (
            bisect_right(self._breaks, own.start) - 1,
            bisect_left(self._breaks, own.stop, hi=len(self._breaks) - 1),
        )
        first, stop = self._breaks[before], self._breaks[after]
        return range(max(first, own.start - _SENTENCE_REACH), min(stop, own.stop + _SENTENCE_REACH))

    @cached_property
    def _breaks(self) -> list[int]:
        """The numbers of the words that start a sentence, and the number of words."""
        return [number for number in range(len(self.words) + 1) if _SENTENCE_BREAK.search(self.gap_before(number))]
