"""The page's HTML fragments. Whatever is not yet `Markup` is text, and is escaped here."""

import base64
from collections.abc import Iterable
from typing import Literal

from markupsafe import Markup, escape

Tone = Literal["hint", "good", "warning", "error"]


def join(pieces: Iterable[str]) -> Markup:
    return Markup().join(pieces)


def tag(name: str, /, *children: str, **attributes: object) -> Markup:
    """`class_` and `aria_label` stand for class and aria-label. An attribute that is None or False is left out."""
    listed = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape("" if value is True else value)}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    return Markup(f"<{name}{listed}>" if name == "input" else f"<{name}{listed}>{join(children)}</{name}>")


def note(text: str, tone: Tone = "hint") -> Markup:
    return tag("p", text, class_=f"note {tone}", role="alert" if tone == "error" else None)


def warnings(texts: Iterable[str]) -> Markup:
    return join(note(text, "warning") for text in texts)


def legend(text: str) -> Markup:
    return tag("p", text, class_="legend")


def verdict(headline: str, detail: str, tone: Tone) -> Markup:
    return tag("p", tag("strong", headline), tag("span", detail), class_=f"verdict {tone}")


def row(*children: str) -> Markup:
    return tag("div", *children, class_="row") if any(children) else Markup()


def button(label: str, action: str, value: object = "", primary: bool = False, **attributes: object) -> Markup:
    kind = "primary" if primary else None
    return tag("button", label, type="button", class_=kind, data_action=action, data_value=value, **attributes)


def copy_button(label: str, source: str) -> Markup:
    """Copies the text of the element that the selector `source` finds."""
    return tag("button", label, type="button", data_copy=source)


def download(label: str, name: str, data: bytes, **attributes: object) -> Markup:
    """The bytes travel inside the link, so the server has no file that someone else could ask for."""
    address = Markup("data:application/octet-stream;base64," + base64.b64encode(data).decode())
    return tag("a", label, download=name, **{"class_": "button primary", **attributes}, href=address)


def word(text: str, action: str, value: object, **attributes: object) -> Markup:
    """Words in a text that can be clicked. Unlike a button, they wrap and are copied with the rest."""
    return tag("span", text, tabindex=-1, data_action=action, data_value=value, **{"role": "button", **attributes})


def spliced(text: str, pieces: Iterable[tuple[int, int, str]]) -> Markup:
    """The text with a piece in place of each span. Of two that overlap, the earlier stays."""
    parts, position = [], 0
    for start, end, piece in sorted(pieces):
        if start >= position:
            parts += [text[position:start], piece]
            position = end
    return join([*parts, text[position:]])


def prose(content: str, label: str, kind: str = "", has_words: bool = False) -> Markup:
    """A text to read. If it has words to click, Tab stops at one of them, and the arrow keys reach the others.

    Its text is exactly what a user would want to copy. Old words and alternatives are drawn by the style sheet.
    """
    classes = f"prose-view {kind}{' roving' * has_words}"
    return tag("div", content, class_=classes, role="group", aria_label=label, tabindex=-1 if has_words else 0)
