"""The pipeline that the tables share."""

from typing import Any

from ..cache import Store, cache_parts
from ..running import load_pipeline


def search_pipeline(store: Store, **options: Any) -> Any:
    """The substituter's model passes are kept in the store."""
    pipe = load_pipeline("paraphrase-search", **options)
    if "substituter" in pipe.rules:
        cache_parts(pipe, store)
    return pipe
