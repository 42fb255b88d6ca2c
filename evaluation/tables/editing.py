"""How many safe edits `edit-suggestion` finds in test documents, and how they read."""

import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from paralsw.digests import file_digest
from paralsw.editing.gate import GATE_FILE
from paralsw.text.edits import Edit

from ..arguments import data_arguments
from ..blind_reading import Line, add_reading_options, line_for, run_reading
from ..cache import Store
from ..corpora import load_corpus, workplace_documents
from ..reporting import print_table
from ..running import load_pipeline

VERDICTS_FILE = Path(__file__).with_name("editing_reading.tsv")
# For each kind of text, the words that are edited and the wordings that are read.
SIZES = {"workplace": (9000, 300), "fiction": (1800, 80), "reviews": (1800, 80)}
_LONGEST_DOCUMENT = 800

Edited = tuple[str, str, list[dict[str, Any]]]  # a document's name, its text and its places


@cache
def _suggester() -> Any:
    return load_pipeline("edit-suggestion")


def documents(kind: str, data: Path) -> Iterator[tuple[str, str]]:
    """Whole test documents in a seeded order, with their names. A novel's are runs of six paragraphs."""
    if kind == "workplace":
        texts = workplace_documents("test", data)
    else:
        paragraphs = load_corpus("dracula" if kind == "fiction" else "imdb", "test", data).split("\n\n")
        size = 6 if kind == "fiction" else 1
        texts = ["\n\n".join(paragraphs[at : at + size]) for at in range(0, len(paragraphs), size)]
    words = 0
    for number in Random(0).sample(range(len(texts)), len(texts)):
        if words < SIZES[kind][0] and (length := len(texts[number].split())) <= _LONGEST_DOCUMENT:
            words += length
            yield f"{kind}/{number}", texts[number]


def edited_documents(kind: str, data: Path, store: Store) -> Iterator[Edited]:
    for name, text in documents(kind, data):
        key = [file_digest(GATE_FILE), text]
        if store.get(key) is None:
            store.put(key, _suggester()(text, edit_quotations=kind == "fiction"))
        yield name, text, store.get(key)


def yield_row(kind: str, edited: list[Edited]) -> list[object]:
    words, places = sum(len(text.split()) for _, text, _ in edited), [own for *_, found in edited for own in found]
    bits = sum(math.log2(1 + len(place["alternatives"])) for place in places)
    return [kind, len(edited), f"{words:,}", f"{100 * len(places) / words:.1f}", f"{100 * bits / words:.1f}"]


def lines_to_read(kind: str, edited: list[Edited]) -> list[Line]:
    """A sample of all the offered wordings, and half as many places that keep their old wording."""
    offered, untouched = [], []
    for name, text, places in edited:
        edits = [
            [Edit(start=p["start"], end=p["end"], old=p["old"], new=own["new"]) for own in p["alternatives"]]
            for p in places
        ]
        best = [own[0] for own in edits]
        offered += [line_for(name, text, edit, best) for own in edits for edit in own]
        untouched += [line_for(name, text, {**edit, "new": edit["old"]}, best) for edit in best]
    count = SIZES[kind][1]
    return sorted(offered, key=_lot)[:count] + sorted(untouched, key=_lot)[: count // 2]


def _lot(line: Line) -> float:
    """Seeded by the edit alone, so that a small change in the editor keeps most of the sample."""
    return Random(repr(line[:4])).random()


def main() -> None:
    parser = data_arguments(__doc__, cache="editing")
    add_reading_options(parser)
    arguments = parser.parse_args()
    edited = {kind: list(edited_documents(kind, arguments.data, Store(arguments.cache))) for kind in SIZES}
    header = ["Text", "Documents", "Words", "Places in 100 words", "Bits in 100 words"]
    print_table("At the default strength", header, map(yield_row, edited, edited.values()))
    sample = [line for pair in edited.items() for line in lines_to_read(*pair)]
    Random(0).shuffle(sample)
    return run_reading(sample, VERDICTS_FILE, arguments, lambda line: line.corpus.partition("/")[0])


if __name__ == "__main__":
    main()
