"""The paragraphs of a Word document as they read with all tracked changes accepted."""

from collections.abc import Iterable, Mapping

from ..text.words import Span
from .prose import BARRIER, LINE_BREAK, Block, Run
from .word_styles import CODE, HEADING, LOCKED, MONOSPACED, QUOTED, UNSEEN, Styles, Traits, direct_trait
from .word_xml import XmlReader

_SCOPES = {
    **dict.fromkeys(("w:ins", "w:moveTo", "w:hyperlink", "w:fldSimple", "m:oMath"), LOCKED),
    **dict.fromkeys(("w:del", "w:moveFrom", "w:rt"), UNSEEN),
}
# Content controls whose text Word fills in, or whose author has fixed it.
_BOUND_CONTROLS = frozenset(
    "w:dataBinding dataBinding w:showingPlcHdr w:dropDownList w:comboBox w:date w:citation w:bibliography".split()
)
_SHOWN = {
    **dict.fromkeys(("w:br", "w:cr"), LINE_BREAK),
    **dict.fromkeys(("w:tab", "w:ptab"), Run("\t")),
    **dict.fromkeys(("w:footnoteReference", "w:endnoteReference", "w:drawing", "w:pict", "w:object"), BARRIER),
    "w:noBreakHyphen": Run("\u2011"),
    "w:softHyphen": Run("\u00ad"),
    "w:sym": Run("\u25a1"),
}
_FORMATTED = {"w:rPr": "w:r", "w:pPr": "w:p"}
_LONGEST_HEADING = 200  # characters; contracts number their clauses with heading styles


def _lock(block: Block) -> None:
    block.runs = [run._replace(place=None) for run in block.runs]


class WordText(XmlReader):
    """Reads one part after another. Places count bytes, as if the parts were joined."""

    def __init__(self, name: str, styles: Styles):
        super().__init__(name)
        self.blocks: list[Block] = []
        self.twins: dict[Span, Span] = {}  # Word stores a text box twice, the second time for older programs
        self.has_embedded_text = False
        self._styles, self._xml, self._origin = styles, b"", 0
        self._traits: list[Traits] = [frozenset()]  # of each open element
        self._paragraphs: list[Block] = []  # the open ones: a text box lies within a paragraph
        self._alternatives: list[list[int]] = []  # for each open choice, the number of each branch's first block
        self._fields: list[bool] = []  # for each open field, whether its result has begun
        self._comments: set[str] = set()

    def read(self, xml: bytes) -> None:
        self._origin, self._xml = self._origin + len(self._xml), xml
        self._fields, self._comments = [], set()
        super().read(xml)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._traits.append(self._traits[-1])
        parent = self.path[-2] if len(self.path) > 1 else ""
        if parent in _FORMATTED:
            if self.path[-3:-2] == [_FORMATTED[parent]]:
                self._format(tag, attributes)
        elif parent == "w:sdtPr":
            if tag in _BOUND_CONTROLS or attributes.get("w:val", "").endswith("ontentLocked"):
                self._add_traits([LOCKED], levels_up=2)
        elif tag == "w:p":
            self._paragraphs.append(Block())
            self.blocks.append(self._paragraphs[-1])
        elif tag in _SCOPES:
            self._show(BARRIER if _SCOPES[tag] == UNSEEN else None)
            self._add_traits([_SCOPES[tag]])
        elif tag in _SHOWN:
            self._show(_SHOWN[tag] if parent != "w:tabs" else None)
        else:
            self._note_structure(tag, attributes)

    def _format(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in ("w:pStyle", "w:rStyle"):
            self._add_traits(self._styles.traits(attributes.get("w:val", "")), levels_up=2)
        elif trait := LOCKED if tag == "w:rPrChange" else direct_trait(tag, attributes):
            self._add_traits([trait], levels_up=2)

    def _note_structure(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "w:fldChar":
            stage = attributes.get("w:fldCharType")
            self._fields[-1:] = {"begin": [*self._fields[-1:], False], "separate": [True]}.get(stage or "", [])
        elif tag == "w:commentRangeStart":
            self._comments.add(attributes.get("w:id", ""))
        elif tag in ("w:commentRangeEnd", "w:commentReference"):
            self._comments.discard(attributes.get("w:id", ""))
        elif tag == "w:txbxContent":  # a text box takes no style from the paragraph that anchors it
            self._traits[-1] -= {CODE, HEADING, QUOTED, MONOSPACED}
        elif tag == "mc:AlternateContent":
            self._alternatives.append([])
        elif tag in ("mc:Choice", "mc:Fallback") and self._alternatives:
            self._alternatives[-1].append(len(self.blocks))
        elif tag == "w:altChunk":
            self.has_embedded_text = True

    def _add_traits(self, traits: Iterable[str], levels_up: int = 0) -> None:
        """To the current element, or to an ancestor, whose later children inherit them."""
        self._traits[-1 - levels_up] = self._traits[-1 - levels_up].union(traits)

    def end(self, tag: str) -> None:
        traits = self._traits.pop()
        if tag == "w:p" and self._paragraphs:
            block = self._paragraphs.pop()
            block.quoted = QUOTED in traits
            if HEADING in traits and sum(len(run.text) for run in block.runs) <= _LONGEST_HEADING:
                _lock(block)
        elif tag == "mc:AlternateContent" and self._alternatives and len(branches := self._alternatives.pop()) > 1:
            self._pair_up(self.blocks[branches[0] : branches[1]], self.blocks[branches[1] :])
            del self.blocks[branches[1] :]

    def _pair_up(self, blocks: list[Block], copies: list[Block]) -> None:
        """Edits go to both copies of a text box. If the two differ, neither changes."""
        ours, theirs = ([run for block in side for run in block.runs if run.place] for side in (blocks, copies))
        if [run.text for run in ours] == [run.text for run in theirs]:
            self.twins.update((a.place, b.place) for a, b in zip(ours, theirs, strict=True) if a.place and b.place)
        elif theirs:
            for block in blocks:
                _lock(block)

    def characters(self, text: str) -> None:
        if self.path[-1] not in ("w:t", "m:t"):
            return
        traits = self._traits[-1]
        fixed = self._fields or self._comments or LOCKED in traits or CODE in traits
        self._show(Run(text, None if fixed else self._place(text), CODE in traits, MONOSPACED in traits))

    def _place(self, text: str) -> Span | None:
        """The parser hands over each entity and each line end on its own."""
        start, spelt = self.parser.CurrentByteIndex, text.encode()
        if text == "\n":
            return None
        if len(text) == 1 and self._xml.startswith(b"&", start):
            return self._origin + start, self._origin + self._xml.find(b";", start) + 1
        if self._xml.startswith(spelt, start) and not self._xml.endswith(b"<![CDATA[", 0, start):
            return self._origin + start, self._origin + start + len(spelt)
        return None

    def _show(self, run: Run | None) -> None:
        in_instruction = self._fields and not self._fields[-1]
        if run and self._paragraphs and not in_instruction:
            self._paragraphs[-1].runs.append(BARRIER if UNSEEN in self._traits[-1] else run)
