"""Which wording each recipient gets at each site."""

import hashlib
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from ..watermark.key import Key
from . import MAX_RECIPIENTS
from .sites import PlanSite

MAX_NAME_CHARACTERS = 200
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b"))


def spelling(name: str) -> str:
    """What the key is applied to. Spacing and Unicode composition make no difference; case does."""
    return unicodedata.normalize("NFC", " ".join(name.translate(_INVISIBLE).split()))


def tidy_name(name: object) -> str:
    """The `spelling` of a name, if it can be a recipient's."""
    if not isinstance(name, str):
        raise TypeError(f"A recipient's name must be a string, got {type(name).__name__}.")
    tidied = spelling(name)
    if not 0 < len(tidied) <= MAX_NAME_CHARACTERS:
        raise ValueError(f"A recipient's name needs 1 to {MAX_NAME_CHARACTERS} characters; got {name[:40]!r}.")
    if not tidied.isprintable() and any(unicodedata.category(letter) in ("Cc", "Cs") for letter in tidied):
        raise ValueError(f"The name {tidied!r} has a control character.")
    return tidied


def tidy_names(names: Iterable[str]) -> list[str]:
    if isinstance(names, str):
        raise TypeError(f"The recipients are a list of names, such as [{names[:40]!r}].")
    tidied: dict[str, None] = {}
    for name in map(tidy_name, names):
        if name in tidied:
            raise ValueError(f"{name!r} is listed twice; give each recipient a name of their own.")
        tidied[name] = None
        check_count(len(tidied))
    return list(tidied)


def check_count(recipients: int) -> None:
    if recipients > MAX_RECIPIENTS:
        raise ValueError(f"A plan serves up to {MAX_RECIPIENTS:,} recipients.")


class Code:
    """Without the key, each choice is uniform and independent of every other."""

    def __init__(self, key: Key, plan_id: str, sites: Sequence[PlanSite]):
        self._key, self._prefix = key, f"paralsw-plan-1 {plan_id} "
        self._rows = np.array([site.number - 1 for site in sites], np.int64)
        self._length = 8 * (int(self._rows.max(initial=0)) + 1)
        self.sizes = np.array([len(site.wordings) for site in sites], np.uint8)

    def choices(self, name: str) -> np.ndarray:
        """For each site, an index into its wordings."""
        stream = hashlib.shake_256(self._key.digest((self._prefix + name).encode())).digest(self._length)
        return (np.frombuffer(stream, ">u8")[self._rows] % self.sizes).astype(np.uint8)
