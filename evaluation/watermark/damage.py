"""Ways in which a marked text gets changed."""

import re
from random import Random

_MISREADINGS = {"m": "rn", "l": "1", "e": "c", "o": "0", "i": "l", "h": "b", "d": "cl", "u": "ii", "t": "f", "a": "o"}


def shuffle_sentences(text: str, chooser: Random) -> str:
    sentences = split_sentences(text)
    return " ".join(chooser.sample(sentences, len(sentences)))


def split_sentences(text: str) -> list[str]:
    return [sentence for sentence in re.split(r"(?<=[.!?])\s+|(?<=[.!?][\"”'’])\s+|\n\n", text) if sentence.strip()]


def misread(text: str, chooser: Random, share: float = 0.01) -> str:
    """OCR's confusions, at about this share of all letters."""
    return "".join(_MISREADINGS.get(letter, letter) if chooser.random() < 1.5 * share else letter for letter in text)
