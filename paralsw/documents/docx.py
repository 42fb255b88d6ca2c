"""Word documents. New words are spliced into the XML, and every other byte of every part stays as it was."""

import codecs
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from html import escape
from urllib.parse import unquote

from ..text.edits import Edit, apply_edits
from ..text.words import Span
from .archive import Archive
from .base import Document
from .prose import Prose
from .word_styles import Styles
from .word_text import WordText
from .word_xml import XmlReader

_UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_DECLARATION = re.compile(r"\A\ufeff(?:<\?xml[^>]*>)?")
_WORD_DOCUMENT = re.compile(rb"<(?:\w+:)?document[\s>]")


class _Relationships(XmlReader):
    """The parts that a part refers to, by the last word of their type."""

    def __init__(self, archive: Archive, part: str):
        super().__init__(archive.name)
        self.folder, name = posixpath.split(part)
        self.targets: dict[str, str] = {}
        if (path := posixpath.join(self.folder, "_rels", f"{name}.rels")) in archive.members:
            self.read(archive.read(path))

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "Relationship" and attributes.get("TargetMode") != "External":
            path = posixpath.normpath(posixpath.join(self.folder, unquote(attributes.get("Target", ""))))
            self.targets[attributes.get("Type", "").rpartition("/")[2]] = path.lstrip("/").lower()


class _Part:
    """`xml` is in UTF-8, whatever the file has."""

    def __init__(self, data: bytes):
        self.xml, self._encoding, self._declaration = data, _UTF16.get(data[:2]), ""
        if self._encoding:
            text = data.decode(self._encoding, errors="replace")
            body = _DECLARATION.sub("", text)
            self.xml, self._declaration = body.encode(), text[: len(text) - len(body)]

    def stored(self, xml: bytes) -> bytes:
        return (self._declaration + xml.decode()).encode(self._encoding) if self._encoding else xml


class Docx(Document):
    """The body, then footnotes and endnotes. Headers, footers and comments are neither read nor changed."""

    kind = "DOCX"
    suffixes = (".docx", ".docm", ".dotx", ".dotm")

    def _read(self, data: bytes) -> tuple[str, list[Span]]:
        self._archive = archive = Archive(data, self.name)
        if "content.xml" in archive.members:
            raise ValueError(f"{self.name} is an OpenDocument file, which paralsw cannot read; save it as DOCX.")
        package = _Relationships(archive, "").targets
        main = package.get("officeDocument", "word/document.xml")
        body = _Part(archive.read(main)) if package or main in archive.members else None
        if not body or not _WORD_DOCUMENT.search(body.xml, 0, 4096):
            raise ValueError(f"{self.name} is an archive, but not a Word document.")
        related = {
            kind: path for kind, path in _Relationships(archive, main).targets.items() if path in archive.members
        }
        styles = Styles(self.name)
        if "styles" in related:
            styles.read(archive.read(related["styles"]))
        notes = [related[kind] for kind in ("footnotes", "endnotes") if kind in related]
        self._parts = {main: body} | {path: _Part(archive.read(path)) for path in notes}
        reader = WordText(self.name, styles)
        for part in self._parts.values():
            reader.read(part.xml)
        if reader.has_embedded_text:
            self.warnings.append(f"{self.name} embeds another file, which was not read; save it again from Word.")
        if "origin" in package:
            self.warnings.append(f"{self.name} is digitally signed, and any change breaks the signature.")
        self._prose, self._twins = Prose(reader.blocks), reader.twins
        return self._prose.text, self._prose.locked

    @cached_property
    def _other_members(self) -> bytes:
        return self._archive.without(self._parts)

    def check_writable(self) -> None:
        self._other_members  # noqa: B018 (unpacking them finds any damage)

    def with_edits(self, edits: Iterable[Edit]) -> bytes:
        rewrites = [(place, _spelt(text, within)) for text, place, within in self._prose.changes(edits)]
        rewrites += [(self._twins[place], new) for place, new in rewrites if place in self._twins]
        written, origin = {}, 0
        for path, part in self._parts.items():
            own = [
                ((start - origin, end - origin), new.encode())
                for (start, end), new in rewrites
                if origin <= start < origin + len(part.xml)
            ]
            written[path] = part.stored(_splice(part.xml, sorted([*own, *_keep_spaces(part.xml, sorted(own))])))
            origin += len(part.xml)
        return self._archive.completed(self._other_members, written)


def _spelt(text: str, edits: list[Edit]) -> str:
    """A run's new XML. One of a single character may have been an entity."""
    if len(text) == 1:
        return escape(apply_edits(text, edits), quote=False)
    return apply_edits(text, [{**edit, "new": escape(edit["new"], quote=False)} for edit in edits])


def _splice(xml: bytes, rewrites: Iterable[tuple[Span, bytes]]) -> bytes:
    pieces, position = [], 0
    for (start, end), new in rewrites:
        pieces += [xml[position:start], new]
        position = end
    return b"".join([*pieces, xml[position:]])


def _keep_spaces(xml: bytes, rewrites: list[tuple[Span, bytes]]) -> Iterable[tuple[Span, bytes]]:
    """Word drops a space at either end of a text element, unless an attribute tells it not to."""
    elements: dict[Span, list[tuple[Span, bytes]]] = defaultdict(list)
    first = last = 0
    for (start, end), new in rewrites:
        if start >= last:
            first, last = xml.find(b">", xml.rfind(b"<", 0, start)) + 1, xml.find(b"<", end)
        elements[first, last].append(((start - first, end - first), new))
    for (first, last), within in elements.items():
        content, tag = _splice(xml[first:last], within), xml[xml.rfind(b"<", 0, first) : first]
        if content != content.strip(b" ") and b"xml:space" not in tag and not tag.startswith((b"<!", b"<?")):
            yield (first - 1, first - 1), b' xml:space="preserve"'
