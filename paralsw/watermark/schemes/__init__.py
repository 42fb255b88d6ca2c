"""Every watermark scheme, in every format that has been released.

To add a scheme or a format, subclass `Scheme` in a file of its own and add it to `SCHEMES`. A format is never removed,
since marked texts and saved pipelines outlive releases.
"""

from typing import Any

from .base import Format, ModelLoader, Request, Scheme
from .exchange_1 import Exchange1
from .exchange_2 import Exchange2
from .keyed_1 import Keyed1
from .keyed_2 import Keyed2

SCHEMES: dict[tuple[str, int], Format] = {
    ("keyed", 1): Keyed1(),
    ("keyed", 2): Keyed2(),
    ("exchange", 1): Exchange1(),
    ("exchange", 2): Exchange2(),
}
DEFAULT_SCHEME = "keyed"
_WRITTEN = [own for own in SCHEMES.values() if isinstance(own, Scheme)]
SCHEME_OPTIONS = tuple(dict.fromkeys(option for scheme in _WRITTEN for option in scheme.options))


def scheme_names() -> list[str]:
    return list(dict.fromkeys(name for name, _ in SCHEMES))


def newest(name: str) -> Scheme:
    """The format in which new marks of this scheme are written."""
    if name not in scheme_names():
        raise ValueError(f"Unknown scheme {name!r}; use one of {', '.join(scheme_names())}.")
    return next(own for own in _WRITTEN if own.name == name)


def read_mark(name: str, request: Request, models: ModelLoader | None = None) -> dict[str, Any]:
    """Look for a mark in every format of a scheme."""
    return newest(name).read(request, models)
