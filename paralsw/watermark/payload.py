"""What a mark says."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Payload:
    """A message, an id, or neither for presence alone."""

    message: str | None = None
    id: int | None = None

    def __post_init__(self) -> None:
        if self.message is not None and self.id is not None:
            raise ValueError("Give a message or an id, not both.")
        if self.id is not None and (type(self.id) is not int or not 0 <= self.id < 2**32):
            raise ValueError(f"The id must be a whole number from 0 to {2**32 - 1}, got {self.id!r}.")
        if self.message is not None and not (isinstance(self.message, str) and self.message):
            raise ValueError(f"The message must be a string that is not empty, got {self.message!r}.")
