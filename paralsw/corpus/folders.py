"""A folder of documents, and its marked mirror."""

from collections import deque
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
    """A file of the folder. It is parsed only by the process that needs its text."""

    file: Path = Path()

    @cached_property
    def document(self) -> Document:
        return read_document(self.file)

    def text_or_digest(self, column: str) -> str:
        try:
            return f"{self.fields[PATH_COLUMN]} {file_digest(self.file)}"
        except OSError as error:
            raise ValueError(f"Cannot read it: {error.strerror}.") from None

    def read(self, column: str) -> Document:
        return self.document

    def edited(self, column: str, edits: Sequence[Edit]) -> bytes:
        return self.document.with_edits(edits)


class Folder(Source):
    """A folder's documents at any depth, linked folders included, in the order of their paths."""

    def __init__(self, path: Path):
        self.path, self.root, self.name, self.columns = path, path, str(path), [PATH_COLUMN]
        entries = sorted(_entries(path), key=lambda entry: entry[0])
        self.documents = [name for name, reason in entries if reason is None]
        self.passed_over = [f"{name} ({reason})" for name, reason in entries if reason]
        if not self.documents:
            raise ValueError(f"{path} holds no documents: no file's name ends in {', '.join(FORMATS)}.")

    def __iter__(self) -> Iterator[Row]:
        return (DocumentRow({PATH_COLUMN: name}, file=self.root / name) for name in self.documents)


def _entries(root: Path) -> Iterator[tuple[str, str | None]]:
    """Yield each path in the folder, with the reason why it is passed over, or None for a document."""
    top = root.resolve()
    # Linked folders wait until last, so that a folder that is also linked to is read under its own name.
    folders, seen = deque([root]), set[Path]()
    while folders:
        folder = folders.popleft()
        place = folder.resolve()
        if place in seen or place in top.parents:
            yield folder.relative_to(root).as_posix(), "a link to a folder that is read already, or holds this one"
            continue
        seen.add(place)
        for path in sorted(folder.iterdir()):
            name = path.relative_to(root).as_posix()
            if path.name.startswith(_NOT_DOCUMENTS):
                yield name, "hidden"
            elif path.is_dir():
                (folders.append if path.is_symlink() else folders.appendleft)(path)
            elif path.suffix.lower() in FORMATS and (path.is_file() or not path.exists()):
                yield name, None  # a broken link becomes a row that fails
            else:
                yield name, "not a document" if path.exists() else "a broken link"


def write_mirror(layout: Layout, folder: Path, outcomes: Iterable[Outcome]) -> None:
    """Write the marked documents under their own paths, each no more open than its original.

    A document that failed is left out, so that it cannot be handed on as if it were marked.
    """
    assert isinstance(layout.source, Folder)
    root = layout.source.root
    folder.mkdir()
    for outcome in outcomes:
        if (data := layout.new_text(outcome)) is not None:
            name = Path(outcome.row.fields[PATH_COLUMN])
            for parent in reversed(name.parents[:-1]):
                (folder / parent).mkdir(mode=0o700 | (root / parent).stat().st_mode & 0o077, exist_ok=True)
            write_atomically(folder / name, data, original=root / name)
