"""The owner's secret."""

import hashlib
import hmac
import json
import os
import secrets
from dataclasses import dataclass, field
from pathlib import Path

KEY_FORMAT = 1
_SECRET_BYTES = 32
LARGEST_KEY_FILE = 4096


@dataclass(frozen=True)
class Key:
    """Whoever holds it can read, make and remove its marks. Its `fingerprint` gives nothing away.

    Example:
        >>> Key.generate().save("owner.key")
        >>> key = Key.load("owner.key")
    """

    _secret: bytes = field(repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self._secret, bytes) or len(self._secret) != _SECRET_BYTES:
            raise ValueError(f"A key is {_SECRET_BYTES} random bytes: use Key.generate() or Key.load(path).")

    def __repr__(self) -> str:
        return f"Key(fingerprint={self.fingerprint!r})"

    @classmethod
    def generate(cls) -> "Key":
        return cls(secrets.token_bytes(_SECRET_BYTES))

    @property
    def fingerprint(self) -> str:
        """Publish or timestamp this, to show later that the key was fixed beforehand."""
        return hashlib.sha256(b"paralsw-fingerprint-1" + self._secret).hexdigest()

    def digest(self, message: bytes) -> bytes:
        return hmac.digest(self._secret, message, "sha256")

    def save(self, path: str | os.PathLike) -> None:
        """Write a new file, never over another. Only its owner can read it; on Windows, its folder's rules decide."""
        content = {"paralsw_key": KEY_FORMAT, "secret": self._secret.hex(), "fingerprint": self.fingerprint}
        try:
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        except FileExistsError:
            raise FileExistsError(f"{path} exists already, and a key is never written over a file.") from None
        try:
            with open(descriptor, "w", encoding="ascii") as file:
                file.write(json.dumps(content, indent=2) + "\n")
                file.flush()
                os.fsync(descriptor)
        except BaseException:
            Path(path).unlink()
            raise

    @classmethod
    def load(cls, path: str | os.PathLike) -> "Key":
        with open(path, "rb") as file:
            data = file.read(LARGEST_KEY_FILE)
        # No error quotes the file, or keeps the parser's own, which does.
        try:
            content = json.loads(data)
            version = content["paralsw_key"]
        except (ValueError, TypeError, KeyError, RecursionError):
            version = None
        if type(version) is not int:
            raise ValueError(f"{path} is not a paralsw key; `paralsw keygen` makes one.")
        if version != KEY_FORMAT:
            raise ValueError(f"{path} is a key of format {version}, and this paralsw reads {KEY_FORMAT}: upgrade it.")
        try:
            key = cls(bytes.fromhex(content["secret"]))
        except (ValueError, TypeError, KeyError):
            key = None
        if key is None or key.fingerprint != content.get("fingerprint"):
            raise ValueError(f"{path} is damaged: its secret does not match its fingerprint.")
        return key


def require_key(key: object) -> Key:
    if not isinstance(key, Key):
        kind = ValueError if key is None else TypeError
        raise kind(
            "The keyed scheme needs key=paralsw.Key.load(path); `paralsw keygen` makes one. There is no default."
        )
    return key
