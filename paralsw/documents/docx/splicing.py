"""Put new text into the XML of a Word document, and leave the elements around it as Word would have written them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ...text.words import Span

Rewrite = tuple[Span, bytes]

_PRESERVE = b' xml:space="preserve"'
_BARE_TEXT = re.compile(rb"<(?:\w+:)?t>")
_EMPTY_RUN = re.compile(
    rb"<((?:\w+:)?r)(?:\s[^<>]*)?>\s*(?:<\1Pr\s*/>|<\1Pr>(?:(?!</\1>).)*?</\1Pr>)?\s*\0\s*</\1>", re.DOTALL
)
_REMOVED = b"\0"  # no XML holds one


def spliced(xml: bytes, rewrites: list[Rewrite], tidy: bool) -> bytes:
    """Make `rewrites`, which are in order and lie within text elements. `tidy` removes the runs that they empty."""
    xml = _splice(xml, _elements(xml, rewrites, tidy))
    if _REMOVED in xml:
        xml = _EMPTY_RUN.sub(b"", re.sub(rb"\0(?:\s*\0)+", _REMOVED, xml)).replace(_REMOVED, b"")
    return xml


def _splice(xml: bytes, rewrites: Iterable[Rewrite]) -> bytes:
    pieces, position = [], 0
    for (start, end), new in rewrites:
        pieces += [xml[position:start], new]
        position = end
    return b"".join([*pieces, xml[position:]])


def _elements(xml: bytes, rewrites: list[Rewrite], tidy: bool) -> Iterator[Rewrite]:
    """Rewrite whole text elements: Word drops a space at either end of one, unless an attribute tells it not to."""
    contents: dict[Span, list[Rewrite]] = defaultdict(list)
    first = last = 0
    for (start, end), new in rewrites:
        if start >= last:
            first, last = xml.find(b">", xml.rfind(b"<", 0, start)) + 1, xml.find(b"<", end)
        contents[first, last].append(((start - first, end - first), new))
    only_where_needed = tidy and _BARE_TEXT.search(xml)
    for (first, last), within in contents.items():
        opening, old = xml.rfind(b"<", 0, first), xml[first:last]
        tag, content = xml[opening:first], _splice(old, within)
        if tag.startswith((b"<!", b"<?")):
            yield (first, last), content
        elif tidy and not content and xml.startswith(b"</", last):
            yield (opening, xml.find(b">", last) + 1), _REMOVED
        elif _needs_preserving(content) and b"xml:space" not in tag:
            yield (opening, last), tag[:-1] + _PRESERVE + b">" + content
        elif only_where_needed and _needs_preserving(old) and not _needs_preserving(content) and b"  " not in content:
            yield (opening, last), tag.replace(_PRESERVE, b"") + content
        else:
            yield (first, last), content


def _needs_preserving(content: bytes) -> bool:
    return content != content.strip(b" \t\r\n")
