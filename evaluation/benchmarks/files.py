"""Reading benchmark files, and the gold and candidate formats that LS07 and CoInCo share."""

import gzip
import re
from pathlib import Path
from typing import NamedTuple

# A CoInCo lemma may hold spaces and an answer may be ";", so neither can be found by splitting.
_GOLD_LINE = re.compile(r"(.+) (\d+) :: ((?:.+ \d+;)?)\s*")
_ANSWER = re.compile(r"(.+?) (\d+);")


class GoldLine(NamedTuple):
    lexelt: str  # lemma and part of speech, such as "bright.a"
    answers: list[str]
    counts: list[int]


def read_bytes(path: Path, source: str) -> bytes:
    """Read a plain or gzipped file. `source` tells a user who lacks the file where to get it."""
    if not path.is_file():
        raise FileNotFoundError(f"{path} is missing: {source}")
    data = path.read_bytes()
    return gzip.decompress(data) if path.suffix == ".gz" else data


def read_lines(path: Path, source: str) -> list[str]:
    # Split before decoding: str.splitlines would also break at the Latin-1 byte 0x85.
    return [line.decode("latin-1") for line in read_bytes(path, source).splitlines() if line.strip()]


def read_gold(path: Path, source: str) -> dict[str, GoldLine]:
    """Read lines such as `cold.a 7 :: chilly 3;icy 1;`, keyed by item id."""
    gold = {}
    for line in read_lines(path, source):
        match = _GOLD_LINE.fullmatch(line)
        if not match:
            raise ValueError(f"{path}: expected 'lemma.pos id :: answer count;...', got {line!r}")
        pairs = _ANSWER.findall(match[3])
        gold[match[2]] = GoldLine(match[1], [answer for answer, _ in pairs], [int(count) for _, count in pairs])
    return gold


def read_candidates(path: Path, source: str) -> dict[str, list[str]]:
    """Read lines such as `cold.a::icy;chilly;aloof`, keyed by `pool_key`."""
    lines = (line.partition("::") for line in read_lines(path, source))
    return {lexelt: [word for word in words.split(";") if word] for lexelt, _, words in lines}


def pool_key(lexelt: str) -> str:
    """The candidate files cut a lexelt at its second dot: "bar.n.v" is under "bar.n", CoInCo's "..N" under "."."""
    return ".".join(lexelt.split(".")[:2])
