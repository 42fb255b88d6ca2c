"""Paraphrases from any source, as one streamed `datasets` set."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import datasets

from .records import read_records

_USUAL_COLUMNS = (
    ("reference", "paraphrases"),
    ("sentence1", "sentence2"),
    ("source", "target"),
    ("text", "paraphrase"),
    ("sentence", "paraphrase"),
    ("question1", "question2"),
)
_ROWS_TO_FIND_COLUMNS = 20
_LABEL_COLUMNS = ("label", "is_duplicate")
_LABEL = re.compile(
    r"(?P<yes>1|1\.0|true|yes|positive)|0|0\.0|false|no|negative|different"
    r"|(?P<denied>no[tn]?[-_ ]?)?(?P<named>paraphrase|duplicate|equivalent)s?"
)
MANNERS = ("close", "free")
_HUB_SET = re.compile(r"([\w.-]+/[\w.-]+)(?::([\w.-]+))?")
_FILE_ENDING = re.compile(r"\.(tsv|txt|csv|jsonl?|zip|gz|parquet)$", re.IGNORECASE)
_NOT_TEXT = re.compile("[\0\ufffd\ud800-\udfff]")


def load_pairs(source: str | Path, columns: Sequence[str] | None = None) -> datasets.IterableDataset:
    """Stream a file, or the training split of a Hub set named `owner/name` or `owner/name:config`.

    Each row has a `sentence`, its `paraphrases` (none if the source labels the pair 0), a `score` or None, its
    `manner` ("close" unless a column of that name says "free") and its `line`.
    A malformed row has no sentence, and its `problem` says why.

    Example:
        next(iter(load_pairs("parabank2.zip")))["paraphrases"]
    """
    if not Path(source).exists() and (_FILE_ENDING.search(str(source)) or not _HUB_SET.fullmatch(str(source))):
        raise FileNotFoundError(f"{source} is neither a file nor the name of a Hub set, such as owner/name.")
    return datasets.IterableDataset.from_generator(lambda: _rows(str(source), columns))


def _rows(source: str, columns: Sequence[str] | None) -> Iterator[dict[str, Any]]:
    records = read_records(source)
    head = list(islice(records, _ROWS_TO_FIND_COLUMNS))
    names = dict.fromkeys(name for _, record in head if not isinstance(record, str) for name in record)
    chosen = _choose_columns(source, list(names), columns) if names else columns or _USUAL_COLUMNS[0]
    for line, record in chain(head, records):
        if not isinstance(record, str):
            record = _row(record, *chosen)
        if isinstance(record, str):
            yield {"line": line, "sentence": None, "paraphrases": [], "score": None, "manner": None, "problem": record}
        else:
            yield {"line": line, **record, "problem": None}


def _choose_columns(source: str, present: list[str], asked: Sequence[str] | None) -> Sequence[str]:
    # ParaBank 2 has no header, so it may stand beside a source that needs its columns named.
    for names in [asked, _USUAL_COLUMNS[0]] if asked else _USUAL_COLUMNS:
        if all(name in present for name in names):
            return names
    found = ", ".join(repr(name[:30]) for name in present)
    raise ValueError(f"{source} has the columns {found}: name the two that hold a pair with --columns.")


def _row(record: Mapping[str, Any], source_column: str, target_column: str) -> dict[str, Any] | str:
    targets = record.get(target_column)
    texts = [record.get(source_column), *(targets if isinstance(targets, list) else [targets])]
    if not all(isinstance(text, str) for text in texts):
        return f"{source_column} and {target_column} must both hold text"
    sentence, *paraphrases = (" ".join(str(text).split()) for text in texts)
    # ParaBank 2 has references with no paraphrase left, which are no mistake.
    if not sentence or not (any(paraphrases) or isinstance(targets, list)):
        return "a sentence is empty"
    if any(map(_NOT_TEXT.search, [sentence, *paraphrases])):
        return "it holds bytes that are not text"
    label = next((record[name] for name in _LABEL_COLUMNS if name in record), 1)
    meaning = _LABEL.fullmatch(str(label).strip().lower())
    if meaning is None:
        return f"the label must be 0, 1, paraphrase or not_paraphrase, got {str(label)[:30]!r}"
    is_paraphrase = meaning["yes"] or (meaning["named"] and not meaning["denied"])
    manner = record.get("manner") or MANNERS[0]
    if manner not in MANNERS:
        return f"the manner must be {' or '.join(MANNERS)}, got {str(manner)[:30]!r}"
    try:
        score = None if record.get("score") is None else float(record["score"])
    except (TypeError, ValueError):
        score = math.nan
    if score is not None and math.isnan(score):
        return f"the score must be a number, got {str(record['score'])[:30]!r}"
    kept = [text for text in dict.fromkeys(paraphrases) if text and is_paraphrase]
    return {"sentence": sentence, "paraphrases": kept, "score": score, "manner": manner}
