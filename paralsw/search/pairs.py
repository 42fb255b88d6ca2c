"""Training pairs that lead from a paraphrase back to its source (the paper's section 6.6)."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from ..files.tables import is_formula
from .criteria import collapse

SOURCE_LABEL = "source_label"  # training reads `label` as saying whether the pair are paraphrases


class Pair(NamedTuple):
    sentence1: str
    sentence2: str
    label: int = 1


def inverted_pair(source: str, paraphrase: str) -> Pair:
    """The source is the target, so that a model learns to write only what people wrote."""
    return Pair(collapse(paraphrase), collapse(source))


def as_tsv(pairs: Iterable[Pair]) -> str:
    return "".join(map(tsv_line, [Pair._fields, *pairs]))


def tsv_line(values: Iterable[Any]) -> str:
    """TSV without quoting, as training reads it. A leading space stops a spreadsheet from running a formula."""
    texts = ("" if value is None else value if isinstance(value, str) else json.dumps(value) for value in values)
    return "\t".join(" " * is_formula(cell) + cell for cell in map(collapse, texts)) + "\n"
