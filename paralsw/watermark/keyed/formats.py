"""The released formats, and how they divide one budget of false alarms."""

from typing import NamedTuple


class KeyedFormat(NamedTuple):
    """A format's table of sites, and the shares of its voting marks: in a text read whole, and in its parts."""

    number: int
    table_sha256: str
    whole_share: float
    parts_share: float


# Marks of format 1 were accepted with this share for the whole text, so any less would lose the weakest of them.
FORMAT_1 = KeyedFormat(1, "4c48b2c46d876e7dc3066883d51659ddc0e01a47a9c711d70e85a0976ae972af", 0.75, 0.05)
FORMAT_2 = KeyedFormat(2, "957e6cd90def2592d79a77577e3ad4064138dcf10f1c8345deb59c94e7eef8e3", 0.05, 0.04)
EXACT_SHARE = 0.11
FORMATS = (FORMAT_2, FORMAT_1)
