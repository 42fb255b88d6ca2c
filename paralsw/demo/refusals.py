"""Show an error, with the ways on from it."""

import logging

from markupsafe import Markup

from ..errors import first_line
from .markup import note
from .wording import plain

logger = logging.getLogger(__name__)


class Refusal(ValueError):
    """`ways_on` are buttons that do something about it."""

    def __init__(self, message: str, ways_on: Markup):
        super().__init__(message)
        self.ways_on = ways_on


def refusal(error: Exception) -> Markup:
    if not isinstance(error, ValueError | OSError | ModuleNotFoundError):
        logger.error("The page failed.", exc_info=error)
        return note("Something went wrong. Try again; the server's log has the details.", "error")
    return note(plain(first_line(error)), "error") + (error.ways_on if isinstance(error, Refusal) else "")
