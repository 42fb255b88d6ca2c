"""What a browser would show of a stream of tags and text. HTML and Markdown both feed it."""

import html
import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ..text.words import Span
from .extra_text import ExtraText
from .prose import BARRIER, LINE_BREAK, MONOSPACED_FONT, Block, Run

_EMPTY = frozenset("area base br col embed hr img input link meta param source track wbr".split())
_BLOCKS = frozenset(
    """
    address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure footer
    form h1 header hgroup hr legend li main menu nav ol option p pre section summary table tbody td textarea tfoot th
    thead tr ul xmp
    """.split()
)
_UNSEEN = frozenset("script style template title svg xml iframe noembed noframes rt rp annotation".split())
_CODE = frozenset("pre code kbd samp tt var xmp textarea".split())
# A heading is locked because links and tables of contents repeat it.
_LOCKED = frozenset("h1 abbr address button cite del dfn ins label math nav option s time".split())
_HEADING = re.compile("h[1-6]")
_HIDDEN = re.compile(r"display\s*:\s*none")
# The blocks that a start tag closes, since their end tags are optional. Any block closes a paragraph.
_CLOSES = {
    "li": {"li"},
    "option": {"option"},
    **dict.fromkeys(("dt", "dd"), {"dt", "dd"}),
    **dict.fromkeys(("td", "th"), {"td", "th"}),
    "tr": {"td", "th", "tr"},
    **dict.fromkeys(("tbody", "tfoot"), {"td", "th", "tr", "thead", "tbody"}),
}
_SPACE = " \t\r\n\f"
_PIECE = re.compile(rf"(?P<space>[{_SPACE}]+)|(?P<entity>&#?\w{{1,32}};?)|[^&{_SPACE}]+(?: [^&{_SPACE}]+)*|&")


def escaped(text: str) -> str:
    """Spell `text` so that any attribute or element can hold it, in any encoding."""
    return html.escape(text).encode("ascii", "xmlcharrefreplace").decode()


class _Element(NamedTuple):
    tag: str = ""
    block: str = ""  # the tag of the innermost block
    unseen: bool = False
    code: bool = False
    monospaced: bool = False
    locked: bool = False
    quoted: bool = False


class Renderer:
    """Takes tags and text in order, and gathers the `blocks` that a reader sees and the text that is hidden."""

    def __init__(self) -> None:
        self.blocks = [Block()]
        self.extra_texts: list[ExtraText] = []
        self.flowing: list[Span] = []  # of the source: text in which a line break is only a space
        self._elements: dict[_Element, _Element] = {}  # tags that are never closed share their entries
        self._open, self._counts = [_Element()], Counter[str]()
        self._gap: Run | None = None  # white space, which shows only if more text follows in the block
        self._gap_shows = False  # not at the start of a block, nor after another gap

    def start(self, tag: str, attributes: Mapping[str, str | None]) -> None:
        tag = "h1" if _HEADING.fullmatch(tag) else tag
        if tag in _BLOCKS:
            while (block := self._open[-1].block) == "p" or block in _CLOSES.get(tag, ()):
                self.end(block)
            self._new_block()
        elif tag == "a":
            self.end("a")
        elif tag == "br":
            self.line_break()
        elif tag in ("img", "input"):
            self.show(BARRIER)
        if tag in _EMPTY:
            return
        outer = self._open[-1]
        hidden = "hidden" in attributes or bool(_HIDDEN.search(attributes.get("style") or ""))
        # A whole page is often hidden until a script has run, or kept from translation.
        kept = tag not in ("html", "body") and (hidden or attributes.get("translate") == "no")
        looks = " ".join(attributes.get(name) or "" for name in ("face", "style", "class"))
        element = _Element(
            tag=tag,
            block=tag if tag in _BLOCKS else outer.block,
            unseen=outer.unseen or tag in _UNSEEN,
            code=outer.code or tag in _CODE,
            monospaced=outer.monospaced or bool(MONOSPACED_FONT.search(looks)),
            locked=outer.locked or kept or tag in _LOCKED or (tag == "a" and "href" in attributes),
            quoted=outer.quoted or tag == "blockquote",
        )
        self._open.append(self._elements.setdefault(element, element))
        self._counts[tag] += 1
        if tag == "q":
            self.show(Run("“"))

    def end(self, tag: str) -> None:
        tag = "h1" if _HEADING.fullmatch(tag) else tag
        if not self._counts[tag]:
            if tag == "p":
                self._new_block()
            return
        if tag == "q":
            self.show(Run("”"))
        while True:
            closed = self._open.pop().tag
            self._counts[closed] -= 1
            if closed in _BLOCKS:
                self._new_block()
            if closed == tag:
                return

    def line_break(self) -> None:
        if self._open[-1].code:
            self.show(LINE_BREAK)
        else:
            self._gap = LINE_BREAK

    def text(self, raw: str, start: int | None, entities: bool = True) -> None:
        """Take text as the source spells it from offset `start`. Without a start, it cannot change."""
        element = self._open[-1]
        if element.unseen:
            if element.tag != "style" and raw.strip():
                self.extra_texts.append(
                    ExtraText("title" if element.tag == "title" else "hidden text", raw, start, escaped)
                )
            return
        if element.code:
            self.show(Run(html.unescape(raw) if entities else raw))
            return
        if start is not None:
            self.flowing.append((start, start + len(raw)))
        for piece in _PIECE.finditer(raw):
            place = None if start is None else (start + piece.start(), start + piece.end())
            if piece["space"]:
                self._add_gap(piece[0], place)
            elif entities and piece["entity"] and (shown := html.unescape(piece[0])) != piece[0]:
                self.show(Run(shown, place if len(shown) == 1 and not shown.isspace() else None))
            else:
                self.show(Run(piece[0], place))

    def show(self, run: Run) -> None:
        element, block = self._open[-1], self.blocks[-1]
        if element.unseen:
            return
        if self._gap and self._gap_shows:
            block.runs.append(self._gap)
        self._gap_shows = bool(run.text) or (self._gap_shows and not self._gap)
        self._gap, block.quoted = None, element.quoted
        if element.code or element.locked:
            run = Run(run.text, code=element.code)
        elif element.monospaced and run.place:
            run = run._replace(monospaced=True)
        block.runs.append(run)

    def _add_gap(self, space: str, place: tuple[int, int] | None) -> None:
        """Note white space. Only a lone space can be part of an edit, so the source keeps its lines."""
        if "\n" in space or "\r" in space or self._gap == LINE_BREAK:
            self._gap = LINE_BREAK
        elif space != " " or self._gap:
            self._gap = Run("  ")
        else:
            self._gap = Run(" ", None if self._open[-1].locked else place)

    def _new_block(self) -> None:
        if self.blocks[-1].runs:
            self.blocks.append(Block())
        self._gap, self._gap_shows = None, False
