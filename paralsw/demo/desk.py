"""What the parts of one visit share, and what a part is."""

import re
import tempfile
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from markupsafe import Markup

from ..watermark.key import Key
from .models import Models
from .work import Inputs, Work

MAX_CHARACTERS = 200_000
_MAX_PROTECTED = 1_000

Method = TypeVar("Method", bound=Callable[..., None])


@dataclass
class Question(Exception):
    """Stops an action until the user says `yes`. `offer` has the downloads that would save what is at stake."""

    title: str
    detail: str
    yes: str
    no: str
    offer: Markup = Markup()


class Desk:
    """`fields` has what each box holds, and `saved` the digests of the keys and plans that the user has a file of."""

    def __init__(self, models: Models, slow: Executor, quick: Executor):
        self.models, self._slow, self._quick = models, slow, quick
        self.fields = {"protect": ""}
        self.works: list[Work] = []
        self.set_key(Key.generate())
        self.saved: set[str] = set()
        self.used_keys: set[str] = set()  # the fingerprints of those that made a mark or copies
        self.has_much_to_lose = False
        self.is_confirmed = False

    def work(self, inputs: Inputs, uses_models: bool = True) -> Work[Any]:
        self.works.append(Work(inputs, self._slow if uses_models else self._quick))
        return self.works[-1]

    def ask(self, question: Question) -> None:
        """Return only when the action is done for the second time, after a yes."""
        if not self.is_confirmed:
            raise question

    def set_key(self, key: Key) -> None:
        self.key, self.key_file = key, saved_bytes(key.save)

    def use_key(self) -> None:
        self.used_keys.add(self.key.fingerprint)
        self.has_much_to_lose = True

    def protected(self) -> list[str]:
        phrases = [*filter(None, map(str.strip, re.split(r"[\n,;]", self.fields["protect"])))]
        if len(phrases) > _MAX_PROTECTED:
            raise ValueError(f"The page protects up to {_MAX_PROTECTED:,} words and phrases. Shorten the list.")
        return phrases


class Part:
    """A part of the page, with what it holds for one visit."""

    def settle(self) -> None:
        """Follow the last steps: take up work that has ended, and start what needs no button."""

    def panels(self) -> dict[str, Markup]:
        """What each of its panels in page.html shows now."""
        raise NotImplementedError


def action(panel: str, reveals: bool = True) -> Callable[[Method], Method]:
    """Let the page call this method. If it fails, `panel` shows only the error. `reveals` brings that into view."""

    def allow(method: Method) -> Method:
        method.panel, method.reveals = panel, reveals  # type: ignore[attr-defined]
        return method

    return allow


def saved_bytes(save: Callable[[Path], None]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        save(path := Path(folder) / "saved")
        return path.read_bytes()


def check_length(text: str, limit: int = MAX_CHARACTERS) -> str:
    if not text.strip():
        raise ValueError("Enter some text first.")
    if len(text) > limit:
        raise ValueError(f"The text is longer than the {limit:,} characters that this box takes. Give it in parts.")
    return text


def read_number(text: str) -> int | None:
    """A whole number, with or without separators between its thousands."""
    is_number = re.fullmatch(r"[0-9]{1,30}|[1-9][0-9]{0,2}(?:[,'’\s][0-9]{3}){1,9}", text.strip())
    return int(re.sub(r"\D", "", text)) if is_number else None
