"""Share a saved pipeline on the Hub."""

import json
from pathlib import Path
from typing import Any

from huggingface_hub import CommitInfo, HfApi, ModelCard, ModelCardData

from .. import __version__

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

It works on English only, and a changed word can change the meaning. The terms of the model that it was made from apply.
"""


def pipeline_card(name: str, task: str, base_model: str) -> ModelCard:
    """`base_model` is named only if it is a Hub id: a folder's path is nobody else's business."""
    metadata = ModelCardData(
        language="en",
        library_name="transformers",
        tags=["paralsw", task],
        base_model=base_model if base_model not in ("", name) and not Path(base_model).exists() else None,
    )
    fields = {"name": name, "quoted_name": json.dumps(name), "task": task, "version": __version__}
    return ModelCard(_CARD.format(metadata=metadata.to_yaml(), **fields))


def upload(folder: Path, repo_id: str, token: str | bool | None = None, **options: Any) -> CommitInfo:
    """`HfApi.upload_folder`, which also makes the branch that `revision` names."""
    api, revision = HfApi(token=token), options.get("revision")
    if revision and not revision.startswith("refs/pr"):
        api.create_branch(repo_id, branch=revision, exist_ok=True)
    return api.upload_folder(repo_id=repo_id, folder_path=folder, **options)
