"""Write each recipient's copy of a document."""

import os
import re
import sys
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from ..documents.base import Document
from ..files.locks import output_lock
from ..files.outputs import (
    AnyPath,
    check_apart,
    check_destination,
    folded,
    make_folder,
    remove_leftovers,
    write_atomically,
)
from ..progress import Progress, track
from ..text.edits import apply_edits
from ..tracing.accusation import bits_needed
from ..tracing.codes import Code, tidy_names
from ..tracing.other_marks import check_marks_survive
from ..tracing.plan import Plan
from ..watermark.key import Key

_FORBIDDEN = frozenset('<>:"/\\|?*')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?=\.|\Z)", re.IGNORECASE)
_LONGEST_STEM_BYTES = 120
_LOCK = ".paralsw-copies.lock"


def write_copies(
    plan: Plan,
    document: Document,
    recipients: Iterable[str],
    key: Key,
    folder: str | os.PathLike,
    plan_path: str | os.PathLike | None = None,
    progress: Progress = False,
) -> dict[str, Path]:
    """Each recipient's file in `folder`. The plan records them all, and is saved to `plan_path`, beforehand.

    A file that is already the recipient's copy stays. Any other in the way is an error. The copies are no more open
    than the document's file, and only their owner's if it has none.
    """
    names, folder, recorded = tidy_names(recipients), Path(folder), set(plan.recipients)
    new = [name for name in names if name not in recorded]
    document = _reading_for(plan, document)
    paths = copy_paths(plan, names, document.suffix, folder, {"the plan": plan_path})
    missing = _missing(plan, document, paths, key)
    if folder.exists() and not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise ValueError(f"Cannot write the copies to {folder}: it is a file, or read-only.")
    if new and plan_path is not None and os.path.exists(plan_path):
        check_destination(Path(plan_path), replacing="plan")
    copies = (apply_edits(document.text, edits) for edits in plan.edits_for(new, key, document.text))
    check_marks_survive(document.text, copies, key)
    _check_distinct(plan, new, key)
    plan.record(names, key)
    private = not os.path.exists(document.name)
    make_folder(folder, private, document.name)
    with output_lock(folder / _LOCK, folder):
        if any(os.path.lexists(paths[name]) for name in missing):
            raise FileExistsError(f"Another program has just written to {folder}; run it again.")
        if plan_path is not None:
            plan.save(plan_path)
        remove_leftovers(folder)
        shown = track(missing, "Writing", progress)
        for name, edits in zip(shown, plan.edits_for(missing, key, document.text), strict=True):
            write_atomically(paths[name], document.copy_with(edits), private, document.name)
    return paths


def copy_paths(
    plan: Plan, names: list[str], suffix: str, folder: Path, other_outputs: Mapping[str, AnyPath | None]
) -> dict[str, Path]:
    """Where these recipients' copies go. Nobody's file name ever changes, and no other output may take one."""
    earlier, files = (file_names(dict.fromkeys([*plan.recipients, *more]), suffix) for more in ([], names))
    for name, file in earlier.items():
        if files[name] != file:
            raise ValueError(
                f"The copy for {name!r} is called {file!r}, which would pass for a new recipient's. Spell that new "
                "name another way, such as with an initial or a department."
            )
    others = {role: path for role, path in other_outputs.items() if path is not None}
    wanted = {folded(Path(path).resolve().name) for path in others.values()}
    rivals = {f"the copy for {name!r}": folder / file for name, file in files.items() if folded(file) in wanted}
    check_apart({"the copies' folder": folder, **rivals, **others})
    return {name: folder / files[name] for name in names}


def _missing(plan: Plan, document: Document, paths: dict[str, Path], key: Key) -> list[str]:
    """Those who have no file yet. The others' files must be their copies."""
    present = {name: path for name, path in paths.items() if os.path.lexists(path)}
    for path, edits in zip(present.values(), plan.edits_for(list(present), key, document.text), strict=True):
        if not path.is_file() or not document.is_copy(path.read_bytes(), edits):
            raise FileExistsError(f"{path} exists and is not this copy; move it, or name another folder.")
    return [name for name in paths if name not in present]


def _check_distinct(plan: Plan, new: list[str], key: Key) -> None:
    """With many recipients and few sites to spare, chance gives two of them the same wordings."""
    limits = plan.limits()
    if not new or limits.bits < bits_needed(len(plan.recipients) + len(new), limits.alpha):
        return  # for too few sites, `record` has the better message
    code = Code(key, plan.id, [site for site in plan.sites if site.substitutes])
    owners = {hash(code.choices(name).tobytes()): name for name in plan.recipients}
    for name in new:
        if (owner := owners.setdefault(hash(code.choices(name).tobytes()), name)) != name:
            raise ValueError(
                f"{owner!r} and {name!r} would get the same copy, since the plan has few sites for so many "
                f"recipients. Spell {name!r} another way, or make a plan with more sites."
            )


def _reading_for(plan: Plan, document: Document) -> Document:
    """A plan from the first release may fit only the text and locks that it read in the file."""
    try:
        _check_fit(plan, document)
    except ValueError:
        with suppress(ValueError):
            _check_fit(plan, document.first_reading)
            return document.first_reading
        raise
    return document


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
        document.copy_with([edit for wordings in sites if wording < len(wordings) for edit in wordings[wording]])


def file_names(names: Collection[str], suffix: str) -> dict[str, str]:
    """Names that are plain files on Windows, macOS and Linux, and distinct where case and composition do not count.

    A name that had to be changed or numbered never becomes that of another recipient.
    """
    files, taken, uses = {}, set(), dict[str, int]()
    recipients = set(map(folded, names))
    for name in names:
        stem = file = _stem(name)
        while folded(file) in taken or (folded(file) in recipients and folded(file) != folded(name)):
            uses[folded(stem)] = uses.get(folded(stem), 1) + 1
            file = f"{stem} ({uses[folded(stem)]})"
        taken.add(folded(file))
        files[name] = file + suffix
    return files


def _stem(name: str) -> str:
    encoding = sys.getfilesystemencoding()
    name = name.encode(encoding, "replace").decode(encoding)
    stem = "".join("_" if letter in _FORBIDDEN or not letter.isprintable() else letter for letter in name)
    # A first dot would hide the file, a dash make it an option and a tilde a home folder. Windows drops a last dot.
    stem = stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore").lstrip(".-~ ").rstrip(". ")
    return f"_{stem}" if _DEVICE.match(stem) else stem or "_"
