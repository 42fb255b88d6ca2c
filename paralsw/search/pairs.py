"""Training pairs that lead from a paraphrase back to its source (the paper's section 6.6)."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from .criteria import collapse


class Pair(NamedTuple):
    sentence1: str
    sentence2: str
    label: int = 1


def inverted_pair(source: str, paraphrase: str) -> Pair:
    """The source is the target, so that a model learns to write only what people wrote."""
    return Pair(collapse(paraphrase), collapse(source))


def as_json_lines(pairs: Iterable[Pair]) -> str:
    return "".join(json.dumps(pair._asdict()) + "\n" for pair in pairs)


def as_tsv(pairs: Iterable[Pair], header: bool = True) -> str:
    rows = [*([Pair._fields] if header else []), *(map(str, pair) for pair in pairs)]
    # A leading space stops a spreadsheet from reading a cell as a formula.
    return "".join("\t".join(" " * cell.startswith(tuple("=+-@")) + cell for cell in row) + "\n" for row in rows)
