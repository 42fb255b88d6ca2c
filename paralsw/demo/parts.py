"""What the tabs share: panels, events that fail in plain words, and a box for a text or a file."""

import functools
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import gradio as gr

from ..documents import Document, open_document
from ..documents.plain import PlainText
from ..errors import first_line
from . import markup

logger = logging.getLogger(__name__)

MAX_CHARACTERS = 200_000
MAX_UPLOAD_MEGABYTES = 10
# A box wraps lines by itself.
EXAMPLE = re.sub(r"(?<=.)\n(?=.)", " ", Path(__file__).with_name("passage.txt").read_text(encoding="utf-8"))

Changes = dict[Any, Any]  # a new value for each component that changes

_REPORT_PICKS = """
element.addEventListener("click", (event) => {
    const picked = event.target.closest("[data-pick]");
    if (picked) trigger("click", {pick: Number(picked.dataset.pick)});
});
"""


def panel(name: str, value: str = "", shows_progress: bool = False) -> gr.HTML:
    """Shows fragments from `markup`. Its click event has the `pick` of the element that was clicked."""
    classes = ["shows-progress"] if shows_progress else []
    return gr.HTML(value, elem_id=name, elem_classes=classes, js_on_load=_REPORT_PICKS, apply_default_css=False)


def on(
    trigger: Callable[..., Any],
    handler: Callable[..., Changes],
    inputs: Sequence[Any],
    outputs: Sequence[Any],
    *,
    slow: bool = False,
) -> Any:
    """Call `handler` on an event. The first of `outputs` is the panel that shows its progress and its errors."""

    @functools.wraps(handler)
    def showing_errors(*values: Any) -> Changes:
        try:
            return handler(*values)
        except (ValueError, OSError) as error:
            message = first_line(error)
        except Exception:
            logger.exception("The page's %s failed.", handler.__name__)
            message = "Something went wrong. The server's log has the details."
        return {outputs[0]: markup.note(message, "error")}

    options: dict[str, Any] = {"show_progress": "hidden", "trigger_mode": "always_last"}
    if slow:  # one at a time, whoever asks: they share the models, and everything else stays quick meanwhile
        options = {"show_progress_on": outputs[0], "concurrency_id": "slow", "concurrency_limit": 1}
    return trigger(showing_errors, list(inputs), list(outputs), api_visibility="private", **options)


def show_progress(step: str, done: int = 0, total: int = 1) -> None:
    """The page's progress callback. Gradio shows it in the panel of the event that is running."""
    gr.Progress()(done / total, desc=step)


def check_length(text: str | None, limit: int) -> str:
    if not text or not text.strip():
        raise ValueError("Enter some text first.")
    if len(text) > limit:
        raise ValueError(f"The text has {len(text):,} characters, and this box takes {limit:,}.")
    return text


@contextmanager
def uploaded(name: str) -> Iterator[Path]:
    """An uploaded file, which is deleted once it has been read. Errors give its name, not the server's path."""
    path = Path(name)
    try:
        yield path
    except ValueError as error:
        raise ValueError(str(error).replace(str(path), path.name)) from None
    finally:
        path.unlink(missing_ok=True)
        with suppress(OSError):
            path.parent.rmdir()


class TextInput:
    """A box to type in, which an uploaded file can fill. `document` takes its `values`; `fill` sets `outputs`."""

    def __init__(self, name: str, label: str, value: str = "", lines: int = 11):
        self.box = gr.Textbox(value, label=label, lines=lines, max_lines=lines, autoscroll=False, elem_id=name)
        self.button = gr.UploadButton("Or upload a file", size="sm", elem_id=f"{name}-upload")
        self.notice = panel(f"{name}-notice")
        self.file = gr.State()
        self.values = [self.box, self.file]
        self.outputs = [self.notice, *self.values]
        on(self.button.upload, self.upload, [self.button], self.outputs)
        on(self.box.change, self.describe, self.values, [self.notice])

    def fill(self, text: str, file: Document | None = None) -> Changes:
        return {self.box: text, self.file: file, **self.describe(text, file)}

    def upload(self, name: str) -> Changes:
        with uploaded(name) as path:
            document = open_document(path.read_bytes(), path.name)
        text = document.text if document.text.strip() else document.whole_text  # a leak may be all in a comment
        if not text.strip():
            raise ValueError(f"{document.name} holds no text.")
        return self.fill(check_length(text, MAX_CHARACTERS), document)

    def describe(self, text: str, file: Document | None) -> Changes:
        if file is None:
            return {self.notice: ""}
        if _shows(text, file):
            return {self.notice: markup.note(f"Read {file.name} as {file.kind}.") + markup.warnings(file.warnings)}
        return {self.notice: markup.note(f"This is no longer the text of {file.name}, so it counts as plain text.")}

    @staticmethod
    def document(text: str, file: Document | None) -> Document:
        """The uploaded file as long as the box shows its text, and otherwise what the box holds."""
        check_length(text, MAX_CHARACTERS)
        if file is not None and _shows(text, file):
            return file
        return PlainText(text.encode("utf-8", "replace"), "text.txt")


def _shows(text: str, file: Document) -> bool:
    return text.splitlines() == file.text.splitlines()  # a browser has its own line ends
