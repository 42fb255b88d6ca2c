"""Which paraphraser each format of the exchange scheme runs: the one that it pins, or the caller's own."""

import hashlib
import json
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForMaskedLM

from ..digests import file_digest
from ..models.checkpoints import Checkpoints
from ..models.downloads import ACCESS_OPTIONS, select
from ..models.loading import LazyCheckpoint
from ..resources import DATA
from ..watermark.exchange.format_1 import exchangeability as format_1
from ..watermark.exchange.format_2 import exchangeability as format_2
from ..watermark.exchange.format_2.substitutes import FirstSubstitutes
from .base import SHIPPED_ADAPTER, saved_settings

# Format 1 runs this model, and format 2 runs it with the adapter. A retrained adapter needs a folder of its own.
BASE = ("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2")
ADAPTER, ADAPTER_PROMPT = DATA / "paraphraser", "close: "
ADAPTER_SHA256 = "b94238c42711de41a74f1b3b9dc85259e0fa8cb098db67087522c644034a58d1"
_ADAPTER_SETTINGS = {"base_model_name_or_path": BASE[0], "revision": BASE[1], "r": 16, "lora_alpha": 32}
_BASE_FINGERPRINT = "32b646f6204e1c62a247d8e8a1c2deadd1caa9e6d1d29f69d7f3f3687ff27baa"
_SAVED_DIGEST = "adapter_sha256"


def check_adapter() -> None:
    settings = json.loads((ADAPTER / "adapter_config.json").read_bytes())
    weights = file_digest(ADAPTER / "adapter_model.safetensors")
    if weights != ADAPTER_SHA256 or any(settings[name] != value for name, value in _ADAPTER_SETTINGS.items()):
        raise OSError(f"{ADAPTER} is not the adapter that exchange marks are read with; reinstall paralsw.")


def fingerprint(model: torch.nn.Module) -> str:
    """A digest of the first values of every weight, whatever the weights are called."""
    starts = {weight.detach().flatten()[:64].cpu().numpy().tobytes() for weight in model.parameters()}
    return hashlib.sha256(b"".join(sorted(starts))).hexdigest()


class ExchangeModels:
    """Each format's test, loaded on first use.

    The models that pipelines have had by default stand for the pinned one in both formats: the shipped adapter, and
    its untuned base. So a saved default pipeline makes marks that are read without it.
    """

    def __init__(self, checkpoint: LazyCheckpoint, prompt: str):
        self._checkpoint, self._prompt = checkpoint, prompt
        self._is_shipped = bool(saved_settings(checkpoint).get(SHIPPED_ADAPTER))

    @cached_property
    def test_1(self) -> format_1.ExchangeabilityTest:
        paraphraser, prompt = (
            (self._pinned(*BASE), format_1.T5_PROMPT) if self._is_shipped else (self._own, self._prompt)
        )
        context = Checkpoints(paraphraser, prompt).load(AutoModelForMaskedLM, *format_1.CONTEXT_MODEL)
        return format_1.ExchangeabilityTest(paraphraser.load(), prompt, context)

    @cached_property
    def test_2(self) -> format_2.ExchangeabilityTest:
        if self._holds_adapter():
            paraphraser, prompt = self._own, ADAPTER_PROMPT
        elif self._is_shipped or (
            self._prompt == format_1.T5_PROMPT and fingerprint(self._own.model) == _BASE_FINGERPRINT
        ):
            check_adapter()
            paraphraser, prompt = self._pinned(str(ADAPTER)), ADAPTER_PROMPT
        else:
            paraphraser, prompt = self._own, self._prompt
        return format_2.ExchangeabilityTest(FirstSubstitutes(paraphraser.load(), prompt))

    def settings(self) -> dict[str, Any]:
        """What lets a saved pipeline run the weights that are saved with it."""
        return {_SAVED_DIGEST: ADAPTER_SHA256 if self._holds_adapter() else None} if self._is_shipped else {}

    def _holds_adapter(self) -> bool:
        """Whether the pipeline's own weights are the pinned adapter's, and were never rounded."""
        if not self._is_shipped or self._checkpoint.dtype != torch.float32:
            return False
        if Path(self._checkpoint.name_or_path) != ADAPTER:
            return saved_settings(self._checkpoint).get(_SAVED_DIGEST) == ADAPTER_SHA256
        check_adapter()
        return True

    @cached_property
    def _own(self) -> LazyCheckpoint:
        return self._placed(self._checkpoint.in_float32())

    def _pinned(self, name: str, revision: str | None = None) -> LazyCheckpoint:
        access = select(self._checkpoint.options, *ACCESS_OPTIONS)
        return self._placed(LazyCheckpoint.from_pretrained(name, revision=revision, dtype=torch.float32, **access))

    def _placed(self, paraphraser: LazyCheckpoint) -> LazyCheckpoint:
        device = (
            torch.device("cpu") if self._checkpoint.device.type == "mps" else self._checkpoint.device
        )  # no float64
        return paraphraser if paraphraser.device == device else paraphraser.to(device)
