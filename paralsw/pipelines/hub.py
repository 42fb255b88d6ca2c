"""Reach the Hub as the caller asked, and share a saved pipeline on it."""

import json
import traceback
from pathlib import Path
from typing import Any

from huggingface_hub import CommitInfo, HfApi, ModelCard, ModelCardData, try_to_load_from_cache
from huggingface_hub.errors import HFValidationError
from transformers import PreTrainedModel
from transformers.pipelines import pipeline

from .. import __version__
from ..defaults import downloaded_for
from ..models.loading import HUB_OPTIONS, hub_options

_LOADED_WEIGHTS = ["model.safetensors", "model.safetensors.index.json", "adapter_config.json"]
_CARD = """\
---
{metadata}
---

# {name}

A `{task}` pipeline saved by paralsw {version}. Its settings are the `paralsw` entry of `config.json`; it has no code.

```python
import paralsw  # registers the task
from transformers import pipeline

pipe = pipeline("{task}", model={quoted_name})
```

It works on English only, and a changed word can change the meaning. Its base model's terms apply.
"""


def running_call_options() -> dict[str, Any] | None:
    """The Hub options of the `pipeline()` call in progress. It hands them to neither a default nor a pipeline."""
    for frame, _ in traceback.walk_stack(None):
        if frame.f_code is pipeline.__code__:
            given = frame.f_locals
            options = {"revision": given["revision"], "token": given["token"], **given["kwargs"]}
            options |= given["model_kwargs"] or {}
            return {name: options[name] for name in HUB_OPTIONS if options.get(name)}
    return None


def _hub_id(model: PreTrainedModel) -> str | None:
    """The model's id, if it came from the Hub. A folder's path, even a former one, is nobody else's business."""
    where = hub_options(model)
    name, revision = downloaded_for(model.name_or_path, where.get("revision"))
    try:
        cached = try_to_load_from_cache(
            name, "config.json", where.get("cache_dir"), getattr(revision, "resolved", revision)
        )
    except HFValidationError:
        return None
    return name if isinstance(cached, str) and not Path(name).exists() else None


def pipeline_card(name: str, task: str, model: PreTrainedModel) -> ModelCard:
    base_model = _hub_id(model)
    metadata = ModelCardData(
        language="en",
        library_name="transformers",
        tags=["paralsw", task],
        base_model=base_model if base_model != name else None,
    )
    fields = {"name": name, "quoted_name": json.dumps(name), "task": task, "version": __version__}
    return ModelCard(_CARD.format(metadata=metadata.to_yaml(), **fields))


def upload(
    folder: Path, repo_id: str, token: str | bool | None = None, card: ModelCard | None = None, **options: Any
) -> CommitInfo:
    """`HfApi.upload_folder`, which also makes the branch that `revision` names, and gives it `card` if it has none."""
    api, revision = HfApi(token=token), options.get("revision")
    if revision and not revision.startswith("refs/pr"):
        api.create_branch(repo_id, branch=revision, exist_ok=True)
    if card and not api.file_exists(repo_id, "README.md", revision=revision):
        card.save(folder / "README.md")
    # Earlier weights in another layout would be loaded in place of these.
    options.setdefault("delete_patterns", _LOADED_WEIGHTS)
    return api.upload_folder(repo_id=repo_id, folder_path=folder, **options)
