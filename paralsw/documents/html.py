"""HTML. Python's parser finds the text, and edits are spliced into the source, so no tag is ever rewritten."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from html.parser import HTMLParser
from typing import ClassVar

from ..files.decoding import browser_codec, python_codec
from ..text.edits import Edit, apply_edits
from ..text.spans import lies_in
from ..text.words import Span
from .extra_text import ExtraText
from .plain import TextBasedDocument
from .prose import NOTATION, Prose
from .rendering import Renderer, escaped

_DECLARED = re.compile(
    rb"""<(?:meta[^<>]{0,200}?charset|\?xml[^<>]{0,200}?encoding)\s*=\s*["']?"""
    rb"(?!utf)([\w-]{1,30})",
    re.IGNORECASE,
)
_HEAD_BYTES = 8192
_NEWLINE = re.compile("\n")
_ATTRIBUTE = re.compile(r"""\s([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_NOT_WORDS = frozenset("class style href src srcset sizes rel d points viewbox transform allow sandbox".split())
_JSON_STRING = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"?')
_START_TAG = re.compile(r"<(a|b|em|font|i|mark|small|span|strong|sub|sup|u)(?![^<>]*\b(?:id|name)=)(?:\s[^<>]*)?>\Z")
_LONGEST_START_TAG = 500
_LAST_TAG = "<wbr>"  # shows nothing, and makes the parser hand over the text before it


class _Tags(HTMLParser):
    """Passes tags and text to a renderer, each with its place in the file."""

    def __init__(self, renderer: Renderer, source: str, offset: int | None):
        super().__init__()
        self.renderer, self.source, self.origin = renderer, source, offset
        self.lines = [0, *(match.end() for match in _NEWLINE.finditer(source))]
        self._script_type: str | None = None

    @property
    def position(self) -> int:
        line, column = self.getpos()
        return self.lines[line - 1] + column

    def _place(self, shift: int = 0) -> int | None:
        return None if self.origin is None else self.origin + self.position + shift

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.renderer.start(tag, dict(attrs))
        self._script_type = (dict(attrs).get("type") or "").lower() if tag == "script" else None
        for attribute in _ATTRIBUTE.finditer(self.get_starttag_text() or ""):
            name, value = attribute[1].lower(), attribute.lastindex or 0
            if name not in _NOT_WORDS and len(attribute[value].split()) > 1:
                kind = "metadata" if tag == "meta" else "attributes"
                place = None if name.startswith("on") else self._place(attribute.start(value))
                self.renderer.extra_texts.append(ExtraText(kind, attribute[value], place, escaped))

    def handle_endtag(self, tag: str) -> None:
        self.renderer.end(tag)
        self._script_type = None

    def handle_comment(self, data: str) -> None:
        is_plain = self.source.startswith(f"<!--{data}", self.position)
        self.renderer.extra_texts.append(ExtraText("comments", data, self._place(len("<!--")) if is_plain else None))

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        try:
            return super().parse_marked_section(i, report)  # type: ignore[arg-type]
        except AssertionError:  # a browser takes what it does not know for a comment
            return self.parse_bogus_comment(i)  # type: ignore[attr-defined]

    def handle_data(self, data: str) -> None:
        start = self.position
        if self._script_type is not None:
            self.renderer.extra_texts += self._script(data)
            return
        if "&" in data or not self.source.startswith(data, start):  # the parser has resolved entities
            end = self.source.find("<", start + 1)
            data = self.source[start : end if end >= 0 else None]
        self.renderer.text(data, self._place())

    def _script(self, data: str) -> Iterator[ExtraText]:
        """Read a script as extra text. JSON can follow an edit, but a program might be broken by one."""
        if "json" not in (self._script_type or ""):
            yield ExtraText("scripts", data)
            return
        for string in _JSON_STRING.finditer(data):
            if " " in string[1]:
                yield ExtraText("metadata", string[1], self._place(string.start(1)), _in_json)


def _in_json(text: str) -> str:
    return json.dumps(text)[1:-1].replace("<", "\\u003c")


def feed_html(renderer: Renderer, source: str, offset: int | None) -> bool:
    """Render `source`, which starts at `offset` in the file. Return False if it ends in a tag, comment or script."""
    parser = _Tags(renderer, source, offset)
    # Never closed: on unfinished tags, close() takes quadratic time in older Pythons.
    parser.feed(source + _LAST_TAG)
    return parser.position >= len(source)


class Html(TextBasedDocument):
    kind = "HTML"
    suffixes: ClassVar[tuple[str, ...]] = (".html", ".htm", ".xhtml")
    _special = re.compile(r"[&<>]")

    def _legacy_codec(self, data: bytes) -> str:
        declared = _DECLARED.search(data, 0, _HEAD_BYTES)
        charset = declared[1].decode().lower() if declared else ""
        return python_codec(charset) if self._as_first_released else browser_codec(charset)

    def _parse(self) -> tuple[str, list[Span]]:
        renderer = Renderer()
        self._render(renderer)
        self._prose, self._flowing = Prose(renderer.blocks), renderer.flowing
        self.extra_texts += renderer.extra_texts
        self._run_starts = self._prose.starts
        return self._prose.text, self._prose.locked

    def _render(self, renderer: Renderer) -> None:
        if not feed_html(renderer, self.source, 0):
            self.warnings.append(f"{self.name} ends inside a tag, comment or script, which was not read.")

    @cached_property
    def _characters(self) -> set[str]:
        return set(self.source)

    def _escape(self, text: str) -> str:
        """Write markup as entities, and likewise a character that is new to the file: its encoding may lack it."""
        text = self._special.sub(lambda special: f"&#{ord(special[0])};", text)
        return "".join(c if c.isascii() or c in self._characters else f"&#{ord(c)};" for c in text)

    def _as_source_edits(self, edits: Iterable[Edit]) -> list[Edit]:
        spelt = []
        for text, (start, end), within in self._prose.changes(edits):
            if len(text) == 1:  # the source may spell it as an entity
                within = [Edit(start=0, end=end - start, old=self.source[start:end], new=apply_edits(text, within))]
            spelt += [
                Edit(start=start + one["start"], end=start + one["end"], old=one["old"], new=self._escape(one["new"]))
                for one in within
            ]
        return spelt

    def _tidied(self, edits: list[Edit]) -> list[Edit]:
        tidied: list[Edit] = []
        for edit in edits:
            start, end = edit["start"], edit["end"]
            if tidied and tidied[-1]["end"] == start and not tidied[-1]["new"] and not edit["new"]:
                start = tidied.pop()["start"]
            while not edit["new"] and (
                tag := _START_TAG.search(self.source, max(0, start - _LONGEST_START_TAG), start)
            ):
                if not self.source.startswith(f"</{tag[1]}>", end):
                    break
                start, end = tag.start(), end + len(f"</{tag[1]}>")
            tidied.append(Edit(start=start, end=end, old=self.source[start:end], new=edit["new"]))
        return tidied

    @cached_property
    def _notation(self) -> list[Span]:
        return [match.span() for match in NOTATION.finditer(self.source)]

    def _may_break(self, offset: int) -> bool:
        return lies_in(self._flowing, offset) and not lies_in(self._notation, offset)
