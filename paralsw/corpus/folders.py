"""A folder of documents, and its marked mirror."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..digests import file_digest
from ..documents import Document, read_document
from ..documents.formats import FORMATS
from ..files.outputs import write_atomically
from ..text.edits import Edit
from .layout import Layout
from .rows import Outcome, Row, Source

PATH_COLUMN = "path"
# Hidden files, Word's lock files, and the rest of what a zip from a Mac holds.
_NOT_DOCUMENTS = (".", "~$", "__MACOSX")


@dataclass
class DocumentRow(Row):
    """It is parsed only by the process that needs its text."""

    file: Path = Path()

    @cached_property
    def document(self) -> Document:
        return read_document(self.file)

    def glance(self, column: str) -> str:
        try:
            return f"{self.fields[PATH_COLUMN]} {file_digest(self.file)}"
        except OSError as error:
            raise ValueError(f"Cannot read it: {error.strerror}.") from None

    def read(self, column: str) -> Document:
        return self.document

    def edited(self, column: str, edits: Sequence[Edit]) -> bytes:
        return self.document.with_edits(edits)


class Folder(Source):
    """Its documents at any depth, in the order of their paths. Links to folders are not followed."""

    def __init__(self, path: Path):
        self.path, self.name, self.columns = path, str(path), [PATH_COLUMN]
        files = sorted(_files(path))
        self.documents = [name for name in files if Path(name).suffix.lower() in FORMATS]
        self.other_files = len(files) - len(self.documents)
        self._root = path
        if not self.documents:
            raise ValueError(f"{path} holds no documents: no .txt, .md, .html, .docx or .pdf file.")

    def __iter__(self) -> Iterator[Row]:
        return (DocumentRow({PATH_COLUMN: name}, file=self._root / name) for name in self.documents)


def _files(root: Path) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        raise error

    for folder, subfolders, names in os.walk(root, onerror=refuse):
        subfolders[:] = [name for name in subfolders if not name.startswith(_NOT_DOCUMENTS)]
        paths = (Path(folder, name) for name in names if not name.startswith(_NOT_DOCUMENTS))
        yield from (path.relative_to(root).as_posix() for path in paths if path.is_file())


def write_mirror(layout: Layout, folder: Path, outcomes: Iterable[Outcome]) -> None:
    """A document that failed is left out, so that it cannot be handed on as if it were marked."""
    folder.mkdir()
    for outcome in outcomes:
        if (data := layout.new_text(outcome)) is not None:
            path = folder / outcome.row.fields[PATH_COLUMN]
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, data)
