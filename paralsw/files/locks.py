"""Keep two programs from writing one output at the same time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def held(lock_file: Path, output: Path, seconds: float = 0) -> Iterator[None]:
    """Wait so long for the lock on `output`. The system frees it when its process dies, so none is ever stale."""
    from filelock import FileLock, Timeout  # slow to import, and every command imports this package

    lock = FileLock(lock_file)
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        raise FileExistsError(f"Another paralsw is writing {output}; run it again when that has finished.") from None
    try:
        yield
    finally:
        with suppress(PermissionError):  # Windows keeps an open file, and there the release deletes it
            lock_file.unlink(missing_ok=True)
        lock.release()
