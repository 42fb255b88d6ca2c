"""The page's HTML fragments. Every string that they take is text, and is escaped here."""

import base64
from collections.abc import Iterable
from html import escape
from typing import Literal

from ..workflows.report import Highlight, highlighted

Tone = Literal["hint", "good", "warning", "error"]


def note(text: str, tone: Tone = "hint") -> str:
    return f'<p class="note {tone}" role="{"alert" if tone == "error" else "status"}">{escape(text)}</p>'


def warnings(texts: Iterable[str]) -> str:
    return "".join(note(text, "warning") for text in texts)


def verdict(headline: str, detail: str, found: bool) -> str:
    parts = f"<strong>{escape(headline)}</strong><span>{escape(detail)}</span>"
    return f'<p class="verdict {"good" if found else "hint"}" role="status">{parts}</p>'


def prose(text: str, highlights: Iterable[Highlight] = ()) -> str:
    return f'<div class="prose-view" tabindex="0">{highlighted(text, highlights)}</div>'


def pickable(number: int, text: str, chosen: bool = False) -> str:
    """A click on it reaches the server as `number`: see `parts.panel`."""
    return f'<button data-pick="{number}" aria-pressed="{str(chosen).lower()}">{escape(text)}</button>'


def download(label: str, name: str, data: bytes) -> str:
    """The bytes travel inside the link, so the server has no file that someone else could ask for."""
    address = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return f'<a class="download" download="{escape(name)}" href="{address}">{escape(label)}</a>'
