"""Write the pairs that the shipped paraphraser is trained on: our rewordings, and those made from CoInCo."""

import json
import random
import zlib
from collections.abc import Iterator
from pathlib import Path

from evaluation.arguments import data_arguments
from paralsw.files.outputs import write_atomically

from ..make_pairs import labelled_choices, rewordings
from .store import Rewordings, load_rewordings

_COINCO_DRAWS = 4


def pairs_of(entry: Rewordings) -> Iterator[dict[str, str]]:
    """Its close pairs, and either the first of them reversed, which teaches the way back, or its free pair.

    All three would make a run on a CPU half as long again.
    """
    for text in entry.close:
        yield {"source": entry.source, "target": text, "manner": "close"}
    if entry.free and zlib.crc32(entry.source.encode()) % 2:
        yield {"source": entry.source, "target": entry.free[0], "manner": "free"}
    elif entry.close:
        yield {"source": entry.close[0], "target": entry.source, "manner": "close"}


def coinco_pairs(data: Path) -> Iterator[dict[str, str]]:
    chooser = random.Random(0)
    for sentence, choices in labelled_choices(data).items():
        for text in dict.fromkeys(rewordings(sentence, choices, _COINCO_DRAWS, chooser)):
            yield {"source": sentence, "target": text, "manner": "close"}


def main() -> None:
    parser = data_arguments(__doc__)
    parser.add_argument("output", type=Path, help="a JSON Lines file to write")
    parser.add_argument("--sources", type=int, help="use a seeded sample of this many source sentences")
    parser.add_argument("--without-coinco", action="store_true")
    arguments = parser.parse_args()
    entries = load_rewordings(arguments.data)
    random.Random(0).shuffle(entries)
    pairs = [pair for entry in entries[: arguments.sources] for pair in pairs_of(entry)]
    if not arguments.without_coinco:
        pairs += coinco_pairs(arguments.data)
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(arguments.output, "".join(json.dumps(pair) + "\n" for pair in pairs).encode())
    print(f"Wrote {len(pairs):,} pairs.")


if __name__ == "__main__":
    main()
