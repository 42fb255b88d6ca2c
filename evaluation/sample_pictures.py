"""Make screenshots, scans and photos of a text, for measurements and tests."""

import html
import io
import os
import shutil
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageDraw, ImageFilter, ImageFont

_TURNED_LEFT = 6  # in EXIF


def drawn(text: str, size: int = 16, width: int = 80, ink: Any = "black", paper: Any = "white") -> Image.Image:
    """The text in Pillow's own font, which every machine has. `size` is in pixels, and `width` in characters."""
    font, spacing = ImageFont.load_default(size), size // 2
    lines = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in text.split("\n\n"))
    *_, right, bottom = ImageDraw.Draw(Image.new("L", (1, 1))).textbbox((size, size), lines, font, spacing=spacing)
    picture = Image.new("RGBA", (int(right) + size, int(bottom) + size), paper)
    ImageDraw.Draw(picture).text((size, size), lines, ink, font, spacing=spacing)
    return picture


@contextmanager
def browser() -> Iterator[Any]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))


def screenshot(chromium: Any, text: str, style: str, width: int, scale: float = 1) -> Image.Image:
    """The whole text as a browser shows it in a window of `width` points, with `scale` pixels to a point."""
    with chromium.new_context(viewport={"width": width, "height": 100}, device_scale_factor=scale) as context:
        page = context.new_page()
        paragraphs = "".join(f"<p>{html.escape(own)}</p>" for own in text.split("\n\n"))
        page.set_content(f'<!doctype html><body style="margin: 2em; {style}">{paragraphs}')
        return Image.open(io.BytesIO(page.screenshot(full_page=True)))


def scanned(picture: Image.Image, degrees: float = 3, noise: float = 18) -> Image.Image:
    """The picture askew, blurred, grainy and specked, on grey paper that darkens towards one side."""
    chance = np.random.default_rng(0)
    askew = picture.convert("L").rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    pixels = np.asarray(askew.filter(ImageFilter.GaussianBlur(0.8))) * np.linspace(0.85, 0.65, askew.width) + 25
    pixels += chance.normal(0, noise, pixels.shape)
    pixels[chance.random(pixels.shape) < 0.001] = 0
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def photo(picture: Image.Image) -> bytes:
    """A JPEG as a phone stores it: taken at a slant, and lying on its side with an EXIF note that says so."""
    (width, height), exif = picture.size, Image.Exif()
    corners = (-0.08 * width, -0.03 * height, 0, height, width, 1.03 * height, 1.08 * width, 0)
    slanted = picture.convert("L").transform(
        picture.size, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC, fillcolor=90
    )
    exif[ExifTags.Base.Orientation] = _TURNED_LEFT
    return saved(scanned(slanted, -2, 8).transpose(Image.Transpose.ROTATE_90), "JPEG", exif=exif)


def as_pdf_page(picture: Image.Image) -> bytes:
    """Drawing commands for `sample_files.pdf`, which show the picture across the page."""
    header = f"q 595 0 0 {595 * picture.height // picture.width} 0 0 cm BI /W {picture.width} /H {picture.height}"
    return f"{header} /BPC 8 /CS /G ID ".encode() + picture.convert("L").tobytes() + b" EI Q "


def saved(picture: Image.Image, kind: str = "PNG", **options: Any) -> bytes:
    picture.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()
