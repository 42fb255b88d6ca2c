"""Find what a text quotes."""

import re
from collections.abc import Iterator

from .words import Span

_PARAGRAPH = re.compile(r"(?:[^\r\n]|(?:\r\n|\r(?!\n)|\n)(?![^\S\r\n]*[\r\n]))+")
_MARK = re.compile(r"[\"“”«»'‘’]|``|^[ \t]*>", re.MULTILINE)
_OPENS_AFTER = " \t\r\n\u00a0([{—–-_*:>"
# An apostrophe that stands for lost letters opens nothing.
_ELISION = re.compile(r"(?:tis|twas|twill|twould|em|til|cause|n|\d\ds?)\b", re.IGNORECASE)


def quoted_spans(text: str) -> Iterator[Span]:
    """Quotations in any style of marks, and Markdown's block quotes. One left open runs to its paragraph's end."""
    for paragraph in _PARAGRAPH.finditer(text):
        start, double = None, False
        for mark in _MARK.finditer(text, *paragraph.span()):
            before = text[mark.start() - 1] if mark.start() > paragraph.start() else " "
            after = text[mark.end() : mark.end() + 1] or " "
            opens = mark[0] in ("“", "«", "``") or (before in _OPENS_AFTER and not after.isspace())
            if mark[0].endswith(">"):
                start = mark.start() if start is None else start
                break
            if start is None:
                if opens and not (mark[0] in "'‘’" and _ELISION.match(text, mark.end())):
                    start, double = mark.start(), mark[0] not in "'‘’"
            elif not opens and (_closes_double(text, mark) if double else _closes_single(mark[0], before, after)):
                yield start, mark.end()
                start = None
        if start is not None:
            yield start, paragraph.end()


def _closes_double(text: str, mark: re.Match[str]) -> bool:
    return mark[0] in '"”»' or text.startswith("''", mark.start())


def _closes_single(mark: str, before: str, after: str) -> bool:
    # After an s, it may be a plural's apostrophe; reading on is the safer mistake.
    return mark in "'’" and not after.isalnum() and before != "s"
