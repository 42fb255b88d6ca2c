"""What a watermark scheme has to offer, and what it is given."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..payload import Payload

# A `text` with the options of a pipeline's call, among them `batch_size` and `progress`.
Request = Mapping[str, Any]
# The pipeline, as a source of models. It loads each on first use, so a scheme pays only for those that it runs.
ModelLoader = Any


class Evidence(NamedTuple):
    """A span of a text that carries one bit, and whether that bit agrees with the mark that was found."""

    start: int
    end: int
    agrees: bool = True
    note: str = ""


class Scheme(ABC):
    """One format of one way to hide a payload. Its module imports no torch, so that commands start at once.

    Attributes:
        options: What it takes besides `protect`, `id` and `message`. A scheme that takes a `key` needs one.
        protects_spans: Whether `protect` may hold (start, end) spans as well as phrases.
        reads_with_model: Whether reading runs a model, and so goes through the `watermark-extraction` pipeline.
    """

    name: str
    format: int
    options: tuple[str, ...] = ()
    protects_spans = True
    reads_with_model = False

    @abstractmethod
    def check_payload(self, payload: Payload) -> None:
        """Raise a ValueError if no text could hold the payload."""

    @abstractmethod
    def capacity(self, request: Request, models: ModelLoader) -> dict[str, Any]:
        """Say what the text can hold."""

    @abstractmethod
    def embed(self, request: Request, payload: Payload, models: ModelLoader) -> dict[str, Any]:
        """Give the marked `text`, its `edits`, and the `scheme` and `format`. This may raise a TooShortError."""

    @abstractmethod
    def read(self, request: Request, models: ModelLoader) -> dict[str, Any]:
        """Say whether a mark is `detected`, and give its `id` and `message`, which may be None."""

    @abstractmethod
    def evidence(self, request: Request, found: Mapping[str, Any], models: ModelLoader) -> list[Evidence]:
        """The words that carry the bits of the mark that `read` has found, or that the request's `marked_text` has."""

    @abstractmethod
    def describe_capacity(self, capacity: Mapping[str, Any]) -> str:
        """Put the result of `capacity` into words."""

    @abstractmethod
    def describe_marking(self, marked: Mapping[str, Any]) -> str:
        """Put the result of `embed` into words."""
