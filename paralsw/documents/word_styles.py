"""What a Word document's styles and direct formatting say about the text that carries them."""

import re
from collections.abc import Mapping

from .prose import MONOSPACED_FONT
from .word_xml import XmlReader

Traits = frozenset[str]
LOCKED, HEADING, CODE, QUOTED, MONOSPACED, UNSEEN = "locked", "heading", "code", "quoted", "monospaced", "unseen"

# Built-in styles have these names in every language. Tables of contents repeat headings and captions.
_NAMES = {
    HEADING: re.compile("^heading"),
    LOCKED: re.compile(r"^(?:title|subtitle|caption|toc|index \d|table of|bibliography|hyperlink)"),
    CODE: re.compile(r"code(?!x)|verbatim|source text|preformatted|teletype|macro|html (?:type|key|sample|var)"),
    QUOTED: re.compile(r"quote|quotation|block text"),
}
_BODY_LEVEL = "9"
_LONGEST_ANCESTRY = 20


def direct_trait(tag: str, attributes: Mapping[str, str]) -> str | None:
    if tag == "w:rFonts" and MONOSPACED_FONT.search(attributes.get("w:ascii", "")):
        return MONOSPACED
    if tag == "w:vanish" and attributes.get("w:val") not in ("0", "false", "off"):
        return UNSEEN
    if tag == "w:outlineLvl" and attributes.get("w:val") != _BODY_LEVEL:
        return HEADING
    return None


class Styles(XmlReader):
    def __init__(self, name: str):
        super().__init__(name)
        self._own: dict[str, set[str]] = {}
        self._parents: dict[str, str] = {}
        self._current = ""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "w:style":
            self._current = attributes.get("w:styleId", "")
            self._own[self._current] = set()
        elif self.path[1:2] != ["w:style"]:
            return
        elif tag == "w:name":
            self._own[self._current] |= _named(attributes.get("w:val", ""))
        elif tag == "w:basedOn":
            self._parents[self._current] = attributes.get("w:val", "")
        elif trait := direct_trait(tag, attributes):
            self._own[self._current].add(trait)

    def traits(self, style: str) -> Traits:
        """Those of the style and of its ancestors. A style that is not defined is judged by its id."""
        traits = set(self._own[style] if style in self._own else _named(style))
        for _ in range(_LONGEST_ANCESTRY):
            if style not in self._parents:
                break
            style = self._parents[style]
            traits |= self._own.get(style, set())
        return frozenset(traits)


def _named(name: str) -> set[str]:
    return {trait for trait, pattern in _NAMES.items() if pattern.search(name.lower())}
