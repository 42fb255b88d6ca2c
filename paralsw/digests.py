"""Tell whether the files that some settings name have changed."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def file_digest(path: Path) -> str:
    """The SHA-256 of a file, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def named_files(settings: Any) -> list[str]:
    """A digest for each file that a string or path in `settings` names. A folder stands for its own files."""
    if isinstance(settings, Mapping):
        return named_files([settings[name] for name in sorted(settings)])
    if isinstance(settings, list | tuple):
        return [digest for value in settings for digest in named_files(value)]
    if not isinstance(settings, str | os.PathLike) or not os.path.exists(settings):
        return []
    paths = sorted(Path(settings).iterdir()) if os.path.isdir(settings) else [Path(settings)]
    return [file_digest(path) for path in paths if path.is_file()]
