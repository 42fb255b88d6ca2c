"""The paragraphs of a Word document as they read with all tracked changes accepted."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...text.words import Span
from ..prose import BARRIER, LINE_BREAK, Block, Run
from .styles import CODE, DELETED, HEADING, HIDDEN, LOCKED, MONOSPACED, QUOTED, SHOWN, Styles, Traits, direct_trait
from .xml_reader import XmlReader

_SCOPES = {
    **dict.fromkeys(("w:ins", "w:moveTo", "w:hyperlink", "w:fldSimple", "m:oMath"), LOCKED),
    **dict.fromkeys(("w:del", "w:moveFrom", "w:rt"), DELETED),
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
# No paragraph is joined to one on the other side of these.
_CONTAINERS = frozenset("w:body w:tbl w:tc w:txbxContent w:footnote w:endnote mc:Choice mc:Fallback".split())
_KNOWN_TO_WORD = re.compile(r"schemas[.-](?:microsoft|openxmlformats)|purl\.oclc\.org/ooxml")
_LONGEST_HEADING = 200  # characters; contracts number their clauses with heading styles


def _locked(runs: Iterable[Run]) -> list[Run]:
    return [run._replace(place=None) for run in runs]


class _Paragraph(NamedTuple):
    block: Block
    joins: Block | None  # the paragraph before it, if the mark between them is gone
    unseen: list[str]


class Branch(NamedTuple):
    """One way to show alternate content: where its blocks start, and its runs in the paragraph around it."""

    first_block: int
    first_run: int
    is_understood: bool


class WordText(XmlReader):
    """Reads one part after another into `blocks`. The places of runs count bytes, as if the parts were joined."""

    def __init__(self, name: str, styles: Styles):
        super().__init__(name)
        self.blocks: list[Block] = []
        # Word stores a text box or a new kind of run twice, the second time for older programs.
        self.twins: dict[Span, list[Span]] = defaultdict(list)
        self.unseen: list[str] = []  # deleted and hidden text, and the descriptions of pictures
        self.has_embedded_text = False
        self._styles, self._xml, self._origin = styles, b"", 0
        self._traits: list[Traits] = [frozenset()]  # of each open element
        self._paragraphs: list[_Paragraph] = []  # the open ones: a text box lies within a paragraph
        self._markless: set[int] = set()  # the depths of those whose marks are deleted or hidden
        self._unended: Block | None = None
        self._alternatives: list[list[Branch]] = []
        self._fields: list[bool] = []  # for each open field, whether its result has begun
        self._comments: set[str] = set()

    def read(self, xml: bytes) -> None:
        self._origin, self._xml = self._origin + len(self._xml), xml
        self._fields, self._comments, self._unended = [], set(), None
        super().read(xml)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._traits.append(self._traits[-1])
        parent = self.path[-2] if len(self.path) > 1 else ""
        if tag in _CONTAINERS:
            self._unended = None
        if tag == "mc:AlternateContent":
            self._alternatives.append([])
        elif parent in _FORMATTED:
            if self.path[-3:-2] == [_FORMATTED[parent]]:
                self._format(tag, attributes)
            elif self.path[-4:-1] == ["w:p", "w:pPr", "w:rPr"] and self._removes_mark(tag, attributes):
                self._markless.add(len(self._paragraphs))
        elif parent == "w:sdtPr":
            if tag in _BOUND_CONTROLS or attributes.get("w:val", "").endswith("ontentLocked"):
                self._add_traits([LOCKED], levels_up=2)
        elif tag == "w:p":
            self.blocks.append(Block())
            self._paragraphs.append(_Paragraph(self.blocks[-1], self._unended, []))
        elif tag in _SCOPES:
            self._show(BARRIER if _SCOPES[tag] == DELETED else None)
            self._add_traits([_SCOPES[tag]])
        elif tag in _SHOWN:
            self._show(_SHOWN[tag] if parent != "w:tabs" else None)
        else:
            self._note_structure(tag, attributes)

    def _removes_mark(self, tag: str, attributes: Mapping[str, str]) -> bool:
        return tag in ("w:del", "w:moveFrom") or direct_trait(tag, attributes) == HIDDEN

    def _format(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in ("w:pStyle", "w:rStyle"):
            self._apply(self._styles.traits(attributes.get("w:val", "")), is_style=True)
        elif trait := LOCKED if tag == "w:rPrChange" else direct_trait(tag, attributes):
            self._apply(frozenset([trait]), is_style=False)

    def _apply(self, traits: Traits, is_style: bool) -> None:
        """Give the traits to the run or paragraph. In a style "hidden" is a switch, so two hidden styles cancel."""
        shows = HIDDEN in traits & self._traits[-3] if is_style else SHOWN in traits
        self._traits[-3] = (self._traits[-3] | traits) - ({HIDDEN} if shows else set())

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
        elif tag in ("mc:Choice", "mc:Fallback") and self._alternatives:
            needs = (self.namespaces.get(prefix) for prefix in attributes.get("Requires", "").split())
            is_understood = all(need is None or _KNOWN_TO_WORD.search(need) for need in needs)
            self._alternatives[-1].append(Branch(len(self.blocks), len(self._runs), is_understood))
        elif tag == "docPr" and "descr" in attributes:
            self.unseen.append(attributes["descr"])
        elif tag == "w:altChunk":
            self.has_embedded_text = True

    @property
    def _runs(self) -> list[Run]:
        return self._paragraphs[-1].block.runs if self._paragraphs else []

    def _add_traits(self, traits: Iterable[str], levels_up: int = 0) -> None:
        """Give traits to the current element, or to an ancestor, whose later children inherit them."""
        self._traits[-1 - levels_up] = self._traits[-1 - levels_up].union(traits)

    def end(self, tag: str) -> None:
        traits = self._traits.pop()
        if tag in _CONTAINERS:
            self._unended = None
        elif tag == "w:p" and self._paragraphs:
            self._end_paragraph(traits)
        elif tag == "mc:AlternateContent" and self._alternatives and len(branches := self._alternatives.pop()) > 1:
            self._choose(branches)

    def _end_paragraph(self, traits: Traits) -> None:
        depth, (block, joined, unseen) = len(self._paragraphs), self._paragraphs.pop()
        block.quoted = QUOTED in traits
        if HEADING in traits and sum(len(run.text) for run in block.runs) <= _LONGEST_HEADING:
            block.runs = _locked(block.runs)
        if unseen:
            self.unseen.append("".join(unseen))
        has_text = any(run.text for run in block.runs)
        if joined and has_text:
            joined.runs += [BARRIER, *block.runs]
            joined.quoted, block.runs = joined.quoted or block.quoted, []
        self._unended = (joined or (block if has_text else None)) if depth in self._markless else None
        self._markless.discard(depth)

    def _choose(self, branches: list[Branch]) -> None:
        """Keep the branch that Word shows. Edits go to the others too; if they differ from it, none changes."""
        ends = [*branches[1:], Branch(len(self.blocks), len(self._runs), False)]
        inline = [Block(self._runs[a.first_run : b.first_run]) for a, b in zip(branches, ends, strict=True)]
        blocks = [self.blocks[a.first_block : b.first_block] for a, b in zip(branches, ends, strict=True)]
        chosen = next((number for number, branch in enumerate(branches) if branch.is_understood), 0)
        for number in range(len(branches)):
            if number != chosen:
                self._pair_up([inline[chosen], *blocks[chosen]], [inline[number], *blocks[number]])
        runs = inline[chosen].runs
        if not any(run.text for run in runs) and any(run.text for run in inline[-1].runs):
            runs = _locked(inline[-1].runs)  # an emoji, say, which only the fallback spells as text
        self._runs[branches[0].first_run :] = runs
        self.blocks[branches[0].first_block :] = blocks[chosen]

    def _pair_up(self, blocks: list[Block], copies: list[Block]) -> None:
        ours, theirs = ([run for block in side for run in block.runs if run.place] for side in (blocks, copies))
        if [run.text for run in ours] == [run.text for run in theirs]:
            for own, twin in zip(ours, theirs, strict=True):
                if own.place and twin.place:
                    self.twins[own.place] += [twin.place, *self.twins.pop(twin.place, [])]
        elif theirs:
            for block in blocks:
                block.runs = _locked(block.runs)

    def characters(self, text: str) -> None:
        traits = self._traits[-1]
        if self.path[-1] in ("w:t", "w:delText") and traits & {HIDDEN, DELETED} and self._paragraphs:
            self._paragraphs[-1].unseen.append(text)
        if self.path[-1] not in ("w:t", "m:t"):
            return
        fixed = self._fields or self._comments or LOCKED in traits or CODE in traits
        self._show(Run(text, None if fixed else self._place(text), CODE in traits, MONOSPACED in traits))

    def _place(self, text: str) -> Span | None:
        """Find the bytes that spell `text`. The parser hands over each entity and each line end on its own."""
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
            self._runs.append(BARRIER if self._traits[-1] & {HIDDEN, DELETED} else run)
