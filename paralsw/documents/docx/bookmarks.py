"""The bookmarks whose text a field repeats elsewhere in a Word document."""

import re
from collections.abc import Mapping

from ...text.spans import lies_in, merged
from ...text.words import Span
from ..prose import Block
from .xml_reader import XmlReader

# A bookmark's name alone is a REF field too. With one of these switches, the field shows a number or "above".
_REFERENCE = re.compile(r'\s*(?:REF\s+)?"?(\w+)(?!.*\\[nprw]\b)\b', re.IGNORECASE | re.DOTALL)
# Parsing a part again takes long, and most have no field or bookmark at all.
_WORTH_READING = re.compile(rb"instrText|fldSimple|bookmarkStart|bookmarkEnd")


class Bookmarks(XmlReader):
    """Gathers the bookmarks of the parts that it reads, and the fields that refer to them."""

    def __init__(self, name: str):
        super().__init__(name)
        self._origin: int | None = None
        self._open: dict[str, tuple[str, int]] = {}
        self._spans: dict[str, Span] = {}
        self._fields: list[list[str]] = []  # the instructions of the open ones
        self._repeated: set[str] = set()

    def read(self, xml: bytes, origin: int | None = None) -> None:
        """Read a part. If its text may change, `origin` is where it starts among the places of runs."""
        self._origin = origin
        if _WORTH_READING.search(xml):
            super().read(xml)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        stage = attributes.get("w:fldCharType")
        if tag == "w:fldSimple":
            self._note(attributes.get("w:instr", ""))
        elif stage == "begin":
            self._fields.append([])
        elif stage == "end" and self._fields:
            self._note("".join(self._fields.pop()))
        elif self._origin is not None and tag in ("w:bookmarkStart", "w:bookmarkEnd"):
            id, place = attributes.get("w:id", ""), self._origin + self.parser.CurrentByteIndex
            if tag == "w:bookmarkStart":
                self._open[id] = attributes.get("w:name", "").lower(), place
            elif id in self._open:
                name, start = self._open.pop(id)
                self._spans[name] = start, place

    def characters(self, text: str) -> None:
        if self.path[-1] == "w:instrText" and self._fields:
            self._fields[-1].append(text)

    def _note(self, instruction: str) -> None:
        if reference := _REFERENCE.match(instruction[:500]):
            self._repeated.add(reference[1].lower())

    def lock_repeated(self, blocks: list[Block]) -> list[str]:
        """Take the places from the runs that a field repeats, and return their texts."""
        spans, texts = merged(self._spans[name] for name in self._repeated & self._spans.keys()), []
        for block in blocks if spans else []:
            for number, run in enumerate(block.runs):
                if run.place and lies_in(spans, run.place[0]):
                    block.runs[number] = run._replace(place=None)
                    texts.append(run.text)
        return texts
