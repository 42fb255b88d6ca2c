"""What every format offers: its prose as one string, and the file again with that prose edited."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import PurePath
from string import ascii_lowercase, ascii_uppercase
from typing import ClassVar

from ..text.checks import MAX_CHARACTERS
from ..text.edits import Edit
from ..text.language import foreign_spans
from ..text.spans import lies_in, merged
from ..text.words import Span
from .extra_text import ExtraText, Repeat, find_repeats

_FEWEST_MARKED_WORDS = 50
_CAPITALS = str.maketrans(ascii_lowercase, ascii_uppercase)


class Document:
    """A file as `paralsw.read_document` opens it.

    Attributes:
        text: The words that a reader sees, with a blank line between blocks. Code stands in backticks, and a block
            quotation starts with ">".
        locked: The (start, end) spans of `text` that must not change. Pass them as `protect`.
        warnings: Sentences for the user about parts that are left alone or could not be read.
        extra_texts: The text that the file holds besides, such as comments, headers and metadata.
        by_ocr: Whether any of the text or the extra text was recognised in a picture.
        suffix: What the name of a file in this format ends with, such as ".docx".
    """

    kind: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]  # the first is the usual one
    read_only: ClassVar[str] = ""  # why a file in this format cannot be marked, to follow its name
    _reading_has_changed: ClassVar[bool] = True  # since the first release
    by_ocr = _text_is_ocr = False
    _run_starts: Sequence[int] = ()  # in a format with markup

    def __init__(self, data: bytes, name: str, as_first_released: bool = False):
        self.name, self._data, self._as_first_released = name, data, as_first_released
        own = PurePath(name).suffix
        self.suffix = own if own.lower() in self.suffixes else self.suffixes[0]
        self.warnings: list[str] = []
        self.extra_texts: list[ExtraText] = []
        self.text, locked = self._read(data)
        if len(self.text) > MAX_CHARACTERS:
            raise ValueError(f"{name} holds more than the limit of {MAX_CHARACTERS:,} characters.")
        foreign = foreign_spans(self.text)
        self.locked = merged([*locked, *foreign])
        if foreign:
            self.warnings.append(_not_english(name, self.text, foreign))
        self._repeats = self._settle_repeats()

    def _settle_repeats(self) -> list[Repeat]:
        """Make a passage that extra text repeats change in both places or in neither, so no copy has two wordings.

        The repeats that can follow an edit are returned, and the others are locked.
        """
        if self.read_only:
            return []
        repeats = list(filter(self._could_change, find_repeats(self.text, self.extra_texts)))
        passages: dict[tuple[str, bool], list[str]] = defaultdict(list)
        for repeat in repeats:
            passages[repeat.extra.kind, repeat.extra.start is not None].append(self.text[slice(*repeat.span)])
        for (kind, both_change), own in passages.items():
            self.warnings.append(repeat_warning(self.name, f"its {kind}", own, both_change))
        if not self._as_first_released:
            self.locked = merged([*self.locked, *(repeat.span for repeat in repeats if repeat.extra.start is None)])
        return [repeat for repeat in repeats if repeat.extra.start is not None]

    def _could_change(self, repeat: Repeat) -> bool:
        """Whether marking might edit the passage. It leaves names alone, and so most titles."""
        open_words = [self.text[start:end] for start, end in repeat.words if not lies_in(self.locked, start)]
        return 2 * sum(word.islower() for word in open_words) > len(open_words)

    def _read(self, data: bytes) -> tuple[str, list[Span]]:
        """Return the text and its locked spans, and gather `extra_texts` and `warnings`."""
        raise NotImplementedError

    @property
    def seams(self) -> list[int]:
        """Offsets of `text`, in order. Words that move between two of them keep their look, and repeats follow."""
        return sorted({*self._run_starts, *(edge for repeat in self._repeats for edge in repeat.span)})

    def check_writable(self) -> None:
        """Raise a ValueError if this document can only be read."""
        self.check_format_writable(self.name)

    @classmethod
    def check_format_writable(cls, name: str) -> None:
        if cls.read_only:
            raise ValueError(f"{name} {cls.read_only}.")

    def with_edits(self, edits: Iterable[Edit]) -> bytes:
        """Return the file's bytes after `edits`, whose offsets are into `text`. The document stays as it is."""
        self.check_writable()
        raise NotImplementedError

    def copy_with(self, edits: Iterable[Edit]) -> bytes:
        """Return a recipient's copy: the edited file, with its layout mended so that it does not show the edits."""
        return self.with_edits(edits)

    def is_copy(self, data: bytes, edits: Sequence[Edit]) -> bool:
        """Whether `data` is the copy with these edits, as this release or an earlier one wrote it."""
        return data == self.copy_with(edits)

    @cached_property
    def first_reading(self) -> "Document":
        """The file as the first release read it. Plans and exchange marks from then depend on its text and locks."""
        try:
            return type(self)(self._data, self.name, as_first_released=True) if self._reading_has_changed else self
        except ValueError:  # that release refused it
            return self

    @property
    def whole_text(self) -> str:
        """`text` and then the extra text: everything in which a leak could lie."""
        return "\n\n".join([self.text, *(extra.readable for extra in self.extra_texts)])[:MAX_CHARACTERS]

    @cached_property
    def parts(self) -> list["Document"]:
        """Where to look for a mark: in this document, and then in each kind of extra text that is long enough."""
        kinds: dict[str, list[str]] = defaultdict(list)
        for extra in self.extra_texts:
            kinds[extra.kind].append(extra.readable)
        texts = {f"the {kind} of {self.name}": "\n\n".join(own)[:MAX_CHARACTERS] for kind, own in kinds.items()}
        long = {name: text for name, text in texts.items() if len(text.split()) >= _FEWEST_MARKED_WORDS}
        return [self, *(BareText(text.encode(errors="replace"), name) for name, text in long.items())]

    @property
    def exchange_text(self) -> str:
        """`text` for the exchange scheme, which takes no spans. What is locked is in capitals, which it skips."""
        pieces, position = [], 0
        for start, end in self.locked:
            pieces += [self.text[position:start], self.text[start:end].translate(_CAPITALS)]
            position = end
        return "".join([*pieces, self.text[position:]])

    @property
    def exchange_readings(self) -> list[str]:
        """The texts in which to look for an exchange mark, the likeliest first."""
        readings = (own for part in self.parts for own in part._exchange_readings())
        return list(dict.fromkeys(readings))

    def _exchange_readings(self) -> list[str]:
        return [self.exchange_text, self.first_reading.exchange_text]


class BareText(Document):
    """Text that is no file of its own, such as a row of a corpus. It is given in UTF-8, and is never written."""

    kind, suffixes = "text", (".txt",)

    def _exchange_readings(self) -> list[str]:
        """A pipeline may also have marked the text directly, with nothing locked."""
        return [self.exchange_text, self.text]

    def _read(self, data: bytes) -> tuple[str, list[Span]]:
        return data.decode(), []


def too_deep(name: str, limit: int) -> ValueError:
    return ValueError(f"{name} is nested more deeply than the limit of {limit:,} levels.")


def repeat_warning(name: str, where: str, passages: list[str], both_change: bool) -> str:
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
