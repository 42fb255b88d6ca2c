"""The frozen table of exchangeable forms."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from ...resources import DATA, read_lines

TABLE_FILE = DATA / "keyed-1.tsv.gz"
TABLE_SHA256 = "4c48b2c46d876e7dc3066883d51659ddc0e01a47a9c711d70e85a0976ae972af"
# A weight is the log-odds that a marked text has this form on the key's side, in these units.
WEIGHT_UNIT = 0.25


class Form(NamedTuple):
    """A word or phrase. Swaps stay within a group and change the side. The weights are for older and modern prose."""

    text: str
    group: str
    side: int
    weights: tuple[int, int]


class Table:
    def __init__(self, forms: Iterable[Form]):
        self.forms = {form.text: form for form in forms}
        self._beginnings = {text.rsplit(" ", cut)[0] for text in self.forms for cut in range(text.count(" ") + 1)}

    def units(self, words: Sequence[str]) -> Iterable[tuple[int, int, Form | None]]:
        """Cut `words` from the left into the longest forms and single other words, as (first, stop, form)."""
        first, count = 0, len(words)
        while first < count:
            form, stop = None, first + 1
            phrase, end = words[first], stop
            while phrase in self._beginnings:
                if phrase in self.forms:
                    form, stop = self.forms[phrase], end
                if end == count:
                    break
                phrase, end = f"{phrase} {words[end]}", end + 1
            yield first, stop, form
            first = stop


@cache
def frozen_table() -> Table:
    lines = read_lines(TABLE_FILE)
    if hashlib.sha256("\n".join(lines).encode()).hexdigest() != TABLE_SHA256:
        raise OSError(f"{TABLE_FILE} is not the table of format 1; reinstall paralsw.")
    rows = (line.split("\t") for line in lines)
    return Table(Form(text, group, int(side), (int(old), int(new))) for text, group, side, old, new in rows)
