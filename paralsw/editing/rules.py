"""What a text allows: which of its words may change, and which wordings would suit it. No model is asked."""

import re
import warnings
from functools import cached_property
from itertools import chain, product

from ..substitution.safeguards import are_opposed, is_offensive
from ..text.edits import Edit
from ..text.fitting import Place, fit
from ..text.inflection import frequency
from ..text.language import foreign_spans
from ..text.quotations import quoted_spans
from ..text.surface import indefinite_article, spoils_possessive
from ..text.words import TOKEN, Protect, plain_words, prose_words, protect_list, protected_offsets
from .facts import is_fact, is_number, keeps_facts
from .locks import locked_spans
from .names import Names, is_i
from .questions import keeps_mood
from .register import Register, is_contraction
from .terms import Terms
from .word_index import WordIndex, is_noticed, stem, usual_pos

# A label follows a noun, and few nouns are this common or end like this.
_FUNCTION_WORD_FREQUENCY = 5.8
_NOT_A_NOUN = re.compile(r"\w{2,}(?:ed|ing|ly)")
_VERB_OR_PLURAL = re.compile(r"\w+(?<![siu])s")
_DEGREE_WORDS = ("more", "most", "less", "least")


class EditingRules(WordIndex):
    """The rules that every task follows when it edits this text. Offsets count its characters.

    Args:
        protect: Words, phrases and (start, end) spans that never change.
        edit_quotations: Whether words inside quotation marks may change.
        vary_echoes: Whether a word that its sentence repeats may change, as a writer who asks for variety wants.

    Attributes:
        is_old, is_modern: Whether the prose is surely of that period. It may be neither.
        spares_quotations: Whether `edit_quotations` would free more words.
        foreign: The spans that are left alone only because they are not English.

    Example:
        >>> EditingRules("It was a big error.").edits_for(9, 12, "enormous")
        [{'start': 7, 'end': 8, 'old': 'a', 'new': 'an'}, {'start': 9, 'end': 12, 'old': 'big', 'new': 'enormous'}]
    """

    def __init__(self, text: str, protect: Protect = None, edit_quotations: bool = False, vary_echoes: bool = False):
        super().__init__(text)
        self.protect, self._vary_echoes = protect_list(protect), vary_echoes
        self._prose = bytearray(len(text))  # 1 at each character of a word of prose
        for start, end in prose_words(text):
            self._prose[start:end] = b"\1" * (end - start)
        quoted = [] if edit_quotations else list(quoted_spans(text))
        self.spares_quotations = bool(quoted)
        for start, end in chain(locked_spans(text), quoted):
            self._prose[start:end] = bytes(end - start)
        for offset in protected_offsets(text, self.protect):
            self._prose[offset] = 0
        self.foreign = [(start, end) for start, end in foreign_spans(text) if 1 in self._prose[start:end]]
        for start, end in self.foreign:
            self._prose[start:end] = bytes(end - start)
        self._names = Names(self)
        self.register = Register(self, self._is_prose_word)
        self.is_old, self.is_modern = self.register.is_old, self.register.is_modern
        self._edits: dict[tuple[int, int, str], list[Edit]] = {}

    @cached_property  # costly, and substitution asks only what is prose
    def _terms(self) -> Terms:
        return Terms(self, (entry for entry in self.protect if isinstance(entry, str)))

    def warn_of_other_languages(self) -> None:
        if length := sum(end - start for start, end in self.foreign):
            warnings.warn(f"{length:,} characters of the text are not English, and are left alone.", stacklevel=2)

    def is_prose(self, start: int, end: int) -> bool:
        """Whether the span is whole English words on one line, and no code, markup, quotation or protected text."""
        own, old = self.numbers(start, end), self.text[start:end]
        if not own or start != self.starts[own[0]] or self.text[end : self.ends[own[-1]]] not in ("", "'s", "’s"):
            return False
        return self._prose[start:end].count(0) == old.count(" ") == len(own) - 1

    def is_fixed(self, start: int, end: int) -> bool:
        """Whether the span has anything that must stay as it is written: a name, a number, a term, or no prose.

        So must a word that its sentence repeats: a reader takes the two for one thing, and a synonym for another.
        """
        return not self.is_prose(start, end) or any(map(self._is_fixed_word, self.numbers(start, end)))

    def may_change(self, start: int, end: int) -> bool:
        """Whether some other wording could stand for `text[start:end]`, which is a word or a phrase."""
        return not self.is_fixed(start, end) and not is_fact(self.text[start:end].lower())

    def suits(self, start: int, end: int, new: str) -> bool:
        """Whether `new` says what the span says, as far as rules can tell, and is written as the text is."""
        own, old, words = self.numbers(start, end), plain_words(self.text[start:end]), plain_words(new)
        lost, added = ([word for word in one if word not in other] for one, other in ((old, words), (words, old)))
        sentence = self.sentence_around(own)
        others = {stem(self.words[at]) for at in sentence if at not in own and self._is_prose_word(at)}
        before = self.text[min(start, self.starts[sentence[0]]) : start]
        after = self.text[end : self.ends[sentence[-1]]]
        to = ["to"] * (self.word(own.stop) == "to")  # the "has" of "has to" is a modal verb
        return (
            keeps_facts(" ".join(old + to), " ".join(words + to))
            and keeps_mood(*(_plain(before + wording + after) for wording in (self.text[start:end], new)))
            and self.register.allows(old, words)
            and self._terms.reserved.isdisjoint([*added, " ".join(words)])
            and not self._adds_name(self.text[start:end], new)
            and not any(is_offensive(word, "NOUN") or (is_noticed(word) and stem(word) in others) for word in added)
            and not any(self._terms.are_contrasted(*pair) for pair in product(lost, added))
            and not any(are_opposed(" ".join(one), " ".join(other)) for one, other in ((old, words), (lost, added)))
        )

    def edits_for(self, start: int, end: int, new: str) -> list[Edit]:
        """The edits that put `new` in place of `text[start:end]`, or none if that wording is ruled out here.

        `new` gets the span's case and the text's spelling. An article or a "more" before it and a possessive ending
        after it are mended. Words that both wordings begin or end with stay as they are, so they may be names or
        numbers. An empty `new` drops the span.
        """
        if (start, end, new) not in self._edits:
            self._edits[start, end, new] = self._find_edits(start, end, new)
        return [edit.copy() for edit in self._edits[start, end, new]]

    def _find_edits(self, start: int, end: int, new: str) -> list[Edit]:
        text, own, new = self.text, self.numbers(start, end), self.register.respell(new)
        if not own:
            return []
        if not new.strip():
            return self._edits_to_drop(start, end)
        whole = (start, end, new)
        start, end, new = self._difference(start, end, new)
        if not self.may_change(start, end) or not self.suits(*whole) or not self._joins_neighbours(start, end, new):
            return []
        first, old = self.numbers(start, end)[0], text[start:end]
        before = self.word(first - 1)
        pos = usual_pos(old.lower()) if before in _DEGREE_WORDS else None
        pronoun = "i" if self.register.writes_small_i else "I"
        edits = fit(Place(text, start, end, pos), re.sub(r"\b[iI]\b(?!\.)", pronoun, new))[1]
        if is_i(self.words[first]) and not (self.starts_sentence(start) or is_i(plain_words(new)[0])):
            edits[-1]["new"] = new  # the capital of "I" is its own
        if edits[-1]["end"] == end and spoils_possessive(text, end, old, new):
            return []
        reaches_back = edits[0]["start"] < start
        if pos:
            return edits if not reaches_back or self.is_prose(edits[0]["start"], end) else []
        takes_another = before == "a" and indefinite_article(old) != indefinite_article(new)
        return edits if takes_another == reaches_back and (not takes_another or self._is_article(first - 1)) else []

    def _edits_to_drop(self, start: int, end: int) -> list[Edit]:
        """A neighbour stands for both, so that the space goes too, and a capital or an article passes on."""
        own = self.numbers(start, end)
        if self.gap_before(own.stop) == " " and (
            edits := self.edits_for(start, self.ends[own.stop], self.written(own.stop))
        ):
            return edits
        if self.gap_before(own.start) == " " and self.word(own.start - 1) != "a":
            return self.edits_for(self.starts[own.start - 1], end, self.written(own.start - 1))
        return []

    def _joins_neighbours(self, start: int, end: int, new: str) -> bool:
        """Whether `new` is a change, and makes none of "just just", "yes, it's." and "the mill, that closed"."""
        own, words = self.numbers(start, end), plain_words(new)
        if words in ([], self.words[own.start : own.stop]):
            return False
        is_stranded = is_contraction(words[-1]) and not words[-1].endswith("n't") and self.gap_before(own.stop) != " "
        follows_comma = self.words[own.start] == "which" and words[0] == "that" and "," in self.gap_before(own.start)
        is_doubled = words[0] == self.word(own.start - 1) or words[-1] == self.word(own.stop)
        return not (is_stranded or follows_comma or is_doubled)

    @staticmethod
    def _adds_name(old: str, new: str) -> bool:
        """Whether `new` has a capital that neither `old` nor the start of a sentence accounts for."""
        added = TOKEN.findall(new)[old[:1].isupper() :]
        words = plain_words(old)
        return not old.isupper() and any(
            word != word.lower() and plain not in words and not is_i(plain)
            for word in added
            for plain in plain_words(word)
        )

    def _difference(self, start: int, end: int, new: str) -> tuple[int, int, str]:
        """The shortest span and wording that make the same change. Neither is ever empty."""
        old, words = list(re.finditer(r"\S+", self.text[start:end])), new.split()
        for edge in (-1, 0):
            while len(old) > 1 and len(words) > 1 and plain_words(old[edge][0]) == plain_words(words[edge]):
                del old[edge], words[edge]
        return start + old[0].start(), start + old[-1].end(), " ".join(words)

    def _is_prose_word(self, number: int) -> bool:
        return bool(self._prose[self.starts[number]])

    def _is_fixed_word(self, number: int) -> bool:
        word = self.words[number]
        return is_number(word) or number in self._names or number in self._terms or self._is_echoed(number)

    def _is_echoed(self, number: int) -> bool:
        if self._vary_echoes:
            return False
        word = self.words[number]
        others = (at for at in self.sentence_around(range(number, number + 1)) if at != number)
        return is_noticed(word) and any(
            stem(self.words[at]) == stem(word) and self._is_prose_word(at) for at in others
        )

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
        is_inflected_verb = usual_pos(before) == "VERB" and stem(before) != before
        return (
            is_inflected_verb or bool(_NOT_A_NOUN.fullmatch(before)) or frequency(before) >= _FUNCTION_WORD_FREQUENCY
        )


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").split())
