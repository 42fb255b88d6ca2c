"""How both formats cut a text at white space, and which words a protected phrase rules out."""

import re
from collections.abc import Container, Sequence
from pathlib import Path

from ...resources import lines_digest, read_lines

# Characters are listed, because \s and \w follow the Unicode version.
CHUNK = re.compile(r"[^ \t\n\r\f\v\x85\xa0\u2000-\u200a\u2028\u2029\u202f\u3000\ufeff]+")
_RUN = re.compile(r"[A-Za-z0-9\xc0-\u024f]+")


def pinned_lines(path: Path, sha256: str) -> list[str]:
    lines = read_lines(path)
    if lines_digest(lines) != sha256:
        raise OSError(f"{path} is not the file that exchange marks are read with; reinstall paralsw.")
    return lines


def count_words(text: str) -> int:
    return sum(1 for _ in CHUNK.finditer(text))


def runs(chunks: Sequence[str]) -> list[str]:
    return [run.lower() for chunk in chunks for run in _RUN.findall(chunk)]


def follows_article(chunks: Sequence[str], index: int) -> bool:
    return runs(chunks[max(0, index - 2) : index])[-1:] in (["a"], ["an"])


def barred_words(
    chunks: Sequence[str], tested: Container[int], index: int, phrases: list[list[str]], listed: Container[str]
) -> frozenset[str]:
    """The words that would be part of a protected phrase at this place. They are neither replaced nor written."""

    def words(start: int, stop: int) -> list[str | None]:
        indices = range(max(0, start), min(len(chunks), stop))
        return [run for other in indices for run in ([None] if other in tested else runs([chunks[other]]))]

    def match(found: list[str | None], wanted: list[str]) -> bool:
        # Another tested word may yet change, so it stands for any listed word.
        pairs = zip(found, wanted, strict=False)
        return len(found) >= len(wanted) and all(b in listed if a is None else a == b for a, b in pairs)

    barred = set()
    for phrase in phrases:
        before, after = words(index - 2 * len(phrase), index)[::-1], words(index + 1, index + 2 * len(phrase))
        barred |= {
            w for at, w in enumerate(phrase) if match(before, phrase[:at][::-1]) and match(after, phrase[at + 1 :])
        }
    return frozenset(barred)
