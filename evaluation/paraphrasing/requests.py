"""How many variants the augmenter gives short requests at its defaults, and how they read."""

import random
from pathlib import Path

from ..blind_reading import add_reading_options
from ..cache import Store
from ..corpora import INTENT_SETS, intent_rows
from ..reporting import mean, print_table
from ..sentence_reading import READING_COLUMNS, Pair, reading_cells, run_reading
from .measures import words_changed
from .setting import paraphrasing_arguments, stored_results

LABELS = Path(__file__).with_name("requests_reading.tsv")
_READ, _UNTOUCHED = 120, 30  # of each set


def main() -> None:
    parser = paraphrasing_arguments(__doc__)
    parser.add_argument("--split", choices=["train", "test"], default="test")
    parser.add_argument("--requests", type=int, default=100, help="of each set")
    add_reading_options(parser)
    arguments = parser.parse_args()
    store, chooser, counts = Store(arguments.cache), random.Random(0), []
    read: dict[str, list[Pair]] = {"Untouched": []}
    for name in INTENT_SETS:
        rows = intent_rows(name, arguments.split, arguments.data)
        random.Random(0).shuffle(rows)
        inputs = [{"text": row["text"], "spans": row["spans"]} for row in rows[: arguments.requests]]
        results, seconds = stored_results("text-augmentation", inputs, store, arguments.dtype)
        pairs = [(row["text"], one["text"]) for row, own in zip(inputs, results, strict=True) for one in own]
        shares = [mean(100 * (len(own) >= least) for own in results) for least in (1, 4)]
        counts.append(
            [name, len(inputs), len(pairs), *shares, mean(words_changed(*p) for p in pairs), f"{seconds:.1f}"]
        )
        read[name] = [(" ".join(old.split()), " ".join(new.split())) for old, new in chooser.sample(pairs, _READ)]
        read["Untouched"] += [(" ".join(row["text"].split()),) * 2 for row in rows[-_UNTOUCHED:]]
    run_reading([pair for pairs in read.values() for pair in pairs], LABELS, arguments)
    header = ["Set", "Requests", "Variants", "With one, %", "With four, %", "Words changed, %", "Seconds each"]
    print_table("Variants", header, counts)
    read["Both sets"] = [pair for name in INTENT_SETS for pair in read[name]]
    cells = [[name, *reading_cells(pairs, LABELS)] for name, pairs in read.items()]
    print_table("Blind reading, model-labelled", ["Requests", *READING_COLUMNS], cells)


if __name__ == "__main__":
    main()
