"""Join a file's scattered runs of text into one string, and carry edits of that string back to the runs."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from ..text.edits import Edit, apply_edits
from ..text.spans import merged
from ..text.words import Span


class Run(NamedTuple):
    """Text that a reader sees. It may change if it has a `place`: the span of the source that spells it.

    Such a run is spelt letter for letter, or else it is a single character, as an entity is.
    """

    text: str
    place: Span | None = None
    code: bool = False
    monospaced: bool = False


BARRIER = Run("")  # markup that no edit may reach across
LINE_BREAK = Run("\n")


@dataclass
class Block:
    """A paragraph, a heading, a table cell or the like."""

    runs: list[Run] = field(default_factory=list)
    quoted: bool = False


MONOSPACED_FONT = re.compile(r"courier|consol|menlo|monaco|mono(?:space|\b)|\bcode\b|typewriter", re.IGNORECASE)

_SPACES = re.compile(r"(\s+)")
_BACKTICKS = re.compile("`+")
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_WORD_REACH = 40
_WORD_AFTER = re.compile(rf"\S{{0,{_WORD_REACH}}}")
_NEXT_WORD = re.compile(rf" ?\S{{0,{_WORD_REACH}}}")
# Template fields, formulas, wiki links and footnote labels look like prose to a parser.
NOTATION = re.compile(
    r"\{\{[^{}]{0,500}\}\}|\{%[^{}]{0,500}%\}|\$\$[^$]{1,2000}\$\$|\$[^\s$][^$\n]{0,200}(?<!\s)\$(?!\d)"
    r"|\[\[[^\[\]\n]{1,200}\]\]|\[[\^@!][^\[\]\n]{1,200}\]|^(?::::|!!!).*",
    re.MULTILINE,
)


class Prose:
    """The `text` of some blocks, the spans of it that are `locked`, and the `starts` of the runs that may change."""

    def __init__(self, blocks: list[Block]):
        # A typewriter font marks code, unless most of the document is set in one.
        is_typescript = sum(len(r.text) * (1 if r.monospaced else -1) for b in blocks for r in b.runs if r.place) > 0
        self._runs: list[Run] = []  # those that may change
        self.starts: list[int] = []
        pieces, locked, barriers, position = [], [], [], 0
        for run in _laid_out(blocks):
            if run.place and (is_typescript or not run.monospaced):
                self._runs.append(run)
                self.starts.append(position)
            elif run.text in ("", " "):  # the schemes would edit a phrase across a locked space
                barriers.append(position)
            elif not run.text.isspace():
                locked.append((position, position + len(run.text)))
            pieces.append(run.text)
            position += len(run.text)
        self.text = "".join(pieces)
        locked += [match.span() for match in NOTATION.finditer(self.text)]
        self.locked = merged([*locked, *map(self._word_at, barriers)])

    def _word_at(self, offset: int) -> Span:
        """The word that touches `offset`, or else the next one. An edit across `offset` would have to change it."""
        before = _SPACES.split(self.text[max(0, offset - _WORD_REACH) : offset])[-1]
        after = (_WORD_AFTER if before else _NEXT_WORD).match(self.text, offset)
        return offset - len(before), after.end() if after else offset

    def changes(self, edits: Iterable[Edit]) -> list[tuple[str, Span, list[Edit]]]:
        """List the runs that `edits` change, in the source's order: the text, the place and the edits of each."""
        edits = sorted(edits, key=lambda edit: edit["start"])
        apply_edits(self.text, edits)  # refuses edits of another text
        within: dict[int, list[Edit]] = defaultdict(list)
        for edit in edits:
            for start, end, new in _word_by_word(edit):
                for index, change in self._shared_out(start, end, new):
                    within[index].append(change)
        runs = ((self._runs[index], own) for index, own in within.items())
        return sorted(((run.text, run.place, own) for run, own in runs if run.place), key=lambda change: change[1])

    def _shared_out(self, start: int, end: int, new: str) -> Iterator[tuple[int, Edit]]:
        """Share a change among its runs. Each keeps its length, and so its format, and the last takes the rest."""
        if _UNWRITABLE.search(new):
            raise ValueError(f"Cannot write {new!r} into a document: it has a line break or a control character.")
        nearest = bisect_left(self.locked, (end, 0)) - 1
        if nearest >= 0 and self.locked[nearest][1] > start:
            raise self._refusal(start, end)
        index, position = bisect_right(self.starts, start) - 1, start
        while True:
            if not 0 <= index < len(self._runs):
                raise self._refusal(start, end)
            origin, text = self.starts[index], self._runs[index].text
            if not origin <= position <= origin + len(text):
                raise self._refusal(start, end)
            stop = min(end, origin + len(text))
            old, share = self.text[position:stop], new[position - start : None if stop == end else stop - start]
            if share != old:
                yield index, Edit(start=position - origin, end=stop - origin, old=old, new=share)
            if stop == end:
                return
            index, position = index + 1, stop

    def _refusal(self, start: int, end: int) -> ValueError:
        return ValueError(
            f"Cannot change {self.text[start:end][:40]!r} at offset {start}: it is locked, or is not prose. "
            "Pass protect=document.locked when you make the edits."
        )


def _laid_out(blocks: Iterable[Block]) -> Iterator[Run]:
    """Line up the runs. Code and quotations get Markdown's marks, which the schemes know and which add no word."""
    visible = (block for block in blocks if any(run.text.strip() for run in block.runs))
    for number, block in enumerate(visible):
        if number:
            yield Run("\n\n")
        if block.quoted:
            yield Run("> ")
        previous = BARRIER
        for is_code, runs in groupby(block.runs, key=lambda run: run.code):
            for run in [_in_backticks("".join(run.text for run in runs))] if is_code else runs:
                # An empty line would end the quotation.
                yield Run("> \n") if block.quoted and run == previous == LINE_BREAK else run
                previous = run


def _in_backticks(code: str) -> Run:
    if not code.strip():
        return Run(code)
    code = _BACKTICKS.sub("'", code).replace("\r\n", "\n").replace("\r", "\n").strip("\n")
    return Run(f"```\n{code}\n```" if "\n" in code else f"`{code}`")


def _word_by_word(edit: Edit) -> Iterator[tuple[int, int, str]]:
    """Split an edit so that each new word lands on an old one: "a **big**" becomes "an **enormous**"."""
    old, new, position = _SPACES.split(edit["old"]), _SPACES.split(edit["new"]), edit["start"]
    if len(old) > len(new) and old[-len(new) :] == new:  # "in order to" becomes "to"
        old, new = ["".join(old[: -len(new)])], [""]
    last = min(len(old), len(new)) - 1
    for before, after in zip([*old[:last], "".join(old[last:])], [*new[:last], "".join(new[last:])], strict=True):
        if before != after:
            yield position, position + len(before), after
        position += len(before)
