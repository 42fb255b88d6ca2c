"""Whether the keyed scheme's p-values can be trusted, and how long a novel takes to check."""

import subprocess
import sys
from itertools import cycle
from pathlib import Path
from random import Random

import numpy as np

import paralsw
from paralsw.watermark.keyed import DEFAULT_ALPHA
from paralsw.watermark.keyed.detection import detect_in
from paralsw.watermark.keyed.sites import Words

from ..arguments import data_arguments
from ..corpora import CORPORA, load_corpus
from ..reporting import print_table

LEVELS = (0.5, 0.1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6)
_PRINT_TIME = "import time; print(time.process_time())"
_VECTORS = Path(__file__).parents[2] / "tests" / "vectors"


def texts_by_kind(data: Path) -> dict[str, tuple[list[str], float]]:
    """Each kind of text, with its share of the trials. Most are short, where a p-value is hardest to get right."""
    corpora = [load_corpus(name, "test", data).split() for name in CORPORA]

    def pieces(length: int, count: int) -> list[str]:
        return [" ".join(words[at * length : (at + 1) * length]) for words in corpora for at in range(count)]

    return {
        "300 words": (pieces(300, 100), 0.55),
        "1,000 words": (pieces(1000, 50), 0.09),
        "5,000 words": (pieces(5000, 10), 0.005),
        "100 words, 8 times over": ([f"{text} " * 8 for text in pieces(100, 100)], 0.35),
        "Marked with another key": (
            [path.read_text(encoding="utf-8") for path in sorted(_VECTORS.glob("keyed-*.txt"))],
            0.005,
        ),
    }


def report_p_values(data: Path, trials: int) -> None:
    chooser, rows = Random(0), []
    for kind, (texts, share) in texts_by_kind(data).items():
        prepared = cycle(list(map(Words, texts)))
        verdicts = [
            detect_in(words, paralsw.Key(chooser.randbytes(32)), DEFAULT_ALPHA)
            for _, words in zip(range(round(trials * share)), prepared, strict=False)
        ]
        p_values = np.array([verdict.p_value for verdict in verdicts])
        rows.append([kind, len(p_values), *(int((p_values <= level).sum()) for level in LEVELS)])
    rows.append(["All", *np.array([row[1:] for row in rows]).sum(0)])
    rows.append(["Allowed on average", "", *(f"{trials * level:g}" for level in LEVELS)])
    print_table("Trials with a p-value of at most", ["Text", "Trials", *(f"{level:g}" for level in LEVELS)], rows)


def report_speed(data: Path) -> None:
    """In processor seconds, each in a new process, start-up included."""
    read = f"open({str(data / 'novels' / 'dracula.txt')!r}).read()"
    programs = {"import torch": "import torch"}
    for times in (1, 10):
        check = f"import paralsw; paralsw.detect({read} * {times}, paralsw.Key.generate())"
        programs[f"Dracula, unmarked, {times} times over"] = check
    seconds = {
        name: min(float(subprocess.check_output([sys.executable, "-c", f"{code}; {_PRINT_TIME}"])) for _ in range(3))
        for name, code in programs.items()
    }
    rows = [[name, f"{value:.2f}", f"{value / seconds['import torch']:.2f}"] for name, value in seconds.items()]
    print_table("Checking a novel", ["Program", "Seconds", "Times import torch"], rows)


def main() -> None:
    parser = data_arguments(__doc__, cache="gate")
    parser.add_argument("--trials", type=int, default=100_000)
    arguments = parser.parse_args()
    report_speed(arguments.data)
    report_p_values(arguments.data, arguments.trials)


if __name__ == "__main__":
    main()
