"""PDF, which is read but never written. PDFium gives the lines of each page, or a picture of it for OCR."""

import ctypes
import math
import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..text.checks import MAX_CHARACTERS
from ..text.words import Span
from .base import BareText, Document
from .extra_text import ExtraText
from .ocr import MAX_SIDE, check_scans, ocr_warning, recognise, require_ocr
from .typeset import running_text

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PAGES = 20_000
MAX_UNPACKED_BYTES = 200_000_000  # without pictures, which have a limit of their own
_STREAM = re.compile(rb"stream\r?\n")
_PICTURE = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")
_CHUNK, _DICTIONARY_BYTES = 4096, 2000
_LINE_END_HYPHEN = re.compile("[\x02\ufffe](?:\r\n)?")  # PDFium's mark for one
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_LEAST_PAGE_CHARACTERS, _MOST_CAPTION_CHARACTERS = 20, 200
_LOGO_PIXELS, _ORNAMENT_SHAPES = 100_000, 10  # the most that is taken for decoration
_RENDERED_PIXELS = 4_000_000  # A4 at 200 dots an inch
_SCANS = "scanned pages"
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


@dataclass(frozen=True)
class _Page:
    text: str
    pixels: int  # of all its pictures
    is_only_picture: bool
    needs_ocr: bool


def _examined(page: Any, text: str) -> _Page:
    """OCR is for a scan, also under a stamp or a caption, and for letters that are mere shapes or have no meaning."""
    from pypdfium2 import raw

    characters, is_garbled = len(text.strip()), 5 * _UNMAPPED.subn("", text)[1] > len(text)
    text = _LINE_END_HYPHEN.sub("-\n", text)
    if characters > _MOST_CAPTION_CHARACTERS and not is_garbled:
        return _Page(text, 0, False, False)
    pictures = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    pixels = sum(math.prod(picture.get_px_size()) for picture in pictures)
    is_bare = characters < _LEAST_PAGE_CHARACTERS  # but for a page number, say
    is_only_picture = is_bare and bool(pictures)
    is_drawn = is_bare and sum(1 for _ in page.get_objects([raw.FPDF_PAGEOBJ_PATH])) > _ORNAMENT_SHAPES
    return _Page(text, pixels, is_only_picture, is_only_picture or is_drawn or is_garbled or pixels > _LOGO_PIXELS)


def _rendered(data: bytes, number: int, pixels: int) -> "Image":
    """The file is opened for each page, so that other threads can use PDFium while OCR reads it."""
    import pypdfium2 as pdfium

    with _PDFIUM, closing(pdfium.PdfDocument(data)) as pdf, closing(pdf[number]) as page:
        width, height = page.get_size()
        scale = min(math.sqrt(max(pixels, _RENDERED_PIXELS) / (width * height)), MAX_SIDE / max(width, height))
        with closing(page.render(scale)) as bitmap:
            return bitmap.to_pil().convert("RGB")


class Pdf(Document):
    kind = "PDF"
    suffixes = (".pdf",)
    read_only = "is a PDF, which cannot be marked: mark its source, then export that to PDF"
    _reading_has_changed = False
    _with_scans = ""  # all its pages in order, if only some of them are read by OCR

    def _read(self, data: bytes) -> tuple[str, list[Span]]:
        import pypdfium2 as pdfium

        self._check_unpacked_size(data)
        try:
            return self._text(data, self._pages(data)), []
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                raise ValueError(f"{self.name} is encrypted; save a copy without the password.") from None
            raise ValueError(f"{self.name} is damaged or incomplete: it cannot be read as a PDF.") from None

    def _text(self, data: bytes, pages: list[_Page]) -> str:
        """Where the file has text of its own, scans are extra text, so `text` is the same without the `ocr` extra."""
        text = running_text([page.text for page in pages])
        if not text or all(page.is_only_picture for page in pages):
            if not (text := running_text(list(self._scans(data, pages).values()))):
                raise ValueError(f"{self.name} has no text, and OCR finds none in it.")
            self._text_is_ocr = True
            return text
        try:
            scans = self._scans(data, pages)
        except ValueError as error:
            self.warnings.append(f"Not read: {error}")
            return text
        if scans:
            self.extra_texts.append(ExtraText(_SCANS, running_text(list(scans.values()))))
            self._with_scans = running_text([scans.get(number, page.text) for number, page in enumerate(pages)])
        return text

    def _scans(self, data: bytes, pages: list[_Page]) -> dict[int, str]:
        """What OCR finds, by the index of the page."""
        pixels = {number: page.pixels for number, page in enumerate(pages) if page.needs_ocr}
        if not pixels:
            return {}
        check_scans(self.name, pixels.values())
        require_ocr(f"{self.name} lacks usable text on {len(pixels):,} of {len(pages):,} pages")
        scans = {number: text for number, own in pixels.items() if (text := recognise(_rendered(data, number, own)))}
        if scans:
            self.by_ocr = True
            self.warnings.append(ocr_warning(f"{self.name}: the text of {len(scans):,} of {len(pages):,} pages"))
        if blank := len(pixels) - len(scans):
            self.warnings.append(f"{self.name}: {blank:,} of {len(pages):,} pages are pictures with no text to read.")
        return scans

    @cached_property
    def parts(self) -> list[Document]:
        """A mark may run across typed and scanned pages, so the scans are tested in their places."""
        scans = f"the {_SCANS} of {self.name}"
        parts = [part for part in super().parts if part.name != scans]
        if self._with_scans:
            parts.append(
                whole := BareText(self._with_scans.encode(errors="replace"), f"{self.name} with its {_SCANS}")
            )
            whole.by_ocr, whole.warnings = True, self.warnings
        return parts

    def _pages(self, data: bytes) -> list[_Page]:
        import pypdfium2 as pdfium

        pages, characters = [], 0
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise ValueError(f"{self.name} has more than the limit of {MAX_PAGES:,} pages.")
            for page in pdf:
                with closing(page), closing(page.get_textpage()) as layer:
                    text = layer.get_text_range()
                    self.extra_texts += [ExtraText("comments", comment) for comment in _comments(page)]
                    pages.append(_examined(page, text))
                characters += len(text)
                if characters > MAX_CHARACTERS:
                    raise ValueError(f"{self.name} holds more than the limit of {MAX_CHARACTERS:,} characters.")
        return pages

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
