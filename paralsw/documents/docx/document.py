"""Read and write a Word document. New words are spliced into the XML, and every other byte stays as it was."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from html import escape
from urllib.parse import unquote

from ...files.decoding import decode
from ...files.kinds import refuse_other_kinds
from ...text.edits import Edit, apply_edits
from ...text.words import Span
from ..base import Document, repeat_warning
from ..extra_text import ExtraText
from ..prose import Block, Prose
from .archive import MAX_XML_BYTES, Archive, Packed
from .bookmarks import Bookmarks
from .extra_parts import EXTRA_PARTS, ExtraPart
from .first_reading import FirstStyles, FirstWordText
from .paragraphs import WordText
from .splicing import Rewrite, spliced
from .styles import Styles
from .xml_reader import XmlReader

_DECLARATION = re.compile(r"(?:<\?xml[^>]*>)?")
_WORD_DOCUMENT = re.compile(rb"<(?:\w+:)?document[\s>]")


class _Relationships(XmlReader):
    """The parts that a part refers to, by the last word of their type."""

    def __init__(self, archive: Archive, part: str):
        super().__init__(archive.name)
        self.folder, name = posixpath.split(part)
        self.all: list[tuple[str, str]] = []
        if (path := posixpath.join(self.folder, "_rels", f"{name}.rels")) in archive.members:
            self.read(archive.read(path))
        self.targets = dict(self.all)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "Relationship" and attributes.get("TargetMode") != "External":
            path = posixpath.normpath(posixpath.join(self.folder, unquote(attributes.get("Target", ""))))
            self.all.append((attributes.get("Type", "").rpartition("/")[2], path.lstrip("/").lower()))


class _Part:
    """One XML file in the archive. `xml` is in UTF-8, whatever the file has."""

    def __init__(self, archive: Archive, path: str):
        self.xml, self._encoding, self._declaration = archive.read(path), "", ""
        if self.xml.startswith((b"\xff\xfe", b"\xfe\xff")):
            text, self._encoding, _ = decode(self.xml, archive.name, limit=MAX_XML_BYTES)
            declaration = _DECLARATION.findall(text[:200])[0]
            self.xml, self._declaration = text.removeprefix(declaration).encode(), "\ufeff" + declaration

    def stored(self, xml: bytes) -> bytes:
        return (self._declaration + xml.decode()).encode(self._encoding) if self._encoding else xml


class Docx(Document):
    """A Word document. Its text is the body and the notes. The other parts are extra text, which never changes."""

    kind = "DOCX"
    suffixes = (".docx", ".docm", ".dotx", ".dotm")

    def _read(self, data: bytes) -> tuple[str, list[Span]]:
        self._archive = archive = Archive(data, self.name)
        package = _Relationships(archive, "")
        main = package.targets.get("officeDocument", "word/document.xml")
        body = _Part(archive, main) if package.targets or main in archive.members else None
        if not body or not _WORD_DOCUMENT.search(body.xml, 0, 4096):
            if not main.startswith("word/") or not body:
                refuse_other_kinds(data, self.name)
            raise ValueError(f"{self.name} is an archive, but not a Word document.")
        relationships = _Relationships(archive, main)
        related = {kind: path for kind, path in relationships.targets.items() if path in archive.members}
        styles = (FirstStyles if self._as_first_released else Styles)(self.name)
        if "styles" in related:
            styles.read(archive.read(related["styles"]))
        notes = [related[kind] for kind in ("footnotes", "endnotes") if kind in related]
        self._parts = {main: body} | {path: _Part(archive, path) for path in notes}
        reader = (FirstWordText if self._as_first_released else WordText)(self.name, styles)
        for part in self._parts.values():
            reader.read(part.xml)
        if reader.has_embedded_text:
            self.warnings.append(f"{self.name} embeds another file, which cannot be marked; save it again from Word.")
        if "origin" in package.targets:
            self.warnings.append(f"{self.name} is digitally signed, and any change breaks the signature.")
        if not self._as_first_released:
            bookmarks = Bookmarks(self.name)
            self._read_extra_parts([*relationships.all, *package.all], bookmarks)
            self.extra_texts += [ExtraText("deleted or hidden text", text) for text in reader.unseen]
            self._lock_bookmarks(bookmarks, reader.blocks)
        self._prose, self._twins = Prose(reader.blocks), reader.twins
        self._run_starts = self._prose.starts
        return self._prose.text, self._prose.locked

    def _read_extra_parts(self, related: list[tuple[str, str]], bookmarks: Bookmarks) -> None:
        kinds = {path: EXTRA_PARTS[kind] for kind, path in related if kind in EXTRA_PARTS}
        for path in filter(self._archive.members.__contains__, kinds):
            reader = ExtraPart(self.name)
            try:
                xml = _Part(self._archive, path).xml
                reader.read(xml)
                bookmarks.read(xml)
            except ValueError as error:
                self.warnings.append(f"Its {kinds[path]} were not read: {error}")
            self.extra_texts += [ExtraText(kinds[path], text) for text in reader.texts]
        for path in dict.fromkeys(path for kind, path in related if kind == "aFChunk"):
            self._read_embedded(path)

    def _read_embedded(self, path: str) -> None:
        """Read an embedded file as extra text. Converters from HTML leave the whole page in one."""
        from ..formats import open_document  # which imports this module

        try:
            data, name = self._archive.read(path), f"{self.name}: {path}"
            if data.startswith(b"PK"):  # archives within archives could go on for ever
                raise ValueError(f"{name} is a document of its own.")
            self.extra_texts.append(ExtraText("embedded text", open_document(data, name).whole_text))
        except ValueError as error:
            self.warnings.append(f"Not read: {error}")

    def _lock_bookmarks(self, bookmarks: Bookmarks, blocks: list[Block]) -> None:
        origin = 0
        for part in self._parts.values():
            bookmarks.read(part.xml, origin)
            origin += len(part.xml)
        if passages := bookmarks.lock_repeated(blocks):
            self.warnings.append(repeat_warning(self.name, "cross-reference fields", passages, both_change=False))

    @cached_property
    def _other_members(self) -> dict[str, Packed]:
        """The members that never change, such as pictures. They are packed once for all copies."""
        members = self._archive.unpacked()
        return {path: self._archive.packed(path, data) for path, data in members if path not in self._parts}

    def check_writable(self) -> None:
        self._other_members  # noqa: B018 (unpacking them finds any damage)

    def with_edits(self, edits: Iterable[Edit]) -> bytes:
        parts = {path: self._archive.packed(path, xml) for path, xml in self._edited_parts(edits, tidy=True).items()}
        return self._archive.assembled(self._other_members | parts)

    def is_copy(self, data: bytes, edits: Sequence[Edit]) -> bool:
        """Accept the first release's copies too, which have empty runs and their members in another order."""
        if data == self.with_edits(edits):
            return True
        try:
            members = dict(Archive(data, self.name).unpacked())
        except ValueError:
            return False
        original = dict(self._archive.unpacked())
        return any(members == original | self._edited_parts(edits, tidy) for tidy in (False, True))

    def _edited_parts(self, edits: Iterable[Edit], tidy: bool) -> dict[str, bytes]:
        rewrites = [(place, _as_xml(text, within)) for text, place, within in self._prose.changes(edits)]
        rewrites += [(twin, new) for place, new in rewrites for twin in self._twins.get(place, [])]
        written, origin = {}, 0
        for path, part in self._parts.items():
            own: list[Rewrite] = [
                ((start - origin, end - origin), new.encode())
                for (start, end), new in rewrites
                if origin <= start < origin + len(part.xml)
            ]
            written[path] = part.stored(spliced(part.xml, sorted(own), tidy))
            origin += len(part.xml)
        return written


def _as_xml(text: str, edits: list[Edit]) -> str:
    """Return a run's new XML. A run of a single character may have been an entity."""
    if len(text) == 1:
        return escape(apply_edits(text, edits), quote=False)
    return apply_edits(text, [{**edit, "new": escape(edit["new"], quote=False)} for edit in edits])
