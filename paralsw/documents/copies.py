"""Write each recipient's copy of a document."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from tqdm.auto import tqdm

from ..files.outputs import write_atomically
from ..watermark.key import Key
from ..watermark.plan.codes import tidy_names
from ..watermark.plan.plan import Plan
from .base import Document

_FORBIDDEN = frozenset('<>:"/\\|?*')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?=\.|\Z)", re.IGNORECASE)
_LONGEST_STEM_BYTES = 120


def write_copies(
    plan: Plan,
    document: Document,
    recipients: Iterable[str],
    key: Key,
    folder: str | os.PathLike,
    plan_path: str | os.PathLike | None = None,
    progress: bool = False,
) -> dict[str, Path]:
    """Each recipient's file in `folder`. The plan records them all, and is saved to `plan_path`, beforehand.

    A file that is already the recipient's copy stays. Any other in the way is an error.
    """
    names, folder = tidy_names(recipients), Path(folder)
    _check_fit(plan, document)
    # Named in the order of the record, so that a later recipient never takes an earlier one's file name.
    named = file_names(dict.fromkeys([*plan.recipients, *names]), document.suffix)
    paths = {name: folder / named[name] for name in names}
    present = [name for name in names if os.path.lexists(paths[name])]
    for name, edits in zip(present, plan.edits_for(present, key, document.text), strict=True):
        if not paths[name].is_file() or paths[name].read_bytes() != document.with_edits(edits):
            raise FileExistsError(f"{paths[name]} exists and is not this copy; move it, or name another folder.")
    if folder.exists() and not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise ValueError(f"Cannot write the copies to {folder}: it is a file, or read-only.")
    plan.record(names, key)
    folder.mkdir(parents=True, exist_ok=True)
    if plan_path is not None:
        plan.save(plan_path)
    missing = [name for name in names if not paths[name].exists()]
    shown = tqdm(missing, desc="Writing", unit="copy", leave=False, disable=not progress)
    for name, edits in zip(shown, plan.edits_for(missing, key, document.text), strict=True):
        write_atomically(paths[name], document.with_edits(edits))
    return paths


def _check_fit(plan: Plan, document: Document) -> None:
    """Every wording must be writable, or a copy could fail after the sites were fixed."""
    document.check_writable()
    sites = plan.possible_edits(document.text)
    locked = bytearray(len(document.text))
    for start, end in document.locked:
        locked[start:end] = b"\1" * (end - start)
    for edit in (edit for wordings in sites for edits in wordings for edit in edits):
        if any(locked[edit["start"] : edit["end"]]):
            raise ValueError(
                f"The plan would change {edit['old']!r} to {edit['new']!r} where this file allows no edit."
            )
    for wording in range(1, max(map(len, sites), default=0)):
        document.with_edits([edit for wordings in sites if wording < len(wordings) for edit in wordings[wording]])


def file_names(names: Iterable[str], suffix: str) -> dict[str, str]:
    """Names that are plain files on Windows, macOS and Linux, and distinct where case and composition do not count."""
    files, taken, uses = {}, set(), dict[str, int]()
    for name in names:
        stem = file = _stem(name)
        while _folded(file) in taken:
            uses[_folded(stem)] = uses.get(_folded(stem), 1) + 1
            file = f"{stem} ({uses[_folded(stem)]})"
        taken.add(_folded(file))
        files[name] = file + suffix
    return files


def _stem(name: str) -> str:
    encoding = sys.getfilesystemencoding()
    name = name.encode(encoding, "replace").decode(encoding)
    stem = "".join("_" if letter in _FORBIDDEN or not letter.isprintable() else letter for letter in name)
    # A first dot would hide the file, a dash make it an option and a tilde a home folder. Windows drops a last dot.
    stem = stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore").lstrip(".-~ ").rstrip(". ")
    return f"_{stem}" if _DEVICE.match(stem) else stem or "_"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKD", name).upper().casefold()
