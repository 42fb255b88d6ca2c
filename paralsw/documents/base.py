"""What every format offers: its prose as one string, and the file again with that prose edited."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import PurePath
from typing import ClassVar

from ..text.checks import MAX_CHARACTERS
from ..text.edits import Edit
from ..text.language import foreign_spans
from ..text.words import Span
from .asides import Aside, Echo, find_echoes

_FEWEST_MARKED_WORDS = 50
_SMALL_LETTERS = re.compile("[a-z]+")


class Document:
    """A file as `paralsw.read_document` opens it.

    Attributes:
        text: The words that a reader sees, with a blank line between blocks. Code stands in backticks, and a block
            quotation starts with ">".
        locked: The (start, end) spans of `text` that must not change. Pass them as `protect`.
        warnings: Sentences for the user about parts that are left alone or could not be read.
        asides: The text that the file holds besides, such as comments, headers and metadata.
        suffix: What the name of a file in this format ends with, such as ".docx".
    """

    kind: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]  # the first is the usual one

    def __init__(self, data: bytes, name: str, as_first_released: bool = False):
        self.name, self._data, self._as_first_released = name, data, as_first_released
        own = PurePath(name).suffix
        self.suffix = own if own.lower() in self.suffixes else self.suffixes[0]
        self.warnings: list[str] = []
        self.asides: list[Aside] = []
        self.text, locked = self._read(data)
        if len(self.text) > MAX_CHARACTERS:
            raise ValueError(f"{name} holds more than the limit of {MAX_CHARACTERS:,} characters.")
        foreign = foreign_spans(self.text)
        self.locked = merged([*locked, *foreign])
        if foreign:
            self.warnings.append(_not_english(name, self.text, foreign))
        self._echoes = [echo for echo in find_echoes(self.text, self.asides) if self._could_change(echo)]
        self._settle_echoes()

    def _could_change(self, echo: Echo) -> bool:
        """Marking leaves names alone, so a title that the properties repeat needs no care."""
        open_words = [self.text[start:end] for start, end in echo.words if not lies_in(self.locked, start)]
        return 2 * sum(word.islower() for word in open_words) > len(open_words)

    def _settle_echoes(self) -> None:
        """A passage that an aside repeats changes in both places or in neither, or a copy would hold two wordings."""
        passages: dict[tuple[str, bool], list[str]] = defaultdict(list)
        for echo in self._echoes:
            passages[echo.aside.kind, echo.aside.start is not None].append(self.text[slice(*echo.span)])
        self.warnings += [repeated(self.name, f"its {kind}", own, both) for (kind, both), own in passages.items()]
        if not self._as_first_released:
            self.locked = merged([*self.locked, *(echo.span for echo in self._echoes if echo.aside.start is None)])
        self._echoes = [echo for echo in self._echoes if echo.aside.start is not None]

    def _read(self, data: bytes) -> tuple[str, list[Span]]:
        """The text, and its locked spans. This also gathers `asides` and `warnings`."""
        raise NotImplementedError

    def check_writable(self) -> None:
        """Raise a ValueError if this document can only be read."""

    def with_edits(self, edits: Iterable[Edit]) -> bytes:
        """The file's bytes after `edits`, whose offsets are into `text`. The document itself stays as it is."""
        raise NotImplementedError

    def copy_with(self, edits: Iterable[Edit]) -> bytes:
        """The same for a recipient's copy, in which the layout is mended too, so that it does not show the edits."""
        return self.with_edits(edits)

    def is_copy(self, data: bytes, edits: Sequence[Edit]) -> bool:
        """Whether `data` is the copy with these edits, as this release or an earlier one wrote it."""
        return data == self.copy_with(edits)

    @cached_property
    def first_reading(self) -> "Document":
        """The file as the first release read it. Plans and exchange marks from then depend on its text and locks."""
        try:
            return type(self)(self._data, self.name, as_first_released=True)
        except ValueError:  # that release refused it
            return self

    @property
    def whole_text(self) -> str:
        """`text` and then the asides: everything in which a leak could lie."""
        return "\n\n".join([self.text, *(aside.readable for aside in self.asides)])[:MAX_CHARACTERS]

    @cached_property
    def parts(self) -> list["Document"]:
        """Where to look for a mark: in this document, and then in each kind of aside that is long enough for one."""
        kinds: dict[str, list[str]] = defaultdict(list)
        for aside in self.asides:
            kinds[aside.kind].append(aside.readable)
        texts = {f"the {kind} of {self.name}": "\n\n".join(own)[:MAX_CHARACTERS] for kind, own in kinds.items()}
        long = {name: text for name, text in texts.items() if len(text.split()) >= _FEWEST_MARKED_WORDS}
        return [self, *(_Asides(text.encode(errors="replace"), name) for name, text in long.items())]

    @property
    def exchange_text(self) -> str:
        """`text` for the exchange scheme, which takes no spans. What is locked is in capitals, which it skips."""
        pieces, position = [], 0
        for start, end in self.locked:
            capitals = _SMALL_LETTERS.sub(lambda letters: letters[0].upper(), self.text[start:end])
            pieces += [self.text[position:start], capitals]
            position = end
        return "".join([*pieces, self.text[position:]])

    @property
    def exchange_readings(self) -> list[str]:
        """The texts in which to look for an exchange mark, the likeliest first."""
        readings = (own for part in self.parts for own in part._exchange_readings())
        return list(dict.fromkeys(readings))

    def _exchange_readings(self) -> list[str]:
        return [self.exchange_text, self.first_reading.exchange_text]


class _Asides(Document):
    kind, suffixes = "text", (".txt",)

    def _read(self, data: bytes) -> tuple[str, list[Span]]:
        return data.decode(), []


def merged(spans: Iterable[Span]) -> list[Span]:
    """The same characters as spans that are in order and do not touch."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        elif start < end:
            result.append((start, end))
    return result


def lies_in(spans: list[Span], offset: int) -> bool:
    """`spans` are in order and do not overlap."""
    nearest = bisect_right(spans, offset, key=lambda span: span[0]) - 1
    return nearest >= 0 and offset < spans[nearest][1]


def too_deep(name: str, limit: int) -> ValueError:
    return ValueError(f"{name} is nested more deeply than the limit of {limit:,} levels.")


def repeated(name: str, where: str, passages: list[str], both_change: bool) -> str:
    words, opening = sum(len(passage.split()) for passage in passages), " ".join(passages[0].split()[:6])
    outcome = "Marking changes both places" if both_change else "Marking leaves them alone"
    return (
        f"{name} repeats {words:,} {'word' if words == 1 else 'words'} of its text in {where}, starting at "
        f"{opening[:60]!r}. {outcome}, so that no copy holds two wordings."
    )


def _not_english(name: str, text: str, spans: list[Span]) -> str:
    if sum(end - start for start, end in spans) > 0.9 * len(text.strip()):
        return f"{name} is not in English. paralsw works on English only, and leaves other text alone."
    opening = " ".join(text[spans[0][0] : spans[0][1]][:50].split())
    count = "1 passage is" if len(spans) == 1 else f"{len(spans):,} passages are"
    return f"{name}: {count} not in English and left alone, starting at {opening!r}."
