"""PDF, which is read but never written. PDFium gives the lines of each page."""

import ctypes
import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from ..text.checks import MAX_CHARACTERS
from ..text.words import Span
from .base import Document
from .extra_text import ExtraText
from .typeset import running_text

MAX_PAGES = 20_000
MAX_UNPACKED_BYTES = 200_000_000  # without pictures, which are never unpacked
_STREAM = re.compile(rb"stream\r?\n")
_PICTURE = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")
_CHUNK, _DICTIONARY_BYTES = 4096, 2000
_LINE_END_HYPHEN = re.compile("[\x02\ufffe](?:\r\n)?")  # PDFium's mark for one
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_LEAST_PAGE_CHARACTERS = 20
_PDFIUM = threading.Lock()  # it allows no calls from two threads at once, even for different files


def _comments(page: Any) -> Iterator[str]:
    from pypdfium2 import raw

    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, number)
        size = raw.FPDFAnnot_GetStringValue(annotation, b"Contents", None, 0)
        buffer = ctypes.create_string_buffer(size)
        raw.FPDFAnnot_GetStringValue(annotation, b"Contents", ctypes.cast(buffer, raw.FPDF_WIDESTRING), size)
        raw.FPDFPage_CloseAnnot(annotation)
        if comment := buffer.raw.decode("utf-16-le", "replace").rstrip("\0"):
            yield comment


class Pdf(Document):
    kind = "PDF"
    suffixes = (".pdf",)
    _reading_has_changed = False

    def _read(self, data: bytes) -> tuple[str, list[Span]]:
        import pypdfium2 as pdfium

        self._check_unpacked_size(data)
        try:
            pages, scanned = self._pages(data)
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                raise ValueError(f"{self.name} is encrypted; save a copy without the password.") from None
            raise ValueError(f"{self.name} is damaged or incomplete: it cannot be read as a PDF.") from None
        text = running_text(pages)
        if not text or scanned == len(pages):
            raise ValueError(f"{self.name} has no text: it may be a scan. Run OCR on it first.")
        if scanned:
            self.warnings.append(
                f"{self.name}: {scanned:,} of {len(pages):,} pages are pictures with no text to read."
            )
        if 5 * _UNMAPPED.subn("", text)[1] > len(text):
            self.warnings.append(f"{self.name} has fonts that do not say which letters they draw. Run OCR on it.")
        return text, []

    def _pages(self, data: bytes) -> tuple[list[str], int]:
        """Return the text of each page, and how many pages are pictures."""
        import pypdfium2 as pdfium

        pages, scanned, characters = [], 0, 0
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise ValueError(f"{self.name} has more than the limit of {MAX_PAGES:,} pages.")
            for page in pdf:
                with closing(page), closing(page.get_textpage()) as layer:
                    text = layer.get_text_range()
                    self.extra_texts += [ExtraText("comments", comment) for comment in _comments(page)]
                    if len(text.strip()) < _LEAST_PAGE_CHARACTERS:
                        scanned += any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
                characters += len(text)
                if characters > MAX_CHARACTERS:
                    raise ValueError(f"{self.name} holds more than the limit of {MAX_CHARACTERS:,} characters.")
                pages.append(_LINE_END_HYPHEN.sub("-\n", text))
        return pages, scanned

    def _check_unpacked_size(self, data: bytes) -> None:
        """Refuse a file that unpacks to too much before PDFium sees it, since PDFium has no such limit."""
        total = position = 0
        while stream := _STREAM.search(data, position):
            dictionary = data[max(position, stream.start() - _DICTIONARY_BYTES) : stream.start()]
            position, inflater = stream.end(), zlib.decompressobj()
            if dictionary.endswith(b"end") or _PICTURE.search(dictionary):
                continue
            try:
                while not inflater.eof and (chunk := data[position : position + _CHUNK]):
                    total += len(inflater.decompress(chunk))
                    position += len(chunk) - len(inflater.unused_data)
                    if total > MAX_UNPACKED_BYTES:
                        limit = MAX_UNPACKED_BYTES // 1_000_000
                        raise ValueError(f"{self.name} unpacks to more than the limit of {limit} MB.")
            except zlib.error:  # packed in another way, or not at all
                continue

    def check_writable(self) -> None:
        raise ValueError(f"{self.name} is a PDF, which cannot be marked: mark its source, then export that to PDF.")
