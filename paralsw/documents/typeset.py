"""Undo what typesetting does to prose: running heads, page numbers, hyphens at line ends and ligatures."""

import re
import unicodedata
from collections import Counter
from statistics import median

from ..text.hyphens import is_compound

_EDGE_LINES = 4  # the most that a header and a footer take at one end of a page's text
_NEARBY = (-2, -1, 1, 2)  # left and right pages may have different heads, and each chapter its own
_NUMBER = r"(?:\d{1,5}|(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3}))"
_PAGE_NUMBER = re.compile(rf"\W{{0,3}}(?:[Pp]age |[Pp]\. ?)?{_NUMBER}(?: ?(?:of|/) ?\d{{1,5}})?\W{{0,3}}")
_DIGITS = re.compile(r"\d+")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_BROKEN = re.compile(r"\b([^\W\d_]{1,40})([-\u2010\u00ad])\n([^\W\d_]{1,40})")
_SENTENCE_END = re.compile(r"[.!?:][\"”’')]*\Z")
_SHORT_LINE = 0.75


def running_text(pages: list[str]) -> str:
    """Make one text from the lines of each page."""
    lines = [[line for raw in page.splitlines() if (line := " ".join(raw.split()))] for page in pages]
    body = [line for page in _without_running_heads(lines) for line in page]
    if not body:
        return ""
    short = _SHORT_LINE * median(map(len, body))
    text = "".join(line + ("\n\n" if len(line) < short and _SENTENCE_END.search(line) else "\n") for line in body)
    text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text.rstrip())
    return _rejoined(text)


def _without_running_heads(pages: list[list[str]]) -> list[list[str]]:
    """Drop headers and footers. Programs draw them before the body or after it, so both ends may hold either."""
    edges = [{_DIGITS.sub("0", line) for line in page[:_EDGE_LINES] + page[-_EDGE_LINES:]} for page in pages]
    result = []
    for number, page in enumerate(pages):
        nearby = set().union(*(edges[number + step] for step in _NEARBY if 0 <= number + step < len(pages)))
        first = _running_lines(page, nearby)
        result.append(page[first : len(page) - _running_lines(page[first:][::-1], nearby)])
    # Pages that are all alike, such as slides or copies of one letter, are not all header.
    return result if any(result) else [[line for line in page if not _PAGE_NUMBER.fullmatch(line)] for page in pages]


def _running_lines(lines: list[str], nearby: set[str]) -> int:
    """How many of the first lines are page numbers, or recur on a page nearby."""
    for count, line in enumerate(lines[:_EDGE_LINES]):
        if not _PAGE_NUMBER.fullmatch(line) and _DIGITS.sub("0", line) not in nearby:
            return count
    return len(lines[:_EDGE_LINES])


def _rejoined(text: str) -> str:
    if not _BROKEN.search(text):
        return text
    spellings = Counter(match[0].lower() for match in _WORD.finditer(text))

    def join(match: re.Match[str]) -> str:
        left, hyphen, right = match.groups()
        keep = hyphen != "\u00ad" and is_compound(left, right, spellings)
        return left + "-" * keep + right

    return _BROKEN.sub(join, text)
