"""Recognise the text of a picture. RapidOCR finds each line with one model, and reads it with another."""

import math
import os
import threading
import unicodedata
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import numpy as np

from ..extras import require
from .reading_order import Box, reading_order

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS, MAX_SIDE = 80_000_000, 65_000  # of one picture or page
MAX_SCANS = 100  # in one file
_SEARCHED_PIXELS = 2_500_000  # at a time, since the search for lines takes about 300 bytes a pixel
_LEAST_SEARCHED_WIDTH = 1280  # a long screenshot is searched in strips, since shrinking it would lose its type
_OVERLAP = 160  # rows on each side of a strip, which hold the rest of a line that it cuts
_LEAST_SIDE = 32  # that the first model takes
_LINE_HEIGHT, _WIDEST_LINE = 48, 12_000  # in pixels, as the second model gets it
_LEAST_CONFIDENCE, _SURE = 0.5, 0.95
_TRIAL_LINES = 3
_ENGINE = threading.Lock()  # it keeps the options of one call for the next


def require_ocr(what: str) -> None:
    """Raise a ValueError if the extra is missing, so that a file's other parts are still read."""
    # ONNX Runtime reports its use to Microsoft unless this is set before it is imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        for module in ("rapidocr", "onnxruntime", "PIL"):
            require(module, "ocr")
    except ModuleNotFoundError as error:
        raise ValueError(f"{what}, which only OCR can read. {error}") from None


def check_scans(name: str, pixels: Collection[int]) -> None:
    """Refuse pages with these numbers of pixels if they are past a limit, before any is unpacked."""
    if len(pixels) > MAX_SCANS:
        raise ValueError(f"{name} has more than the limit of {MAX_SCANS} pages that need OCR; split it.")
    if max(pixels) > MAX_PIXELS:
        raise too_many_pixels(name)


def too_many_pixels(name: str) -> ValueError:
    limit = f"{MAX_PIXELS // 1_000_000} million pixels, or {MAX_SIDE:,} on a side"
    return ValueError(f"{name} has a picture past the limit of {limit}; crop or shrink it.")


def ocr_warning(what: str) -> str:
    return f"{what} was read by OCR, which can misread a word. Check the words that matter against the picture."


def recognise(picture: "Image") -> str:
    """The lines of an RGB picture in reading order, whichever way up it is. Call `require_ocr` first."""
    with _ENGINE:
        outlines = _upright(picture, _outlines(picture))
        lines = [_read(picture, outline) for outline in outlines]
    kept = [at for at, (text, confidence) in enumerate(lines) if text.strip() and confidence >= _LEAST_CONFIDENCE]
    order = reading_order(_levelled(outlines[kept])) if kept else []
    # The model also knows Chinese, whose wide commas and brackets it sometimes takes for ours.
    return unicodedata.normalize("NFKC", "\n".join(lines[kept[at]][0] for at in order))


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    models, threads = files("rapidocr") / "models", os.environ.get("OMP_NUM_THREADS", "")
    settings = {
        # Without these paths it would download a model that is missing or has changed.
        "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
        "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
        "Det.limit_side_len": _LEAST_SIDE,
        "Global.use_cls": False,
        "Global.use_preprocess_img": False,
        "Global.use_vertical_padding": False,
        "Global.log_level": "critical",
        "EngineConfig.onnxruntime.intra_op_num_threads": int(threads) if threads.isdecimal() else -1,
    }
    return RapidOCR(params=settings)


def _outlines(picture: "Image") -> np.ndarray:
    """The corners of each line, clockwise from the picture's top left, with shape (lines, 4, 2)."""
    width, height = picture.size
    scale = min(1, max(math.sqrt(_SEARCHED_PIXELS / (width * height)), _LEAST_SEARCHED_WIDTH / width))
    small = picture.resize((max(round(width * scale), _LEAST_SIDE), max(round(height * scale), _LEAST_SIDE)))
    rows = math.ceil(small.height / max(1, round(small.width * small.height / _SEARCHED_PIXELS)))
    outlines = []
    for start in range(0, small.height, rows):
        top = max(0, start - _OVERLAP)
        strip = small.crop((0, top, small.width, min(small.height, start + rows + _OVERLAP)))
        if (found := _engine()(strip, use_det=True, use_rec=False).boxes) is not None:
            outlines += [own for own in found + np.array([0, top]) if start <= own[:, 1].mean() < start + rows]
    return np.reshape(outlines, (-1, 4, 2)) * np.divide(picture.size, small.size)


def _upright(picture: "Image", outlines: np.ndarray) -> np.ndarray:
    """The outlines, each starting from the top left of its text. The longest lines show which way is up."""
    along, across = _sides(outlines)
    if across.sum() > along.sum():
        outlines, along = np.roll(outlines, 1, axis=1), across
    longest = np.argsort(-along)[:_TRIAL_LINES]

    def confidence(turned: np.ndarray) -> float:
        return sum(_read(picture, outline)[1] for outline in turned[longest])

    if (first := confidence(outlines)) >= _SURE * len(longest):
        return outlines
    turned = np.roll(outlines, 2, axis=1)
    return turned if confidence(turned) > first else outlines


def _sides(outlines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    along, across = (np.linalg.norm(outlines[..., corner, :] - outlines[..., 0, :], axis=-1) for corner in (1, 3))
    return along, across


def _read(picture: "Image", outline: np.ndarray) -> tuple[str, float]:
    """The text of one line, and the model's confidence in it."""
    from PIL import Image

    along, across = _sides(outline)
    corners = outline[[0, 3, 2, 1]].ravel().tolist()
    line = picture.transform(
        (math.ceil(along), math.ceil(across)), Image.Transform.QUAD, corners, Image.Resampling.BICUBIC
    )
    line = line.resize((min(math.ceil(_LINE_HEIGHT * along / across), _WIDEST_LINE), _LINE_HEIGHT))
    result = _engine()(line, use_det=False, use_rec=True)
    return result.txts[0], result.scores[0]


def _levelled(outlines: np.ndarray) -> list[Box]:
    """The lines as boxes on a page that is turned straight, without the margins by which neighbours overlap."""
    direction = (outlines[:, 1] - outlines[:, 0]).sum(axis=0)
    cos, sin = direction / np.linalg.norm(direction)
    centres = outlines.mean(axis=1) @ np.array([[cos, -sin], [sin, cos]])
    along, across = _sides(outlines)
    reach = np.stack([np.maximum(along - across / 2, 0) / 2, across / 5], axis=1)
    return [Box(*own) for own in np.hstack([centres - reach, centres + reach]).tolist()]
