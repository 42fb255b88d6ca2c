"""Combine scorers' features into one score. Features are named "part.feature"."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save


class Ranker(Protocol):
    features: Sequence[str]

    def rank(self, values: np.ndarray) -> np.ndarray:
        """One score for each row of `values`, whose columns are `features`. Higher is better."""


class WeightedSum:
    """Ranks by a sum of features, with weights that the preset gives."""

    def __init__(self, weights: Mapping[str, float]):
        self.features: Sequence[str] = list(weights)
        self.weights = np.array(list(weights.values()))

    def rank(self, values: np.ndarray) -> np.ndarray:
        return values @ self.weights


class FittedRanker(torch.nn.Module):
    """An ensemble of small networks. Their mean output is mapped to the probability that a reader accepts."""

    def __init__(self, features: Sequence[str], members: int = 6, width: int = 64):
        super().__init__()
        self.features = features
        self.mean = torch.nn.Buffer(torch.zeros(len(features)))
        self.scale = torch.nn.Buffer(torch.ones(len(features)))
        self.calibration = torch.nn.Buffer(torch.tensor([1.0, 0.0]))  # slope and intercept
        self.visible = torch.nn.Buffer(torch.ones(members, 1, len(features)))  # the features that each member sees
        sizes = [(len(features), width), (width, width // 2), (width // 2, 1)]
        self.weights = torch.nn.ParameterList(torch.zeros(members, *size) for size in sizes)
        self.biases = torch.nn.ParameterList(torch.zeros(members, 1, size[1]) for size in sizes)

    def standardised(self, values: torch.Tensor) -> torch.Tensor:
        # Clamping keeps odd input, or another paraphraser's scale, near what the networks were fitted on.
        return ((values - self.mean) / self.scale).clamp(-6, 6)

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        """Each member's output, shape (members, rows)."""
        states = self.standardised(values) * self.visible
        for layer, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            if layer:
                states = torch.nn.functional.dropout(torch.nn.functional.silu(states), 0.15, self.training)
            states = states @ weight + bias
        return states[..., 0]

    @torch.no_grad()
    def raw(self, values: np.ndarray) -> np.ndarray:
        """The mean output, before calibration."""
        return self(torch.as_tensor(values, dtype=torch.float32)).mean(0).double().numpy()

    def rank(self, values: np.ndarray) -> np.ndarray:
        slope, intercept = self.calibration.tolist()
        return 1 / (1 + np.exp(-(slope * self.raw(values) + intercept)))

    def to_bytes(self) -> bytes:
        return save(self.state_dict(), metadata={"features": json.dumps(list(self.features))})

    @classmethod
    def load(cls, path: str | Path) -> "FittedRanker":
        with safe_open(path, "pt") as file:
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            members, _, width = tensors["weights.0"].shape
            ranker = cls(json.loads(file.metadata()["features"]), members, width)
        ranker.load_state_dict(tensors)
        return ranker.eval()
