"""Find a text's sites. Nothing here depends on case, punctuation, white space or the version of Unicode."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .formats import KeyedFormat
from .table import Form, Table, frozen_table

_LETTER = "A-Za-z0-9À-ÖØ-öø-ɏ\u0300-\u036f\ufb00-\ufb04"
_JOINER = "'‘’ʼ\u00ad\u200b-\u200d\u2060\ufeff"
WORD = re.compile(f"[{_LETTER}]+(?:[{_JOINER}]+[{_LETTER}]+)*")
_JOINERS = re.compile(f"[{_JOINER}]")
_LIGATURES = str.maketrans({"\ufb00": "ff", "\ufb01": "fi", "\ufb02": "fl", "\ufb03": "ffi", "\ufb04": "ffl"})
_ACCENTED = re.compile("[^\u0300-\u036f]?[\u0300-\u036f]+|[À-ɏ]")


class KeyedSite(NamedTuple):
    """A form, with the context that the key is applied to. `first` and `stop` count words; the others, characters."""

    form: Form
    context: str
    first: int
    stop: int
    start: int
    end: int


def normalise(word: str) -> str:
    if not (word.isascii() and word.isalnum()):
        word = _ACCENTED.sub("#", _JOINERS.sub("", word).translate(_LIGATURES))
    word = word.lower()
    return "a" if word == "an" else word


class Words:
    """A text's `normal` words, with their `spans`."""

    def __init__(self, text: str):
        self.text, self.spans = text, [match.span() for match in WORD.finditer(text)]
        written = [text[start:end] for start, end in self.spans]
        normal = {word: normalise(word) for word in set(written)}
        self.normal = [normal[word] for word in written]
        self._sites: dict[KeyedFormat, list[KeyedSite]] = {}

    def sites(self, format: KeyedFormat) -> list[KeyedSite]:
        if format not in self._sites:
            self._sites[format] = self.sites_by(frozen_table(format))
        return self._sites[format]

    def sites_by(self, table: Table, weightless: bool = False) -> list[KeyedSite]:
        """With `weightless`, also the forms that are no evidence."""
        spans, found = self.spans, contexts(self.normal, table, weightless)
        return [KeyedSite(form, context, a, b, spans[a][0], spans[b - 1][1]) for a, b, form, context in found]


def contexts(words: Sequence[str], table: Table, weightless: bool) -> Iterator[tuple[int, int, Form, str]]:
    """Each form that has a neighbour on both sides. A neighbour from the table counts as its group."""
    before, name = "", ""
    unit: tuple[int, int, Form | None] = (0, 0, None)
    for following in table.units(words):
        after = following[2].group if following[2] else words[following[0]]
        if after == "a":
            continue
        if before and unit[2] and (weightless or unit[2].weights != (0, 0)):
            yield (unit[0], unit[1], unit[2], f"{before}|{name}|{after}")
        before, name, unit = name, after, following
