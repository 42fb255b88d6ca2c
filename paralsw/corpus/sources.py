"""Tell what kind of corpus a name stands for, and open it."""

import errno
import os
import re
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from ..extras import require
from ..files.streams import TextStream
from ..files.tables import table_suffix
from ..text.labels import TAG_COLUMNS
from .delimited import Delimited
from .folders import Folder
from .json_lines import JsonLines
from .rows import TEXT_COLUMN, Lines, Source, Texts, match_column

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
DELIMITED_SUFFIXES = (".csv", ".tsv")
TABLE_SUFFIXES = (*JSON_SUFFIXES, *DELIMITED_SUFFIXES, ".parquet")
HUB_PREFIX = "hf://datasets/"
# With a dot in it, a name is more likely a file's that was mistyped.
_HUB_ID = re.compile(r"([\w-]+)/[\w-]+(@.+)?")


def arrow_formats() -> ModuleType:
    require("pyarrow.parquet", "corpus")
    from . import arrow

    return arrow


def is_hub_id(name: str) -> bool:
    match = _HUB_ID.fullmatch(name)
    return name.startswith(HUB_PREFIX) or bool(match and not os.path.exists(match[1]))


def is_corpus(name: str) -> bool:
    return os.path.isdir(name) or table_suffix(name) in TABLE_SUFFIXES or is_hub_id(name)


def open_source(
    corpus: Any,
    text_column: str = TEXT_COLUMN,
    split: str | None = None,
    subset: str | None = None,
    *,
    tagged: bool = False,
) -> Source:
    """Open a folder of documents, a table's file, a saved or Hub dataset, a `datasets.Dataset` or a list of texts.

    `split` and `subset` choose a part of a dataset. With `tagged`, tokens and their tags may stand in for `text`.
    """
    tagged = tagged and text_column == TEXT_COLUMN
    if isinstance(corpus, list | tuple):
        source: Source = Texts(corpus)
    elif not isinstance(corpus, str | os.PathLike):
        source = _dataset(corpus, "The dataset", split)
    elif isinstance(corpus, str) and is_hub_id(corpus):
        source = _hub_dataset(corpus, split, subset)
    elif subset is not None:
        raise ValueError(f"{corpus} is not a dataset on the Hub, so it has no subsets.")
    elif _is_saved_dataset(path := Path(corpus)):
        source = _dataset(require("datasets", "corpus").load_from_disk(str(path)), str(path), split, path)
    elif split is not None:
        raise ValueError(f"{corpus} is not a dataset, so it has no splits.")
    elif path.is_dir():
        return Folder(path)
    else:
        source = _table(path, text_column, tagged)
    if tagged and not match_column(text_column, source.columns) and _has_tagged_tokens(source):
        text_column = "tokens"
    source.text_column = source.find(text_column)
    return source


def _has_tagged_tokens(source: Source) -> bool:
    tokens, *tags = (match_column(name, source.columns) for name in ("tokens", *TAG_COLUMNS))
    return bool(tokens) and any(tags)


def _table(path: Path, text_column: str, tagged: bool) -> Source:
    suffix = table_suffix(path)
    if not path.exists():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    if not path.is_file():
        raise ValueError(f"{path} is not a regular file, and a corpus has to be read more than once.")
    if suffix in JSON_SUFFIXES:
        return JsonLines(path)
    if suffix in DELIMITED_SUFFIXES:
        with suppress(ValueError):  # the header is found by a column's name
            if tagged and _has_tagged_tokens(source := Delimited(path, "tokens")):
                return source
        return Delimited(path, text_column)
    if suffix == ".parquet":
        return arrow_formats().open_parquet(path)
    if suffix == ".txt":
        return Lines(path)
    TextStream(path)  # it names a workbook or a key for what it is
    raise ValueError(f"{path} is not a corpus: name a folder, or a file that ends in {', '.join(TABLE_SUFFIXES)}.")


def _is_saved_dataset(path: Path) -> bool:
    layouts = (["dataset_dict.json"], ["dataset_info.json", "state.json"])
    return any(all((path / name).is_file() for name in names) for names in layouts)


def _hub_dataset(name: str, split: str | None, subset: str | None) -> Source:
    """Download a dataset to the `datasets` cache, and read it from there without loading it into memory."""
    datasets = require("datasets", "corpus")
    repository, _, revision = name.removeprefix(HUB_PREFIX).partition("@")
    try:
        dataset = datasets.load_dataset(repository, subset, split=split, revision=revision or None)
    except OSError as error:
        raise OSError(f"{name} is no file or folder, and loading it from the Hub failed: {error}") from error
    return _dataset(dataset, name, None)


def _dataset(dataset: Any, name: str, split: str | None, path: Path | None = None) -> Source:
    datasets = require("datasets", "corpus")
    if isinstance(dataset, datasets.DatasetDict):
        if split not in dataset and (split is not None or len(dataset) != 1):
            raise ValueError(f"Choose a split of {name}: it has {', '.join(map(str, dataset))}.")
        dataset = dataset[split or next(iter(dataset))]
    elif split is not None:
        raise ValueError(f"{name} has no splits.")
    if not isinstance(dataset, datasets.Dataset):
        raise TypeError(f"A corpus is a path, a Hub id, a Dataset or a list of texts; got {type(dataset).__name__}.")
    return arrow_formats().open_dataset(dataset, name, path)
