"""Read PPDB 2.0 and plain rule files, gzipped or not, one line at a time."""

import gzip
import io
import math
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from ..text.encodings import HEAD_BYTES, stream_encoding

Entry = tuple[str, str, float]  # phrase, paraphrase, score

MAX_PHRASE_WORDS = 6
_MAX_LINE_CHARACTERS = 100_000
# PPDB's labels for phrases that are unrelated or opposed.
_NOT_PARAPHRASES = ("Independent", "Exclusion")
_PPDB_SCORE = re.compile(r"(?:^| )PPDB2\.0Score=(\S+)")
_SYMBOL = re.compile(r"\[[^\s\[\]]+,\d+\]")
_NUMBER = re.compile(r"-?\d*\.\d+|-?\d+")


def read_rule_file(path: Path) -> Iterator[Entry]:
    """The entries in lower case. The first line sets the format: PPDB, columns between tabs, or a word list."""
    parse = None
    for number, line in enumerate(_lines(path), 1):
        if not line.strip() or line.startswith("# "):
            continue
        parse = parse or (_ppdb if " ||| " in line else _columns if "\t" in line else _word_list)
        try:
            entries = parse(line.strip())
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}; got {line.strip()[:60]!r}.") from None
        for *sides, score in entries:
            phrase, paraphrase = (str(side).lower().split() for side in sides)
            if phrase != paraphrase and 0 < len(phrase) <= MAX_PHRASE_WORDS and paraphrase:
                yield " ".join(phrase), " ".join(paraphrase), float(score)


def _lines(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        stream = io.BufferedReader(gzip.GzipFile(fileobj=file)) if file.peek(2).startswith(b"\x1f\x8b") else file
        try:
            text = io.TextIOWrapper(stream, stream_encoding(stream.peek(HEAD_BYTES)) or "utf-8")
            while line := text.readline(_MAX_LINE_CHARACTERS):
                if len(line) == _MAX_LINE_CHARACTERS or "\0" in line:
                    raise ValueError(f"{path} is not a rule file: it holds binary data or an overlong line.")
                yield line
        except UnicodeDecodeError:
            raise ValueError(f"{path} is not a rule file in UTF-8.") from None
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise ValueError(f"{path} is a damaged or incomplete gzip file.") from None


def _score(text: str) -> float:
    try:
        if math.isfinite(score := float(text)):
            return score
    except ValueError:
        pass
    raise ValueError("the score is not a number")


def _ppdb(line: str) -> list[Entry]:
    fields = line.split("|||")
    if len(fields) not in (5, 6):
        raise ValueError("expected PPDB's label, phrase, paraphrase, features, alignment and entailment")
    if fields[-1].strip() in _NOT_PARAPHRASES:
        return []
    phrase, paraphrase = fields[1].split(), fields[2].split()
    # A syntactic rule is a plain one if its symbols only stand around the words, the same on both sides.
    for edge in (0, -1):
        while phrase and paraphrase and phrase[edge] == paraphrase[edge] and _SYMBOL.fullmatch(phrase[edge]):
            del phrase[edge], paraphrase[edge]
    sides = " ".join(phrase), " ".join(paraphrase)
    score = _PPDB_SCORE.search(fields[3])
    return [] if any(map(_SYMBOL.search, sides)) else [(*sides, _score(score[1]) if score else 0.0)]


def _columns(line: str) -> list[Entry]:
    fields = line.split("\t")
    if len(fields) not in (2, 3):
        raise ValueError("expected a phrase, its paraphrase and perhaps a score, with tabs between")
    return [(fields[0], fields[1], _score(fields[2]) if fields[2:] else 0.0)]


def _word_list(line: str) -> list[Entry]:
    word, *others = line.split()
    if len(others) == 2 and _NUMBER.fullmatch(others[1]):
        return [(word, others[0], float(others[1]))]
    return [(word, other, 0.0) for other in others]
