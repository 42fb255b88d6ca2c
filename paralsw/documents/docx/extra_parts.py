"""The text of a Word document's other parts: comments, headers, footers, diagrams, charts and properties."""

from collections.abc import Mapping

from .xml_reader import XmlReader

# By the last word of the relationship's type.
EXTRA_PARTS = {
    "comments": "comments",
    **dict.fromkeys(("header", "footer"), "headers and footers"),
    **dict.fromkeys(("diagramData", "chart"), "diagrams and charts"),
    **dict.fromkeys(("core-properties", "custom-properties"), "properties"),
    "glossaryDocument": "building blocks",
}
_GAPS = frozenset(("w:br", "w:cr", "w:tab", "br"))
_NOT_TEXT = frozenset(("w:instrText", "posOffset", "align"))


class ExtraPart(XmlReader):
    """Reads one such part into `texts`, which has a string for each paragraph and for each property."""

    def __init__(self, name: str):
        super().__init__(name)
        self.texts: list[str] = []
        self._pieces: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in _GAPS:
            self._pieces.append(" ")

    def characters(self, text: str) -> None:
        is_layout = text.isspace() and self.path[-1] in ("w:r", "w:p")
        if not is_layout and self.path[-1] not in _NOT_TEXT and "w:rPr" not in self.path:
            self._pieces.append(text)

    def end(self, tag: str) -> None:
        if tag in ("w:p", "p") or len(self.path) <= 2:
            if text := "".join(self._pieces).strip():
                self.texts.append(text)
            self._pieces = []
