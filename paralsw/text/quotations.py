"""Find what a text quotes."""

import re
from collections.abc import Iterator

from .paragraphs import PARAGRAPH
from .words import Span

_MARK = re.compile(r"[\"“”„«»‘’]|``|''?|^\ufeff?[ \t]*(?:(?:[-*+]|\d+[.)]) +)?>", re.MULTILINE)
_MARKED_UP = re.compile(
    r"<(blockquote|q)[ >].*?(?:</\1>|\Z)|\\begin\{(quote|quotation)\}.*?(?:\\end\{\2\}|\Z)", re.DOTALL
)
_CLOSERS = {
    "“": ("”", '"'),
    '"': ('"', "”"),
    "„": ("“", "”"),
    "«": ("»",),
    "``": ("''", '"'),
    "‘": ("’", "'"),
    "'": ("'", "’"),
}
_OPENS_AFTER = "([{—–-_*>\ufeff\"“'‘"
_STRAY = re.compile(r'(?<=\S)"(?!\S)')
# An apostrophe that stands for lost letters opens nothing.
_ELISION = re.compile(r"(?:s|tis|twas|twill|twould|em|til|cause|bout|n|\d\ds?)\b", re.IGNORECASE)


def quoted_spans(text: str) -> Iterator[Span]:
    """Quotations in any style of marks, and block quotes. One left open runs to its paragraph's end."""
    yield from (match.span() for match in _MARKED_UP.finditer(text))
    for paragraph in PARAGRAPH.finditer(text):
        start, openers, plural = 0, list[str](), 0
        for mark in _MARK.finditer(text, *paragraph.span()):
            before = text[mark.start() - 1] if mark.start() > paragraph.start() else " "
            after = text[mark.end() : mark.end() + 1] or " "
            start = start if openers else mark.start()
            if mark[0].endswith(">"):
                openers.append(">")
                break
            looks_opening = (before.isspace() or before in _OPENS_AFTER) and after.isalnum()
            if openers and not looks_opening and _closes(openers[-1], mark[0], before, after):
                openers.pop()
                if not openers:
                    yield start, mark.end()
            elif openers and mark[0] in "'’" and before == "s" and not after.isalnum():
                plural = mark.end()
            elif mark[0] in "'‘":
                # Within double quotes, single ones add nothing, and dialect is full of them.
                inside_double = openers and openers[-1] not in "'‘"
                may_open = looks_opening or (mark[0] == "‘" and not before.isalnum())
                if may_open and not inside_double and not _ELISION.match(text, mark.end()):
                    openers.append(mark[0])
            elif mark[0] in _CLOSERS and not before.isdigit():  # 12" is a length
                openers.append(mark[0])
        # A straight mark with a space after it, and no partner, closes a quotation that began before the text.
        if openers and not _STRAY.match(text, start):
            # Speech that runs on starts with a capital, and a quoted phrase may end in what looked like a plural.
            is_phrase = openers[0] in "'‘" and len(openers) == 1 and plural > start and text[start + 1].islower()
            yield start, plural if is_phrase else paragraph.end()


def _closes(opener: str, mark: str, before: str, after: str) -> bool:
    if opener in "'‘" and (after.isalnum() or (before == "s" and after not in ".,;:!?)")):
        return False  # an apostrophe, or perhaps a plural's: reading on is the safer mistake
    return mark in _CLOSERS[opener]
