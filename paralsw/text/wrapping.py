"""Wrap a hard-wrapped text again around its edits, so that no long or short line shows where they are."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from .edits import Edit, apply_edits
from .hyphens import is_compound

_NARROWEST, _WIDEST = 30, 200
_SLACK = 0.15  # of the width: how ragged a hand or a formatter leaves the margin
_LEAST_EVIDENCE = 3  # line breaks in mid-sentence
_LINE = re.compile(r"(?P<margin>[ \t>]*)(?P<body>[^\r\n]*)(?:\r\n|\r|\n|\Z)")
# At the start of a line, these begin a list item, a heading, a quotation or the like.
_OPENS_BLOCK = re.compile(r"(?:[-+*•]|#{1,6}|\d{1,9}[.)]|[-=_*]{2,}|:+|!!!)(?:\s|\Z)|[>|]|```|~~~|\[\^?\w+\]:")
_BULLET = re.compile(r"(?:[-+*•]|\d{1,9}[.)]) +")
_NOT_PROSE = re.compile(r"   |[|\x00-\x1f]")
_SENTENCE_END = re.compile(r"(?:[a-z]{3}\.|[!?])[\"”’')]*\Z")
_HYPHENATED = re.compile(r"([^\W\d_]{1,40})-\Z")
_LINE_BREAK = re.compile(r" *[\r\n][\s>]*")
_AFTER_A_WORD = re.compile(r"(?<=[^\s>*+-] )")
_LETTERS = re.compile(r"[^\W\d_]*")
# While a paragraph is wrapped, these stand for its line breaks and for spaces that must not become one.
_BREAK, _HYPHEN_BREAK, _BOUND_SPACE = "\0", "\1", "\2"
_GAP = re.compile(f"( +|[{_BREAK}{_HYPHEN_BREAK}])")


class _Line(NamedTuple):
    start: int
    margin: str
    body: str

    @property
    def width(self) -> int:
        return len(self.margin) + len(self.body)

    @property
    def body_start(self) -> int:
        return self.start + len(self.margin)

    @property
    def end(self) -> int:
        return self.start + self.width


@dataclass
class _Paragraph:
    lines: list[_Line]
    breaks: list[str] = field(default_factory=list)


def within_lines(text: str, edits: Iterable[Edit]) -> Iterator[Edit]:
    """Split each edit that spans a line break, so that the break stays and the new wording goes to one side."""
    for edit in edits:
        start, end, old, new = edit["start"], edit["end"], edit["old"], edit["new"]
        gap = _LINE_BREAK.search(old)
        if gap and _AFTER_A_WORD.match(text, start):
            yield Edit(start=start - 1, end=start + gap.start(), old=" " + old[: gap.start()], new="")
            yield Edit(start=start + gap.end(), end=end, old=old[gap.end() :], new=new)
        elif gap and text[end : end + 1] == " ":
            yield Edit(start=start, end=start + gap.start(), old=old[: gap.start()], new=new)
            yield Edit(start=start + gap.end(), end=end + 1, old=old[gap.end() :] + " ", new="")
        else:
            yield edit


class Wrapping:
    """How `text` is wrapped, if it is. `is_free` says whether the white space at an offset may be a line break."""

    def __init__(self, text: str, is_free: Callable[[int], bool] = lambda offset: True):
        self._text, self._is_free = text, is_free
        lines = [_Line(line.start(), line["margin"], line["body"].rstrip(" ")) for line in _LINE.finditer(text)]
        pairs = [pair for pair in pairwise(lines) if self._could_join(*pair)]
        self._width = _width_of(pairs)
        self._paragraphs = list(self._paragraphs_in(lines, set(pairs))) if self._width else []
        self._starts = [paragraph.lines[0].body_start for paragraph in self._paragraphs]
        self._ends = [paragraph.lines[-1].end for paragraph in self._paragraphs]
        # How a paragraph that begins in this way goes on, for one that grows past its only line.
        self._continuations = {_lead(own.lines[0]): self._continuation(own) for own in self._paragraphs if own.breaks}
        self._line_end = next((end for end in ("\r\n", "\r") if end in text), "\n")
        self._sentence_gap = "  " if text.count(".  ") * 2 > text.count(". ") else " "

    def _could_join(self, line: _Line, following: _Line) -> bool:
        return (
            _is_prose(line)
            and _is_prose(following)
            and line.margin.count(">") == following.margin.count(">")
            and not _OPENS_BLOCK.match(following.body)
            and self._is_free(line.end)
        )

    def _paragraphs_in(self, lines: list[_Line], joinable: set[tuple[_Line, _Line]]) -> Iterator[_Paragraph]:
        paragraph = None
        for line in filter(_is_prose, lines):
            if paragraph and (paragraph.lines[-1], line) in joinable and (mark := self._break(paragraph, line)):
                paragraph.lines.append(line)
                paragraph.breaks.append(mark)
            else:
                paragraph = _Paragraph([line])
                yield paragraph

    def _break(self, paragraph: _Paragraph, following: _Line) -> str | None:
        """Return the mark for the break before `following`, or None if the writer made it and not the margin."""
        line = paragraph.lines[-1]
        slack = 0 if line.body.endswith((".", ":", "!", "?", ">")) else _SLACK
        if _overflow(line, following) <= self._width * (1 - slack) or line.width > self._width * (1 + _SLACK):
            return None
        if len(paragraph.lines) > 1 and following.margin != line.margin:
            return None
        if half := _HYPHENATED.search(line.body):
            rest = _LETTERS.findall(following.body)[0]
            if rest in ("and", "or"):  # "pre- and post-war"
                return _BREAK
            return _HYPHEN_BREAK if rest and is_compound(half[1], rest, Counter()) else None
        return _BREAK

    def edits(self, edits: Iterable[Edit]) -> list[Edit]:
        """Add the new line breaks to `edits`. Those within a wrapped paragraph become one edit of all of it."""
        within, others, crossed = defaultdict(list), [], set[int]()
        for edit in edits:
            first, stop = bisect_right(self._ends, edit["start"]), bisect_left(self._starts, edit["end"])
            if stop == first + 1 and self._starts[first] <= edit["start"] and edit["end"] <= self._ends[first]:
                within[first].append(edit)
            else:
                others.append(edit)
                crossed.update(range(first, stop))
        for number, own in within.items():
            others += own if number in crossed else self._wrapped(self._paragraphs[number], own)
        return sorted(others, key=lambda edit: edit["start"])

    def _wrapped(self, paragraph: _Paragraph, edits: list[Edit]) -> list[Edit]:
        lines, pairs = paragraph.lines, list(pairwise(paragraph.lines))
        longest = max(line.width for line in lines)
        if not pairs and longest > self._width:
            return edits
        # A paragraph keeps its own width, and a ragged one is held to no stricter rule than it was wrapped by.
        tightest = min([self._width, *(_overflow(*pair) - 1 for pair in pairs)])
        line_end, margin = self._continuation(paragraph)
        pieces = _GAP.split(self._unwrapped(paragraph, edits))
        filled = self._filled(pieces, len(lines[0].margin), len(margin), max(longest, tightest), tightest)
        start, end = lines[0].body_start, lines[-1].end
        new = (line_end + margin).join(filled).replace(_BOUND_SPACE, " ")
        return [Edit(start=start, end=end, old=self._text[start:end], new=new)]

    def _continuation(self, paragraph: _Paragraph) -> tuple[str, str]:
        """What ends its lines, and the margin of those after the first."""
        first, *later = paragraph.lines
        if later:
            return self._text[first.end : later[0].start], later[0].margin
        return self._continuations.get(_lead(first), (self._line_end, first.margin.ljust(len(_lead(first)))))

    def _unwrapped(self, paragraph: _Paragraph, edits: list[Edit]) -> str:
        """The edited paragraph as one line, without its margin."""
        origin, end = paragraph.lines[0].body_start, paragraph.lines[-1].end
        text = self._text[origin:end]
        marks = [
            (line.end, following.body_start, mark)
            for (line, following), mark in zip(pairwise(paragraph.lines), paragraph.breaks, strict=True)
        ]
        for line in paragraph.lines:
            spaces = (line.body_start + space.start() for space in re.finditer(" ", line.body))
            marks += [(at, at + 1, _BOUND_SPACE) for at in spaces if not self._is_free(at)]
        edited = {offset for edit in edits for offset in range(edit["start"], edit["end"])}
        changes = [mark for mark in marks if edited.isdisjoint(range(mark[0], mark[1]))]
        for edit in edits:
            space = " " if self._is_free(edit["start"]) else _BOUND_SPACE
            changes.append((edit["start"], edit["end"], edit["new"].replace(" ", space)))
        moved = ((start - origin, stop - origin, new) for start, stop, new in changes)
        return apply_edits(text, (Edit(start=a, end=b, old=text[a:b], new=new) for a, b, new in moved))

    def _filled(self, pieces: list[str], indent: int, margin: int, limit: int, tightest: int) -> Iterator[str]:
        """Fill lines with `pieces`, where words and gaps alternate. An old break stays wherever it still fits."""
        words, gaps = [pieces[0]], []
        for gap, word in zip(pieces[1::2], pieces[2::2], strict=True):
            space = gap
            if gap == _BREAK:
                space = self._sentence_gap if _SENTENCE_END.search(words[-1]) else " "
            if _OPENS_BLOCK.match(word.replace(_BOUND_SPACE, " ")) or words[-1].endswith("\\"):
                words[-1] += space.strip(_HYPHEN_BREAK) + word
            else:
                words.append(word)
                gaps.append((space.strip(_HYPHEN_BREAK), gap in (_BREAK, _HYPHEN_BREAK)))
        line = words[0]
        for (space, was_break), word in zip(gaps, words[1:], strict=True):
            if indent + len(line + space + word) > (tightest if was_break else limit):
                yield line
                line, indent = word, margin
            else:
                line += space + word
        yield line


def _lead(line: _Line) -> str:
    """The margin, and the bullet or number of a list item."""
    bullet = _BULLET.match(line.body)
    return line.margin + (bullet[0] if bullet else "")


def _is_prose(line: _Line) -> bool:
    return bool(line.body) and not _NOT_PROSE.search(line.body, len(_lead(line)) - len(line.margin))


def _overflow(line: _Line, following: _Line) -> int:
    """How wide `line` would be with the next word."""
    return line.width + (not line.body.endswith("-")) + len(following.body.partition(" ")[0])


def _width_of(pairs: list[tuple[_Line, _Line]]) -> int:
    """The width that explains the most line breaks. It is 0 unless most of those in mid-sentence are near it."""
    spans = [(line.width, _overflow(line, after)) for line, after in pairs]
    votes = Counter(width for low, high in spans for width in range(max(low, _NARROWEST), min(high, _WIDEST)))
    width = min(votes, key=lambda width: (-votes[width], width), default=0)
    unforced = [span for span, (_, after) in zip(spans, pairs, strict=True) if after.body[0].islower()]
    near = sum(low <= width * (1 + _SLACK) and high > width * (1 - _SLACK) for low, high in unforced)
    return width if near >= _LEAST_EVIDENCE and 2 * near > len(unforced) else 0
