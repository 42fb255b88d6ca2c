"""Cut a text into sentences."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sentencex import get_sentence_boundaries

from .words import Span

# Blank lines, and the marks and line ends of Markdown blocks. Other line ends are only wrapping.
_BLOCK_BREAK = re.compile(
    r"\n[^\S\n]*\n|^[ \t\ufeff]*(?:(?:[-*+]|\d{1,3}[.)]) +|#{1,6} +(?P<heading>.*)|\||```|~~~)", re.MULTILINE
)


def find_sentences(text: str) -> Iterator[Span]:
    """The span of each sentence, heading and list item, without the space around it."""
    cuts = [0]
    for mark in _BLOCK_BREAK.finditer(text):
        cuts += [mark.start(), *(mark.span("heading") if mark["heading"] else [mark.end()])]
    for start, end in pairwise([*cuts, len(text)]):
        block = re.sub(r"[\s\ufeff]", " ", text[start:end])
        for found in get_sentence_boundaries("en", block):
            piece = block[found["start_index"] : found["end_index"]]
            first = start + found["start_index"]
            if piece.strip():
                yield first + len(piece) - len(piece.lstrip()), first + len(piece.rstrip())
