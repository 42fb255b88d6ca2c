"""The library's sentences in the page's own words: odds in place of p-values, and boxes in place of commands."""

import re
from collections.abc import Callable

_P_VALUE = r"(\d(?:\.\d+)?(?:e-\d+)?)"
_REWORDINGS: dict[str, str | Callable[[re.Match], str]] = {
    rf"\bp = {_P_VALUE}, where p is the (chance [^.]*)": lambda found: f"The {found[2]} is {_odds(found[1])}",
    rf" at p <= {_P_VALUE}": lambda found: f" (with a risk of error of {_odds(found[1])})",
    rf"(?<=[;:] )p = {_P_VALUE}": lambda found: f"the chance of a coincidence is {_odds(found[1])}",
    r"bytes; the keyed scheme's limit is (\d+)\.": r"bytes, and a mark holds \1: about as many letters. Shorten it.",
    r"that can carry a bit": "that can carry the mark",
    r'\bstrength "(\w+)"': r"the strength “\1”",
    r"\bedit_quotations\b": "edits inside quotation marks",
    r"--column ([\w+]*\w)": r"“\1” in the box “Columns with the names”",
    r"; `paralsw keygen` makes one": ". Choose the file that you got from “Download my key”",
    r"; `paralsw plan` makes one": ". Choose the file that you got from “Download the plan”",
    r"; `paralsw embed COPY --plan PLAN` can": ". The Mark tab can",
    r", or restore it with paralsw\.undo.*": ".",
    r"run `(pip install [^`]*)` in a clone of paralsw": "ask whoever runs this page to install it",
    r"the key of fingerprint (\w{12})\w*\.": r"the key \1. Upload that one with “Use a key of mine”.",
}


def plain(text: str) -> str:
    for pattern, wording in _REWORDINGS.items():
        text = re.sub(pattern, wording, text)
    return text


def _odds(p_value: str) -> str:
    """A p-value comes with one significant figure, so the odds get no more than two."""
    chance = float(p_value)
    if chance < 1e-9:
        return "less than 1 in a billion"
    return "high" if chance > 0.1 else f"1 in {float(f'{1 / chance:.2g}'):,.0f}"
