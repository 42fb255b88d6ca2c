"""How a text is written: its period, its formality and its spelling. A new wording has to be of a piece with it."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from ..text.inflection import frequency
from ..text.spelling import respell, spelling_key, variety_of
from .word_index import WordIndex, stem

_OLD_MARKERS = frozenset(
    """
    upon shall till whom thus scarcely presently ere countenance exceedingly hitherto whilst thither hither whence lest
    nay pray endeavour endeavoured fancied morrow alas thou thee thy whither hastily hastened exclaimed obliged
    """.split()
)
# Markers in 1,000 words. Between the two, the text gets only the swaps that suit any period.
_OLD_RATE, _MODERN_RATE, _LEAST_OLD_MARKERS = 3.0, 2.0, 3
# What plain-language guides warn against. The list is model-written, and a single word stands for all of its forms.
_STIFF = re.compile(
    r"""\b(?:
        aforementioned|amidst|amongst|ascertain|attain|cease|commence|commencement|deem|desist|effectuate|elucidate
      | endeavou?r|expedite|facilitate|forthwith|hence|henceforth|heretofore|hitherto|necessitate|notwithstanding
      | peruse|pertain|pertinent|presently|procure|remuneration|requisite|reside|thereafter|thereby|therein|thus
      | transpire|unto|upon|utili[sz]e|utili[sz]ation|whereby|wherein|whilst|whom
      | so\ as\ to|prior\ to|subsequent\ to|owe\ to|by\ way\ of|in\ lieu\ of|in\ the\ event\ that|(?:in|to|of)\ which
    )\b""",
    re.VERBOSE,
)
_SLANG = frozenset("ain't dunno gimme gonna gotta kinda lemme sorta wanna y'all yeah".split())
# A long word is stiff too if it is this rare, and so much rarer than the words that it replaces (Zipf frequencies).
_LONG_WORD, _RARE, _MUCH_RARER = 9, 3.6, 1.5
_CONTRACTION = re.compile(r"\w+(?:n't|'(?:re|ve|ll|d|m))|(?:it|he|she|that|there|here|what|who|where|how|let)'s")


def is_contraction(word: str) -> bool:
    return bool(_CONTRACTION.fullmatch(word))


class Register:
    """The style of one text. `is_own` says whether the word of that number is the writer's, and not quoted."""

    def __init__(self, index: WordIndex, is_own: Callable[[int], bool]):
        self._index, self._is_own = index, is_own
        markers = [index.counts[word] for word in _OLD_MARKERS if index.counts[word]]
        rate = 1000 * sum(markers) / max(1, len(index.words))
        self.is_old = rate >= _OLD_RATE and len(markers) >= _LEAST_OLD_MARKERS
        self.is_modern = rate < _MODERN_RATE

    @cached_property
    def uses_contractions(self) -> bool:
        return any(
            "'" in word and is_contraction(word) and self._is_own(at) for at, word in enumerate(self._index.words)
        )

    @cached_property
    def writes_small_i(self) -> bool:
        """Whether the text has no capitals at all, and writes even "I" as "i"."""
        return self._index.text.islower() and any(word.partition("'")[0] == "i" for word in self._index.counts)

    @cached_property
    def _stiff(self) -> set[str]:
        return _stiff_wordings(self._index.words)

    @cached_property
    def _apostrophe(self) -> str:
        return max("'’", key=lambda mark: len(re.findall(rf"\w{mark}\w", self._index.text)))

    def respell(self, wording: str) -> str:
        """The wording with the text's national spelling and its kind of apostrophe."""
        if variety := variety_of(self._index.text):
            wording = re.sub(r"\b[a-z]+\b", lambda word: respell(word[0], variety), wording)
        return re.sub("['’]", lambda _: self._apostrophe, wording)

    def allows(self, old: Sequence[str], new: Sequence[str]) -> bool:
        """Whether the new words are no stiffer and no looser than the text is, and spelt as it spells."""
        lost, added = set(old) - set(new), set(new) - set(old)
        if any(map(is_contraction, added)) and not (self.uses_contractions or any(map(is_contraction, lost))):
            return False
        unused = [word for word in added if not self._index.counts[word]]
        if any(word in _SLANG or self.respell(word).replace("’", "'") != word for word in unused):
            return False
        if lost and spelling_key("".join(old)) == spelling_key("".join(new)):
            return False  # "towards" for "toward" is only another house style
        if self.is_old:
            return True
        plainest = min(map(frequency, lost), default=0.0)
        is_rarer = any(
            len(word) >= _LONG_WORD and frequency(word) < min(_RARE, plainest - _MUCH_RARER) for word in unused
        )
        return not is_rarer and not ("that" in lost and "which" in added) and _stiff_wordings(new) <= self._stiff


def _stiff_wordings(words: Sequence[str]) -> set[str]:
    return set(_STIFF.findall(" ".join(map(stem, words))))
