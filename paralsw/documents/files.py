"""Write files so that an interruption never leaves half of one."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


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
