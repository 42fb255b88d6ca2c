"""The planner's models behind a store. Each is loaded only if the store lacks an answer."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from paralsw.editing.branches import Brancher, Rewrite
from paralsw.editing.changes import Odds
from paralsw.editing.editor import Editor
from paralsw.editing.gate import Gate

from ..cache import CachedReader, Store
from ..running import load_pipeline


class _CachedBrancher(Brancher):
    def __init__(self, models: "CachedModels"):
        self.models = models

    def read(
        self, sentences: Sequence[str], given: Sequence[Collection[Rewrite]], propose: bool
    ) -> list[dict[Rewrite, Odds]]:
        store = self.models.store
        keys = [["branches", sentence, sorted(own), propose] for sentence, own in zip(sentences, given, strict=True)]
        if missing := [at for at, key in enumerate(keys) if store.get(key) is None]:
            brancher = self.models.pipe.editor.brancher
            found = brancher.read([sentences[at] for at in missing], [given[at] for at in missing], propose)
            for at, reading in zip(missing, found, strict=True):
                store.put(keys[at], list(reading.items()))
        return [{Rewrite(*rewrite): Odds(*odds) for rewrite, odds in store.get(key)} for key in keys]


class CachedModels:
    """Stands in for the planning pipeline's `gate`, `editor` and `search`."""

    def __init__(self, cache_file: Path):
        self.store = Store(cache_file)
        reader, brancher = CachedReader(self.store), _CachedBrancher(self)
        self.gate, self.editor = Gate(reader), Editor(brancher, Gate(reader, brancher))

    @cached_property
    def pipe(self) -> Any:
        return load_pipeline("text-watermarking")

    def search(self, item: dict[str, Any], **options: Any) -> list[dict[str, Any]]:
        key = ["search", item, options]
        if self.store.get(key) is None:
            self.store.put(key, self.pipe.search(item, **options))
        return self.store.get(key)
