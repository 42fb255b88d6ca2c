"""Write files so that an interruption never leaves half of one."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def check_destination(path: Path, is_folder: bool = False) -> None:
    """Refuse, before any work is done, a place that cannot be written. A file may replace one; a folder may not."""
    if is_folder and path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise ValueError(f"{path} exists already; name a new or empty folder.")
    if not is_folder and path.exists() and not path.is_file():
        raise ValueError(f"{path} is not a regular file; name a file.")
    parent = path.resolve().parent
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise ValueError(f"Cannot write {path}: its folder is missing or read-only.")


def write_atomically(path: Path, data: bytes) -> None:
    path = path.resolve()
    temporary = path.with_name(f".paralsw-{secrets.token_hex(8)}.tmp")
    try:
        with temporary.open("xb") as file:
            if path.exists():
                temporary.chmod(path.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def staged_folder(folder: Path) -> Iterator[Path]:
    """A place to save a model. Its files then move into `folder` whole, and config.json last."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".saving-") as name:
        staging = Path(name)
        yield staging
        for path in sorted(filter(Path.is_file, staging.rglob("*")), key=lambda path: path.name == "config.json"):
            destination = folder / path.relative_to(staging)
            destination.parent.mkdir(exist_ok=True)
            path.replace(destination)
