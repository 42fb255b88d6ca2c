"""SWORDS, labelled for Lee, Donahue, Jia, Iyabor and Liang (2021); CC BY 3.0 US."""

import json
from pathlib import Path
from typing import Any

from .files import read_bytes
from .item import Item, require_all

SOURCE = "SWORDS is published at https://github.com/p-lambda/swords"


def read(split: str, data_dir: Path) -> list[Item]:
    """Read the targets of `split`. `gold` holds every judged substitute, the rejected ones too."""
    data = _load(split, data_dir)
    items = {}
    for target_id, target in data["targets"].items():
        context = data["contexts"][target["context_id"]]
        if context["context"].startswith(target["target"], target["offset"]):
            items[target_id] = Item(
                id=target_id,
                document=context["extra"]["coinco_ids"][0].rpartition(":")[0],  # "MASC file:sentence id"
                text=context["context"],
                start=target["offset"],
                end=target["offset"] + len(target["target"]),
                lemma=target["extra"]["coinco_lemma"],
                pos=target["pos"],
                gold=[],
                counts=[],
            )
    require_all(data["targets"], items, "SWORDS targets that are not at their offset")

    for substitute_id, substitute in data["substitutes"].items():
        labels = data["substitute_labels"][substitute_id]
        item = items[substitute["target_id"]]
        item.gold.append(substitute["substitute"])
        item.counts.append(labels.count("TRUE"))
        item.votes.append(len(labels) - labels.count("UNSURE"))
    return list(items.values())


def coinco_ids(split: str, data_dir: Path) -> set[str]:
    """The CoInCo tokens that `split` labels again. A target has several where CoInCo repeats its sentence."""
    targets = _load(split, data_dir)["targets"].values()
    return {token_id for target in targets for token_id in target["extra"]["coinco_ids"]}


def _load(split: str, data_dir: Path) -> dict[str, Any]:
    return json.loads(read_bytes(data_dir / "swords" / f"swords-v1.1_{split}.json.gz", SOURCE))
