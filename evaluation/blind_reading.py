"""A blind reading of edits by two readers, who each get one sheet and see nothing else.

The first sheet mixes edited words with untouched ones, and asks whether each reads naturally. The second shows both
wordings in random order, and asks whether they have the same meaning and register.
"""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from paralsw.text.edits import Edit, edited_span
from paralsw.text.windows import context_window

from .reporting import mean, print_table

_WORDS_SHOWN, _CHARACTERS_SHOWN = 25, 500


class Line(NamedTuple):
    """`new` is `old` where the words were not touched."""

    corpus: str
    start: int
    old: str
    new: str
    left: str
    right: str


def line_for(corpus: str, text: str, edit: Edit, others: Sequence[Edit]) -> Line:
    """The edit in its sentence, with those of the `others` made that it does not overlap."""
    start, end = edit["start"], edit["end"]
    before = edited_span(text, max(0, start - _CHARACTERS_SHOWN), start, others)
    after = edited_span(text, end, end + _CHARACTERS_SHOWN, others)
    window = context_window(before + edit["new"] + after, len(before), len(before) + len(edit["new"]), _WORDS_SHOWN)
    return Line(corpus, start, edit["old"], edit["new"], *window)


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sheets", type=Path, help="write natural.txt and same.txt into this folder")
    parser.add_argument("--answers", type=Path, help="store the line numbers in natural.flagged and same.flagged here")


def write_sheets(sample: Sequence[Line], folder: Path) -> None:
    chooser, natural, same = Random(0), [], []
    for number, line in enumerate(sample):
        natural.append(f"{number}\t{line.left} [{line.new}]{line.right}\n")
        if line.old != line.new:
            same.append(f"{number}\t{line.left} [{' / '.join(chooser.sample([line.old, line.new], 2))}]{line.right}\n")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "natural.txt").write_text("".join(natural), encoding="utf-8")
    (folder / "same.txt").write_text("".join(same), encoding="utf-8")


def read_flags(folder: Path) -> list[set[int]]:
    """The numbers of the lines that each reader found wrong."""
    return [set(map(int, (folder / f"{sheet}.flagged").read_text().split())) for sheet in ("natural", "same")]


def store_answers(sample: Sequence[Line], folder: Path, verdicts_file: Path) -> None:
    flagged = read_flags(folder)
    rows = sorted([*line[:4], *(int(number not in flags) for flags in flagged)] for number, line in enumerate(sample))
    header = "# Model-labelled. Corpus, offset, old, new, reads naturally, means the same.\n"
    verdicts_file.write_text(header + "".join("\t".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")


def read_verdicts(verdicts_file: Path) -> dict[tuple[str, int, str, str], list[int]]:
    rows = (row.split("\t") for row in verdicts_file.read_text(encoding="utf-8").splitlines()[1:])
    return {(corpus, int(start), old, new): list(map(int, flags)) for corpus, start, old, new, *flags in rows}


def run_reading(
    sample: Sequence[Line], verdicts_file: Path, arguments: argparse.Namespace, group: Callable[[Line], str]
) -> None:
    """Write the sheets if that is asked. Otherwise store any answers, and print the scores of each group of lines."""
    if arguments.sheets:
        return write_sheets(sample, arguments.sheets)
    if arguments.answers:
        store_answers(sample, arguments.answers, verdicts_file)
    verdicts, rows = read_verdicts(verdicts_file), []
    if unread := sum(line[:4] not in verdicts for line in sample):
        print(f"{unread} of today's {len(sample)} lines have no verdict and are left out: have the sheets read again.")
    for name in sorted(set(map(group, sample))):
        own = [line for line in sample if group(line) == name and line[:4] in verdicts]
        edited, untouched = (
            100 * np.array([verdicts[line[:4]] for line in own if (line.old != line.new) == wanted])
            for wanted in (True, False)
        )
        rows.append(
            [
                name,
                len(edited),
                *map(mean, (*edited.T, edited.min(1))),
                mean(untouched[:, 0]) if len(untouched) else "",
            ]
        )
    header = ["Text", "Edits", "Read naturally", "Mean the same", "Both", "Untouched words that read naturally"]
    return print_table("Blind reading, model-labelled, %", header, rows)
