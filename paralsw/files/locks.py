"""Keep two programs from writing one output at the same time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def output_lock(lock_file: Path, output: Path, seconds: float = 0) -> Iterator[None]:
    """Hold the lock on `output`, waiting up to `seconds` for it. The system frees it if its process dies."""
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
