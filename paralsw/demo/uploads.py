"""Uploaded files, and the box for a text or a file."""

import base64
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import TypeVar

from markupsafe import Markup

from ..documents import Document, open_document
from ..documents.plain import PlainText
from ..files.kinds import secret_kind
from .desk import Desk, check_length
from .markup import note, warnings
from .refusals import refusal
from .wording import plain

MAX_UPLOAD_MEGABYTES = 10
# A box wraps lines by itself.
EXAMPLE = re.sub(r"(?<=.)\n(?=.)", " ", Path(__file__).with_name("passage.txt").read_text(encoding="utf-8"))
_BUTTONS = {"key": "Use a key of mine", "plan": "Upload a plan"}

T = TypeVar("T")


@dataclass
class Upload:
    """`data` is in base64. The browser leaves it out if the file is too large, or if it cannot read it."""

    name: str
    size: int
    data: str | None = None

    def read(self) -> bytes:
        if max(self.size, len(self.data or "") * 3 // 4 - 2) > MAX_UPLOAD_MEGABYTES * 1_000_000:
            raise ValueError(
                f"{self.name} is larger than the {MAX_UPLOAD_MEGABYTES} MB that the page takes. Make it smaller, or "
                "paste its text."
            )
        if self.data is None:
            raise ValueError(f"The browser could not read {self.name}. Choose it again.")
        return base64.b64decode(self.data)

    def load(self, loader: Callable[[Path], T]) -> T:
        """For a loader that takes a path. The file lasts only while it is read, and errors give the upload's name."""
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder) / "upload").write_bytes(self.read())
            try:
                return loader(path)
            except ValueError as error:
                raise ValueError(str(error).replace(str(path), self.name)) from None


class TextInput:
    """A box to type in, which an uploaded file can fill."""

    def __init__(self, desk: Desk, name: str, text: str = "", to_mark: bool = False):
        self._fields, self._name, self._to_mark = desk.fields, name, to_mark
        self.fill(text)

    def fill(self, text: str, file: Document | None = None) -> None:
        self._fields[self._name], self._file, self._filled = text, file, text
        self.forget_failure()

    def forget_failure(self) -> None:
        self._failure = ("", Markup())

    @property
    def text(self) -> str:
        return self._fields[self._name]

    @property
    def file(self) -> Document | None:
        """The uploaded file, as long as the box shows its text. A browser has its own line ends."""
        return self._file if self._file and self.text.splitlines() == self._filled.splitlines() else None

    @property
    def failure(self) -> Markup:
        """Why the last upload was refused, until the box changes."""
        text, reason = self._failure
        return reason if text == self.text else Markup()

    @property
    def state(self) -> object:
        """Differs whenever a result for this box would be stale."""
        return self.text, self.file, self.failure

    def upload(self, upload: Upload) -> None:
        try:
            data = upload.read()
            if kind := secret_kind(data):
                raise ValueError(f"{upload.name} is a {kind}, not a document. It belongs under “{_BUTTONS[kind]}”.")
            document = open_document(data, PurePath(upload.name).name, to_mark=self._to_mark)
            text = document.text if document.text.strip() else document.whole_text  # a leak may be all in a comment
            if not text.strip():
                raise ValueError(f"{document.name} holds no text. Choose another file, or paste the text.")
            self.fill(check_length(text), document)
        except Exception as error:
            self._failure = (self.text, refusal(error))

    def document(self) -> Callable[[], Document]:
        """Opens what the box holds now. That can take a moment, so it is left to the work that needs it."""
        text, file = self.text, self.file
        return lambda: file or PlainText(check_length(text).encode("utf-8", "replace"), "text.txt")

    def panels(self) -> dict[str, Markup]:
        if self.failure or not self._file:
            notice = self.failure
        elif self.file:
            notice = note(f"Read {self._file.name} as {self._file.kind}.") + warnings(map(plain, self._file.warnings))
        else:
            notice = note(f"This is no longer the text of {self._file.name}, so it counts as plain text.")
        return {f"{self._name}-notice": notice}
