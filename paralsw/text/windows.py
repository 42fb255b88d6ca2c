"""The part of a text that a model sees around a target."""

import re

from sentencex import get_sentence_boundaries

# A blank line, or the start of a Markdown heading or list item. Other line ends are only wrapping.
_BLOCK_BREAK = re.compile(r"\n[^\S\n]*\n|^[ \t]*(?:#{1,6}|[-*+]) +", re.MULTILINE)
_EMPHASIS = re.compile(r"\*+|(?<!\w)_+|_+(?!\w)|\ufeff")
_CHARACTERS_PER_WORD = 20
_SENTENCE_WORDS = 100  # how far a sentence's ends are looked for
_PIECE_WORDS = 36


def context_window(text: str, start: int, end: int, words: int) -> tuple[str, str]:
    """Up to `words` words of the target's sentence on each side of it, with white space collapsed.

    The left side has no trailing space; the right side keeps a leading one where the text has it.
    """
    reach = words * _CHARACTERS_PER_WORD
    left = _tidy(_BLOCK_BREAK.split(text[max(0, start - reach) : start])[-1])
    # The target stays in front so that its end is not taken for the start of a line.
    right = _tidy(_BLOCK_BREAK.split("x" + text[end : end + reach])[0][1:])
    target = " ".join(text[start:end].split())
    first, last = 0, len(right)
    for sentence in get_sentence_boundaries("en", left + target + right):
        if sentence["start_index"] <= len(left):
            first = sentence["start_index"]
        if sentence["start_index"] < len(left) + len(target):
            last = max(0, sentence["end_index"] - len(left) - len(target))
    return " ".join(left[first:].split()[-words:]), " ".join(right[:last].rstrip().split(" ")[: words + 1])


def shared_window(text: str, start: int, end: int, words: int) -> tuple[str, str]:
    """As `context_window`, but the same stretch of text for neighbouring targets.

    That is the whole sentence or, of a long one, the piece that holds the target and `words` more on each side.
    """
    left, right = context_window(text, start, end, _SENTENCE_WORDS)
    # A mark that touches the target belongs to its word, as it does when another word is the target.
    touching = bool(left) and not _tidy(text[max(0, start - _CHARACTERS_PER_WORD) : start]).endswith(" ")
    before, after = left.split(), right.split(" ")
    index = len(before) - touching
    if index + len(after) <= _PIECE_WORDS + 2 * words:
        return left, right
    piece = index - index % _PIECE_WORDS
    return " ".join(before[max(0, piece - words) :]), " ".join(after[: piece + _PIECE_WORDS + words - index])


def _tidy(text: str) -> str:
    plain = _EMPHASIS.sub("", text) if any(mark in text for mark in "*_\ufeff") else text
    return " ".join(f"x{plain}x".split())[1:-1]
