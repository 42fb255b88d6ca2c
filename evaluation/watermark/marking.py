"""Mark many texts with many keys. The gate judges each site once, in its unedited sentence."""

import bisect
import re
from functools import cache
from random import Random

from paralsw.editing.review import Judge
from paralsw.text.edits import apply_edits
from paralsw.watermark.key import Key
from paralsw.watermark.keyed import DEFAULT_ALPHA
from paralsw.watermark.keyed.checks import ParityChecks, encode
from paralsw.watermark.keyed.draft import Draft
from paralsw.watermark.keyed.salting import SwappableChecks
from paralsw.watermark.payload import Payload

from .samples import draft_in

_SENTENCE_END = re.compile(r"[.!?][\"”’]?\Z")


class Marker:
    def __init__(self, draft: Draft, judge: Judge, threshold: float):
        self.draft = draft
        self.safe = draft.choose(range(len(draft.sites)), judge, threshold, together=False)

    def _changes(self, key: Key, payload: Payload) -> set[int]:
        checks = ParityChecks.of(self.draft.sites, key)
        salt = SwappableChecks.of(checks, self.safe, self.draft.table).best_salt(*encode(payload), DEFAULT_ALPHA)
        agreement = checks.agreement(*encode(payload), salt)
        return {number for number, change in enumerate(self.safe) if agreement[change.site] < 0}

    def mark(self, key: Key, payload: Payload, second_key: Key | None = None) -> str:
        made = self._changes(key, payload)
        if second_key:  # the worst case: the second marker's gate lets every edit be turned back
            lasting = {number for number in made if not self.draft.swaps.get(self.safe[number].swap.target)}
            made = self._changes(second_key, Payload()) | lasting
        return apply_edits(self.draft.text, [edit for number in made for edit in self.safe[number].edits])


class Sample:
    """A corpus's test text. Its pieces are marked as texts of their own, which know nothing of the rest."""

    def __init__(self, corpus: str, text: str, judge: Judge, threshold: float, pieces: int):
        self.corpus, self.text, self.judge, self.threshold, self.pieces = corpus, text, judge, threshold, pieces
        self.words = list(re.finditer(r"\S+", text))
        self._starts = [0, *(at for at, word in enumerate(self.words, 1) if _SENTENCE_END.search(word[0]))]
        self._marker = cache(self._make_marker)
        self.whole = self._marker(0, len(self.words))

    def piece(self, length: int, chooser: Random) -> Marker:
        """Whole sentences, of at most `length` words, from one of a few places that are spread evenly."""
        if length >= len(self.words):
            return self.whole
        near = chooser.randrange(self.pieces) * (len(self.words) - length) // (self.pieces - 1)
        first = self._start_before(near)
        return self._marker(first, self._start_before(first + length))

    def _start_before(self, word: int) -> int:
        return self._starts[bisect.bisect_right(self._starts, word) - 1]

    def _make_marker(self, first: int, stop: int) -> Marker:
        text = self.text[self.words[first].start() : self.words[stop - 1].end()]
        return Marker(draft_in(self.corpus, text), self.judge, self.threshold)
