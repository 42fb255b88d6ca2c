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


class Format(ABC):
    """One released way to hide a payload. Its module imports no torch, so commands start at once.

    Attributes:
        reads_with_model: Whether reading runs a model, and so goes through the `watermark-extraction` pipeline.
    """

    name: str
    format: int
    reads_with_model = False

    @abstractmethod
    def evidence(self, request: Request, found: Mapping[str, Any], models: ModelLoader) -> list[Evidence]:
        """The words that carry the bits of the mark that `read` has found, or that the request's `marked_text` has."""


class Scheme(Format):
    """A scheme's newest format, which is the only one that is written.

    Attributes:
        options: What it takes besides `protect`, `id` and `message`. A scheme that takes a `key` needs one.
        protects_spans: Whether `protect` may hold (start, end) spans as well as phrases.
    """

    options: tuple[str, ...] = ()
    protects_spans = True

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
        """Say whether a mark is `detected` in any of the scheme's formats, and give its `format`, `id` and `message`.

        The formats share one false-alarm rate.
        """

    @abstractmethod
    def describe_capacity(self, capacity: Mapping[str, Any]) -> str:
        """Put the result of `capacity` into words."""

    @abstractmethod
    def describe_marking(self, marked: Mapping[str, Any]) -> str:
        """Put the result of `embed` into words."""
