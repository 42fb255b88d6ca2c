"""The frozen tables of exchangeable forms."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...resources import DATA, lines_digest, read_lines
from .formats import KeyedFormat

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
        self._beginnings, shorter = set(self.forms), set(self.forms)
        while shorter := {text.rpartition(" ")[0] for text in shorter} - self._beginnings - {""}:
            self._beginnings |= shorter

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


def table_file(format: KeyedFormat) -> Path:
    return DATA / f"keyed-{format.number}.tsv.gz"


@cache
def frozen_table(format: KeyedFormat) -> Table:
    lines = read_lines(table_file(format))
    if lines_digest(lines) != format.table_sha256:
        raise OSError(f"{table_file(format)} is not the table of format {format.number}; reinstall paralsw.")
    rows = (line.split("\t") for line in lines)
    return Table(Form(text, group, int(side), (int(old), int(new))) for text, group, side, old, new in rows)
