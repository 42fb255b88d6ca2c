"""Tell a file's format, and open it."""

import os
import re
from pathlib import PurePath

from ..files.kinds import ascii_only, is_readable_picture, refuse_other_kinds
from .base import Document
from .docx import Docx
from .html import Html
from .mail import Mail, is_mail
from .markdown import Markdown
from .pdf import Pdf
from .picture import Picture
from .plain import PlainText

MAX_FILE_BYTES = 200_000_000  # the formats that are stored as text have a lower limit
# Pictures are known by their content alone, so that a job on a folder passes over its logos and photos.
FORMATS: dict[str, type[Document]] = {
    suffix: format for format in (PlainText, Markdown, Html, Docx, Pdf, Mail) for suffix in format.suffixes
}
_UNSUPPORTED_SUFFIXES = (".doc", ".rtf", ".odt", ".pages", ".epub", *Picture.suffixes)
_HEAD_BYTES = 8192
_HTML_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype\s+html|html[\s>])", re.IGNORECASE)
_HTML_FRAGMENT = re.compile(r"\s*<(?:p|div|h[1-6]|article|section|main|head|body|meta)[\s>]", re.IGNORECASE)
_MARKDOWN = re.compile(r"(?:\A|[\r\n])(?:#{1,6} \S|```)|\]\((?:https?:|[\w./#-]{1,200}\))")


def open_document(data: bytes, name: str, to_mark: bool = False) -> Document:
    """The document that `data` holds. Its content decides the format, and failing that the suffix of `name`.

    With `to_mark`, a format that is only read is refused at once, since OCR can take minutes.
    """
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"{name} is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB.")
    format = _format_of(data, name)
    if to_mark:
        format.check_format_writable(name)
    return format(data, name)


def read_document(path: str | os.PathLike[str]) -> Document:
    """Open a file of plain text, Markdown, HTML, DOCX, PDF or e-mail, or a picture of text.

    Example:
        >>> document = paralsw.read_document("report.docx")
        >>> edits = mark(document.text, key=key, id=42, protect=document.locked)["edits"]
        >>> Path("marked.docx").write_bytes(document.with_edits(edits))
    """
    with open(path, "rb") as file:
        return open_document(file.read(MAX_FILE_BYTES + 1), os.fspath(path))


def check_output_name(document: Document, output: str) -> None:
    """Refuse a name that promises another format than the document's: nothing is converted."""
    suffix = PurePath(output).suffix.lower()
    if suffix == PurePath(document.name).suffix.lower() or suffix not in (*FORMATS, *_UNSUPPORTED_SUFFIXES):
        return
    formats = {type(document), FORMATS.get(suffix)}
    if len(formats) > 1 and formats != {PlainText, Markdown}:  # either of these is a valid file of the other
        raise ValueError(f"Cannot write {document.kind} to {output}: give it a name that ends in {document.suffix}.")


def _format_of(data: bytes, name: str) -> type[Document]:
    named = FORMATS.get(PurePath(name).suffix.lower())
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return Docx
    if data.startswith(b"%PDF-") or (named is Pdf and b"%PDF-" in data[:_HEAD_BYTES]):
        return Pdf
    if is_readable_picture(data):
        return Picture
    refuse_other_kinds(data, name)
    if named in (Docx, Pdf):
        raise ValueError(f"{name} is damaged or misnamed: it is not a {named.kind} file.")
    if named in (Markdown, Html):
        return named
    if is_mail(data):
        return Mail
    head = ascii_only(data[:_HEAD_BYTES])
    if _HTML_PAGE.match(head):
        return Html
    if named is None and _MARKDOWN.search(head):
        return Markdown
    return Html if named is None and _HTML_FRAGMENT.match(head) else PlainText
