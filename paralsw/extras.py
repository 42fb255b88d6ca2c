"""Optional dependencies."""

from importlib import import_module
from types import ModuleType


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, or say how to install the extra that brings it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        # An installed package that lacks one of its own dependencies is mended by the same line.
        missing = (error.name or module).partition(".")[0]
        raise ModuleNotFoundError(
            f'This needs {missing}, which is not installed: run `pip install ".[{extra}]"` in a clone of paralsw.',
            name=error.name,
        ) from None
