"""The one way out: whether a path may be written, who may then read it, and writes that are whole or absent.

A command calls `check_outputs` once, before any work, with all that it writes and all that it reads. It then writes
through `write_atomically`, `staged_file` or `put_in_place`, which look at the destination again.
"""

import os
import secrets
import stat
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from .kinds import secret_kind_of

AnyPath = str | os.PathLike
STANDARD_STREAM = "-"
_FOLDER = "the output folder"


def check_outputs(
    outputs: Mapping[str, AnyPath | None], inputs: Iterable[AnyPath | None] = (), folder: AnyPath | None = None
) -> None:
    """Refuse a run that would replace a key, a plan, an input, a write-protected file or another of its outputs.

    Args:
        outputs: The files that the run writes, as {"the report": path, ...}. None and "-" are passed over.
        inputs: What it reads. "-" is standard input, a folder stands for every file in it, and a name that is
            neither a file nor a folder, such as a Hub id, is passed over.
        folder: A folder that it makes, which must be new or empty.
    """
    read = [(name, status) for name in inputs if name and (status := _status(name))]
    named = {role: name for role, name in {_FOLDER: folder, **outputs}.items() if name is not None}
    paths = {role: Path(name) for role, name in named.items() if name != STANDARD_STREAM}
    check_apart(paths)
    for role, path in paths.items():
        _check_unread(path, read, role == _FOLDER)
        check_destination(path, role == _FOLDER)


def check_apart(outputs: Mapping[str, AnyPath]) -> None:
    """Refuse two outputs in one place, whether or not it exists yet."""
    roles = dict[str, str]()
    for role, name in outputs.items():
        if (first := roles.setdefault(folded(os.path.realpath(name)), role)) != role:
            raise ValueError(f"{name} is named for both {first} and {role}.")


def _status(name: AnyPath) -> os.stat_result | None:
    try:
        return os.stat(0 if name == STANDARD_STREAM else name)
    except OSError:
        return None


def _check_unread(path: Path, read: list[tuple[AnyPath, os.stat_result]], is_folder: bool) -> None:
    own = _status(path.absolute())
    for name, status in read:
        if own and os.path.samestat(own, status):
            kind = f"{secret_kind_of(path) or 'input'} file" if path.is_file() else "input"
            raise ValueError(f"{path} is the {kind}; write to another place.")
        if stat.S_ISDIR(status.st_mode) and (own or is_folder) and _is_inside(path, Path(name)):
            raise ValueError(f"{path} is inside the input folder {name}; write to another place.")


def _is_inside(path: Path, folder: Path) -> bool:
    # A model's files in the Hub's cache are links that lead out of its folder.
    return any(place.is_relative_to(folder.resolve()) for place in (path.resolve(), path.absolute().parent.resolve()))


def folded(name: str) -> str:
    """Spell a name so that those which Windows or macOS takes for one file are equal."""
    return unicodedata.normalize("NFKD", name).upper().casefold()


def check_destination(path: Path, is_folder: bool = False, replacing: str | None = None) -> None:
    """Refuse a place that must not or cannot be written. `replacing="plan"` is for a plan that saves itself."""
    if is_folder and path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise FileExistsError(f"{path} exists already; name a new or empty folder.")
    if not is_folder and path.exists():
        check_replaceable(path, replacing)
    parent = path.resolve().parent
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise ValueError(f"Cannot write {path}: its folder is missing or read-only.")


def check_replaceable(path: Path, replacing: str | None = None) -> None:
    if not path.is_file():
        raise FileExistsError(f"{path} is not a regular file; name a file.")
    if (kind := secret_kind_of(path)) not in (None, replacing):
        raise FileExistsError(f"{path} is a {kind} file, and a {kind} is never written over; name another file.")
    # Neither a rename nor root would be stopped by the mode.
    if not path.stat().st_mode & stat.S_IWUSR or not os.access(path, os.W_OK):
        raise PermissionError(f"{path} is write-protected; name another file, or make it writable.")


def write_atomically(
    path: Path, data: bytes, private: bool = False, original: AnyPath | None = None, replacing: str | None = None
) -> None:
    """Write the file whole or not at all. The options are those of `put_in_place`."""
    with staged_file(path, private, original, replacing) as staged:
        staged.write_bytes(data)


@contextmanager
def staged_file(
    path: Path, private: bool = False, original: AnyPath | None = None, replacing: str | None = None
) -> Iterator[Path]:
    """Give an empty file beside `path`, which then takes its place. The options are those of `put_in_place`."""
    check_destination(path, replacing=replacing)
    staged = path.resolve().with_name(f"{_staging_prefix(path)}{secrets.token_hex(4)}.tmp")
    try:
        staged.touch(0o600 if private else 0o666, exist_ok=False)
        _restrict(staged, path, private, original)  # while it is still empty
        yield staged
        put_in_place(staged, path, private, original, replacing)
    finally:
        staged.unlink(missing_ok=True)


def _staging_prefix(path: Path) -> str:
    return f".paralsw-{zlib.crc32(os.fsencode(path.resolve().name)):08x}"


def remove_leftovers(output: Path) -> None:
    """Delete what killed writes left of this file, or in this folder. The caller holds the output's lock."""
    folder, prefix = (output, ".paralsw-") if output.is_dir() else (output.resolve().parent, _staging_prefix(output))
    for leftover in folder.glob(f"{prefix}*.tmp"):
        leftover.unlink(missing_ok=True)


def make_folder(folder: Path, private: bool = False, original: AnyPath | None = None) -> None:
    """Make a folder, and its parents, unless it exists. The options are those of `put_in_place`."""
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        _restrict(folder, folder, private, original)


def put_in_place(
    staged: Path, path: Path, private: bool = False, original: AnyPath | None = None, replacing: str | None = None
) -> None:
    """Move a finished file or folder to `path`, on the same file system. It is no more open than what was there.

    Args:
        private: Only its owner may read it.
        original: The file or folder that it was made from, or "-" for standard input. It is no more open than that.
        replacing: As for `check_destination`.
    """
    check_destination(path, staged.is_dir(), replacing)
    for part in filter(Path.is_file, [staged, *staged.rglob("*")]):
        with part.open("rb+") as file:
            os.fsync(file.fileno())
    _restrict(staged, path, private, original)
    path = path.resolve()
    if path.is_dir():
        path.rmdir()  # it is empty, and Windows would not replace it
    staged.replace(path)


def _restrict(staged: Path, path: Path, private: bool, original: AnyPath | None) -> None:
    """Take rights from the group and from others; the owner keeps theirs. On Windows the folder's own rules hold."""
    own = staged.stat()
    allowed = 0o700 if private else 0o777
    for model in filter(None, (_status(path.absolute()), None if original is None else _status(original))):
        rights = model.st_mode
        if stat.S_ISDIR(own.st_mode):
            rights |= (rights & 0o444) >> 2  # whoever may read a file may enter the folder that is made from it
        if model.st_gid != own.st_gid:  # members of the two groups are "others" to each other's file
            shared = rights & rights >> 3 & 0o007
            rights = shared << 3 | shared
        allowed &= 0o700 | rights
    if own.st_mode & 0o777 & ~allowed:  # some file systems, such as FAT, refuse any chmod
        staged.chmod(stat.S_IMODE(own.st_mode) & (0o7000 | allowed))
