"""Find what looks like prose word by word, and is none: indented code, link labels and the halves of broken words."""

import re
from collections.abc import Iterator

from ..text.words import Span, markup_spans

_INDENTED_CODE = re.compile(r"^(?: {4}|\t).*(?:[={}<>\\]|\w\(|\w_\w|\s--?[a-z]|[$#] ).*", re.MULTILINE)
# A word is broken by a hyphen before a space or a line's end, by an invisible character, or by markup inside it.
_BROKEN_WORD = re.compile(
    r"(?<![^\W_])[^\W_]{1,40}"
    r"(?:[-‐‑\u00ad¬](?:[ \t]*[\r\n\f][\s>]{0,20}| (?!(?:and|or|to) ))|=\r?\n"
    r"|[\u200b-\u200d\u2060\ufeff*()]{1,3}|</?\w+>)"
    r"(?=([^\W_]+))"
)
_WRAPPED_PLACEHOLDER = re.compile(r"\[[^\[\]\n]{1,100}\n[^\[\]\n]{1,100}\](?![(\[:])")
_LINK_LABEL = re.compile(r"\[([^\[\]]{1,100})\](:?)")


def locked_spans(text: str) -> Iterator[Span]:
    """Markup, code, placeholders and broken words. The spans come in no order, and may overlap."""
    yield from markup_spans(text)
    yield from (match.span() for match in _INDENTED_CODE.finditer(text))
    yield from (match.span() for match in _WRAPPED_PLACEHOLDER.finditer(text))
    yield from ((match.start(), match.end(1)) for match in _BROKEN_WORD.finditer(text))
    labels = {label.lower() for label, colon in _LINK_LABEL.findall(text) if colon}
    yield from (match.span() for match in _LINK_LABEL.finditer(text) if match[1].lower() in labels)
