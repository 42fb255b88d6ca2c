"""A blind reading of whole reworded sentences by two readers, who each get one sheet and see nothing else.

The first sheet mixes rewordings with untouched sentences, and asks whether each reads naturally. The second shows both
wordings in random order, and asks whether they mean the same. `blind_reading.py` has the options and the flags' form.
"""

import argparse
import zlib
from collections.abc import Sequence
from pathlib import Path
from random import Random

from .blind_reading import read_flags
from .reporting import mean

Pair = tuple[str, str]
READING_COLUMNS = ["Read", "Faithful, %", "Natural, %", "Both, %"]


def pair_id(source: str, rewording: str) -> str:
    """Labels hold for these very words, and the sentences are not ours to copy."""
    return f"{zlib.crc32(f'{source} {rewording}'.encode()):08x}"


def run_reading(pairs: Sequence[Pair], labels_file: Path, arguments: argparse.Namespace) -> None:
    """Write the sheets or store the answers, if either is asked. An untouched sentence is paired with itself."""
    chooser = Random(0)
    lines = list(enumerate(chooser.sample(pairs, len(pairs))))
    if folder := arguments.sheets:
        same = (f"{number}\t{' ||| '.join(chooser.sample(pair, 2))}\n" for number, pair in lines if pair[0] != pair[1])
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "natural.txt").write_text("".join(f"{n}\t{new}\n" for n, (_, new) in lines), encoding="utf-8")
        (folder / "same.txt").write_text("".join(same), encoding="utf-8")
    if arguments.answers:
        unnatural, unfaithful = read_flags(arguments.answers)
        rows = sorted(
            f"{pair_id(*pair)}\t{int(n not in unfaithful)}\t{int(n not in unnatural)}\n" for n, pair in lines
        )
        labels_file.write_text("".join(["id\tfaithful\tnatural\n", *rows]), encoding="utf-8")


def read_verdicts(pairs: Sequence[Pair], labels_file: Path) -> list[tuple[bool, bool] | None]:
    """Whether each pair is faithful and whether it is natural, or None if it has not been read."""
    lines = labels_file.read_text(encoding="utf-8").splitlines()[1:] if labels_file.exists() else []
    labels = {name: (faithful == "1", natural == "1") for name, faithful, natural in map(str.split, lines)}
    return [labels.get(pair_id(*pair)) for pair in pairs]


def reading_cells(pairs: Sequence[Pair], labels_file: Path) -> list[object]:
    """The `READING_COLUMNS` of those pairs that have been read."""
    rows = [(*verdict, all(verdict)) for verdict in read_verdicts(pairs, labels_file) if verdict]
    return [len(rows), *(mean(100 * row[column] for row in rows) if rows else "" for column in range(3))]
