"""HTML. Python's parser finds the text, and edits are spliced into the source, so no tag is ever rewritten."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from html.parser import HTMLParser
from typing import ClassVar

from ..files.charsets import codecs_for
from ..text.edits import Edit, apply_edits
from ..text.words import Span
from .page import Page
from .plain import TextFile
from .prose import Prose

_DECLARED = re.compile(
    rb"""<(?:meta[^<>]{0,200}?charset|\?xml[^<>]{0,200}?encoding)\s*=\s*["']?"""
    rb"([\w-]{1,30})",
    re.IGNORECASE,
)
_HEAD_BYTES = 8192
_NEWLINE = re.compile("\n")
_LAST_TAG = "<wbr>"  # shows nothing, and makes the parser hand over the text before it


class _Tags(HTMLParser):
    def __init__(self, page: Page, source: str, offset: int | None):
        super().__init__()
        self.page, self.source, self.origin = page, source, offset
        self.lines = [0, *(match.end() for match in _NEWLINE.finditer(source))]

    @property
    def position(self) -> int:
        line, column = self.getpos()
        return self.lines[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.page.start(tag, dict(attrs))

    def handle_endtag(self, tag: str) -> None:
        self.page.end(tag)

    def handle_data(self, data: str) -> None:
        start = self.position
        if "&" in data or not self.source.startswith(data, start):  # the parser has resolved entities
            end = self.source.find("<", start + 1)
            data = self.source[start : end if end >= 0 else None]
        self.page.text(data, None if self.origin is None else self.origin + start)


def feed_html(page: Page, source: str, offset: int | None) -> bool:
    """Show `source`, which starts at `offset` in the file. False if it ends inside a tag, comment or script."""
    parser = _Tags(page, source, offset)
    try:
        # Never closed: on unfinished tags, close() takes quadratic time in older Pythons.
        parser.feed(source + _LAST_TAG)
    except AssertionError as error:
        raise ValueError(f"{page.name} is damaged: its HTML cannot be read ({str(error)[:60]}).") from None
    return parser.position >= len(source)


class Html(TextFile):
    kind = "HTML"
    suffixes: ClassVar[tuple[str, ...]] = (".html", ".htm", ".xhtml")
    _special = re.compile(r"[&<>]")

    def _legacy_encodings(self, data: bytes) -> Sequence[str]:
        declared = _DECLARED.search(data, 0, _HEAD_BYTES)
        return codecs_for(declared[1].decode() if declared else "")

    def _parse(self) -> tuple[str, list[Span]]:
        page = Page(self.name)
        self._show(page)
        self._prose = Prose(page.blocks)
        return self._prose.text, self._prose.locked

    def _show(self, page: Page) -> None:
        if not feed_html(page, self.source, 0):
            self.warnings.append(f"{self.name} ends inside a tag, comment or script, which was not read.")

    @cached_property
    def _characters(self) -> set[str]:
        return set(self.source)

    def _escape(self, text: str) -> str:
        """A character that the file does not use yet may be missing from the encoding that it declares."""
        text = self._special.sub(lambda special: f"&#{ord(special[0])};", text)
        return "".join(c if c.isascii() or c in self._characters else f"&#{ord(c)};" for c in text)

    def source_edits(self, edits: Iterable[Edit]) -> list[Edit]:
        spelt = []
        for text, (start, end), within in self._prose.changes(edits):
            if len(text) == 1:  # the source may spell it as an entity
                within = [Edit(start=0, end=end - start, old=self.source[start:end], new=apply_edits(text, within))]
            spelt += [
                Edit(start=start + one["start"], end=start + one["end"], old=one["old"], new=self._escape(one["new"]))
                for one in within
            ]
        return spelt
