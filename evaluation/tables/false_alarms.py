"""Whether the keyed scheme's p-values can be trusted."""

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


def main() -> None:
    parser = data_arguments(__doc__, cache="gate")
    parser.add_argument("--trials", type=int, default=100_000)
    arguments = parser.parse_args()
    report_p_values(arguments.data, arguments.trials)


if __name__ == "__main__":
    main()
