"""What a Word document's styles and direct formatting say about the text that carries them."""

import re
from collections.abc import Mapping

from ..prose import MONOSPACED_FONT
from .xml_reader import XmlReader

Traits = frozenset[str]
LOCKED, HEADING, CODE, QUOTED, MONOSPACED = "locked", "heading", "code", "quoted", "monospaced"
HIDDEN, SHOWN, DELETED = "hidden", "shown", "deleted"
_HINTS_AT_CODE = "hints at code"

# Built-in styles have these names in every language. Tables of contents repeat headings and captions.
_NAMES = {
    HEADING: re.compile(r"^heading"),
    LOCKED: re.compile(r"^(?:(?:title|subtitle|caption|toc|bibliography|hyperlink)s?\b|index \d|table of [acf])"),
    QUOTED: re.compile(r"\b(?:block|pull)?quot(?:e|ation)|block text"),
    _HINTS_AT_CODE: re.compile(
        r"code(?!x)|verbatim|source text|preformatted|teletype|macro|html (?:type|key|sample|var)"
    ),
}
# "Source Code" and "Macro Text" are code, where "Code of Conduct" and "Dress Code" are not.
_WORDS_FOR_CODE = frozenset(
    """
    code codeblock sourcecode verbatim preformatted teletype macro source text html typewriter keyboard sample variable
    char character block inline in listing snippet example fragment line lines paragraph para style font box body list
    table program programming computer console screen display indent indented small first last plain literal my
    c cpp css java javascript json python r shell bash sql vba xml yaml zchn car
    """.split()
)
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")
_BODY_LEVEL = "9"
_LONGEST_ANCESTRY = 20


def direct_trait(tag: str, attributes: Mapping[str, str]) -> str | None:
    if tag == "w:rFonts" and MONOSPACED_FONT.search(attributes.get("w:ascii", "")):
        return MONOSPACED
    if tag == "w:vanish":
        return SHOWN if attributes.get("w:val") in ("0", "false", "off") else HIDDEN
    if tag == "w:outlineLvl" and attributes.get("w:val") != _BODY_LEVEL:
        return HEADING
    return None


class Styles(XmlReader):
    """Reads styles.xml, and then tells the traits of any style."""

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
            self._own[self._current] |= self._named(attributes.get("w:val", ""))
        elif tag == "w:basedOn":
            self._parents[self._current] = attributes.get("w:val", "")
        elif trait := direct_trait(tag, attributes):
            self._own[self._current].add(trait)

    def traits(self, style: str) -> Traits:
        """Return the traits of a style and its ancestors. A style that is not defined is judged by its id."""
        traits = set(self._own[style] if style in self._own else self._named(style))
        for _ in range(_LONGEST_ANCESTRY):
            if style not in self._parents:
                break
            style = self._parents[style]
            traits = self._inherited(traits, self._own.get(style, set()))
        return frozenset(traits | {CODE} if {_HINTS_AT_CODE, MONOSPACED} <= traits else traits)

    def _inherited(self, own: set[str], parents: set[str]) -> set[str]:
        return own | (parents - {HIDDEN} if SHOWN in own else parents)

    def _named(self, name: str) -> set[str]:
        words = [word.lower() for word in _WORDS.findall(name)]
        traits = {trait for trait, pattern in _NAMES.items() if pattern.search(" ".join(words))}
        if _HINTS_AT_CODE in traits and all(word in _WORDS_FOR_CODE or word.isdigit() for word in words):
            traits.add(CODE)
        return traits
