"""A pipeline as the arguments that made it.

`Dataset.map` serialises a pipeline twice: to name its cache file, and to hand it to `num_proc` workers. The pipeline's
own state will not do, as it holds open databases, and caches that every call changes.
"""

import os
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import torch

from .. import __version__
from ..digests import named_files
from ..models.downloads import ACCESS_OPTIONS
from ..models.loading import LazyCheckpoint

# They do not decide a result.
_PLUMBING = ("tokenizer", "device", "num_workers", *ACCESS_OPTIONS)


@dataclass(frozen=True)
class Recipe:
    kind: type
    model: LazyCheckpoint
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    def settings(self) -> dict[str, Any]:
        """What decides the pipeline's results, with names in place of the model's weights."""
        options = {name: value for name, value in self.kwargs.items() if name not in _PLUMBING}
        model = {"model": self.model.name_or_path, "revision": self.model.hub_options.get("revision")}
        return {**options, **model, "arguments": self.args, "dtype": str(self.model.dtype)}

    def reduce(self) -> tuple[Any, ...]:
        return _build, (self, [__version__, *named_files(self.settings())])


def _build(recipe: Recipe, _versions: list[str]) -> Any:
    """`_versions` is only there to be hashed: an upgrade or an edited rule file must not find the old cache file."""
    return recipe.kind(recipe.model, *recipe.args, **recipe.kwargs)


@cache
def prepare_for_forks() -> None:
    """OpenMP's threads do not survive a fork, and a worker that ran a model on several would wait for ever."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))
