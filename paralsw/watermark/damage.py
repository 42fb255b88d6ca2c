"""Random editing, with which a mark is put to the test."""

from random import Random

EDITS = ("inserted", "deleted", "replaced")


def edit_words(text: str, chooser: Random, share: float, kinds: tuple[str, ...] = EDITS) -> str:
    """New words are drawn from the text itself."""
    words, edited = text.split(), []
    for word in words:
        kind = chooser.choice(kinds) if chooser.random() < share else None
        edited += [] if kind in ("deleted", "replaced") else [word]
        edited += [chooser.choice(words)] if kind in ("inserted", "replaced") else []
    return " ".join(edited)
