"""What a text allows: which of its words may change, and which wordings would suit it. No model is asked."""

import re
import warnings
from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import pairwise

from ..substitution.safeguards import are_opposed, is_offensive
from ..text.connectives import CONNECTIVES
from ..text.edits import Edit
from ..text.fitting import Place, fit
from ..text.inflection import frequency
from ..text.language import foreign_spans
from ..text.lexicon import uses
from ..text.quotations import quoted_spans
from ..text.surface import indefinite_article, spoils_possessive
from ..text.words import TOKEN, Protect, plain_words, prose_words, protect_list, protected_offsets
from .facts import facts_in, is_fact, is_number

_OLD_MARKERS = frozenset(
    """
    upon shall till whom thus scarcely presently ere countenance exceedingly hitherto whilst thither hither whence lest
    nay pray endeavour endeavoured fancied morrow alas thou thee thy whither hastily hastened exclaimed obliged
    """.split()
)
# Markers in 1,000 words. Between the two, the text gets only the swaps that suit any period.
_OLD_RATE, _MODERN_RATE, _LEAST_OLD_MARKERS = 3.0, 2.0, 3
_QUOTE = "[\"“”'‘’*_]{1,4}"
_TERM = rf"{_QUOTE}(\w[\w -]{{0,60}}){_QUOTE}"
_DEFINITIONS = re.compile(
    rf"(?:\((?:[a-z ,]{{0,40}} )?|\b(?:hereinafter|referred to as|known as|called|the term) (?:the |an? )?){_TERM}"
    rf"|(?<!\w){_TERM},? (?:means|shall mean|refers to|is defined as|has the meaning)"
)
_SENTENCE_START = re.compile(
    r"(?:\A|[.!?][\"”'’)*_]*\s|[\n\r]\s*[\n\r]|[\"“‘]|(?:\A|\n)[ \t]*(?:[-*+]|#+|\d+\)) )[\s\"“'‘(*_\ufeff]*\Z"
)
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
_LONGEST_ACRONYM = 4


