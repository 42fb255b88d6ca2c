"""Screenshots, photos and scans, which are read by OCR but never written."""

import io
import struct
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from ..text.words import Span
from .base import Document
from .ocr import MAX_SCANS, MAX_SIDE, check_scans, ocr_warning, recognise, require_ocr, too_many_pixels
from .typeset import running_text

if TYPE_CHECKING:
    from PIL.Image import Image

# What Pillow's decoders raise for a damaged file.
_DAMAGE = (OSError, SyntaxError, ValueError, TypeError, EOFError, LookupError, struct.error)


class Picture(Document):
    kind = "a picture"
    suffixes = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp")
    read_only = "is a picture, which cannot be marked or copied: give the document that it shows"
    _reading_has_changed = False

    def _read(self, data: bytes) -> tuple[str, list[Span]]:
        require_ocr(f"{self.name} is a picture")
        text = running_text([recognise(page) for page in self._pages(data)])
        if not text:
            raise ValueError(f"{self.name} is a picture in which OCR finds no text.")
        self.by_ocr = self._text_is_ocr = True
        self.warnings.append(ocr_warning(self.name))
        return text, []

    def _pages(self, data: bytes) -> Iterator["Image"]:
        from PIL import Image, ImageSequence

        damaged = ValueError(f"{self.name} is damaged or incomplete: it cannot be read as a picture.")
        try:
            with warnings.catch_warnings(action="ignore"):  # of its size, or of metadata that is not needed
                file = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "TIFF", "WEBP"])
                # The further frames of the other formats are previews or an animation.
                frames = islice(ImageSequence.Iterator(file), MAX_SCANS + 1 if file.format == "TIFF" else 1)
                sizes = [frame.size for frame in frames]
        except Image.DecompressionBombError:
            raise too_many_pixels(self.name) from None
        except _DAMAGE:
            raise damaged from None
        check_scans(self.name, [width * height for width, height in sizes])
        if max(map(max, sizes)) > MAX_SIDE:
            raise too_many_pixels(self.name)
        for number in range(len(sizes)):
            try:
                with warnings.catch_warnings(action="ignore"):
                    file.seek(number)
                    page = _as_shown(file)
            except _DAMAGE:
                raise damaged from None
            yield page


def _as_shown(picture: "Image") -> "Image":
    """The picture in RGB and the right way up, on a background against which it shows."""
    from PIL import Image, ImageOps, ImageStat

    picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith("I;16"):  # converting it would turn all but the darkest greys white
        picture = picture.convert("I").point(lambda level: level / 256)
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    picture = picture.convert("RGBA")
    drawn = ImageStat.Stat(picture.convert("L"), mask=picture.getchannel("A"))
    page = Image.new("RGB", picture.size, "black" if drawn.sum[0] > 128 * drawn.count[0] else "white")
    page.paste(picture, mask=picture)
    return page
