"""Read a substitute off the text that a paraphrase has after the forced prefix."""

import re

MAX_PHRASE_WORDS = 4
_WORD = r"[^\W_]+(?:[-'’][^\W_]+)*"
_PIECE = re.compile(rf"{_WORD}|\S")
_REJOIN_PIECES = 2


def first_word(continuation: str, finished: bool) -> str | None:
    """The first word, or None while it may still grow."""
    match = re.match(rf"\s*({_WORD})", continuation)
    if not match:
        return None
    return match[1] if finished or continuation[match.end() :] not in ("", "-", "'", "’") else None


def aligned_phrase(continuation: str, right: str, finished: bool) -> str | None:
    """The words before the paraphrase rejoins `right`, the source after the target; None if it has not."""
    pieces = _PIECE.findall(continuation)
    anchor = _PIECE.findall(right.lower())[:_REJOIN_PIECES]
    for size in range(1, min(MAX_PHRASE_WORDS, len(pieces)) + 1):
        if not pieces[size - 1][0].isalpha():
            return None
        rest = [piece.lower() for piece in pieces[size:]]
        # With nothing after the target, the paraphrase has to end too.
        if rest[: len(anchor)] == anchor if anchor else finished and rest in ([], ["."]):
            return " ".join(pieces[:size])
    return None