class EditingRules:
    """The rules that every task follows when it edits this text. Offsets count its characters.

    Args:
        protect: Words, phrases and (start, end) spans that never change.
        edit_quotations: Whether words inside quotation marks may change.

    Attributes:
        words, starts, ends: The text's words in lower case, and where each is.
        is_old, is_modern: Whether the prose is surely of that period. It may be neither.
        spares_quotations: Whether `edit_quotations` would free more words.
        foreign: The spans that are left alone only because they are not English.

    Example:
        >>> EditingRules("It was a big error.").edits_for(9, 12, "enormous")
        [{'start': 7, 'end': 8, 'old': 'a', 'new': 'an'}, {'start': 9, 'end': 12, 'old': 'big', 'new': 'enormous'}]
    """

    def __init__(self, text: str, protect: Protect = None, edit_quotations: bool = False):
        self.text, self.protect, self.words = text, protect_list(protect), plain_words(text)
        spans = [word.span() for word in TOKEN.finditer(text)]
        self.starts, self.ends = [start for start, _ in spans], [end for _, end in spans]
        self._counts, self._pairs = Counter(self.words), Counter(pairwise(self.words))
        markers = [self._counts[word] for word in _OLD_MARKERS if self._counts[word]]
        rate = 1000 * sum(markers) / max(1, len(self.words))
        self.is_old = rate >= _OLD_RATE and len(markers) >= _LEAST_OLD_MARKERS
        self.is_modern = rate < _MODERN_RATE
        terms = {(found[1] or found[2]).lower() for found in _DEFINITIONS.finditer(" ".join(text.split()))}
        self._terms = {word for term in terms if term.count(" ") < 3 for word in term.split() if frequency(word) < 6}
        self._terms |= {entry.lower().strip() for entry in self.protect if isinstance(entry, str)}
        self._names: set[str] = set()
        self._prose = bytearray(len(text))  # 1 at each character of a word of prose
        for start, end in prose_words(text):
            self._prose[start:end] = b"\1" * (end - start)
            if text[start].isupper() and not self._starts_sentence(start):
                self._names.add(text[start:end])
        closed = [match.span() for pattern in (_INDENTED_CODE, _BROKEN_WORD) for match in pattern.finditer(text)]
        labels = {label.lower() for label, colon in _LINK_LABEL.findall(text) if colon}
        closed += [match.span() for match in _LINK_LABEL.finditer(text) if match[1].lower() in labels]
        quoted = [] if edit_quotations else list(quoted_spans(text))
        self.spares_quotations = bool(quoted)
        for start, end in [*closed, *quoted]:
            self._prose[start:end] = bytes(end - start)
        for offset in protected_offsets(text, self.protect):
            self._prose[offset] = 0
        self.foreign = [(start, end) for start, end in foreign_spans(text) if 1 in self._prose[start:end]]
        for start, end in self.foreign:
            self._prose[start:end] = bytes(end - start)

    def warn_of_other_languages(self) -> None:
        if length := sum(end - start for start, end in self.foreign):
            warnings.warn(f"{length:,} characters of the text are not English, and are left alone.", stacklevel=2)

    def uses(self, wording: str) -> bool:
        """Whether the text has this word or phrase anywhere."""
        words = plain_words(wording)
        return all(self._counts[word] for word in words) and all(self._pairs[pair] for pair in pairwise(words))

    def numbers(self, start: int, end: int) -> range:
        """The positions in `words` of those that the span touches."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def is_prose(self, start: int, end: int) -> bool:
        """Whether the span is whole English words on one line, and no code, markup, quotation or protected text."""
        own, old = self.numbers(start, end), self.text[start:end]
        if not own or start != self.starts[own[0]] or self.text[end : self.ends[own[-1]]] not in ("", "'s", "’s"):
            return False
        return self._prose[start:end].count(0) == old.count(" ") == len(own) - 1

    def is_fixed(self, start: int, end: int) -> bool:
        """Whether the span has anything that must stay as it is written: a name, a number, a term, or no prose."""
        return not self.is_prose(start, end) or any(map(self._is_fixed_word, self.numbers(start, end)))

    def may_change(self, start: int, end: int) -> bool:
        """Whether some other wording could stand for `text[start:end]`, which is a word or a phrase."""
        return not self.is_fixed(start, end) and not all(is_fact(self.words[at]) for at in self.numbers(start, end))

    def suits(self, start: int, end: int, new: str) -> bool:
        """Whether `new` keeps the facts that the span states, and brings no word that is wrong for this text."""
        old, words = plain_words(self.text[start:end]), plain_words(new)
        lost, added = ([word for word in one if word not in other] for one, other in ((old, words), (words, old)))
        return (
            facts_in(" ".join(old)) == facts_in(" ".join(words))
            and self._terms.isdisjoint([*added, " ".join(words)])
            and not any(is_offensive(word, "NOUN") for word in added)
            and not any(are_opposed(" ".join(one), " ".join(other)) for one, other in ((old, words), (lost, added)))
        )

    def edits_for(self, start: int, end: int, new: str) -> list[Edit]:
        """The edits that put `new` in place of `text[start:end]`, or none if that wording is ruled out here.

        `new` gets the span's case and the text's spelling, and an article before it or a possessive ending after it is
        mended. Words that both wordings begin or end with are left as they are, so they may be names or numbers.
        """
        text, whole = self.text, (start, end, new)
        start, end, new = self._difference(start, end, new)
        if not self.may_change(start, end) or not self.suits(*whole):
            return []
        own, old, words = self.numbers(start, end), text[start:end], plain_words(new)
        before = self.words[own[0] - 1] if own[0] else ""
        if words in ([], plain_words(old)) or words[0] == before or words[-1:] == self.words[own.stop : own.stop + 1]:
            return []  # "just simply" must not become "just just"
        edits = fit(Place(text, start, end), new)[1]
        if edits[-1]["end"] == end and spoils_possessive(text, end, old, new):
            return []
        takes_another = before == "a" and indefinite_article(old) != indefinite_article(new)
        if takes_another != (edits[0]["start"] < start) or (takes_another and not self._is_article(own[0] - 1)):
            return []
        return edits

    def _difference(self, start: int, end: int, new: str) -> tuple[int, int, str]:
        """The shortest span and wording that make the same change. Neither is ever empty."""
        old, words = list(re.finditer(r"\S+", self.text[start:end])), new.split()
        for edge in (-1, 0):
            while len(old) > 1 and len(words) > 1 and plain_words(old[edge][0]) == plain_words(words[edge]):
                del old[edge], words[edge]
        return start + old[0].start(), start + old[-1].end(), " ".join(words)

    def _is_fixed_word(self, number: int) -> bool:
        pairs = pairwise(self.words[max(0, number - 1) : number + 2])
        return (
            self.words[number] in self._terms
            or is_number(self.words[number])
            or self._may_be_name(number)
            or any(self._pairs[pair] >= _TERM_USES and max(map(frequency, pair)) < _TERM_FREQUENCY for pair in pairs)
        )

    def _may_be_name(self, number: int) -> bool:
        start, end, word = self.starts[number], self.ends[number], self.words[number]
        written = self.text[start:end]
        if written.islower() or word.partition("'")[0] == "i":
            return False
        if written.isupper() and len(word) > 1:  # capitals stress an adjective, but make a noun or a verb a term
            is_stressed = len(word) > _LONGEST_ACRONYM and uses(word, "ADJ") > uses(word, "NOUN") + uses(word, "VERB")
            return not (is_stressed or self.text.isupper())
        if written != written.capitalize() or written in self._names or not self._starts_sentence(start):
            return True
        return word not in CONNECTIVES and bool(_CAPITAL_NEXT.match(self.text, end))

    def _starts_sentence(self, start: int) -> bool:
        before = self.text[max(0, start - 12) : start]
        return bool(_SENTENCE_START.search("x" * (start > 12) + before)) and not _TITLE.search(before)

    def _is_article(self, number: int) -> bool:
        """Whether an a or an is free to change, and surely no label, as it is in "Plan a seems fine"."""
        start, end = self.starts[number], self.ends[number]
        if not self.is_prose(start, end) or not self.text[end : self.starts[number + 1]].isspace():
            return False
        if _VERB_OR_PLURAL.fullmatch(self.words[number + 1]):
            return False
        if not self.text[max(0, start - 12) : start].rstrip(" \t\r\n\xa0*_")[-1:].isalpha():
            return True
        before = self.words[number - 1]
        return bool(_NOT_A_NOUN.fullmatch(before)) or frequency(before) >= _FUNCTION_WORD_FREQUENCY
