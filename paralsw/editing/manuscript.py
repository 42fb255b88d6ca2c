"""What a text allows: which of its words may change, and which words would suit it."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ..text.inflection import frequency
from ..text.language import foreign_spans
from ..text.quotations import quoted_spans
from ..text.words import Span, prose_words, protected_offsets
from .swaps import ONLY_IF_USED, ONLY_MODERN, ONLY_OLD, Swap

Protect = str | Iterable[str | Span] | None

_OLD_MARKERS = frozenset(
    """
    upon shall till whom thus scarcely presently ere countenance exceedingly hitherto whilst thither hither whence lest
    nay pray endeavour endeavoured fancied morrow alas thou thee thy whither hastily hastened exclaimed obliged
    """.split()
)
# Markers in 1,000 words. Between the two, the text gets only the swaps that suit any period.
_OLD_RATE, _MODERN_RATE, _LEAST_OLD_MARKERS = 3.0, 2.0, 3
_NEVER_CHANGED = frozenset(
    """
    not no never none nor neither nobody nothing nowhere cannot without hardly scarcely barely
    can could may might must shall should will would ought
    zero one two three four five six seven eight nine ten eleven twelve twenty hundred thousand million billion dozen
    """.split()
)
_QUOTE = "[\"“”'‘’*_]{1,4}"
_TERM = rf"{_QUOTE}(\w[\w -]{{0,60}}){_QUOTE}"
_DEFINITIONS = re.compile(
    rf"(?:\((?:[a-z ,]{{0,40}} )?|\b(?:hereinafter|referred to as|known as|called|the term) (?:the |an? )?){_TERM}"
    rf"|(?<!\w){_TERM},? (?:means|shall mean|refers to|is defined as|has the meaning)"
)
_SENTENCE_START = re.compile(r"(?:\A|[.!?][\"”'’)*_]*\s|[\n\r]\s*[\n\r]|[\"“‘])[\s\"“'‘(*_\ufeff]*\Z")
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Dr|St|Prof|[A-Z])\.\s+\Z")
_CAPITAL_NEXT = re.compile(r"[\s*_]+(?!I\b)[A-Z]|[^\S\r\n]*(?::|[\r\n]|\Z)")
_BROKEN_WORD = re.compile(r"\b\w{1,40}[-\u00ad]\r?\n[ \t]*\w+")
_LINK_LABEL = re.compile(r"\[([^\[\]]{1,100})\](:?)")
_INDENTED_CODE = re.compile(r"^(?: {4}|\t).*(?:[={}<>\\]|\w\(|\w_\w|\s--?[a-z]|[$#] ).*", re.MULTILINE)
# A pair of words, each rarer than this, is a term once the text has used it this often.
_TERM_FREQUENCY, _TERM_USES = 5.5, 4
# A label follows a noun, and few nouns are this common or end like this.
_FUNCTION_WORD_FREQUENCY = 5.8
_NOT_A_NOUN = re.compile(r"\w{2,}(?:ed|ing|ly)")
_VERB_OR_PLURAL = re.compile(r"\w+(?<![siu])s")


class Manuscript:
    """`words` are the text's words, in lower case."""

    def __init__(self, text: str, words: Sequence[str], protect: Protect = None, edit_quotations: bool = False):
        self.text, self.words = text, words
        self.counts, self._pairs = Counter(words), Counter(pairwise(words))
        markers = [self.counts[word] for word in _OLD_MARKERS if self.counts[word]]
        rate = 1000 * sum(markers) / max(1, len(words))
        self.is_old = rate >= _OLD_RATE and len(markers) >= _LEAST_OLD_MARKERS
        self.is_modern = rate < _MODERN_RATE
        protect = [protect] if isinstance(protect, str) else list(protect or [])
        terms = {(found[1] or found[2]).lower() for found in _DEFINITIONS.finditer(" ".join(text.split()))}
        self._terms = {word for term in terms if term.count(" ") < 3 for word in term.split() if frequency(word) < 6}
        self._terms |= {entry.lower().strip() for entry in protect if isinstance(entry, str)}
        self._names: set[str] = set()
        self._open = bytearray(len(text))  # 1 at each character of a word that may change
        for start, end in prose_words(text):
            if text[start:end].isalpha():
                self._open[start:end] = b"\1" * (end - start)
            if text[start].isupper() and not self._starts_sentence(start):
                self._names.add(text[start:end])
        closed = [match.span() for pattern in (_INDENTED_CODE, _BROKEN_WORD) for match in pattern.finditer(text)]
        labels = {label.lower() for label, colon in _LINK_LABEL.findall(text) if colon}
        closed += [match.span() for match in _LINK_LABEL.finditer(text) if match[1].lower() in labels]
        quoted = [] if edit_quotations else list(quoted_spans(text))
        self.spares_quotations = bool(quoted)
        for start, end in [*closed, *quoted]:
            self._open[start:end] = bytes(end - start)
        for offset in protected_offsets(text, protect):
            self._open[offset] = 0
        foreign = [(start, end) for start, end in foreign_spans(text) if 1 in self._open[start:end]]
        for start, end in foreign:
            self._open[start:end] = bytes(end - start)
        if foreign:
            length = sum(end - start for start, end in foreign)
            warnings.warn(f"{length:,} characters of the text are not English, and are left alone.", stacklevel=2)

    def _starts_sentence(self, start: int) -> bool:
        before = self.text[max(0, start - 12) : start]
        return bool(_SENTENCE_START.search("x" * (start > 12) + before)) and not _TITLE.search(before)

    def is_open(self, offset: int) -> bool:
        return bool(self._open[offset])

    def is_surely_article(self, start: int, number: int) -> bool:
        """Whether `words[number]`, an a or an at `start`, is no label, as it is in "Plan a seems fine"."""
        if _VERB_OR_PLURAL.fullmatch(self.words[number + 1]):
            return False
        if not self.text[max(0, start - 12) : start].rstrip(" \t\r\n\xa0*_")[-1:].isalpha():
            return True
        before = self.words[number - 1]
        return bool(_NOT_A_NOUN.fullmatch(before)) or frequency(before) >= _FUNCTION_WORD_FREQUENCY

    def may_change(self, start: int, end: int, first: int, stop: int) -> bool:
        """Whether `text[start:end]`, which is `words[first:stop]`, is ordinary prose."""
        old = self.text[start:end]
        if not all(is_open or letter == " " for letter, is_open in zip(old, self._open[start:end], strict=True)):
            return False
        if "  " in old or not self._terms.isdisjoint(self.words[first:stop]):
            return False
        if not old.islower():
            opening = old == old.capitalize() and self._starts_sentence(start)
            if not opening or old.split()[0] in self._names or _CAPITAL_NEXT.match(self.text, end):
                return False
        pairs = pairwise(self.words[max(0, first - 1) : stop + 1])
        return not any(
            self._pairs[pair] >= _TERM_USES and max(map(frequency, pair)) < _TERM_FREQUENCY for pair in pairs
        )

    def suits(self, swap: Swap) -> bool:
        old, new = swap.source.split(), swap.target.split()
        changed = set(old) ^ set(new)
        if not changed.isdisjoint(_NEVER_CHANGED) or not self._terms.isdisjoint([*changed, swap.target]):
            return False
        if swap.condition == ONLY_IF_USED:
            return self.uses(swap.target)
        return {"": True, ONLY_OLD: self.is_old, ONLY_MODERN: self.is_modern}[swap.condition]

    def uses(self, form: str) -> bool:
        words = form.split()
        return all(self.counts[word] for word in words) and all(self._pairs[pair] for pair in pairwise(words))
