"""Copy the adapter of a finished run into the package, as its default paraphraser."""

import argparse
import json
from pathlib import Path
from typing import Any

from safetensors.torch import load_file, save

from paralsw.defaults import PARAPHRASER, PARAPHRASER_BASE
from paralsw.files.outputs import write_atomically
from paralsw.models.loading import SETTINGS_ATTRIBUTE, adapter_base
from paralsw.pipelines.base import SHIPPED_ADAPTER
from paralsw.pipelines.exchange_models import ADAPTER

_WEIGHTS = "adapter_model.safetensors"


def _write_json(path: Path, value: dict[str, Any]) -> None:
    write_atomically(path, (json.dumps(value, indent=2, sort_keys=True) + "\n").encode())


def ship(run: Path, folder: Path) -> None:
    if adapter_base(str(run), {}) != (PARAPHRASER_BASE[0], {"revision": PARAPHRASER_BASE[1]}):
        raise ValueError(f"{run} holds no adapter on the pinned {PARAPHRASER_BASE[0]}.")
    folder.mkdir(exist_ok=True)
    halved = {name: weight.half() for name, weight in load_file(run / _WEIGHTS).items()}
    write_atomically(folder / _WEIGHTS, save(halved, metadata={"format": "pt"}))
    adapter, config = (json.loads((run / name).read_bytes()) for name in ("adapter_config.json", "config.json"))
    _write_json(folder / "adapter_config.json", adapter | {"target_modules": sorted(adapter["target_modules"])})
    del config[SETTINGS_ATTRIBUTE]["preset"]  # without one of its own, it runs under `default`
    config[SETTINGS_ATTRIBUTE][SHIPPED_ADAPTER] = True
    _write_json(folder / "config.json", config)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    run = parser.parse_args().run
    if Path(PARAPHRASER[0]) == ADAPTER:
        raise SystemExit(
            f"The new adapter is in {run}, and was not shipped: exchange marks are read with the one that it would "
            "replace. docs/training.md says how to keep that one."
        )
    ship(run, Path(PARAPHRASER[0]))


if __name__ == "__main__":
    main()
