"""The arguments and the pipeline that the tables share."""

import argparse
from pathlib import Path
from typing import Any

from ..cache import Store, cache_parts
from ..running import load_pipeline


def table_arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds msrp/ and the other sets")
    parser.add_argument("--cache", type=Path, default=Path(".cache/paraphrasing.sqlite"))
    return parser


def search_pipeline(store: Store, **options: Any) -> Any:
    """The substituter's model passes are kept in the store."""
    pipe = load_pipeline("paraphrase-search", **options)
    if "substituter" in pipe.rules:
        cache_parts(pipe, store)
    return pipe
