"""Read the exact coding of format 2, a wet paper code: the reader need not know which words could change.

Every run of six letters has a secret row of bits. The rows of a marked passage add up, over GF(2), to the payload and
its check word. Only letters count, so neither case nor any spacing, hyphen, digit or other sign can change the sum.
"""

import hashlib
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..key import Key
from ..payload import Payload
from .checks import BLOCK_BITS, SIZES, decode
from .formats import EXACT_SHARE

GRAM, CHECK_BITS = 6, 64
ANCHOR_SPACING = 32  # letters, on average
_ROW_BITS, _ROW_WORDS = 12, 6
# The check word's first bits depend on the size alone, so that sorting finds the few passages worth a closer look.
_SIZE_BITS = 16
_SIZE_SHARES = {0: 0.6, 1: 0.1, 2: 0.04, 3: 0.2, **dict.fromkeys(SIZES[4:], 0.01)}
# Passages of up to this many anchors, and more for each block of payload, are equally likely. Longer ones fall off.
_USUAL_ANCHORS, _ANCHORS_PER_BLOCK, _LONGEST = 144, 44, 8
# What is lost when Markdown or HTML is shown: link targets, the language of a code block, entities and common tags.
_MARKUP = re.compile(
    r"""\]\([^()\s]{1,500}(?:\s"[^"]{0,200}")?\) | ```[a-z]{1,20}(?=[\r\n]) | &[a-z]{2,8};
      | </?(?:a|b|blockquote|br|code|div|em|h[1-6r]|i|img|kbd|li|ol|p|pre|span|strong|su[bp]|table|t[dhr]|ul)
        (?:\s[a-z-]{1,20}=[^<>]{0,500})?\s?/?>""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
# Typesetting or a change of case turns these into plain letters.
_SPELT = dict(zip("ßẞıſ\ufb00\ufb01\ufb02\ufb03\ufb04", "ss ss i s ff fi fl ffi ffl".split(), strict=True))
_TO_SPELL, _ACCENTED = re.compile(f"[{''.join(_SPELT)}]"), re.compile("[A-Za-z][\u0300-\u036f]")


def letters_of(text: str) -> np.ndarray:
    """The letters a to z, as 1 to 26. One with an accent is left out, however the accent is stored."""
    plain = _ACCENTED.sub("", _TO_SPELL.sub(lambda found: _SPELT[found[0]], text))
    codes = np.frombuffer(plain.encode("ascii", "ignore"), np.uint8)
    return codes[(codes | 32) - ord("a") < 26] & 31


def usual_anchors(size: int) -> int:
    return _USUAL_ANCHORS + _ANCHORS_PER_BLOCK * size


def share_of(size: int, length: int, anchors: float) -> float:
    """The share of false alarms that goes to one passage of `length` anchors, in a text that has so many."""
    usual = usual_anchors(size)
    if not 0 < length <= _LONGEST * usual:
        return 0.0
    return EXACT_SHARE * _SIZE_SHARES[size] / anchors / (1.5 * usual) * min(1.0, usual / length) ** 3


class ExactCode:
    """What one key asks. A sum is a number whose lowest 64 bits are the check word, and whose rest is the payload."""

    def __init__(self, key: Key):
        self._key = key
        stream = hashlib.shake_256(key.digest(b"paralsw-keyed-2 rows")).digest(8 * (2 + _ROW_WORDS * 2**_ROW_BITS))
        numbers = np.frombuffer(stream, "<u8")
        self._factor, self._offset = numbers[0] | np.uint64(1), numbers[1]
        self.rows = numbers[2:].reshape(-1, _ROW_WORDS)

    def row_numbers(self, letters: np.ndarray) -> np.ndarray:
        """For each run of six letters."""
        count = max(0, len(letters) - GRAM + 1)
        grams = np.zeros(count, np.uint64)
        for at in range(GRAM):
            grams = grams << np.uint64(5) | letters[at : at + count]
        return ((grams * self._factor + self._offset) >> np.uint64(64 - _ROW_BITS)).astype(np.intp)

    def sum_of(self, letters: np.ndarray) -> int:
        return _number(np.bitwise_xor.reduce(self.rows[self.row_numbers(letters)]))

    def size_bits(self, size: int) -> int:
        return self._digest(f"size {size}") % 2**_SIZE_BITS

    def wanted(self, value: int, size: int) -> int:
        """The check word is not linear in the payload, or three copies could be combined into one for a fourth id."""
        tag = self._digest(f"check {size} {value}") % 2 ** (CHECK_BITS - _SIZE_BITS)
        return value << CHECK_BITS | tag << _SIZE_BITS | self.size_bits(size)

    def _digest(self, message: str) -> int:
        return int.from_bytes(self._key.digest(f"paralsw-keyed-2 {message}".encode()), "little")


def _number(words: np.ndarray) -> int:
    return int.from_bytes(words.astype("<u8").tobytes(), "little")


class Letters:
    """A text as the exact coding reads it. A passage runs from one of its `anchors` to a later one."""

    def __init__(self, text: str, code: ExactCode):
        self._shown = _MARKUP.sub(lambda markup: " " * len(markup[0]), text)
        self.letters = letters_of(self._shown)
        numbers = code.row_numbers(self.letters)
        self.anchors = np.flatnonzero(numbers < 2**_ROW_BITS // ANCHOR_SPACING)
        self._sums = np.zeros((len(self.anchors), _ROW_WORDS), np.uint64)
        for word in range(_ROW_WORDS if len(self.anchors) else 0):
            self._sums[1:, word] = np.bitwise_xor.reduceat(code.rows[:, word][numbers], self.anchors)[:-1]
        np.bitwise_xor.accumulate(self._sums, out=self._sums)

    @cached_property
    def offsets(self) -> np.ndarray:
        """Of each letter, in the text."""
        codes = np.frombuffer(self._shown.encode("utf-32-le", "surrogatepass"), "<u4")
        counts = ((codes | 32) - ord("a") < 26).astype(np.intp)
        for character, spelt in _SPELT.items():
            counts[codes == ord(character)] = len(spelt)
        counts[:-1] -= (counts[:-1] > 0) & (codes[1:] - 0x300 < 0x70)
        return np.repeat(np.arange(len(codes)), counts)

    def sum_between(self, first: int, last: int) -> int:
        """Of the runs that start from one anchor up to, but not at, another."""
        return _number(self._sums[first] ^ self._sums[last])

    def passages_with(self, size_bits: int, longest: int) -> Iterator[tuple[int, int]]:
        """The pairs of anchors whose sum starts with these bits."""
        numbers = np.arange(len(self.anchors))
        wanted = (self._starts ^ size_bits) << 32 | numbers
        lows, highs = (np.searchsorted(self._sorted, wanted + reach, "right") for reach in (0, longest))
        for first in np.flatnonzero(highs > lows).tolist():
            yield from ((first, entry % 2**32) for entry in self._sorted[lows[first] : highs[first]].tolist())

    @cached_property
    def _starts(self) -> np.ndarray:
        return (self._sums[:, 0] % np.uint64(2**_SIZE_BITS)).astype(np.int64)

    @cached_property
    def _sorted(self) -> np.ndarray:
        return np.sort(self._starts << 32 | np.arange(len(self.anchors)))


@dataclass(frozen=True)
class ExactMark:
    payload: Payload
    p_value: float
    start: int
    end: int


def find_exact(text: str, key: Key, alpha: float) -> tuple[list[ExactMark], float]:
    """The marks at this false-alarm rate, one for each payload and the best first; and the least p-value seen."""
    code = ExactCode(key)
    letters, least = Letters(text, code), 1.0
    marks: dict[Payload, ExactMark] = {}
    for size in SIZES:
        for first, last in letters.passages_with(code.size_bits(size), _LONGEST * usual_anchors(size)):
            total = letters.sum_between(first, last)
            value = (total >> CHECK_BITS) % 2 ** (BLOCK_BITS * size)
            wrong = (total ^ code.wanted(value, size)) % 2**CHECK_BITS | 2**CHECK_BITS
            p_value = 1 / (wrong & -wrong) / share_of(size, last - first, len(letters.anchors))
            if p_value >= 1 or (payload := decode(value, size)) is None:
                continue
            least = min(least, p_value)
            if p_value <= min(alpha, marks[payload].p_value if payload in marks else math.inf):
                start, end = (
                    int(letters.offsets[at]) for at in (letters.anchors[first], letters.anchors[last] + GRAM - 1)
                )
                marks[payload] = ExactMark(payload, p_value, start, end + 1)
    return sorted(marks.values(), key=lambda mark: mark.p_value), least
