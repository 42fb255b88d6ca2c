"""Share a saved pipeline on the Hub."""

import json
from pathlib import Path
from typing import Any

from huggingface_hub import CommitInfo, HfApi, ModelCard, ModelCardData
from huggingface_hub.errors import HFValidationError

from .. import __version__
from ..defaults import PARAPHRASER, PARAPHRASER_BASE
from ..models.downloads import is_cached
from ..models.loading import LazyCheckpoint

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


def _hub_id(checkpoint: LazyCheckpoint) -> str | None:
    """The model's id, if it came from the Hub. A folder's path, even a former one, is nobody else's business."""
    name = checkpoint.name_or_path
    if name == PARAPHRASER[0]:
        return PARAPHRASER_BASE[0]
    try:
        return name if is_cached(name, checkpoint.hub_options, ("config.json",)) and not Path(name).exists() else None
    except HFValidationError:
        return None


def pipeline_card(name: str, task: str, checkpoint: LazyCheckpoint) -> ModelCard:
    base_model = _hub_id(checkpoint)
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
