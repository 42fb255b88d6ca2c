"""The finished steps of a job, kept beside its output until that is whole. docs/formats.md specifies it."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..files.locks import output_lock
from ..files.outputs import remove_leftovers, write_atomically
from .steps import RowResult, Step

FORMAT = 1
SUFFIX = ".paralsw-job"
_AFRESH = "--restart discards it"


class Journal:
    """A job's folder. Each step is one file that appears whole or not at all, so no row is lost or doubled."""

    def __init__(self, folder: Path):
        self.folder, self._manifest, self._steps = folder, folder / "job.json", folder / "steps"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other jobs out, and remove the folder afterwards unless it holds work to resume."""
        self.folder.mkdir(mode=0o700, exist_ok=True)  # whoever can read the edits can undo the marks
        try:
            with output_lock(self.folder / "lock", self.folder.with_suffix("")):
                try:
                    yield
                finally:
                    if self._is_empty():
                        self.clear()
        finally:
            with suppress(OSError):  # it holds work to resume, or another job's lock
                self.folder.rmdir()

    def _is_empty(self) -> bool:
        """Whether no step is finished. Such a job is not worth keeping, or refusing another for."""
        return not self.exists() or (self._steps.is_dir() and not any(self._steps.glob("*.json")))

    def begin(self, settings: dict[str, Any], restart: bool) -> None:
        """Go on with the same job, or start one."""
        if restart or self._is_empty():
            self.clear()
            self._steps.mkdir()
            write_atomically(self._manifest, json.dumps({"paralsw_job": FORMAT, "settings": settings}).encode())
        self.check(settings)

    def check(self, settings: dict[str, Any]) -> None:
        stored = self._read(self._manifest)
        if stored.get("paralsw_job") != FORMAT:
            raise ValueError(
                f"{self.folder} holds a job of format {stored.get('paralsw_job')!r}, and this paralsw reads "
                f"{FORMAT}: upgrade paralsw, or {_AFRESH}."
            )
        old = stored["settings"]
        if changed := [name for name in {**old, **settings} if old.get(name) != settings.get(name)]:
            raise ValueError(
                f"{self.folder} holds an unfinished job that differs in: {', '.join(changed)}. "
                f"The same command as before resumes it, and {_AFRESH}."
            )

    def exists(self) -> bool:
        return self._manifest.exists()

    def _path(self, number: int) -> Path:
        return self._steps / f"{number:08d}.json"

    def has(self, number: int) -> bool:
        return self._path(number).exists()

    def save(self, step: Step, records: list[RowResult]) -> None:
        stored = {"input": step.digest.hexdigest(), "rows": records}
        write_atomically(self._path(step.number), json.dumps(stored).encode())

    def load(self, step: Step) -> list[RowResult]:
        stored = self._read(self._path(step.number)) if self.has(step.number) else {}
        if stored.get("input") != step.digest.hexdigest():
            raise ValueError(f"The input changed while the job ran, at or after row {step.first:,}; {_AFRESH}.")
        return stored["rows"]

    def _read(self, path: Path) -> dict[str, Any]:
        with suppress(ValueError):
            if isinstance(stored := json.loads(path.read_bytes()), dict):
                return stored
        remedy = _AFRESH if path == self._manifest else "delete that file to have its rows done again"
        raise ValueError(f"{path} is damaged; {remedy}.")

    def staging(self) -> Path:
        """Make an empty folder on the output's file system, in which to write the output."""
        folder = self.folder / ".staging"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        return folder

    def clear(self) -> None:
        """Discard the job. The manifest goes first, since steps without one are never used."""
        self._manifest.unlink(missing_ok=True)
        for folder in (self._steps, self.folder / ".staging"):
            if folder.exists():
                shutil.rmtree(folder)
        remove_leftovers(self.folder)
