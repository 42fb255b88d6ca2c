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


def would_erase(mark: str) -> str:
    """The refusal to write over a mark. It quotes no payload, since errors end up in logs and in a corpus's output."""
    return (
        f"The text already holds {mark}, which this one would erase. Start from the original, or restore it "
        "with paralsw.undo(text, edits) and the edits that marking returned."
    )
