"""Every watermark scheme, in every format that has been released.

To add a scheme or a format, subclass `Scheme` in a file of its own and add it to `SCHEMES`. A format is never removed,
since marked texts and saved pipelines outlive releases.
"""

from typing import Any

from ..keyed import DEFAULT_ALPHA
from .base import ModelLoader, Request, Scheme
from .exchange_1 import Exchange1
from .keyed_1 import Keyed1

SCHEMES: dict[tuple[str, int], Scheme] = {
    ("keyed", 1): Keyed1(),
    ("exchange", 1): Exchange1(),
}
DEFAULT_SCHEME = "keyed"
SCHEME_OPTIONS = tuple(dict.fromkeys(option for scheme in SCHEMES.values() for option in scheme.options))


def scheme_names() -> list[str]:
    return list(dict.fromkeys(name for name, _ in SCHEMES))


def formats_of(name: str) -> list[Scheme]:
    """The formats of the scheme with this name, the newest first."""
    if name not in scheme_names():
        raise ValueError(f"Unknown scheme {name!r}; use one of {', '.join(scheme_names())}.")
    return [SCHEMES[key] for key in sorted(SCHEMES, reverse=True) if key[0] == name]


def newest(name: str) -> Scheme:
    """The format in which new marks of this scheme are written."""
    return formats_of(name)[0]


def read_mark(name: str, request: Request, models: ModelLoader | None = None) -> dict[str, Any]:
    """Look for a mark in each format of a scheme. They share the false-alarm rate, so that it holds for them all."""
    formats = formats_of(name)
    alpha = DEFAULT_ALPHA if request.get("alpha") is None else request["alpha"]
    for scheme in formats:
        if (found := scheme.read({**request, "alpha": alpha / len(formats)}, models))["detected"]:
            break
    return found
